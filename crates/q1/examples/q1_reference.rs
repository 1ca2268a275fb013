//! The classic method, by halving, without core. It refuses a case outside the statement.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).expect("text");
    let [depth, path, x, y] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("expected `d path x y`");
    };
    let [depth, x, y] = [depth, x, y].map(|token| token.parse::<i64>().expect("an integer"));
    assert!((1..=50).contains(&depth) && path.len() as i64 == depth);
    assert!(x.abs() <= 1 << 50 && y.abs() <= 1 << 50);

    let side: i64 = 1 << depth;
    let (column, row) = locate(path, side);
    let (column, row) = (column + x, row - y);
    if column < 0 || column >= side || row < 0 || row >= side {
        println!("-1");
    } else {
        println!("{}", spell(column, row, side));
    }
}

/// The column and row from the top left.
fn locate(path: &str, mut side: i64) -> (i64, i64) {
    let (mut column, mut row) = (0, 0);
    for digit in path.chars() {
        assert!(('1'..='4').contains(&digit));
        side /= 2;
        if digit == '1' || digit == '4' {
            column += side;
        }
        if digit == '3' || digit == '4' {
            row += side;
        }
    }
    (column, row)
}

fn spell(column: i64, row: i64, side: i64) -> String {
    if side == 1 {
        return String::new();
    }
    let half = side / 2;
    let digit = match (column >= half, row >= half) {
        (true, false) => '1',
        (false, false) => '2',
        (false, true) => '3',
        (true, true) => '4',
    };
    format!("{digit}{}", spell(column % half, row % half, half))
}
