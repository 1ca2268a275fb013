//! Quadrant paths against a real table of labels, and against halving where no table fits.

mod seeded;

use grid::quadrant::{Move, NotAPath, Path, MAX_DEPTH};
use grid::z_order::Cell;
use itertools::iproduct;
use proptest::prelude::*;

/// Every label, by row and column from the top left.
fn table(depth: u32) -> Vec<Vec<String>> {
    let mut table = vec![vec![String::new()]];
    for _ in 0..depth {
        let cut = |row: &[String], left, right| {
            let pieces = |label| [format!("{label}{left}"), format!("{label}{right}")];
            row.iter().flat_map(pieces).collect()
        };
        let halves = |row: &Vec<String>| [cut(row, 2, 1), cut(row, 3, 4)];
        table = table.iter().flat_map(halves).collect();
    }
    table
}

/// The label `x` cells right of and `y` cells above the bottom left corner.
fn label_by_halving(x: i128, y: i128, side: i128) -> Option<String> {
    if x < 0 || y < 0 || x >= side || y >= side {
        return None;
    }
    if side == 1 {
        return Some(String::new());
    }
    let half = side / 2;
    let digit = match (x >= half, y >= half) {
        (true, true) => 1,
        (false, true) => 2,
        (false, false) => 3,
        (true, false) => 4,
    };
    Some(format!(
        "{digit}{}",
        label_by_halving(x % half, y % half, half)?
    ))
}

fn moved(label: &str, right: i64, up: i64) -> Option<String> {
    let start: Path = label.parse().unwrap();
    start.moved(Move { right, up }).map(|end| end.to_string())
}

#[test]
fn every_label_names_its_cell() {
    for depth in 1..=5 {
        let table = table(depth);
        for (row, column) in iproduct!(0..1 << depth, 0..1 << depth) {
            let (cell, label) = (Cell { row, column }, &table[row as usize][column as usize]);
            let path: Path = label.parse().unwrap();
            assert_eq!((path.depth(), path.cell()), (depth, cell), "{label}");
            assert_eq!(&Path::from_cell(depth, cell).unwrap().to_string(), label);
        }
    }
}

#[test]
fn every_move_onto_or_just_off_small_grids() {
    for depth in 1..=5 {
        let (table, side) = (table(depth), 1i64 << depth);
        let label = |row: i64, column: i64| table.get(row as usize)?.get(column as usize);
        for (row, column, to_row, to_column) in iproduct!(0..side, 0..side, -1..=side, -1..=side) {
            let start = label(row, column).unwrap();
            let (right, up) = (to_column - column, row - to_row);
            let end = moved(start, right, up);
            assert_eq!(
                end.as_ref(),
                label(to_row, to_column),
                "{start} by {right} {up}"
            );
        }
    }
}

#[test]
fn one_step_across_the_centre_changes_every_digit() {
    for depth in 1..=MAX_DEPTH as usize {
        let beside_centre = |first: &str, rest: &str| first.to_owned() + &rest.repeat(depth - 1);
        assert_eq!(
            moved(&beside_centre("3", "1"), 1, 1),
            Some(beside_centre("1", "3"))
        );
        assert_eq!(
            moved(&beside_centre("2", "4"), 1, -1),
            Some(beside_centre("4", "2"))
        );
    }
}

#[test]
fn the_largest_moves_do_not_overflow() {
    let corner = |digit: &str| digit.repeat(63);
    assert_eq!(moved(&corner("3"), i64::MAX, i64::MAX), Some(corner("1")));
    assert_eq!(moved(&corner("1"), -i64::MAX, -i64::MAX), Some(corner("3")));
    for (right, up) in [(i64::MIN, 0), (0, i64::MIN), (i64::MAX, 0), (0, i64::MAX)] {
        assert_eq!(moved(&corner("1"), right, up), None, "{right} {up}");
    }
}

#[test]
fn other_text_is_not_a_path() {
    for text in ["", "0", "125", "1 2", "-1", "１", &"1".repeat(64)] {
        assert_eq!(text.parse::<Path>(), Err(NotAPath), "{text:?}");
    }
    assert_eq!(
        NotAPath.to_string(),
        "a path has 1 to 63 digits, each from 1 to 4"
    );
}

#[test]
fn depths_past_the_limits_have_no_path() {
    for depth in [0, MAX_DEPTH + 1, u32::MAX] {
        assert_eq!(Path::from_cell(depth, Cell { row: 0, column: 0 }), None);
    }
}

/// On or beside an edge, beside a line where digits carry, or anywhere.
fn coordinate(depth: u32) -> impl Strategy<Value = i128> {
    let side = 1i128 << depth;
    let beside_power = (0..=depth, -1..=0i128).prop_map(|(level, step)| (1 << level) + step);
    prop_oneof![-1..=0i128, side - 1..=side, beside_power, 0..side]
}

proptest! {
    #![proptest_config(seeded::config(5000))]

    #[test]
    fn moves_in_deep_grids(
        (depth, [x, y, to_x, to_y]) in (1..=MAX_DEPTH).prop_flat_map(|depth| {
            (Just(depth), [(); 4].map(|()| coordinate(depth)))
        })
    ) {
        let side = 1 << depth;
        let (x, y) = (x.clamp(0, side - 1), y.clamp(0, side - 1));
        let fit = |distance: i128| distance.min(i64::MAX.into());
        let (right, up) = (fit(to_x - x), fit(to_y - y));
        let start = label_by_halving(x, y, side).unwrap();
        let end = label_by_halving(x + right, y + up, side);
        prop_assert_eq!(moved(&start, right as i64, up as i64), end);
    }
}
