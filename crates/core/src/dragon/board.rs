//! The lattice points that curves have marked, one bit each.

use std::fmt;

use itertools::Itertools;

use super::{Curve, Direction, Point};

const SIDE: usize = Board::MAX_COORDINATE as usize + 1;

/// Generation 12 spans 95 × 63. The next is too large wherever it starts.
const MAX_GENERATION: u32 = 12;

/// The points with x and y in `[0, 100]`. None is marked at first.
#[derive(Clone, Debug)]
pub struct Board {
    // Bit x of row y is the point (x, y).
    rows: [u128; SIDE],
    // Each shape is traced once, and then stamped a row at a time.
    stamps: [[Option<Stamp>; 4]; MAX_GENERATION as usize + 1],
}

impl Default for Board {
    fn default() -> Self {
        Self {
            rows: [0; SIDE],
            stamps: Default::default(),
        }
    }
}

impl Board {
    /// The largest x and y.
    pub const MAX_COORDINATE: i64 = 100;

    /// Marks every point of `curve`. O(2^generation) for the first curve of a direction and
    /// generation, O(rows) for the others.
    ///
    /// # Errors
    /// If a point is off the board, which is then unchanged. O(1) above generation 12.
    pub fn mark(&mut self, curve: Curve) -> Result<(), OffBoard> {
        if curve.generation > MAX_GENERATION {
            return Err(OffBoard);
        }
        let stamp = self.stamps[curve.generation as usize][curve.direction as usize]
            .get_or_insert_with(|| Stamp::trace(curve.direction, curve.generation));
        let left = place(curve.start.x, stamp.x_extent)?;
        let top = place(curve.start.y, stamp.y_extent)?;
        for (row, points) in self.rows[top..].iter_mut().zip(&stamp.rows) {
            *row |= points << left;
        }
        Ok(())
    }

    /// The number of unit squares whose four corners are marked. O(rows).
    pub fn full_squares(&self) -> u32 {
        let count = |y| self.squares_below(y).count_ones();
        (0..SIDE - 1).map(count).sum()
    }

    /// The top left corner of each full square, in reading order. O(points of the board).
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

/// The least and the greatest offset from a curve's start, on one axis.
type Extent = (i64, i64);

/// Where a stamp begins on one axis, if all of it is on the board.
fn place(start: i64, (least, greatest): Extent) -> Result<usize, OffBoard> {
    if start < -least || start > Board::MAX_COORDINATE - greatest {
        return Err(OffBoard);
    }
    Ok((start + least) as usize)
}

/// A curve's points, as rows of bits from the top left of its bounding box.
#[derive(Clone, Debug)]
struct Stamp {
    x_extent: Extent,
    y_extent: Extent,
    rows: Vec<u128>,
}

impl Stamp {
    fn trace(direction: Direction, generation: u32) -> Self {
        let curve = Curve {
            start: Point { x: 0, y: 0 },
            direction,
            generation,
        };
        let (mut left, mut right, mut top, mut bottom) = (0, 0, 0, 0);
        curve.points().for_each(|Point { x, y }| {
            (left, right) = (left.min(x), right.max(x));
            (top, bottom) = (top.min(y), bottom.max(y));
        });
        let mut rows = vec![0; (bottom - top + 1) as usize];
        curve.points().for_each(|Point { x, y }| {
            rows[(y - top) as usize] |= 1 << (x - left);
        });
        Self {
            x_extent: (left, right),
            y_extent: (top, bottom),
            rows,
        }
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
