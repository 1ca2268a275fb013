//! Natural order: 2 before 10.

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    /// Compared by length first, so that it can be of any size.
    Number {
        length: usize,
        digits: Vec<u8>,
    },
    Text(Vec<u8>),
}

pub fn natural_key(name: &str) -> Vec<Piece> {
    let piece = |run: &[u8]| {
        if !run[0].is_ascii_digit() {
            return Piece::Text(run.to_ascii_lowercase());
        }
        let digits: Vec<u8> = run
            .iter()
            .copied()
            .skip_while(|&digit| digit == b'0')
            .collect();
        Piece::Number {
            length: digits.len(),
            digits,
        }
    };
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(piece).collect()
}
