//! What a program wrote to stderr, with a panic picked out and located.

use std::env;
use std::path::Path;

use bundler::Bundle;

use super::excerpt::Detail;
use super::positions::{is_in_solution, with_real_positions};
use super::Reporter;
use crate::files::shortened;
use crate::judge::{Judge, Judgement, Stderr, Verdict};
use crate::plan::Case;
use crate::prepare::{building, Program};

/// Parts of the paths of code that the user did not write.
const FOREIGN: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

impl<Cases> Reporter<'_, Cases> {
    /// What came last before any panic, the panic, and what a second run tells about that.
    pub(super) fn stderr(&self, judgement: &Judgement) -> String {
        let Stderr { end, panic } = &judgement.run.stderr;
        let renamed = |text: &[u8]| match &self.prepared.bundle {
            Some((bundle, path)) => with_real_positions(text, bundle, path),
            None => text.to_vec(),
        };
        let before = match self.detail() {
            Detail::Brief => before(panic, end),
            Detail::Whole => end,
        };
        let mut text = String::new();
        if !before.is_empty() {
            text += &self.detail().last_block("stderr", &renamed(before));
        }
        if !panic.is_empty() {
            text += &self
                .detail()
                .block("panic", parts_of(&renamed(panic)).0.as_bytes());
            if judgement.verdict != Verdict::Accepted {
                let mut case = judgement.case.clone();
                case.input = (judgement.later_pass.clone()).map_or(case.input, |it| it.1);
                text += &self.second_run(&case, panic).unwrap_or_default();
            }
        }
        text
    }

    /// In Cargo's build a library's panic has its real path and line, and here a backtrace can take
    /// its time and memory without changing the verdict.
    fn second_run(&self, case: &Case, panic: &[u8]) -> Option<String> {
        let wants_backtrace = env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        let (plan, detail) = (&self.plan.build, self.detail());
        let bundle = self.prepared.bundle.as_ref().map(|(bundle, _)| bundle);
        let is_in_library = bundle.is_some_and(|it| !is_in_solution(panic, it));
        let program = match self.plan.bundled() {
            _ if !is_in_library && !wants_backtrace => return None,
            Some(solution) => {
                let build = || solution.build(&plan.options);
                Program::new(
                    building(self.project, "locating the panic", build).ok()?,
                    None,
                )
            }
            None => self.prepared.program.clone(),
        };
        let mut judge = Judge::new(self.prepared, plan.limits).ok()?;
        let (message, backtrace) = parts_of(&judge.trace(program, case).ok()?.panic);
        if message.is_empty() {
            return Some("  a second run, to locate the panic, did not panic\n".to_owned());
        }
        let mut text = detail.block("the panic, located by a second run", message.as_bytes());
        let frames = own_frames(&backtrace);
        let call = bundle.and_then(|bundle| frames.iter().find(|it| is_frame_of(bundle, it)));
        if let Some(call) = call.filter(|_| is_in_library) {
            text += &detail.block("the solution led to it at", call.as_bytes());
        }
        if wants_backtrace && !frames.is_empty() {
            text += &detail.block("its backtrace", frames.join("\n").as_bytes());
        }
        Some(text)
    }
}

fn is_frame_of(bundle: &Bundle, frame: &str) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let file = frame
        .split_once(".rs:")
        .and_then(|(stem, _)| real(format!("{stem}.rs").as_ref()));
    file.is_some() && bundle.own_files().any(|it| real(it) == file)
}

/// The part of `end` that comes before the line on which `panic` starts.
fn before<'a>(panic: &[u8], end: &'a [u8]) -> &'a [u8] {
    let first_line = panic
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    match memchr::memmem::find(end, first_line) {
        Some(at) if !panic.is_empty() => {
            end[..memchr::memrchr(b'\n', &end[..at]).unwrap_or(0)].trim_ascii_end()
        }
        _ => end,
    }
}

/// A panic's position and message, and its backtrace.
fn parts_of(panic: &[u8]) -> (String, String) {
    let panic = String::from_utf8_lossy(panic);
    let (message, backtrace) = (panic.split_once("\nstack backtrace:\n")).unwrap_or((&panic, ""));
    let message = message.split("\nnote: run with `RUST_BACKTRACE").next();
    (message.unwrap_or_default().to_owned(), backtrace.to_owned())
}

/// A frame is a line with its number and function, and then one with `at` and its position.
fn own_frames(backtrace: &str) -> Vec<String> {
    let lines = Vec::from_iter(backtrace.lines().take_while(|line| line.starts_with(' ')));
    let frame = |pair: &[&str]| {
        let position = pair[1].trim_start().strip_prefix("at ")?;
        let function = pair[0].split_once(": ").map_or(pair[0], |it| it.1).trim();
        let is_own = position.contains(".rs:") && !FOREIGN.iter().any(|it| position.contains(it));
        is_own.then(|| {
            format!(
                "{} in {function}",
                shortened(position.trim_start_matches("./")).display()
            )
        })
    };
    lines.windows(2).filter_map(frame).collect()
}
