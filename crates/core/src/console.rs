//! Connects a solution to standard input, output and error.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     grid::console::run(|reader| {
//!         let a = reader.integer("A", 1..=9)?;
//!         let b = reader.integer("B", 1..=9)?;
//!         Ok(a + b)
//!     })
//! }
//! ```

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::input::{Error, Reader};

/// The reader of standard input.
pub type Input = Reader<io::StdinLock<'static>>;

/// Calls `solve` once and prints its answer with a line break. Adds time linear in the answer.
///
/// Bad input, or an answer that cannot be written, gives one line on standard error and status 1.
/// The input need not end, and what follows the last value is ignored.
pub fn run<T: Display>(solve: impl FnOnce(&mut Input) -> Result<T, Error>) -> ExitCode {
    let error = match solve(&mut Reader::new(io::stdin().lock())) {
        Ok(answer) => match io::stdout().write_all(format!("{answer}\n").as_bytes()) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => format!("cannot write the answer: {error}"),
        },
        Err(error) => error.to_string(),
    };
    let _ = writeln!(io::stderr(), "error: {error}"); // `eprintln!` can panic.
    ExitCode::FAILURE
}
