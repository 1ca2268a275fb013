//! What a letter means in a package that has had several contests.
//!
//! One contest is later than another if one of its problems has arrived after all of the other's.

use std::collections::HashMap;

use bundler::RustProgram;
use cargo_metadata::Package;

use super::{Page, Places, Project};

/// The order of a package's contests. The later contest has the greater value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Recency {
    /// The greatest [`Page::turn`] among its problems.
    last_turn: u32,
    /// This decides among contests from before format version 6, which recorded no turns.
    contest_number: u32,
}

/// The [`Recency`] of each contest in a package.
struct Contests {
    last_turns: HashMap<u32, u32>,
}

impl Project {
    /// Finds a problem that a NAME such as `a` could mean in place of `solution`, which is named
    /// `a`: one with that letter in a later contest. Of several, it returns the latest.
    pub(super) fn later_namesake(&self, solution: RustProgram) -> Option<(RustProgram<'_>, Page)> {
        let mut namesakes = self.with_letter(solution.package, solution.name());
        namesakes.retain(|(other, _)| other.name() != solution.name());
        if namesakes.is_empty() {
            return None;
        }
        let contests = self.contests_of(solution.package);
        let own = contests.recency_of(&page_of(solution));
        namesakes.retain(|(_, page)| contests.recency_of(page) > own);
        let namesakes = namesakes.into_iter();
        namesakes.max_by_key(|(_, page)| contests.recency_of(page))
    }

    /// Finds the problem with this `letter` in the latest contest of `package`.
    pub(super) fn in_latest_contest(
        &self,
        package: &Package,
        letter: &str,
    ) -> Option<RustProgram<'_>> {
        let namesakes = self.with_letter(package, letter);
        if namesakes.is_empty() {
            return None;
        }
        let latest = self.contests_of(package).latest()?;
        let mut namesakes = namesakes.into_iter();
        let (solution, _) = namesakes.rfind(|(_, page)| page.contest_number == latest)?;
        Some(solution)
    }

    /// Lists the problems of `package` that have this `letter`, in any contest.
    fn with_letter(&self, package: &Package, letter: &str) -> Vec<(RustProgram<'_>, Page)> {
        let mut found = Vec::new();
        for solution in self.binaries_of(package) {
            // The name rules most of them out, and saves reading their pages.
            if solution.name().split('_').any(|word| word == letter) {
                let page = page_of(solution);
                if page.letter().as_deref() == Some(letter) {
                    found.push((solution, page));
                }
            }
        }
        found
    }

    fn contests_of(&self, package: &Package) -> Contests {
        let mut last_turns = HashMap::new();
        for page in self.binaries_of(package).into_iter().map(page_of) {
            let last_turn = last_turns.entry(page.contest_number).or_default();
            *last_turn = page.turn.max(*last_turn);
        }
        Contests { last_turns }
    }

    fn binaries_of(&self, package: &Package) -> Vec<RustProgram<'_>> {
        let mut binaries = self.workspace.binaries();
        binaries.retain(|binary| binary.package.id == package.id);
        binaries
    }
}

impl Contests {
    /// The number of the latest contest.
    fn latest(&self) -> Option<u32> {
        let numbers = self.last_turns.keys().copied();
        numbers.max_by_key(|&number| self.recency(number))
    }

    fn recency_of(&self, page: &Page) -> Recency {
        self.recency(page.contest_number)
    }

    fn recency(&self, contest_number: u32) -> Recency {
        Recency {
            last_turn: self.last_turns.get(&contest_number).map_or(0, |&it| it),
            contest_number,
        }
    }
}

fn page_of(solution: RustProgram) -> Page {
    Places::in_package(solution.package, &[solution.name()]).page()
}
