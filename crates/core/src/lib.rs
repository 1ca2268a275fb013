//! The mathematics behind three grid problems, and the input and output that every solution needs.
//!
//! Each problem has its own axes, so each has its own types, with named fields:
//!
//! | module | position | vertical axis |
//! |---|---|---|
//! | [`z_order`] | [`z_order::Cell`] | `row` grows downward |
//! | [`quadrant`] | [`quadrant::Path`], [`quadrant::Move`] | `up` grows upward |
//! | [`dragon`] | [`dragon::Point`] | `y` grows downward |
//!
//! This code is inlined into submissions. It must build on Rust 1.73 and under editions 2021 and
//! 2024, which is why a method that returns `impl Iterator` takes `self` by value.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod console;
pub mod dragon;
pub mod input;
pub mod quadrant;
pub mod z_order;
