//! All that is the same for every case of one program.

use crate::cli::LineEnds;
use crate::plan::{BuildPlan, Limits, Method, NamedFiles};
use crate::prepare::{Prepared, Program};

/// Unoptimised code has larger frames, so it gets this many times the stack.
pub const UNOPTIMISED_STACK_FACTOR: u64 = 4;

/// A program, the surroundings in which it runs, and the way in which it is judged.
#[derive(Clone)]
pub struct Setup<'a> {
    pub program: Program,
    pub method: &'a Method<Program>,
    pub files: &'a NamedFiles,
    /// Whether each run gets an empty folder. If not, it runs in the caller's.
    pub has_fresh_folder: bool,
    pub limits: Limits,
    pub stack_bytes: u64,
    /// The line ends of the program's input. Helpers always get LF.
    pub line_ends: LineEnds,
}

impl<'a> Setup<'a> {
    /// Makes the setup of the runs that give verdicts. A bundle runs in a fresh folder, with only
    /// the basic environment variables. A `--command` may need the caller's files and variables, so
    /// it gets all variables, and runs in the caller's folder unless the problem has named files.
    pub fn new(prepared: &'a Prepared, plan: &BuildPlan) -> Self {
        let is_bundle = prepared.bundle.is_some();
        let mut program = prepared.program.with_variables(&plan.conditions.variables);
        program.inherits_all_variables = !is_bundle;
        Self {
            program,
            method: &prepared.method,
            files: &prepared.files,
            has_fresh_folder: is_bundle || prepared.files.are_used(),
            limits: plan.limits,
            stack_bytes: plan.conditions.stack_bytes,
            line_ends: plan.conditions.line_ends,
        }
    }
}
