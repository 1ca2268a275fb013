//! BOJ 1891: the quadrant path reached by a move, or -1 outside the square.

use std::process::ExitCode;

use grid::console::{self, Input};
use grid::input::Error;
use grid::quadrant::{Move, Path, MAX_DEPTH};

fn main() -> ExitCode {
    console::run(|input| {
        let (start, by) = read_case(input)?;
        Ok(match start.moved(by) {
            Some(end) => end.to_string(),
            None => "-1".to_owned(),
        })
    })
}

/// Reads `d path x y`.
pub(crate) fn read_case(input: &mut Input) -> Result<(Path, Move), Error> {
    let depth = input.integer("d", 1..=MAX_DEPTH)?;
    let expected = format!("d = {depth} digits, each from 1 to 4");
    let start = input.value("path", expected, |digits| {
        let path: Path = digits.parse().ok()?;
        (path.depth() == depth).then_some(path)
    })?;
    let right = input.integer("x", i64::MIN..=i64::MAX)?;
    let up = input.integer("y", i64::MIN..=i64::MAX)?;
    Ok((start, Move { right, up }))
}
