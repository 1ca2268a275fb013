//! BOJ 15685: how many unit squares have all four corners on dragon curves.

use std::process::ExitCode;

use grid::console::{self, Input};
use grid::dragon::{Board, Curve, Direction, Point};
use grid::input::Error;

fn main() -> ExitCode {
    console::run(|input| {
        let mut board = Board::default();
        for number in 1..=input.integer("N", 0..=i64::MAX)? {
            add_curve(input, number, &mut board)?;
        }
        Ok(board.full_squares())
    })
}

/// Reads the curve with this number, and marks it.
pub(crate) fn add_curve(input: &mut Input, number: i64, board: &mut Board) -> Result<Curve, Error> {
    let name = format!("curve {number}");
    let curve = read_curve(input).map_err(|why| Error::new(&name, why))?;
    board.mark(curve).map_err(|why| Error::new(&name, why))?;
    Ok(curve)
}

/// Reads `x y d g`.
fn read_curve(input: &mut Input) -> Result<Curve, Error> {
    let x = input.integer("x", 0..=Board::MAX_COORDINATE)?;
    let y = input.integer("y", 0..=Board::MAX_COORDINATE)?;
    Ok(Curve {
        start: Point { x, y },
        direction: Direction::ALL[input.integer::<usize>("d", 0..=3)?],
        generation: input.integer("g", 0..=u32::MAX)?,
    })
}
