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
/// The input need not end. A further token that is already in the reader's buffer
/// gives a warning and status 0.
pub fn run<T: Display>(solve: impl FnOnce(&mut Input) -> Result<T, Error>) -> ExitCode {
    let mut reader = Reader::new(io::stdin().lock());
    if let Err(error) = solve(&mut reader).and_then(print_answer) {
        report("error", &error);
        return ExitCode::FAILURE;
    }
    if reader.holds_more() {
        report("warning", &"ignored extra input after the last value");
    }
    ExitCode::SUCCESS
}

fn print_answer(answer: impl Display) -> Result<(), Error> {
    let mut stdout = io::stdout();
    stdout
        .write_all(format!("{answer}\n").as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|error| Error::new("cannot write the answer", error))
}

/// `eprintln!` would panic if standard error is closed.
fn report(level: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}
