//! The labelled grid, the start, and the move to where it lands or leaves.

#[allow(dead_code)] // Only its reader is used, so that bad input gets the same error.
#[path = "../src/main.rs"]
mod solution;

use std::process::ExitCode;

use grid::quadrant::{Move, Path};
use grid::z_order::Cell;
use kit::figure::{Figure, Place, ACCENT, INK};

/// A deeper grid shows only this many levels: 8 × 8 cells.
const SHOWN_DEPTH: u32 = 3;

fn main() -> ExitCode {
    grid::console::run(|input| solution::read_case(input).map(|(start, by)| draw(start, by)))
}

fn draw(start: Path, by: Move) -> Figure {
    let (depth, end) = (start.depth(), start.moved(by));
    let (side, shown) = (1u64 << depth, 1u64 << depth.min(SHOWN_DEPTH));
    let from = [start.cell().column, start.cell().row].map(i128::from);
    let to = [from[0] + i128::from(by.right), from[1] - i128::from(by.up)];
    let focus = last_inside(from, to, side.into());
    let [left, top] = focus.map(|at| (at as u64).saturating_sub(shown / 2).min(side - shown));

    let mut figure = Figure::new(shown as f64, shown as f64);
    for (x, y) in (0..shown * shown).map(|index| (index % shown, index / shown)) {
        let cell = Cell {
            row: top + y,
            column: left + x,
        };
        let path = Path::from_cell(depth, cell).expect("the window is on the grid");
        let (x, y) = (x as f64, y as f64);
        if Some(path) == end {
            figure.shade((x, y), "#ffd0de");
        } else if path == start {
            figure.shade((x, y), "#cfe4ff");
        }
        figure.label((x + 0.5, y + 0.22), &last_digits(path));
    }
    figure.cuts(left, top, shown);

    // The arrow is measured from a cell in sight, so that it stays exact in a huge grid.
    let in_window = |[column, row]: [i128; 2]| [column - i128::from(left), row - i128::from(top)];
    let is_start_shown = in_window(from)
        .iter()
        .all(|at| (0..shown.into()).contains(at));
    let anchor = if is_start_shown { from } else { focus };
    let centre = in_window(anchor).map(|at| at as f64 + 0.5).into();
    let bounds = (-figure.margin(), shown as f64 + figure.margin());
    let [tail, head] =
        [from, to].map(|[x, y]| clipped(centre, [x - anchor[0], y - anchor[1]], bounds));
    figure.arrow(tail, head, ACCENT);
    if is_start_shown {
        figure.dot(tail, INK);
    }

    figure.caption(&format!("start {start}"), INK);
    figure.caption(&format!("move {} right, {} up", by.right, by.up), INK);
    match end {
        Some(end) => figure.caption(&format!("lands on {end}"), ACCENT),
        None => figure.caption("leaves the square: -1", ACCENT),
    }
    if shown < side {
        let verb = if end.is_some() { "ends" } else { "leaves" };
        let extent = format!("{shown} x {shown} of 2^{depth} x 2^{depth} cells");
        let note = format!("Shown: only the neighbourhood where the move {verb}, {extent}.");
        figure.caption(&note, INK);
    }
    figure
}

/// The last cell of the grid on the straight line to `to`, as `[column, row]`.
fn last_inside(from: [i128; 2], mut to: [i128; 2], side: i128) -> [i128; 2] {
    for axis in 0..2 {
        let (possible, wanted) = (
            to[axis].clamp(0, side - 1) - from[axis],
            to[axis] - from[axis],
        );
        if possible != wanted {
            to = [0, 1].map(|each| from[each] + (to[each] - from[each]) * possible / wanted);
        }
    }
    to
}

/// `centre + offset`, or where the line to it crosses the bounds of the picture.
fn clipped(centre: Place, offset: [i128; 2], (low, high): (f64, f64)) -> Place {
    let [dx, dy] = offset.map(|cells| cells as f64);
    let room = |at: f64, step: f64| if step < 0.0 { at - low } else { high - at } / step.abs();
    let part = room(centre.0, dx).min(room(centre.1, dy)).min(1.0);
    (centre.0 + dx * part, centre.1 + dy * part)
}

fn last_digits(path: Path) -> String {
    match path.depth().saturating_sub(SHOWN_DEPTH + 1) as usize {
        0 => path.to_string(),
        hidden => format!("…{}", &path.to_string()[hidden..]),
    }
}
