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
        const UNTRACED: [Option<Stamp>; 4] = [None, None, None, None];
        Self {
            rows: [0; SIDE],
            stamps: [UNTRACED; MAX_GENERATION as usize + 1],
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
        let Point { x, y } = curve.start;
        if !fits(x, stamp.x_extent) || !fits(y, stamp.y_extent) {
            return Err(OffBoard);
        }
        let (top, bottom) = stamp.y_extent;
        for dy in top..bottom + 1 {
            self.rows[(y + dy) as usize] |= stamp.rows[wrapped(dy)].rotate_left(x as u32);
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

fn fits(start: i64, (least, greatest): Extent) -> bool {
    -least <= start && start <= Board::MAX_COORDINATE - greatest
}

/// More than any curve on the board spans, so no two of its offsets wrap to the same place.
const STAMP_SIDE: usize = u128::BITS as usize;

fn wrapped(offset: i64) -> usize {
    offset.rem_euclid(STAMP_SIDE as i64) as usize
}

/// A curve's points as rows of bits, counted from its start. Negative offsets wrap around.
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
        let mut rows = vec![0; STAMP_SIDE];
        for Point { x, y } in curve.points() {
            (left, right) = (left.min(x), right.max(x));
            (top, bottom) = (top.min(y), bottom.max(y));
            rows[wrapped(y)] |= 1 << wrapped(x);
        }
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
