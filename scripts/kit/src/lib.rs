//! What the solutions' generators, pictures and tests share. A dev-dependency: never bundled.

pub mod testing;
