//! One way to make a text, and the way to try after a failure.

use cargo_metadata::Edition;

use crate::find::{Crate, Solution};
use crate::options::Options;
use crate::verify::{Failure, Symptom};
use crate::write::Text;

/// Each field changes at most once, but for `pruning`, which has two steps. So there are at most
/// six recipes in a row.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Whether an import goes if Cargo's build calls nothing through it. Code that is never
    /// compiled to calls, such as an unused function, can need one all the same.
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
    pub fn spares(self, library: &Crate) -> bool {
        match self {
            // Only stand-ins are read of it, which are of no use unless they are named.
            _ if library.target.is_proc_macro() => false,
            Self::AllLibraries => false,
            Self::OutsideLibraries => library.is_ours,
            Self::Off => true,
        }
    }
}

impl Recipe {
    pub fn smallest(solution: Solution, options: &Options) -> Self {
        Self {
            trusts_calls: true,
            is_migrated: false,
            edition: solution.edition(options),
            has_changed_edition: false,
            pruning: Pruning::AllLibraries,
        }
    }

    /// The first change that fits the `failure` of this recipe's `text`, if any does.
    pub fn next(
        mut self,
        failure: &Failure,
        text: &Text,
        crates: &[Crate],
        options: &Options,
    ) -> Option<Self> {
        let mut used = Vec::from_iter(text.parts.iter().map(|part| &crates[part.krate]));
        used.retain(|krate| !krate.target.is_proc_macro());
        let (symptom, blamed) = (failure.symptom(), failure.krate(text).map(|it| &crates[it]));
        let is_older = |krate: &Crate| krate.target.edition < self.edition;
        let may_lack_import =
            symptom == Symptom::UnknownName && blamed.is_none_or(|it| it.is_ours || !is_older(it));
        let other_edition = (self.edition_for(symptom, blamed, &used))
            .filter(|it| !self.has_changed_edition && options.editions.contains(it));

        if symptom == Symptom::OtherConstant {
            return None;
        } else if self.trusts_calls && text.inputs.has_trusted_calls && may_lack_import {
            self.trusts_calls = false;
        } else if !self.is_migrated && used.iter().any(|it| is_older(it)) {
            self.is_migrated = true;
        } else if let Some(edition) = other_edition {
            (self.edition, self.has_changed_edition) = (edition, true);
        } else if self.pruning == Pruning::AllLibraries
            && used.iter().any(|it| it.is_ours && it.is_library())
        {
            self.pruning = Pruning::OutsideLibraries;
        } else if self.pruning != Pruning::Off {
            self.pruning = Pruning::Off;
        } else {
            return None;
        }
        Some(self)
    }

    /// There is no way back from another edition, so what pruning can explain does not lead there.
    fn edition_for(
        self,
        symptom: Symptom,
        blamed: Option<&Crate>,
        used: &[&Crate],
    ) -> Option<Edition> {
        let editions = || used.iter().map(|it| it.target.edition);
        let blamed = blamed.map(|it| it.target.edition);
        let is_newer = |it: &Edition| *it > self.edition;
        if matches!(symptom, Symptom::UnknownName | Symptom::MissingCode) {
            return blamed.filter(is_newer);
        }
        // More judges have 2021 than 2018, and only the layout of closures tells those two apart.
        let oldest = match symptom {
            Symptom::OtherLayout => Edition::E2015,
            _ if self.edition > Edition::E2021 => Edition::E2021,
            _ => Edition::E2015,
        };
        let is_other = |it: &Edition| *it != self.edition;
        let newest = editions().max().filter(is_newer);
        let nearest = editions().filter(is_other).max();
        Some(blamed.filter(is_other).or(newest).or(nearest)?.max(oldest))
    }

    pub fn is_last_resort(self) -> bool {
        self.has_changed_edition || self.pruning != Pruning::AllLibraries
    }

    /// If it costs bytes, which the user should hear of. `cause` is the failure that led to it.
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
