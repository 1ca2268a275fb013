//! Both sides of the comparison are built here.

use std::borrow::Cow;
use std::path::Path;
use std::thread;

use anyhow::Result;
use cargo_metadata::Edition;

use super::dialect::{NEWEST_TESTED, OLDEST_WITH_PLAIN_TYPES};
use super::explain::explain;
use super::ir::ProgramIr;
use super::layout::Closures;
use super::lockstep::first_difference;
use super::named_types::without_named_types;
use super::reference::{self, Reference, References, Unit};
use super::{extern_flags, Agreement};
use crate::cache::Cache;
use crate::cargo::own_rustc;
use crate::draft::Draft;
use crate::rustc::{Compilation, Rustc};
use crate::write::Text;

pub struct Comparer<'a> {
    draft: &'a Draft<'a>,
    /// Cargo's own, which need not be the judge's.
    pub rustc: Rustc,
    pub references: &'a References<'a>,
}

impl<'a> Comparer<'a> {
    pub fn new(draft: &'a Draft<'a>, references: &'a References<'a>) -> Result<Self> {
        Ok(Self {
            draft,
            rustc: Rustc::new(own_rustc(), draft.solution.workspace)?,
            references,
        })
    }

    pub fn compare(&self, text: &Text, edition: Edition, cache: &Cache) -> Result<Agreement> {
        let (crates, provided) = (&self.draft.crates, &text.provided);
        let needed = text.origin.read.iter().chain(provided);
        let wanted = Vec::from_iter(needed.map(|&index| crates[index].package));
        let mut flags = reference::flags(&self.draft.options);
        flags.push(format!("--edition={edition}"));
        if !provided.is_empty() {
            match extern_flags(&self.references.first(&wanted)?.build, crates, provided) {
                Ok(externs) => flags.extend(externs),
                Err(why) => return Ok(Agreement::Impossible(why.to_string())),
            }
        }
        let ir = thread::scope(|scope| {
            scope.spawn(|| self.references.first(&wanted).is_ok());
            self.rustc.llvm_ir(&text.source(), &flags, cache)
        })?;
        let reference = self.references.first(&wanted)?;
        let comparison = self.compare_with(reference, text, edition, &ir);

        // Cargo goes by file times, so it misses a file that was replaced by an older one.
        let local = || crates.iter().filter(|it| it.package.source.is_none());
        let is_local = |unit: &&Unit| local().any(|krate| unit.is_of(krate.target));
        let doubted = reference.units.iter().filter(is_local);
        let doubted: Vec<&Path> = doubted.map(|unit| &*unit.file).collect();
        if !matches!(comparison, Agreement::Differs(_)) || doubted.is_empty() {
            return Ok(comparison);
        }
        let rebuilt = self.references.rebuilt(&wanted, &doubted)?;
        Ok(self.compare_with(rebuilt, text, edition, &ir))
    }

    fn readable<'f>(&self, files: impl Iterator<Item = &'f str>) -> Vec<Cow<'f, str>> {
        match self.rustc.minor_version() {
            Some(..OLDEST_WITH_PLAIN_TYPES) => {
                files.map(|it| without_named_types(it).into()).collect()
            }
            _ => files.map(Cow::from).collect(),
        }
    }

    fn compare_with(
        &self,
        reference: &Reference,
        text: &Text,
        edition: Edition,
        ir: &Compilation<String>,
    ) -> Agreement {
        let ir = match (reference.build.ensure_success(), ir) {
            (Ok(()), Ok(ir)) => ir,
            (Err(failure), _) => return Agreement::Impossible(failure.to_string()),
            (_, Err(message)) => {
                return Agreement::Impossible(format!("Cargo's rustc rejects it:\n{message}"))
            }
        };
        let crates = &self.draft.crates;
        let provided = reference.provided_units(crates);
        let bundle = self.readable([&**ir].into_iter().chain(provided.iter().map(|it| &*it.ir)));
        let cargo = self.readable(reference.units.iter().map(|it| &*it.ir));
        let [bundle, cargo] = [&bundle, &cargo].map(|it| ProgramIr::new(it.iter().map(|it| &**it)));
        if !cargo.roots().contains_key("main") {
            return Agreement::Impossible("there is no `main` in the LLVM IR".to_owned());
        }
        match first_difference(&cargo, &bundle, Closures::of(text, crates, edition)) {
            Some(difference) => {
                let mut how = explain(&difference, &cargo, text, crates, edition);
                if let Some(minor) = self.rustc.minor_version().filter(|&it| it > NEWEST_TESTED) {
                    how += &format!(
                        "\n  The comparison is tested up to Rust 1.{NEWEST_TESTED}, and this is \
                         1.{minor}, so the warning may be false."
                    );
                }
                Agreement::Differs(how)
            }
            None => Agreement::Same,
        }
    }
}
