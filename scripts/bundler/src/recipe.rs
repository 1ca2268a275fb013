//! The choices by which a text is made, and which of them to change after a failure.

use cargo_metadata::Edition;

use crate::find::{Crate, RustProgram};
use crate::options::Options;
use crate::verify::{Failure, Symptom};
use crate::write::Text;

/// The choices from which a text is made.
///
/// Each choice changes at most once, except `pruning`, which has two steps. So at most seven
/// recipes are tried.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Whether an import goes if rustc calls it unused in Cargo's build.
    pub trusts_lint: bool,
    /// Whether an import is dropped if Cargo's build calls nothing through it. That can be wrong,
    /// because an unused function needs its imports but leaves no calls in the build.
    pub trusts_calls: bool,
    /// Whether the crates of an older edition are migrated to this one.
    pub is_migrated: bool,
    pub edition: Edition,
    has_changed_edition: bool,
    pub pruning: Pruning,
}

/// The libraries to prune. The solution loses only unused imports, and with `Off` not even those.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruning {
    AllLibraries,
    /// Only the libraries from outside the workspace.
    OutsideLibraries,
    Off,
}

impl Pruning {
    /// Returns whether `library` stays whole.
    pub fn spares(self, library: &Crate) -> bool {
        // The text of a procedural macro's crate is only a placeholder for each macro, and a
        // placeholder is needed only if some code names it.
        if library.target.is_proc_macro() {
            return false;
        }
        match self {
            Self::AllLibraries => false,
            Self::OutsideLibraries => library.is_ours,
            Self::Off => true,
        }
    }
}

impl Recipe {
    /// Returns the first recipe to try, which gives the smallest text.
    pub fn smallest(solution: RustProgram, options: &Options) -> Self {
        Self {
            trusts_lint: true,
            trusts_calls: true,
            is_migrated: false,
            edition: solution.edition(options),
            has_changed_edition: false,
            pruning: Pruning::AllLibraries,
        }
    }

    /// Returns the recipe to try after this one's `text` has had this `failure`. `None` means that
    /// nothing is left to try.
    pub fn next(
        mut self,
        failure: &Failure,
        text: &Text,
        crates: &[Crate],
        options: &Options,
    ) -> Option<Self> {
        let symptom = failure.symptom();
        if symptom == Symptom::OtherConstant {
            return None;
        }
        let mut used = Vec::from_iter(text.parts.iter().map(|part| &crates[part.krate]));
        used.retain(|krate| !krate.target.is_proc_macro());
        let blamed = failure.krate(text).map(|index| &crates[index]);
        let is_older = |krate: &Crate| krate.target.edition < self.edition;
        let may_lack_import =
            symptom == Symptom::UnknownName && blamed.is_none_or(|it| it.is_ours || !is_older(it));
        let has_own_library = used.iter().any(|it| it.is_ours && it.is_library());
        let other_edition = self.edition_for(symptom, blamed, &used);
        let other_edition = other_edition.filter(|it| options.editions.contains(it));

        if self.trusts_calls && text.inputs.has_trusted_calls && may_lack_import {
            self.trusts_calls = false;
        } else if !self.is_migrated && used.iter().any(|it| is_older(it)) {
            self.is_migrated = true;
        } else if let Some(edition) = other_edition.filter(|_| !self.has_changed_edition) {
            self.edition = edition;
            self.has_changed_edition = true;
        } else if self.pruning == Pruning::AllLibraries && has_own_library {
            self.pruning = Pruning::OutsideLibraries;
        } else if self.pruning != Pruning::Off {
            self.pruning = Pruning::Off;
        } else {
            return None;
        }
        Some(self)
    }

    /// Returns the recipe to try after `errors` that only the judge's compiler finds. `None` means
    /// that the errors are in the sources themselves, so that no recipe can help.
    pub fn next_for_the_judge(mut self, errors: String) -> Option<Self> {
        // The comparison caps lints, so it passes old code that a newer edition denies by default.
        if errors.contains("`#[deny(") && !self.is_migrated {
            self.is_migrated = true;
            return Some(self);
        }
        // An import can be unused here and needed there. The user's trait may supply a method that
        // the judge's `std`, or its release of a crate, does not have yet.
        let is_unstable = errors.contains("use of unstable library feature");
        if !is_unstable && Failure::Errors(errors).symptom() != Symptom::UnknownName {
            return None;
        }
        self.trusts_lint = false;
        self.trusts_calls = false;
        Some(self)
    }

    /// Returns another edition that may cure `symptom`, if there is one. `used` are the crates in
    /// the text, and `blamed` is the one in which the failure shows.
    fn edition_for(
        self,
        symptom: Symptom,
        blamed: Option<&Crate>,
        used: &[&Crate],
    ) -> Option<Edition> {
        let of_blamed = blamed.map(|it| it.target.edition);
        let is_newer = |it: &Edition| *it > self.edition;
        // The edition changes only once. Pruning can cause these symptoms too, so they change it
        // only if the blamed crate is written for a newer one.
        if matches!(symptom, Symptom::UnknownName | Symptom::MissingCode) {
            return of_blamed.filter(is_newer);
        }
        let editions = || used.iter().map(|it| it.target.edition);
        let is_other = |it: &Edition| *it != self.edition;
        let newest = editions().max().filter(is_newer);
        let newest_other = editions().filter(is_other).max();
        let edition = of_blamed.filter(is_other).or(newest).or(newest_other)?;
        // More judges have 2021 than 2018, and only the layout of closures tells those two apart.
        if self.edition > Edition::E2021 && symptom != Symptom::OtherLayout {
            return Some(edition.max(Edition::E2021));
        }
        Some(edition)
    }

    /// Returns whether this recipe has fallen back to another edition or to less pruning.
    pub fn is_last_resort(self) -> bool {
        self.has_changed_edition || self.pruning != Pruning::AllLibraries
    }

    /// Returns a warning if this recipe keeps libraries whole, which makes the bundle larger.
    /// `cause` is the failure that led to it.
    pub fn warning(self, cause: &Failure) -> Option<String> {
        let whole = match self.pruning {
            Pruning::AllLibraries => return None,
            Pruning::OutsideLibraries => "the workspace's libraries",
            Pruning::Off => "all libraries",
        };
        let fault = match cause {
            Failure::Errors(_) => "does not compile",
            Failure::Differs(_) => "does not do the same as the sources",
        };
        Some(format!(
            "the smallest file {fault}; falling back to one with {whole} whole"
        ))
    }
}
