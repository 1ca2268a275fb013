//! The series of arguments that a generator gets.

use std::fmt;

use crate::plan::STRESS_CASE_PREFIX;

/// The generator's arguments, which determine a case.
#[derive(Clone, Copy)]
pub struct CaseKey {
    pub seed: u64,
    pub size: u64,
}

impl CaseKey {
    /// Returns the keys of `count` cases from the series of `seed`, whose first `skipped` seeds are
    /// left out. The size grows from 0, and is `greatest` for the last fifth of the cases, since
    /// some mistakes show only at the limits.
    pub fn series(
        seed: u64,
        skipped: u32,
        count: u32,
        greatest: u64,
    ) -> impl ExactSizeIterator<Item = Self> + Clone + Send {
        // The factor keeps calls with neighbouring seeds from sharing cases.
        let first_seed = seed.wrapping_mul(1_000_003).wrapping_add(skipped.into());
        let growing_cases = u128::from(count) * 4 / 5;
        (0..count).map(move |index| {
            let seed = first_seed.wrapping_add(index.into());
            let index = u128::from(index);
            let size = if index < growing_cases {
                (index * u128::from(greatest) / growing_cases) as u64
            } else {
                greatest
            };
            Self { seed, size }
        })
    }
}

impl fmt::Display for CaseKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{STRESS_CASE_PREFIX}{}-size-{}", self.seed, self.size)
    }
}
