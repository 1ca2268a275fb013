//! The Z path up to the cell, and the sum level by level.

#[allow(dead_code)] // Only its reader is used, so that bad input gets the same error.
#[path = "../src/main.rs"]
mod solution;

use std::process::ExitCode;

use grid::z_order::Cell;
use kit::figure::{Figure, Place, ACCENT, INK};

/// A deeper grid shows only this many levels: 8 × 8 cells.
const SHOWN_DEPTH: u64 = 3;

/// For the cells that each level adds to the sum, smallest level first.
const SHADES: [(&str, &str); SHOWN_DEPTH as usize] = [
    ("yellow", "#ffeeb0"),
    ("green", "#d0f0d4"),
    ("blue", "#cfe4ff"),
];

fn main() -> ExitCode {
    grid::console::run(|input| solution::read_case(input).map(|(depth, cell)| draw(depth, cell)))
}

fn draw(depth: u64, cell: Cell) -> Figure {
    let levels = depth.min(SHOWN_DEPTH);
    let side = 1u64 << levels;
    // The block that holds the cell is walked in one stretch, like a small grid of its own.
    let (row, column) = (cell.row % side, cell.column % side);
    let in_block = Cell { row, column }.index();
    let (top, left) = (cell.row - row, cell.column - column);

    let mut figure = Figure::new(side as f64, side as f64);
    for index in 0..in_block {
        // The level at which this cell and ours part ways is the one that counts it.
        let level = (index ^ in_block).ilog(4);
        figure.shade(corner(index), SHADES[level as usize].1);
    }
    figure.shade(corner(in_block), "#ffd0de");
    figure.cuts(left, top, side);
    let centre = |index| (corner(index).0 + 0.5, corner(index).1 + 0.55);
    figure.line((0..=in_block).map(centre), ACCENT, 1.2);
    figure.dot(centre(in_block), ACCENT);
    let prefix = if levels < depth { "+" } else { "" };
    for index in 0..=in_block {
        figure.label(
            (corner(index).0 + 0.25, corner(index).1 + 0.2),
            &format!("{prefix}{index}"),
        );
    }

    let index = cell.index();
    let term = |level: u64| index & 3 << (2 * level);
    let terms: Vec<String> = (0..depth.max(1))
        .rev()
        .map(|level| term(level).to_string())
        .collect();
    figure.caption(
        &format!("N = {depth}, row {}, column {}", cell.row, cell.column),
        INK,
    );
    figure.caption(&format!("{} = {index}", terms.join(" + ")), ACCENT);
    let shaded = (0..levels).rev().filter(|&level| term(level) > 0);
    let key: Vec<String> = shaded
        .map(|level| format!("{} {}", term(level), SHADES[level as usize].0))
        .collect();
    if !key.is_empty() {
        figure.caption(&format!("Cells passed: {}.", key.join(", ")), INK);
    }
    if levels < depth {
        let note = format!(
            "Shown: only the cell's neighbourhood, {side} x {side} of 2^{depth} x 2^{depth} cells."
        );
        figure.caption(
            &format!("{note} Its numbers count on from {}.", index - in_block),
            INK,
        );
    }
    figure
}

fn corner(index: u128) -> Place {
    let cell = Cell::at_index(index);
    (cell.column as f64, cell.row as f64)
}
