//! Compares two numbers under a tolerance.

use super::pieces::Piece;
use crate::plan::Strictness;

/// As in testlib, this is added to a tolerance, so that an error of just that size does not fail
/// for its rounding.
const ROUNDING: f64 = 1e-15;

/// An error in a number that the tolerance allows.
#[derive(Clone, Copy)]
pub struct Deviation {
    pub error: f64,
    /// Whether the error is given relative to the answer's number.
    pub is_relative: bool,
    /// The line of the output that has the number.
    pub line: usize,
}

impl Deviation {
    /// Returns the error in `actual`, if both tokens are numbers and `strictness` allows it.
    /// If the absolute and the relative error are both allowed, it is the smaller one.
    pub(super) fn tolerated(
        strictness: Strictness,
        expected: Piece,
        actual: Piece,
    ) -> Option<Self> {
        let Strictness::TokensWithin(tolerance) = strictness else {
            return None;
        };
        let deviation = |error, is_relative| Self {
            error,
            is_relative,
            line: actual.start.line,
        };
        // Two integers must be equal, because a wrong count or a wrong remainder is often within
        // the relative tolerance.
        if let (Some(left), Some(right)) = (integer_in(expected.text), integer_in(actual.text)) {
            return (left == right).then(|| deviation(0.0, false));
        }

        let right_value = number_in(expected.text)?;
        let absolute = (right_value - number_in(actual.text)?).abs();
        let relative = absolute / right_value.abs();
        let allows_absolute = absolute <= tolerance.absolute + ROUNDING;
        let allows_relative = absolute <= (tolerance.relative + ROUNDING) * right_value.abs();
        if allows_relative && (relative < absolute || !allows_absolute) {
            Some(deviation(relative, true))
        } else if allows_absolute {
            Some(deviation(absolute, false))
        } else {
            None
        }
    }
}

/// An integer of any size, in a form that is the same however it was written.
#[derive(PartialEq)]
struct Integer<'a> {
    is_negative: bool,
    /// The digits without leading zeros, so 0 has no digits at all.
    digits: &'a str,
}

fn integer_in(token: &[u8]) -> Option<Integer<'_>> {
    let token = str::from_utf8(token).ok()?;
    let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = digits.trim_start_matches('0');
    let is_negative = token.starts_with('-') && !digits.is_empty();
    Some(Integer {
        is_negative,
        digits,
    })
}

fn number_in(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}
