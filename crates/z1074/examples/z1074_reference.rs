//! The classic method, by halving, without core. It refuses a case outside the statement.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).expect("text");
    let numbers = text
        .split_whitespace()
        .map(|token| token.parse().expect("an integer"));
    let [depth, row, column] = numbers.collect::<Vec<u64>>()[..] else {
        panic!("expected `N r c`");
    };
    assert!((1..=15).contains(&depth) && row.max(column) < 1 << depth);
    println!("{}", visited_before(row, column, 1 << depth));
}

fn visited_before(row: u64, column: u64, side: u64) -> u64 {
    if side == 1 {
        return 0;
    }
    let half = side / 2;
    let quarters = 2 * u64::from(row >= half) + u64::from(column >= half);
    quarters * half * half + visited_before(row % half, column % half, half)
}
