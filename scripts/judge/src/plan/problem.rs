//! What a call is about.

use bundler::RustProgram;

/// A problem, as a call has named it. Only `--command` can do without a solution.
#[derive(Clone)]
pub enum Problem<'a> {
    Solved(NamedSolution<'a>),
    /// No solution has this name, which only says where the problem's cases are.
    NameOnly(String),
    /// The problem has nothing but the cases of `--samples`.
    Nameless,
}

/// A solution with the names that it goes by.
#[derive(Clone)]
pub struct NamedSolution<'a> {
    /// Its name in reports and in the paths of its files. It is `PACKAGE/NAME` if the bare name is
    /// ambiguous.
    pub label: String,
    /// A NAME that means this solution, whatever others there are.
    pub full_name: String,
    pub solution: RustProgram<'a>,
}

impl<'a> NamedSolution<'a> {
    /// Names a loose file. Its label is its stem, and its full name is its path, since files in
    /// several folders can share a stem.
    pub(super) fn of_loose_file(solution: RustProgram<'a>) -> Self {
        Self {
            label: solution.name().to_owned(),
            full_name: solution.source().display().to_string(),
            solution,
        }
    }
}

impl<'a> Problem<'a> {
    /// The name of its folder under `samples/`.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Solved(named) => Some(&named.label),
            Self::NameOnly(name) => Some(name),
            Self::Nameless => None,
        }
    }

    /// What reports call it.
    pub fn label(&self) -> &str {
        self.name().unwrap_or("samples")
    }

    pub fn named(&self) -> Option<&NamedSolution<'a>> {
        match self {
            Self::Solved(named) => Some(named),
            _ => None,
        }
    }

    pub fn solution(&self) -> Option<RustProgram<'a>> {
        self.named().map(|it| it.solution)
    }
}
