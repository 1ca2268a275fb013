//! Each curve in its own colour, and the counted squares shaded.

#[allow(dead_code)] // Only its reader is used, so that bad input gets the same error.
#[path = "../src/main.rs"]
mod solution;

use std::process::ExitCode;

use grid::dragon::{Board, Curve, Point};
use kit::figure::{Figure, ACCENT, FAINT, INK};

/// The statement's most. Further curves are drawn, but not listed.
const MAX_LISTED: usize = 20;

fn main() -> ExitCode {
    grid::console::run(|input| {
        let (mut board, mut curves) = (Board::default(), Vec::new());
        for number in 1..=input.integer("N", 0..=i64::MAX)? {
            curves.push(solution::add_curve(input, number, &mut board)?);
        }
        Ok(draw(&board, &curves))
    })
}

fn draw(board: &Board, curves: &[Curve]) -> Figure {
    let (left, right) = extent(curves, |point| point.x);
    let (top, bottom) = extent(curves, |point| point.y);
    let (columns, rows) = ((right - left) as f64, (bottom - top) as f64);
    let place = |point: Point| ((point.x - left) as f64, (point.y - top) as f64);

    let mut figure = Figure::new(columns, rows);
    for corner in board.full_square_corners() {
        figure.shade(place(corner), "#ffe9a3");
    }
    let is_fine = columns.max(rows) > 20.0;
    let (spacing, width) = if is_fine { (10, 1.2) } else { (1, 3.0) };
    let outside = -figure.margin() / 2.0;
    for x in (left..=right).filter(|x| x % spacing == 0) {
        let at = (x - left) as f64;
        figure.line([(at, 0.0), (at, rows)], FAINT, 0.6);
        figure.label((at, outside), &x.to_string());
    }
    for y in (top..=bottom).filter(|y| y % spacing == 0) {
        let at = (y - top) as f64;
        figure.line([(0.0, at), (columns, at)], FAINT, 0.6);
        figure.label((outside, at), &y.to_string());
    }

    figure.caption(
        &format!(
            "Squares with all four corners on a curve (shaded): {}",
            board.full_squares()
        ),
        ACCENT,
    );
    for (index, curve) in curves.iter().enumerate() {
        // Steps of the golden angle keep any number of hues apart.
        let colour = format!(
            "hsl({:.0}, 80%, 36%)",
            (210.0 + 137.5 * index as f64) % 360.0
        );
        // A little off the lattice, so that curves on the same segment can all be seen.
        let shift = [0.0, 0.07, -0.07, 0.14, -0.14][index % 5];
        let shifted = |point| (place(point).0 + shift, place(point).1 + shift);
        figure.line(curve.points().map(shifted), &colour, width);
        figure.dot(shifted(curve.start), &colour);
        if index < MAX_LISTED {
            let Curve {
                start: Point { x, y },
                direction,
                generation,
            } = curve;
            let heading = format!("{direction:?}").to_lowercase();
            figure.caption(
                &format!(
                    "curve {}: from ({x}, {y}), {heading}, generation {generation}",
                    index + 1
                ),
                &colour,
            );
        }
    }
    if curves.len() > MAX_LISTED {
        figure.caption(&format!("and {} more", curves.len() - MAX_LISTED), INK);
    }
    figure
}

/// The part of one axis that the curves use, and one more on each side.
fn extent(curves: &[Curve], axis: fn(Point) -> i64) -> (i64, i64) {
    let used = || curves.iter().flat_map(|curve| curve.points()).map(axis);
    let (least, greatest) = (used().min().unwrap_or(0), used().max().unwrap_or(0));
    (
        (least - 1).max(0),
        (greatest + 1).min(Board::MAX_COORDINATE),
    )
}
