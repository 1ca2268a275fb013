//! The statement's own method, turning the points, without core. It refuses a case outside the
//! statement.

use std::collections::HashSet;
use std::io;

type Point = (i32, i32);

const STEPS: [Point; 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

fn main() {
    let text = io::read_to_string(io::stdin()).expect("text");
    let numbers = text
        .split_whitespace()
        .map(|token| token.parse().expect("an integer"));
    let numbers: Vec<i32> = numbers.collect();
    assert!((1..=20).contains(&numbers[0]) && numbers.len() as i32 == 1 + 4 * numbers[0]);

    let mut marked: HashSet<Point> = HashSet::new();
    for line in numbers[1..].chunks(4) {
        assert!((0..=3).contains(&line[2]) && (0..=10).contains(&line[3]));
        marked.extend(curve((line[0], line[1]), line[2], line[3]));
    }
    assert!(marked
        .iter()
        .all(|&(x, y)| x.min(y) >= 0 && x.max(y) <= 100));

    let is_full = |&&(x, y): &&Point| {
        let other_corners = [(x + 1, y), (x, y + 1), (x + 1, y + 1)];
        other_corners.iter().all(|corner| marked.contains(corner))
    };
    println!("{}", marked.iter().filter(is_full).count());
}

fn curve((x, y): Point, direction: i32, generation: i32) -> Vec<Point> {
    let (dx, dy) = STEPS[direction as usize];
    let mut points = vec![(x, y), (x + dx, y + dy)];
    for _ in 0..generation {
        let (end_x, end_y) = points[points.len() - 1];
        for index in (0..points.len() - 1).rev() {
            // With y downward, a clockwise turn takes (dx, dy) to (-dy, dx).
            let (dx, dy) = (points[index].0 - end_x, points[index].1 - end_y);
            points.push((end_x - dy, end_y + dx));
        }
    }
    points
}
