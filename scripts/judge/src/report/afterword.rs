//! What follows the last failure: causes that a second run finds, and the compiler's warnings.

use std::sync::Arc;

use super::tally::Failure;
use super::Reporter;
use crate::cli::LineEnds;
use crate::plan::{Case, Method};
use crate::prepare::building;

/// A case, with its name in a form that is safe to print.
pub struct NamedCase {
    pub name: String,
    pub case: Arc<Case>,
}

impl<Cases> Reporter<'_, Cases> {
    /// Returns the afterword on `failures`. `read` returns the case at a [`Failure::index`].
    pub(super) fn afterword(
        &self,
        failures: &[Failure],
        read: impl Fn(usize) -> Option<NamedCase>,
    ) -> String {
        let first_mistake = failures.iter().find(|failure| failure.is_mistake);
        let overflow = || self.overflow_behind(&read(first_mistake?.index)?);
        let cause = self.failure_by_line_ends(failures, &read).or_else(overflow);
        cause.unwrap_or_default() + &self.compilers_warnings().unwrap_or_default()
    }

    /// Names the first case that has failed with CRLF and passes with LF, if there is one.
    fn failure_by_line_ends(
        &self,
        failures: &[Failure],
        read: impl Fn(usize) -> Option<NamedCase>,
    ) -> Option<String> {
        let reads_the_input = !matches!(self.plan.method, Method::Interactor { .. });
        if self.plan.build.conditions.line_ends != LineEnds::Crlf || !reads_the_input {
            return None;
        }
        let mut has_tried_a_slow_one = false;
        for failure in failures {
            // Only one TLE is tried again, since each would most likely take the whole time limit.
            if failure.is_too_slow && has_tried_a_slow_one {
                continue;
            }
            has_tried_a_slow_one |= failure.is_too_slow;
            let NamedCase { name, case } = read(failure.index)?;
            if case.input.contains('\n') && self.second_run().passes_with_lf(&case) {
                return Some(format!(
                    "  a second run of {name}, with LF at the ends of lines, did not fail:\n    \
                     the judge's input has CRLF, and `read_line` keeps the CR; use `trim_end`\n"
                ));
            }
        }
        None
    }

    /// Says where the solution overflows on a case that it got wrong, if it does.
    fn overflow_behind(&self, NamedCase { name, case }: &NamedCase) -> Option<String> {
        let second_run = self.second_run();
        let start = || second_run.overflow_finder();
        let overflow = building(self.project, "for a second run", start)?.find(case)?;
        Some(format!(
            "  a second run of {name}, with overflow checks, found:\n    {overflow}\n"
        ))
    }

    /// Shows the solution's warnings, which often name the bug.
    fn compilers_warnings(&self) -> Option<String> {
        let solution = self.plan.bundled()?;
        let ask = || solution.warnings(&self.plan.build.options).ok();
        let warnings = building(self.project, "asking for warnings", ask)?;
        (!warnings.is_empty()).then(|| format!("\nThe compiler's warnings:\n{warnings}\n\n"))
    }
}
