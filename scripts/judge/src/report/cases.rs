//! The report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{aligned_lines, block, is_verbose, last_block, lines, visible};
use super::stderr::stderr;
use super::terminal::coloured;
use crate::judging::{Difference, Judgement, Mistake, Verdict};
use crate::limits::{megabytes, Limits};
use crate::run::{hard_stack_limit, Dialogue, Run, Speaker};
use crate::samples::Case;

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

/// The input, and where it helps, the output and the answer.
pub fn case_texts(case: &Case, Judgement { verdict, run, .. }: &Judgement) -> String {
    let mut text = block("input", case.input.as_bytes());
    if is_verbose() || matches!(verdict, Verdict::WrongAnswer(_) | Verdict::NoAnswer) {
        match run.dialogue {
            None => text += &block("output", &run.stdout),
            Some(_) if run.stdout.is_empty() => {}
            Some(_) => text += &block("the interactor's output file", &run.stdout),
        }
    }
    if let Some(answer) = case.answer.as_ref().filter(|_| is_verbose()) {
        text += &block("answer", answer.as_bytes());
    }
    text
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
        Verdict::TimeLimitExceeded => too_slow(run, *limits),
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
        let is_shown = matches!(
            verdict,
            Verdict::WrongAnswer(Mistake::Reported {
                role: "interactor",
                ..
            })
        );
        if !is_shown && !dialogue.stderr.is_empty() {
            text += &last_block("the interactor printed", &dialogue.stderr);
        }
    }
    text + &stderr(&run.stderr)
}

fn too_slow(run: &Run, limits: Limits) -> String {
    let (limit, used) = (limits.seconds, run.usage.cpu_time.as_secs_f64());
    let hint = match run.dialogue {
        _ if used > limit / 2.0 => "",
        None => "  so the program was waiting, or the machine is busy\n",
        Some(_) => "  so the program was waiting, or the machine is busy; a flush may be missing\n",
    };
    format!("  ran for more than {limit} s, with {used:.2} s of CPU time\n{hint}")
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
    for (speaker, text) in &dialogue.transcript.turns {
        let name: &[u8] = match speaker {
            Speaker::Program => b"program:    ",
            Speaker::Interactor => b"interactor: ",
        };
        said.extend(lines(text).flat_map(|line| [name, line, b"\n"].concat()));
    }
    match dialogue.is_long {
        true if said.is_empty() => "  the dialogue is too long to be kept\n".to_owned(),
        true => last_block("end of the dialogue in another run", &said),
        false => last_block("end of the dialogue", &said),
    }
}
