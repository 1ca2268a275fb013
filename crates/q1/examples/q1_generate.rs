//! One legal case. Moves favour the edges, from both sides, and steps that carry.

use std::process::ExitCode;

use grid::quadrant::Path;
use grid::z_order::Cell;
use kit::generator::{self, Dice};

fn main() -> ExitCode {
    generator::run(|dice| {
        let deepest = dice.scaled(1, 50);
        let shallower = dice.between(1, deepest);
        let depth = dice.pick(&[deepest, deepest, shallower]);
        let (row, column) = (dice.coordinate(depth), dice.coordinate(depth));
        let cell = Cell {
            row: row as u64,
            column: column as u64,
        };
        let path = Path::from_cell(depth as u32, cell).expect("the cell is on the grid");
        let (right, down) = (distance(dice, column, depth), distance(dice, row, depth));
        format!("{depth} {path}\n{right} {}", -down)
    })
}

/// A move along one axis.
fn distance(dice: &mut Dice, from: i64, depth: i64) -> i64 {
    match dice.between(0, 15) {
        0 => -1 - from,
        1 => (1 << depth) - from,
        // As far as this size allows. Cut to 32 bits, a large one looks like no move at all.
        2 => dice.pick(&[-1, 1]) << dice.scaled(1, 50),
        3..=5 => dice.between(-1, 1),
        _ => dice.coordinate(depth) - from,
    }
}
