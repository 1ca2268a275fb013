use std::ops::{AddAssign, MulAssign, SubAssign};

const MODULUS: u64 = 998_244_353;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residue(u64);

impl Residue {
    pub const fn new(value: u64) -> Self {
        Self(value % MODULUS)
    }
}

macro_rules! each {
    ($trait:ident, $method:ident, $value:expr) => {
        impl $trait for Residue {
            fn $method(&mut self, other: Self) {
                *self = Self::new($value(self.0, other.0));
            }
        }
    };
}

each!(AddAssign, add_assign, |a, b| a + b);
each!(SubAssign, sub_assign, |a, b| a + MODULUS - b);
each!(MulAssign, mul_assign, |a, b| a * b);
from_assignment!(Residue: Add add +=, Sub sub -=, Mul mul *=);
crate::monoid!(Residue, Residue::new(1), |a, b| *a * *b);
