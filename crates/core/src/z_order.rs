//! Z order: a square is visited top left, top right, bottom left, bottom right, recursively.
//!
//! A grid is the top left quarter of the next larger one, so a cell's index does not depend on
//! the size of the grid.
//!
//! ```
//! use grid::z_order::Cell;
//!
//! let cell = Cell { row: 3, column: 1 };
//! assert_eq!(cell.index(), 11);
//! assert_eq!(Cell::at_index(11), cell);
//! ```

/// A cell of a grid of up to 2^64 × 2^64. Cells are ordered by row, and then by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Counted from 0 at the top.
    pub row: u64,
    /// Counted from 0 at the left.
    pub column: u64,
}

impl Cell {
    /// The number of cells visited before this one. Defined for every cell. O(1).
    pub fn index(self) -> u128 {
        // At each level the lower half is worth two quarters and the right half one, so the
        // index is the bits of the row and the column, interleaved.
        spread_bits(self.row) << 1 | spread_bits(self.column)
    }

    /// The cell visited after `index` others: the inverse of [`Cell::index`].
    /// Defined for every index. O(1).
    pub fn at_index(index: u128) -> Self {
        Self {
            row: gather_bits(index >> 1),
            column: gather_bits(index),
        }
    }
}

/// Moves bit i to bit 2i.
fn spread_bits(value: u64) -> u128 {
    let mut bits = u128::from(value);
    // Each step splits every run of bits in two and opens a gap between the halves.
    for step in 0..6 {
        let width = 32 >> step;
        bits = (bits | bits << width) & stripes(width);
    }
    bits
}

/// Moves bit 2i to bit i, and drops the odd bits.
fn gather_bits(mut bits: u128) -> u64 {
    for step in 0..6 {
        let width = 1 << step;
        bits &= stripes(width);
        bits |= bits >> width;
    }
    bits as u64
}

/// From the lowest bit: `width` ones, `width` zeros, and so on.
fn stripes(width: u32) -> u128 {
    // In binary, 1/3 is 0.0101..., 1/5 is 0.00110011..., 1/17 is 0.00001111...
    u128::MAX / ((1 << width) + 1)
}
