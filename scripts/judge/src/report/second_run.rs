//! A run that does not count, of Cargo's build. There a panic has its real path and line, and a
//! backtrace or a check can take its time and memory without changing the verdict.

use std::env;
use std::path::Path;

use bundler::{Bundle, Checks, Options};

use super::excerpt::one_line;
use super::positions::is_in_solution;
use super::stderr::parts_of;
use super::Reporter;
use crate::files::shortened;
use crate::judge::Judge;
use crate::plan::Case;
use crate::prepare::{building, Program};

/// Parts of the paths of code that the user did not write.
const FOREIGN: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

impl<Cases> Reporter<'_, Cases> {
    /// What it adds to a `panic`, which was `shown` so.
    pub(super) fn locate(&self, case: &Case, panic: &[u8], shown: &str) -> Option<String> {
        let wants_backtrace = env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        let bundle = self.prepared.bundle.as_ref().map(|(bundle, _)| bundle);
        let in_library = bundle.filter(|it| !is_in_solution(panic, it));
        (in_library.is_some() || wants_backtrace).then_some(())?;
        let (message, frames) = self.second_run(case, &self.plan.build.options)?;
        let Some(place) = message.lines().next() else {
            return Some("  a second run, to locate the panic, did not panic\n".to_owned());
        };
        let place = place.trim_start_matches("panicked at ");
        let (place, mut text) = (place.trim_end_matches(':'), String::new());
        let mut add =
            |heading, lines: &str| text += &self.detail().block(heading, lines.as_bytes());
        if !shown.contains(place) {
            add("a second run locates it at", place);
        }
        if let Some(call) = in_library.and_then(|it| frames.iter().find(|at| is_frame_of(it, at))) {
            add("in a second run, the solution led to it at", call);
        }
        if wants_backtrace && !frames.is_empty() {
            add("the second run's backtrace", &frames.join("\n"));
        }
        Some(text)
    }

    /// Where the solution overflows on a case that it got wrong, if it does.
    pub(super) fn overflow(&self, name: &str, case: &Case) -> Option<String> {
        let mut options = self.plan.build.options.clone();
        (self.plan.bundled()).filter(|_| options.checks == Checks::Off)?;
        options.checks = Checks::Overflow;
        let (message, frames) = self.second_run(case, &options)?;
        let (place, cause) = message.trim_end().split_once(":\n")?;
        (cause.starts_with("attempt to ") && cause.ends_with("overflow")).then_some(())?;
        let place = match frames.first() {
            Some(frame) if is_foreign(place) => frame,
            _ => place.trim_start_matches("panicked at "),
        };
        let found = format!("a second run of {name}, with overflow checks, found");
        Some(format!("  {found}:\n    {cause} at {}\n", one_line(place)))
    }

    /// Its panic, and the frames of that in the user's files.
    fn second_run(&self, case: &Case, options: &Options) -> Option<(String, Vec<String>)> {
        let program = match self.plan.bundled() {
            Some(solution) => {
                let built = building(self.project, "for a second run", || solution.build(options));
                Program::new(built.ok()?, None)
            }
            None => self.prepared.program.clone(),
        };
        let mut judge = Judge::new(self.prepared, self.plan.build.limits).ok()?;
        let (message, backtrace) = parts_of(&judge.trace(program, case).ok()?.panic);
        Some((message, own_frames(&backtrace)))
    }
}

fn is_foreign(position: &str) -> bool {
    FOREIGN.iter().any(|it| position.contains(it))
}

fn is_frame_of(bundle: &Bundle, frame: &str) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let file = frame
        .split_once(".rs:")
        .and_then(|(stem, _)| real(format!("{stem}.rs").as_ref()));
    file.is_some() && bundle.own_files().any(|it| real(it) == file)
}

/// A frame is a line with its number and function, and then one with `at` and its position.
fn own_frames(backtrace: &str) -> Vec<String> {
    let lines = Vec::from_iter(backtrace.lines().take_while(|line| line.starts_with(' ')));
    let frame = |pair: &[&str]| {
        let position = pair[1].trim_start().strip_prefix("at ")?;
        let function = pair[0].split_once(": ").map_or(pair[0], |it| it.1).trim();
        let shown = shortened(position.trim_start_matches("./"));
        let is_own = position.contains(".rs:") && !is_foreign(position);
        is_own.then(|| format!("{} in {function}", shown.display()))
    };
    lines.windows(2).filter_map(frame).collect()
}
