//! The report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{block, last_block, side_by_side, visible};
use super::terminal::coloured;
use crate::limits::megabytes;
use crate::verdict::{Judgement, Verdict};

/// Name, verdict, time and memory, with the name padded to `width`.
pub fn case_line(name: &str, width: usize, Judgement { verdict, run, .. }: &Judgement) -> String {
    let code = coloured(
        &format!("{:3}", verdict.code()),
        *verdict == Verdict::Accepted,
    );
    let (time, memory) = (
        milliseconds(run.usage.wall_time),
        megabytes(run.usage.peak_bytes),
    );
    format!(
        "{:width$}  {code}  {time:>9}  {memory:6.1} MB\n",
        visible(name.as_bytes())
    )
}

pub fn compile_error_line(name: &str, error: &anyhow::Error) -> String {
    format!("{name}  {}  {error:#}\n", coloured("CE", false))
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// The input, and what went wrong with it.
pub fn explanation(input: &str, judgement: &Judgement) -> String {
    block("input", input.as_bytes()) + &fault(judgement)
}

/// The reason for a verdict, and the end of stderr.
pub fn fault(
    Judgement {
        verdict,
        run,
        limits,
    }: &Judgement,
) -> String {
    let status = run.usage.status;
    let mut text = match verdict {
        Verdict::Accepted => String::new(),
        Verdict::WrongAnswer(difference) => {
            let lines = side_by_side(difference.expected.as_deref(), difference.actual.as_deref());
            format!(
                "  first difference, line {}:\n{lines}",
                difference.line_number
            )
        }
        Verdict::RuntimeError if status.signal().is_some() => format!("  killed by {status}\n"),
        Verdict::RuntimeError => format!("  {status}\n"),
        Verdict::TimeLimitExceeded => format!("  ran for more than {} s\n", limits.seconds),
        Verdict::MemoryLimitExceeded => format!("  used more than {} MB\n", limits.megabytes),
        Verdict::OutputLimitExceeded { bytes } => {
            format!("  printed more than {} MB\n", bytes >> 20)
        }
    };
    if !run.end_of_stderr.is_empty() {
        text += &last_block("end of stderr", &run.end_of_stderr);
    }
    text
}
