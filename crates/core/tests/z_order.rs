//! Z order against a literal recursive walk.

mod seeded;

use grid::z_order::Cell;
use proptest::prelude::*;

fn walk(row: u64, column: u64, side: u64, visit: &mut impl FnMut(Cell)) {
    if side == 1 {
        return visit(Cell { row, column });
    }
    let half = side / 2;
    walk(row, column, half, visit);
    walk(row, column + half, half, visit);
    walk(row + half, column, half, visit);
    walk(row + half, column + half, half, visit);
}

fn check_every_cell(depth: u32) {
    let mut visited = 0;
    walk(0, 0, 1 << depth, &mut |cell| {
        assert_eq!(cell.index(), visited, "N = {depth}, {cell:?}");
        assert_eq!(Cell::at_index(visited), cell, "N = {depth}, {visited}");
        visited += 1;
    });
    assert_eq!(visited, 4u128.pow(depth));
}

/// The same walk, counting a quarter without the cell by its area.
fn visited_before(row: u128, column: u128, side: u128) -> u128 {
    if side == 1 {
        return 0;
    }
    let half = side / 2;
    let quarters = match (row < half, column < half) {
        (true, true) => 0,
        (true, false) => 1,
        (false, true) => 2,
        (false, false) => 3,
    };
    quarters * half * half + visited_before(row % half, column % half, half)
}

#[test]
fn every_cell_of_small_grids() {
    (0..=8).for_each(check_every_cell);
}

#[test]
#[ignore = "slow: 1.4 billion cells"]
fn every_cell_of_the_statement() {
    (1..=15).for_each(check_every_cell);
}

#[test]
fn the_last_cell_has_the_last_index() {
    let last = Cell {
        row: u64::MAX,
        column: u64::MAX,
    };
    assert_eq!(last.index(), u128::MAX);
    assert_eq!(Cell::at_index(u128::MAX), last);
}

proptest! {
    #![proptest_config(seeded::config(2000))]

    #[test]
    fn cells_of_the_deepest_grid(row: u64, column: u64) {
        let index = visited_before(row.into(), column.into(), 1 << 64);
        prop_assert_eq!(Cell { row, column }.index(), index);
        prop_assert_eq!(Cell::at_index(index), Cell { row, column });
    }
}
