use std::array::from_fn;
use std::ops::{AddAssign, MulAssign};

use crate::residue::Residue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix(pub [[Residue; 2]; 2]);

impl Matrix {
    fn of(entry: impl Fn(usize, usize) -> Residue) -> Self {
        Self(from_fn(|row| from_fn(|column| entry(row, column))))
    }
}

impl AddAssign for Matrix {
    fn add_assign(&mut self, other: Self) {
        *self = Self::of(|row, column| self.0[row][column] + other.0[row][column]);
    }
}

impl MulAssign for Matrix {
    fn mul_assign(&mut self, other: Self) {
        let term = |row: usize, column: usize, at: usize| self.0[row][at] * other.0[at][column];
        *self = Self::of(|row, column| term(row, column, 0) + term(row, column, 1));
    }
}

from_assignment!(Matrix: Add add +=, Mul mul *=);
crate::monoid!(
    Matrix,
    Matrix::of(|row, column| Residue::new((row == column).into())),
    |a, b| *a * *b
);
