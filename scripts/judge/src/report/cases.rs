//! The report on one case.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::excerpt::{lines, one_line, visible, Detail};
use super::mismatch;
use crate::judge::{hard_stack_limit, Dialogue, Judgement, Mistake, Run, Speaker, Verdict};
use crate::plan::{megabytes, Limits};
use crate::terminal::coloured;

/// From this many exchanges on, passing them on takes a time that shows.
const LONG_DIALOGUE: u64 = 1000;

/// Name, verdict, time and memory, with the name padded to `width`.
pub fn line(name: &str, width: usize, judgement: &Judgement) -> String {
    let (name, usage) = (visible(name.as_bytes()), &judgement.run.usage);
    let is_accepted = judgement.verdict == Verdict::Accepted;
    let code = coloured(&format!("{:3}", judgement.verdict.code()), is_accepted);
    let (time, memory) = (milliseconds(usage.cpu_time), megabytes(usage.peak_bytes));
    let remark = last_words(judgement)
        .filter(|_| is_accepted)
        .unwrap_or_default();
    format!("{name:width$}  {code}  {time:>9}  {memory:6.1} MB{remark}\n")
}

/// The last line of the checker, or else of the interactor. It may be a score.
fn last_words(judgement: &Judgement) -> Option<String> {
    let interactors = judgement.run.dialogue.iter().map(|it| &it.stderr);
    let said = interactors.chain([&judgement.checkers_words]);
    let last = said
        .flat_map(|it| lines(it))
        .map(<[u8]>::trim_ascii)
        .rfind(|it| !it.is_empty())?;
    Some(format!("  {}", one_line(&String::from_utf8_lossy(last))))
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

pub fn input(judgement: &Judgement, detail: Detail) -> String {
    let later = judgement.later_pass.iter();
    let later =
        later.map(|(number, it)| detail.block(&format!("input of pass {number}"), it.as_bytes()));
    detail.block("input", judgement.case.input.as_bytes()) + &String::from_iter(later)
}

/// The part of the output that tells most about the verdict.
pub fn output(heading: &str, Judgement { verdict, run, .. }: &Judgement, detail: Detail) -> String {
    match verdict {
        _ if run.dialogue.is_some() && run.stdout.is_empty() => String::new(),
        _ if run.dialogue.is_some() => detail.block("the interactor's output file", &run.stdout),
        Verdict::WrongAnswer(Mistake::Differs(it)) => {
            detail.block_around(heading, &run.stdout, it.actual.line)
        }
        Verdict::Accepted
        | Verdict::WrongAnswer(_)
        | Verdict::PartlyCorrect(_)
        | Verdict::NoAnswer
        | Verdict::Unjudged(_) => detail.block(heading, &run.stdout),
        _ => detail.last_block(&format!("end of the {heading}"), &run.stdout),
    }
}

/// The answer, around any difference.
pub fn answer(
    heading: &str,
    Judgement { case, verdict, .. }: &Judgement,
    detail: Detail,
) -> String {
    match (&case.answer, verdict) {
        (Some(answer), Verdict::WrongAnswer(Mistake::Differs(it))) => {
            detail.block_around(heading, answer.as_bytes(), it.expected.line)
        }
        (Some(answer), _) => detail.block(heading, answer.as_bytes()),
        (None, _) => String::new(),
    }
}

/// The reason for a verdict, and the end of any dialogue.
pub fn fault(Judgement { verdict, run, .. }: &Judgement, limits: Limits, detail: Detail) -> String {
    let status = run.usage.status();
    let mut text = match verdict {
        Verdict::Accepted | Verdict::NoAnswer | Verdict::Unjudged(_) => String::new(),
        Verdict::WrongAnswer(it) => mistake(it, "rejected it", detail),
        Verdict::PartlyCorrect(it) => mistake(it, "gave it a partial score", detail),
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
        let is_shown = match verdict {
            Verdict::WrongAnswer(it) | Verdict::PartlyCorrect(it) => {
                matches!(it, Mistake::Reported { text, .. } if *text == dialogue.stderr)
            }
            Verdict::Unjudged(broken) => broken.printed == dialogue.stderr,
            _ => false,
        };
        if !is_shown && !dialogue.stderr.is_empty() {
            text += &detail.last_block("the interactor printed", &dialogue.stderr);
        }
    }
    text
}

fn too_slow(run: &Run, limits: Limits) -> String {
    let (limit, used) = (limits.seconds, run.usage.cpu_time.as_secs_f64());
    let waiting = "so the program was waiting";
    let hint = match run.dialogue.as_ref().map(|it| it.transcript.exchanges) {
        _ if !run.usage.has_waited_too_long => String::new(),
        None => format!("  {waiting}\n"),
        Some(count @ LONG_DIALOGUE..) => format!(
            "  {waiting}: there were {count} exchanges, and passing them on took part of the time\n"
        ),
        Some(_) => format!("  {waiting}; a flush may be missing\n"),
    };
    format!("  ran for more than {limit} s, with {used:.2} s of CPU time\n{hint}")
}

fn mistake(mistake: &Mistake, opinion: &str, detail: Detail) -> String {
    match mistake {
        Mistake::Differs(it) => mismatch::explain(it),
        Mistake::Reported { role, text } => {
            detail.block(&format!("the {role} {opinion}, and printed"), text)
        }
        Mistake::NoFile(name) => {
            format!("  the program did not write {name:?}, its `output-file`\n")
        }
        Mistake::LineEnds => "  only white space at the ends of lines differs: with `--compare exact` this would pass\n".to_owned(),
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
