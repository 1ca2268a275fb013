//! One legal case. Cells favour the edges and the half lines.

use std::process::ExitCode;

fn main() -> ExitCode {
    kit::generator::run(|dice| {
        let depth = dice.scaled(1, 15);
        let (row, column) = (dice.coordinate(depth), dice.coordinate(depth));
        format!("{depth} {row} {column}")
    })
}
