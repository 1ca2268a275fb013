//! BOJ 1074: how many cells are visited before a given one, in Z order.

use std::process::ExitCode;

use grid::console::{self, Input};
use grid::input::Error;
use grid::z_order::Cell;

/// The deepest grid whose rows and columns all fit an `i64`.
const MAX_DEPTH: u64 = 63;

fn main() -> ExitCode {
    console::run(|input| {
        // The depth only bounds the cell: a larger grid starts with the same walk.
        let (_depth, cell) = read_case(input)?;
        Ok(cell.index())
    })
}

/// Reads `N r c`.
pub(crate) fn read_case(input: &mut Input) -> Result<(u64, Cell), Error> {
    let depth = input.integer("N", 0..=MAX_DEPTH)?;
    let last = (1 << depth) - 1;
    let row = input.integer("r", 0..=last)?;
    let column = input.integer("c", 0..=last)?;
    Ok((depth, Cell { row, column }))
}
