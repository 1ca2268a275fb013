//! Quadrant paths: a square is cut in four again and again, and each digit picks a piece.
//!
//! ```text
//! 2 1
//! 3 4
//! ```
//!
//! A path is a [Z index](crate::z_order) in base 4, with 0, 1, 2, 3 spelled 2, 1, 3, 4.
//!
//! ```
//! use grid::quadrant::{Move, Path};
//!
//! let start: Path = "341".parse()?;
//! let end = start.moved(Move { right: 2, up: 1 }).expect("still in the square");
//! assert_eq!(end.to_string(), "424");
//! assert_eq!(start.moved(Move { right: -4, up: 0 }), None);
//! # Ok::<(), grid::quadrant::NotAPath>(())
//! ```

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::z_order::Cell;

/// The most digits that a path can have.
pub const MAX_DEPTH: u32 = 63;

/// The quadrants' names, in Z order.
const QUADRANTS: [char; 4] = ['2', '1', '3', '4'];

/// A cell of the 2^d × 2^d grid, named by d digits, largest piece first; 1 ≤ d ≤ [`MAX_DEPTH`].
///
/// Parsing and printing take O(d). Paths are ordered by length, and then in Z order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    depth: u32,
    index: u128,
}

/// A displacement, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Negative for a move to the left.
    pub right: i64,
    /// Negative for a move down.
    pub up: i64,
}

impl Path {
    /// The path of `depth` digits to `cell`. `None` unless `depth` is in `[1, MAX_DEPTH]` and
    /// the row and the column are in `[0, 2^depth)`. O(1).
    pub fn from_cell(depth: u32, cell: Cell) -> Option<Self> {
        let fits = matches!(depth, 1..=MAX_DEPTH) && (cell.row | cell.column) >> depth == 0;
        let index = cell.index();
        fits.then_some(Self { depth, index })
    }

    /// The cell that this path names. O(1).
    pub fn cell(self) -> Cell {
        Cell::at_index(self.index)
    }

    /// The number of digits. O(1).
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// The path reached by a move of any size, or `None` outside the square. O(1).
    pub fn moved(self, by: Move) -> Option<Self> {
        let start = self.cell();
        // Rows count downward. In i128 no move can overflow.
        let row = i128::from(start.row) - i128::from(by.up);
        let column = i128::from(start.column) + i128::from(by.right);
        let end = Cell {
            row: row.try_into().ok()?,
            column: column.try_into().ok()?,
        };
        Self::from_cell(self.depth, end)
    }
}

impl FromStr for Path {
    type Err = NotAPath;

    fn from_str(digits: &str) -> Result<Self, NotAPath> {
        let Ok(depth @ 1..=MAX_DEPTH) = u32::try_from(digits.len()) else {
            return Err(NotAPath);
        };
        let mut index = 0;
        for digit in digits.chars() {
            let quarter = QUADRANTS.iter().position(|&name| name == digit);
            index = 4 * index + quarter.ok_or(NotAPath)? as u128;
        }
        Ok(Self { depth, index })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |level: u32| QUADRANTS[(self.index >> (2 * level)) as usize % 4];
        f.pad(&(0..self.depth).rev().map(digit).join(""))
    }
}

/// The error for text that is empty, is too long, or has a digit outside 1-4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotAPath;

impl fmt::Display for NotAPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a path has 1 to {MAX_DEPTH} digits, each from 1 to 4")
    }
}

impl std::error::Error for NotAPath {}
