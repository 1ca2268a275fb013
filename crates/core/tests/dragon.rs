//! Dragon curves against the statement's construction: turn the points about the end.

mod seeded;

use std::collections::BTreeSet;

use grid::dragon::{Board, Curve, Direction, OffBoard, Point};
use itertools::{iproduct, Itertools};
use proptest::prelude::*;

/// An input line: `x y d g`.
type Line = (i64, i64, usize, u32);

const STEPS: [(i64, i64); 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

fn turned_points((x, y, d, g): Line) -> Vec<(i64, i64)> {
    let mut points = vec![(x, y), (x + STEPS[d].0, y + STEPS[d].1)];
    for _ in 0..g {
        let (end_x, end_y) = *points.last().unwrap();
        // With y downward, a clockwise turn takes (dx, dy) to (-dy, dx).
        let turn = |&(x, y): &(i64, i64)| (end_x - (y - end_y), end_y + (x - end_x));
        points.extend(points.iter().rev().skip(1).map(turn).collect_vec());
    }
    points
}

fn curve((x, y, d, generation): Line) -> Curve {
    Curve {
        start: Point { x, y },
        direction: Direction::ALL[d],
        generation,
    }
}

/// Marks the lines on one board. A curve that does not fit must be refused and leave no mark.
fn check_board(lines: &[Line]) {
    let mut board = Board::default();
    let mut marked = [[false; 101]; 101];
    for &line in lines {
        let points = turned_points(line);
        let fits = points
            .iter()
            .all(|(x, y)| (0..=100).contains(x) && (0..=100).contains(y));
        assert_eq!(board.mark(curve(line)).is_ok(), fits, "{line:?}");
        for (x, y) in points.into_iter().filter(|_| fits) {
            marked[y as usize][x as usize] = true;
        }
    }
    let squares = iproduct!(0..100, 0..100)
        .filter(|&(y, x)| {
            marked[y][x] && marked[y][x + 1] && marked[y + 1][x] && marked[y + 1][x + 1]
        })
        .map(|(y, x)| Point {
            x: x as i64,
            y: y as i64,
        })
        .collect_vec();
    assert_eq!(board.full_squares() as usize, squares.len(), "{lines:?}");
    assert_eq!(board.full_square_corners(), squares, "{lines:?}");
}

#[test]
fn generations_end_where_the_statement_says() {
    for (g, (x, y)) in (0..).zip([(1, 0), (1, -1), (0, -2), (-2, -2)]) {
        assert_eq!(turned_points((0, 0, 0, g)).last(), Some(&(x, y)));
        assert_eq!(curve((0, 0, 0, g)).points().last(), Some(Point { x, y }));
    }
}

#[test]
fn points_and_directions_follow_the_turned_curve() {
    for line in iproduct!([7], [-3], 0..4, 0..=13) {
        let expected = turned_points(line);
        let points = curve(line).points().map(|point| (point.x, point.y));
        assert_eq!(points.collect_vec(), expected, "{line:?}");

        let steps = expected
            .iter()
            .tuple_windows()
            .map(|(a, b)| (b.0 - a.0, b.1 - a.1));
        let directions = curve(line).directions().map(|way| STEPS[way as usize]);
        assert!(directions.eq(steps), "{line:?}");
    }
}

#[test]
fn a_huge_curve_is_lazy() {
    for g in [63, 64, u32::MAX] {
        let points = curve((0, 0, 1, g)).points().map(|point| (point.x, point.y));
        assert_eq!(points.take(33).collect_vec(), turned_points((0, 0, 1, 5)));
    }
}

#[test]
fn generation_12_can_fit_and_13_cannot() {
    for d in 0..4 {
        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = turned_points((0, 0, d, 12)).into_iter().unzip();
        let line = (-xs.first().unwrap(), -ys.first().unwrap(), d, 12);
        assert_eq!(Board::default().mark(curve(line)), Ok(()));
        check_board(&[line]);

        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = turned_points((0, 0, d, 13)).into_iter().unzip();
        assert!(xs.len().max(ys.len()) > 101);
    }
}

#[test]
fn far_starts_and_late_generations_are_refused() {
    for line in [
        (i64::MAX, 5, 0, 3),
        (5, i64::MIN, 0, 3),
        (50, 50, 0, 13),
        (50, 50, 0, u32::MAX),
    ] {
        assert_eq!(
            Board::default().mark(curve(line)),
            Err(OffBoard),
            "{line:?}"
        );
    }
    assert_eq!(
        OffBoard.to_string(),
        "leaves the grid; expected every x and y from 0 to 100"
    );
}

#[test]
fn small_curves_in_the_corners() {
    let near_edges = [0, 1, 2, 98, 99, 100];
    for line in iproduct!(near_edges, near_edges, 0..4, 0..=3) {
        check_board(&[line]);
    }
}

#[test]
#[ignore = "slow: 448,844 curves"]
fn every_single_curve_of_the_statement() {
    for line in iproduct!(0..=100, 0..=100, 0..4, 0..=10) {
        check_board(&[line]);
    }
}

proptest! {
    #![proptest_config(seeded::config(200))]

    #[test]
    fn sets_of_up_to_twenty(
        lines in prop::collection::vec((0..=100i64, 0..=100i64, 0..4usize, 0..=10u32), 0..=20)
    ) {
        check_board(&lines);
    }
}

#[test]
fn point_at_agrees_with_points_and_ends_with_them() {
    for line in iproduct!([7], [-3], 0..4, 0..=11) {
        let expected = curve(line).points().map(Some).chain([None]);
        for (step, point) in (0..).zip(expected) {
            assert_eq!(curve(line).point_at(step), point, "{line:?}, step {step}");
        }
    }
}

#[test]
fn point_at_reaches_far() {
    // Project Euler 220 starts towards +y. Its statement gives the first of these.
    let euler = |generation, step| {
        curve((0, 0, 3, generation))
            .point_at(step)
            .map(|it| (it.x, it.y))
    };
    assert_eq!(euler(10, 500), Some((18, 16)));
    assert_eq!(euler(50, 1_000_000_000_000), Some((139_776, 963_904)));
    // Eight generations turn the end once around and take it 16 times as far.
    assert_eq!(euler(56, 1 << 56), Some((0, 1 << 28)));
    let (x, y) = euler(u32::MAX, u64::MAX).unwrap();
    assert_eq!(x.abs() + (y - (1 << 32)).abs(), 1);
}

#[test]
fn points_cells_and_paths_are_keys() {
    use grid::{quadrant::Path, z_order::Cell};
    fn is_ascending<T: Ord + std::hash::Hash>(keys: &[T]) -> bool {
        keys.iter().all_unique() && keys.windows(2).all(|pair| pair[0] < pair[1])
    }
    assert!(is_ascending(
        &[(0, 9), (1, 0), (1, 1)].map(|(x, y)| Point { x, y })
    ));
    assert!(is_ascending(
        &[(0, 9), (1, 0)].map(|(row, column)| Cell { row, column })
    ));
    assert!(is_ascending(
        &["2", "1", "4", "22"].map(|text| text.parse::<Path>().unwrap())
    ));
}
