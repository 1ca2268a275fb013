//! What the solutions' generators, pictures and tests share. A dev-dependency: never bundled.

#![warn(missing_docs)]

pub mod figure;
pub mod generator;
pub mod testing;
