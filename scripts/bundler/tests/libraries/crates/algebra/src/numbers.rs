use std::ops::Add;

use crate::matrix::Matrix;
use crate::residue::Residue;

pub trait Zero: Copy + Add<Output = Self> {
    const ZERO: Self;
}

macro_rules! each {
    ($($type:ty = $zero:expr),* $(,)?) => {$(
        impl Zero for $type {
            const ZERO: Self = $zero;
        }
    )*};
}

each! {
    u32 = 0,
    u64 = 0,
    Residue = Residue::new(0),
    Matrix = Matrix([[Residue::ZERO; 2]; 2]),
}
