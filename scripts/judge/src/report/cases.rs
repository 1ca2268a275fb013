//! The report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{aligned_lines, lines, visible, Detail};
use crate::judge::{
    hard_stack_limit, Dialogue, Judgement, Mismatch, Mistake, Run, Speaker, Verdict,
};
use crate::plan::{megabytes, HelperRole, Limits, Strictness};
use crate::terminal::coloured;

/// From this many exchanges on, passing them on takes a time that shows.
const LONG_DIALOGUE: u64 = 1000;

/// Name, verdict, time and memory, with the name padded to `width`.
pub fn line(name: &str, width: usize, Judgement { verdict, run, .. }: &Judgement) -> String {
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

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// The input, and where it helps, the output and the answer.
pub fn texts(Judgement { case, verdict, run }: &Judgement, detail: Detail) -> String {
    let mut text = detail.block("input", case.input.as_bytes());
    if detail == Detail::Whole || matches!(verdict, Verdict::WrongAnswer(_) | Verdict::NoAnswer) {
        match run.dialogue {
            None => text += &detail.block("output", &run.stdout),
            Some(_) if run.stdout.is_empty() => {}
            Some(_) => text += &detail.block("the interactor's output file", &run.stdout),
        }
    }
    if let Some(answer) = case.answer.as_ref().filter(|_| detail == Detail::Whole) {
        text += &detail.block("answer", answer.as_bytes());
    }
    text
}

/// The reason for a verdict, and the end of any dialogue.
pub fn fault(Judgement { verdict, run, .. }: &Judgement, limits: Limits, detail: Detail) -> String {
    let status = run.usage.status();
    let mut text = match verdict {
        Verdict::Accepted | Verdict::NoAnswer => String::new(),
        Verdict::WrongAnswer(it) => mistake(it, detail),
        Verdict::RuntimeError if status.signal().is_some() => format!("  killed by {status}\n"),
        Verdict::RuntimeError => format!("  {status}\n"),
        Verdict::TimeLimitExceeded => too_slow(run, limits),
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
        text += &end_of_dialogue(dialogue, detail);
        let is_shown = matches!(
            verdict,
            Verdict::WrongAnswer(Mistake::Reported {
                role: HelperRole::Interactor,
                ..
            })
        );
        if !is_shown && !dialogue.stderr.is_empty() {
            text += &detail.last_block("the interactor printed", &dialogue.stderr);
        }
    }
    text
}

fn too_slow(run: &Run, limits: Limits) -> String {
    let (limit, used) = (limits.seconds, run.usage.cpu_time.as_secs_f64());
    let waiting = "so the program was waiting, or the machine is busy";
    let hint = match run.dialogue.as_ref().map(|it| it.transcript.exchanges) {
        Some(count @ LONG_DIALOGUE..) => {
            format!("  there were {count} exchanges, and passing them on took part of the time\n")
        }
        _ if used > limit / 2.0 => String::new(),
        None => format!("  {waiting}\n"),
        Some(_) => format!("  {waiting}; a flush may be missing\n"),
    };
    format!("  ran for more than {limit} s, with {used:.2} s of CPU time\n{hint}")
}

fn mistake(mistake: &Mistake, detail: Detail) -> String {
    match mistake {
        Mistake::Differs {
            mismatch,
            is_only_spacing,
        } => {
            let Mismatch {
                strictness,
                number,
                expected,
                actual,
            } = mismatch;
            let unit = if *strictness == Strictness::Lines {
                "line"
            } else {
                "token"
            };
            let lines = aligned_lines(expected.as_deref(), actual.as_deref());
            let hint = "  only white space differs: with `--compare tokens` this would pass\n";
            format!(
                "  first difference, {unit} {number}:\n{lines}{}",
                if *is_only_spacing { hint } else { "" }
            )
        }
        Mistake::Reported { role, text } => {
            detail.block(&format!("the {role} rejected it, and printed"), text)
        }
        Mistake::EndedEarly => {
            "  the program ended while the interactor was waiting for it\n".to_owned()
        }
    }
}

fn end_of_dialogue(dialogue: &Dialogue, detail: Detail) -> String {
    let mut said = Vec::new();
    for (speaker, text) in &dialogue.transcript.turns {
        let name: &[u8] = match speaker {
            Speaker::Program => b"program:    ",
            Speaker::Interactor => b"interactor: ",
        };
        said.extend(lines(text).flat_map(|line| [name, line, b"\n"].concat()));
    }
    detail.last_block("end of the dialogue", &said)
}
