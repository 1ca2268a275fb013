//! The report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{aligned_lines, block, clipped, indented, last_block, lines, visible};
use super::terminal::coloured;
use crate::judging::{Difference, Judgement, Mistake, Verdict};
use crate::limits::megabytes;
use crate::run::{hard_stack_limit, Dialogue, Speaker, Stderr};

const MAX_DIALOGUE_LINES: usize = 12;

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

/// The reason for a verdict, the end of any dialogue, and what the program wrote to stderr.
pub fn fault(judgement: &Judgement) -> String {
    let Judgement {
        verdict,
        run,
        limits,
    } = judgement;
    let status = run.usage.status();
    let mut text = match verdict {
        Verdict::Accepted | Verdict::NoAnswer => String::new(),
        Verdict::WrongAnswer(it) => mistake(it),
        Verdict::RuntimeError if status.signal().is_some() => format!("  killed by {status}\n"),
        Verdict::RuntimeError => format!("  {status}\n"),
        Verdict::TimeLimitExceeded => format!("  ran for more than {} s\n", limits.seconds),
        Verdict::MemoryLimitExceeded => format!("  used more than {} MB\n", limits.megabytes),
        Verdict::OutputLimitExceeded { bytes } => {
            format!("  printed more than {} MB\n", bytes >> 20)
        }
    };
    if *verdict == Verdict::RuntimeError && hard_stack_limit() < limits.bytes() {
        text += &format!(
            "  the stack was held to {} MB by the shell's hard limit (ulimit -Hs)\n",
            megabytes(hard_stack_limit())
        );
    }
    if let Some(dialogue) = &run.dialogue {
        text += &end_of_dialogue(dialogue);
        let is_shown = matches!(verdict, Verdict::WrongAnswer(Mistake::Reported { .. }));
        if !is_shown && !dialogue.stderr.is_empty() {
            text += &last_block("the interactor printed", &dialogue.stderr);
        }
    }
    text + &stderr(&run.stderr)
}

fn mistake(mistake: &Mistake) -> String {
    match mistake {
        Mistake::Differs {
            difference,
            is_only_spacing,
        } => {
            let Difference {
                unit,
                number,
                expected,
                actual,
            } = difference;
            let lines = aligned_lines(expected.as_deref(), actual.as_deref());
            let hint = "  only white space differs: with `--compare tokens` this would pass\n";
            format!(
                "  first difference, {unit} {number}:\n{lines}{}",
                if *is_only_spacing { hint } else { "" }
            )
        }
        Mistake::Reported { role, text } => {
            block(&format!("the {role} rejected it, and printed"), text)
        }
        Mistake::EndedEarly => {
            "  the program ended while the interactor was waiting for it\n".to_owned()
        }
    }
}

fn end_of_dialogue(dialogue: &Dialogue) -> String {
    let mut said = Vec::new();
    for (speaker, text) in &dialogue.end {
        let name = match speaker {
            Speaker::Program => "program:   ",
            Speaker::Interactor => "interactor:",
        };
        said.extend(lines(text).map(|line| format!("{name} {}", clipped(line))));
    }
    indented(
        "end of the dialogue",
        &said[said.len().saturating_sub(MAX_DIALOGUE_LINES)..],
    )
}

/// What came last before any panic, and then the panic without its backtrace.
fn stderr(Stderr { end, panic }: &Stderr) -> String {
    let find = |text: &[u8], part: &[u8]| memchr::memmem::find(text, part);
    let panic_start = find(end, panic).filter(|_| !panic.is_empty());
    let before = match panic_start {
        Some(at) => end[..end[..at]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .unwrap_or(0)]
            .trim_ascii_end(),
        None => end,
    };
    let mut text = String::new();
    if !before.is_empty() {
        text += &last_block("end of stderr", before);
    }
    if !panic.is_empty() {
        let endings = [
            &b"\nnote: run with `RUST_BACKTRACE"[..],
            b"\nstack backtrace:",
        ];
        let length = endings
            .iter()
            .filter_map(|ending| find(panic, ending))
            .min();
        text += &block("panic", &panic[..length.unwrap_or(panic.len())]);
    }
    text
}
