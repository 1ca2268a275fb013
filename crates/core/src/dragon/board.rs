//! The lattice points that curves have marked, one bit each.

use std::fmt;

use itertools::Itertools;

use super::{Curve, Point};

const SIDE: usize = Board::MAX_COORDINATE as usize + 1;

/// The points with x and y in `[0, 100]`. None is marked at first.
#[derive(Clone, Debug)]
pub struct Board {
    // Bit x of row y is the point (x, y).
    rows: [u128; SIDE],
}

impl Default for Board {
    fn default() -> Self {
        Self { rows: [0; SIDE] }
    }
}

impl Board {
    /// The largest x and y.
    pub const MAX_COORDINATE: i64 = 100;

    /// Marks every point of `curve`, in time linear in their number. No curve after generation 12
    /// fits, so that is at most 2^13.
    ///
    /// # Errors
    /// If a point is off the board, which is then unchanged.
    pub fn mark(&mut self, curve: Curve) -> Result<(), OffBoard> {
        let mut rows = self.rows;
        for Point { x, y } in curve.points() {
            if x.min(y) < 0 || x.max(y) > Self::MAX_COORDINATE {
                return Err(OffBoard);
            }
            rows[y as usize] |= 1 << x;
        }
        self.rows = rows;
        Ok(())
    }

    /// The number of unit squares whose four corners are marked. Linear in the rows.
    pub fn full_squares(&self) -> u32 {
        let count = |y| self.squares_below(y).count_ones();
        (0..SIDE - 1).map(count).sum()
    }

    /// The top left corner of each full square, in reading order. Linear in the area.
    pub fn full_square_corners(&self) -> Vec<Point> {
        let sides = 0..Self::MAX_COORDINATE;
        (sides.clone().cartesian_product(sides))
            .filter(|&(y, x)| self.squares_below(y as usize) >> x & 1 == 1)
            .map(|(y, x)| Point { x, y })
            .collect()
    }

    /// Bit x is set if (x, y) is the top left corner of a full square.
    fn squares_below(&self, y: usize) -> u128 {
        let upright_sides = self.rows[y] & self.rows[y + 1];
        upright_sides & upright_sides >> 1
    }
}

/// The error for a curve with a point off the [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OffBoard;

impl fmt::Display for OffBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let max = Board::MAX_COORDINATE;
        write!(f, "leaves the grid; expected every x and y from 0 to {max}")
    }
}

impl std::error::Error for OffBoard {}
