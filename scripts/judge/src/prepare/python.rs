//! Running a helper that is a Python script.

use std::path::{self, Path};

use anyhow::Result;
use bundler::stdout_of;

use super::Program;
use crate::plan::HelperRole;

/// Runs a checker or an interactor so that its own crash is not taken for a verdict.
///
/// Python ends with status 1 after any exception, which would mean WA. Here only a failed `assert`
/// does. After an exception in a thread, which people use for a deep stack, Python would even end
/// with 0.
const VALIDATOR_RUNNER: &str = "
import os, runpy, sys, threading, traceback

def report(error):
    # Prints the traceback from the script's first frame on, and returns the exit status.
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != script:
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    return 1 if isinstance(error, AssertionError) else os.EX_SOFTWARE

def end_after(failure):
    if isinstance(failure.exc_value, SystemExit):
        return
    status = report(failure.exc_value)
    try:
        sys.stdout.flush()
    finally:
        os._exit(status)

threading.excepthook = end_after
del sys.argv[0]
script = sys.argv[0]
sys.path[0] = os.path.dirname(os.path.realpath(script))
try:
    runpy.run_path(script, run_name='__main__')
except Exception as error:
    sys.exit(report(error))
";

const SYNTAX_CHECK: &str =
    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

/// Returns the program by which `interpreter` runs `script`. A syntax error is an error here, so
/// that it does not become a verdict on every case.
pub fn program(role: HelperRole, interpreter: &Program, script: &Path) -> Result<Program> {
    let script = path::absolute(script)?;
    stdout_of(
        interpreter
            .command()
            .args(["-c", SYNTAX_CHECK])
            .arg(&script),
    )?;
    // With `-B` it leaves no `__pycache__` among the user's files.
    let mut program = interpreter.with_arguments(["-B"]);
    if role.is_validator() {
        program = program.with_arguments(["-c", VALIDATOR_RUNNER]);
    }
    Ok(program.with_arguments([script]))
}
