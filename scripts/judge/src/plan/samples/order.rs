//! The natural order of names, in which 2 comes before 10.

/// A run of digits in a name, or a run of other characters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    /// Numbers are compared by their length first, so that they can be of any size.
    Number {
        length: usize,
        digits: Vec<u8>,
    },
    Text(Vec<u8>),
}

/// Returns a key that sorts `name` in natural order, whatever the case of its letters.
pub fn natural_key(name: &str) -> Vec<Piece> {
    let are_of_one_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    let runs = name.as_bytes().chunk_by(are_of_one_kind);
    runs.map(piece_of).collect()
}

fn piece_of(run: &[u8]) -> Piece {
    if !run[0].is_ascii_digit() {
        return Piece::Text(run.to_ascii_lowercase());
    }
    let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
    let digits = run[leading_zeros..].to_vec();
    Piece::Number {
        length: digits.len(),
        digits,
    }
}
