//! The parts of the report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{lines, one_line, padded, visible, Detail};
use crate::judge::{
    hard_stack_limit, Dialogue, Judgement, Mistake, Run, Setup, Speaker, Stop, Verdict,
};
use crate::plan::{megabytes, Limits};
use crate::terminal::coloured;

/// A dialogue with at least this many exchanges spends a noticeable time in the relay.
const LONG_DIALOGUE: u64 = 1000;

/// Rust prints this before it aborts a program whose stack is full.
const STACK_OVERFLOW: &str = "has overflowed its stack";

/// Returns the line with the name, padded to `width`, the verdict, the time and the memory.
/// A case that passed only by the tolerance gets a second line.
pub fn headline(name: &str, width: usize, judgement: &Judgement) -> String {
    let name = padded(&visible(name.as_bytes()), width);
    let is_accepted = judgement.verdict == Verdict::Accepted;
    let mut code = format!("{:3}", judgement.verdict.code());
    if judgement.verdict != Verdict::NoAnswer {
        code = coloured(&code, is_accepted);
    }
    let time = milliseconds(judgement.run.usage.cpu_time);
    let memory = megabytes(judgement.run.usage.peak_bytes);
    let mut text = format!("{name}  {code}  {time:>9}  {memory:6.1} MB");
    if let Some(words) = last_words(judgement).filter(|_| is_accepted) {
        text += &format!("  {words}");
    }
    text += "\n";

    if let Some(deviation) = judgement.largest_deviation {
        let kind = if deviation.is_relative {
            "relative"
        } else {
            "absolute"
        };
        text += &format!(
            "  passed by the tolerance: the largest error is {:.1e} ({kind}), in line {}\n",
            deviation.error, deviation.line
        );
    }
    text
}

/// Returns the last line of the checker, or else of the interactor. It may be a score.
fn last_words(judgement: &Judgement) -> Option<String> {
    let last_line_of = |words| {
        lines(words)
            .map(<[u8]>::trim_ascii)
            .rfind(|it| !it.is_empty())
    };
    let interactors = || last_line_of(&judgement.run.dialogue.as_ref()?.stderr);
    let last = last_line_of(&judgement.checkers_words).or_else(interactors)?;
    Some(one_line(&String::from_utf8_lossy(last)))
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// Shows the case's input, and that of its last pass if it had several.
pub fn input(judgement: &Judgement, detail: Detail) -> String {
    let mut text = detail.unwrapped_block("input", judgement.case.input.as_bytes());
    if let Some(pass) = &judgement.later_pass {
        let heading = format!("input of pass {}", pass.number);
        text += &detail.unwrapped_block(&heading, pass.input.as_bytes());
    }
    text
}

/// Shows the part of the output that tells most about the verdict.
pub fn output(Judgement { verdict, run, .. }: &Judgement, detail: Detail) -> String {
    match verdict {
        _ if run.dialogue.is_some() && run.stdout.is_empty() => String::new(),
        _ if run.dialogue.is_some() => detail.block("the interactor's output file", &run.stdout),
        Verdict::RuntimeError
        | Verdict::TimeLimitExceeded
        | Verdict::MemoryLimitExceeded
        | Verdict::OutputLimitExceeded { .. } => {
            detail.last_block("end of the output", &run.stdout)
        }
        _ => detail.block("output", &run.stdout),
    }
}

/// Gives the reason for a verdict, and shows the end of any dialogue.
pub fn reason(judgement: &Judgement, setup: &Setup, detail: Detail) -> String {
    let Judgement { verdict, run, .. } = judgement;
    let status = run.usage.status();
    let mut text = match verdict {
        Verdict::Accepted | Verdict::Unjudged(_) => String::new(),
        Verdict::NoAnswer => "  the case has no answer, so the output is not judged\n".to_owned(),
        Verdict::WrongAnswer(it) => mistake(it, "rejected it", detail),
        Verdict::PartlyCorrect(it) => mistake(it, "gave it a partial score", detail),
        Verdict::RuntimeError if status.signal().is_some() => format!("  killed by {status}\n"),
        Verdict::RuntimeError => format!("  {status}\n"),
        Verdict::TimeLimitExceeded => too_slow(run, setup.limits),
        Verdict::MemoryLimitExceeded => format!("  used more than {} MB\n", setup.limits.megabytes),
        Verdict::OutputLimitExceeded { bytes } => {
            format!("  printed more than {} MB\n", bytes >> 20)
        }
    };
    if matches!(
        verdict,
        Verdict::RuntimeError | Verdict::MemoryLimitExceeded
    ) {
        text += &deep_recursion(run, setup.stack_bytes).unwrap_or_default();
    }
    if *verdict == Verdict::RuntimeError && hard_stack_limit() < setup.stack_bytes {
        text += &format!(
            "  the stack was held to {} MB by the shell's hard limit (ulimit -Hs)\n",
            megabytes(hard_stack_limit())
        );
    }
    if let Some(dialogue) = &run.dialogue {
        text += &end_of_dialogue(dialogue, detail);
        if !dialogue.stderr.is_empty() && !is_quoted_by(verdict, &dialogue.stderr) {
            text += &detail.last_block("the interactor printed", &dialogue.stderr);
        }
    }
    text
}

/// Tells whether the report on `verdict` shows these `words` of a validator anyway.
fn is_quoted_by(verdict: &Verdict, words: &[u8]) -> bool {
    match verdict {
        Verdict::WrongAnswer(Mistake::Reported { text, .. })
        | Verdict::PartlyCorrect(Mistake::Reported { text, .. }) => text == words,
        Verdict::Unjudged(broken) => broken.printed == words,
        _ => false,
    }
}

/// Says so if the program has filled a stack, or if most of its memory was stack.
fn deep_recursion(run: &Run, main_stack_bytes: u64) -> Option<String> {
    let cause = "a recursion is too deep, or a local array too large";
    let stderr = String::from_utf8_lossy(&run.stderr.end);
    if let Some(line) = stderr.lines().rfind(|line| line.ends_with(STACK_OVERFLOW)) {
        if !line.contains("thread 'main'") {
            return Some(format!(
                "  a thread's stack ran out: {cause}\n  \
                 a thread has 2 MB, unless `thread::Builder::stack_size` gives it more\n"
            ));
        }
        let size = megabytes(main_stack_bytes.min(hard_stack_limit()));
        return Some(format!("  the stack of {size:.0} MB ran out: {cause}\n"));
    }
    match run.usage.stop {
        Some(Stop::Memory { stack_bytes }) if stack_bytes > run.usage.peak_bytes / 2 => {
            Some(format!("  most of that was stack: {cause}\n"))
        }
        _ => None,
    }
}

/// Explains a TLE.
fn too_slow(run: &Run, limits: Limits) -> String {
    let limit = limits.seconds;
    let used = run.usage.cpu_time.as_secs_f64();
    let mut text = format!("  ran for more than {limit} s, with {used:.2} s of CPU time\n");
    match run.usage.stop {
        Some(Stop::Waiting) => {
            text += "  so the program was waiting";
            match run.dialogue.as_ref().map(|it| it.transcript.exchanges) {
                Some(count @ LONG_DIALOGUE..) => {
                    text += &format!(": there were {count} exchanges, ");
                    text += "and passing them on took part of the time";
                }
                Some(_) => text += "; a flush may be missing",
                None => {}
            }
            text + "\n"
        }
        Some(Stop::WallClock { seconds }) => {
            text + &format!(
                "  it was stopped after {seconds:.0} s: it was stuck, or the machine is very busy\n"
            )
        }
        _ => text,
    }
}

/// Explains a `mistake`. If a validator has reported it, `finding` says what that did.
fn mistake(mistake: &Mistake, finding: &str, detail: Detail) -> String {
    match mistake {
        // The output and the answer are shown together, which says all.
        Mistake::Differs(_) => String::new(),
        Mistake::Reported { role, text } => {
            detail.block(&format!("the {role} {finding}, and printed"), text)
        }
        Mistake::NoFile(name) => {
            format!("  the program did not write {name:?}, its `output-file`\n")
        }
        Mistake::LineEnds => "  only white space at the ends of lines differs: \
                              with `--compare exact` this would pass\n"
            .to_owned(),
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
