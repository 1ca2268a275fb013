//! One legal case. Curves crowd round one place, often on a border, so that they share squares.

use std::process::ExitCode;

use grid::dragon::{Board, Curve, Direction, Point};
use kit::generator::{self, Dice};

const LAST: i64 = Board::MAX_COORDINATE;

fn main() -> ExitCode {
    generator::run(|dice| {
        let (most, oldest) = (dice.scaled(1, 20), dice.scaled(0, 10));
        // In a crowd, one curve's mistake can hide under another.
        let fewer = dice.between(1, most);
        let count = dice.pick(&[most, most, fewer]);
        let [x, y] = [(); 2].map(|()| {
            let anywhere = dice.between(0, LAST);
            dice.pick(&[0, LAST, anywhere])
        });
        let reach = dice.pick(&[1, 4, 15, LAST]);
        let lines: Vec<String> = (0..count)
            .map(|_| line(dice, Point { x, y }, reach, oldest))
            .collect();
        format!("{count}\n{}", lines.join("\n"))
    })
}

/// A curve that starts within `reach` of `centre`, pushed just onto the board if it sticks out.
fn line(dice: &mut Dice, centre: Point, reach: i64, oldest: i64) -> String {
    let (direction, generation) = (dice.pick(&Direction::ALL), dice.between(0, oldest) as u32);
    let shape = Curve {
        start: Point { x: 0, y: 0 },
        direction,
        generation,
    };
    let mut start_on = |axis: fn(Point) -> i64| {
        let wanted = axis(centre) + dice.between(-reach, reach);
        shape
            .points()
            .map(axis)
            .fold(wanted, |start, offset| start.clamp(-offset, LAST - offset))
    };
    let (x, y) = (start_on(|point| point.x), start_on(|point| point.y));
    format!("{x} {y} {} {generation}", direction as u8)
}
