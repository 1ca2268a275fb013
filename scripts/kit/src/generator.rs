//! The frame of a `NAME_generate SEED SIZE` program.

use std::env;
use std::process::ExitCode;

const MAX_SIZE: i64 = 100;

/// Seeded choices, for a case of a given size.
pub struct Dice {
    random: fastrand::Rng,
    size: i64,
}

/// Prints the case that `generate` makes for the command line's seed and size. A size over 100 is
/// taken as 100.
pub fn run(generate: impl FnOnce(&mut Dice) -> String) -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [seed, size] = &arguments[..] {
        if let (Ok(seed), Ok(size)) = (seed.parse(), size.parse::<u64>()) {
            let (random, size) = (
                fastrand::Rng::with_seed(seed),
                size.min(MAX_SIZE as u64) as i64,
            );
            println!("{}", generate(&mut Dice { random, size }));
            return ExitCode::SUCCESS;
        }
    }
    eprintln!("error: expected SEED and SIZE, each from 0 to {}", u64::MAX);
    ExitCode::from(2)
}

impl Dice {
    /// `least` at size 0, `greatest` at size 100, and in proportion between.
    pub fn scaled(&self, least: i64, greatest: i64) -> i64 {
        least + (i128::from(greatest - least) * i128::from(self.size) / i128::from(MAX_SIZE)) as i64
    }

    /// Uniform in `[least, greatest]`.
    pub fn between(&mut self, least: i64, greatest: i64) -> i64 {
        self.random.i64(least..=greatest)
    }

    /// One of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(1, choices.len() as i64) as usize - 1]
    }

    /// In `[0, 2^depth)`, and often at an edge or beside a line that halves a piece.
    pub fn coordinate(&mut self, depth: i64) -> i64 {
        let last = (1 << depth) - 1;
        let anywhere = self.between(0, last);
        let low_bits = (1 << self.between(0, depth - 1)) - 1;
        let (after_line, before_line) = (anywhere & !low_bits, anywhere | low_bits);
        self.pick(&[
            0,
            last,
            last / 2,
            last / 2 + 1,
            after_line,
            before_line,
            anywhere,
            anywhere,
        ])
    }
}
