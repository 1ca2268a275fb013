//! Dragon curves, and the board of lattice points that they mark.
//!
//! Generation 0 is one unit segment. Each later generation is the one before, followed by a copy
//! of it turned clockwise about its end.
//!
//! ```
//! use grid::dragon::{Board, Curve, Direction, Point};
//!
//! let start = Point { x: 5, y: 5 };
//! let curve = Curve { start, direction: Direction::Right, generation: 2 };
//! assert_eq!(curve.points().last(), Some(Point { x: 5, y: 3 }));
//!
//! let mut board = Board::default();
//! board.mark(curve)?;
//! assert_eq!(board.full_squares(), 1);
//! # Ok::<(), grid::dragon::OffBoard>(())
//! ```

mod board;

pub use board::{Board, OffBoard};

/// A lattice point. Points are ordered by x, and then by y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Grows to the right.
    pub x: i64,
    /// Grows **downward**.
    pub y: i64,
}

/// The way a segment runs, as seen on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards +x; number 0.
    Right,
    /// Towards −y; number 1.
    Up,
    /// Towards −x; number 2.
    Left,
    /// Towards +y; number 3.
    Down,
}

impl Direction {
    /// The directions by number. Each is a left turn from the one before.
    pub const ALL: [Self; 4] = [Self::Right, Self::Up, Self::Left, Self::Down];
}

const STEPS: [(i64, i64); 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

/// A dragon curve of 2^`generation` unit segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Curve {
    /// The first point.
    pub start: Point,
    /// The way the first segment runs.
    pub direction: Direction,
    /// Any number; the iterators end after 2^64 − 1 segments at the latest.
    pub generation: u32,
}

impl Curve {
    /// The direction of each segment, in order. Each takes O(1) time and memory.
    pub fn directions(self) -> impl Iterator<Item = Direction> {
        (0..2u64.saturating_pow(self.generation)).map(move |segment| {
            // A generation appends the segments so far, reversed and turned left. The Gray code
            // grows the same way, with a new 1 bit for the turn, so its bits count the turns.
            let turns = (segment ^ segment >> 1).count_ones() as usize;
            Direction::ALL[(self.direction as usize + turns) % 4]
        })
    }

    /// The start, then the end of each segment. The coordinates must stay within `i64`.
    /// Each point takes O(1) time and memory.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let mut point = self.start;
        let ends = self.directions().map(move |direction| {
            let (dx, dy) = STEPS[direction as usize];
            point.x += dx;
            point.y += dy;
            point
        });
        std::iter::once(self.start).chain(ends)
    }

    /// The point after `step` segments, or `None` past the end. The coordinates must stay within
    /// `i64`. It takes O(log step) time.
    pub fn point_at(self, step: u64) -> Option<Point> {
        if step > 2u64.saturating_pow(self.generation) {
            return None;
        }
        // A curve of `length` segments spans (dx, dy). Each generation turns that by 45° and
        // stretches it by √2.
        let (mut length, (mut dx, mut dy)) = (1, STEPS[self.direction as usize]);
        let (mut rest, mut point) = (u128::from(step), self.start);
        while length < rest {
            (length, dx, dy) = (2 * length, dx + dy, dy - dx);
        }
        while rest > 0 {
            // Walked back from the end, the second half is the first half turned clockwise.
            if 2 * rest > length {
                (point.x, point.y) = (point.x + dx, point.y + dy);
                (rest, dx, dy) = (length - rest, -dy, dx);
            }
            (length, dx, dy) = (length / 2, (dx - dy) / 2, (dx + dy) / 2);
        }
        Some(point)
    }
}
