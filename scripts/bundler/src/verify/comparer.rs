//! Both sides of the comparison are built here.

use std::path::Path;
use std::sync::OnceLock;
use std::thread;

use anyhow::Result;
use cargo_metadata::{Edition, Package};

use super::explain::explain;
use super::ir::Program;
use super::layout::Closures;
use super::lockstep::first_difference;
use super::reference::{self, Reference, Unit};
use super::rustc::{extern_flags, Compilation, Rustc};
use super::Comparison;
use crate::cache::Cache;
use crate::draft::Draft;
use crate::memo::once;
use crate::write::Text;

pub struct Comparer<'a> {
    draft: &'a Draft<'a>,
    /// Cargo's own, which need not be the judge's.
    pub rustc: Rustc,
    /// Cargo's side is the same for every text, and is built only if it is needed.
    reference: OnceLock<Result<Reference>>,
    rebuilt: OnceLock<Result<Reference>>,
}

impl<'a> Comparer<'a> {
    pub fn new(draft: &'a Draft<'a>) -> Result<Self> {
        let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
        Ok(Self {
            draft,
            rustc: Rustc::new(rustc.into(), draft.solution.workspace)?,
            reference: OnceLock::new(),
            rebuilt: OnceLock::new(),
        })
    }

    pub fn reference(&self, wanted: &[&Package]) -> Result<&Reference> {
        once(&self.reference, || self.build_reference(wanted, &[]))
    }

    pub fn compare(&self, text: &Text, edition: Edition, cache: &Cache) -> Result<Comparison> {
        let (crates, provided) = (&self.draft.crates, text.provided(&self.draft.crates));
        let read = text.origin.read.iter().map(|&index| &crates[index]);
        let wanted = Vec::from_iter(read.chain(provided.iter().copied()).map(|it| it.package));
        let mut flags = reference::flags(&self.draft.options);
        flags.push(format!("--edition={edition}"));
        if !provided.is_empty() {
            match extern_flags(&self.reference(&wanted)?.build, &provided) {
                Ok(externs) => flags.extend(externs),
                Err(why) => return Ok(Comparison::Impossible(why.to_string())),
            }
        }
        let ir = thread::scope(|scope| {
            scope.spawn(|| self.reference(&wanted).is_ok());
            self.rustc.llvm_ir(&text.source(), &flags, cache)
        })?;
        let reference = self.reference(&wanted)?;
        let comparison = self.compare_with(reference, text, edition, &ir);

        // Cargo goes by file times, so it misses a file that was replaced by an older one.
        let local = || crates.iter().filter(|it| it.package.source.is_none());
        let is_local = |unit: &&Unit| local().any(|krate| unit.is_of(krate));
        let doubted = reference.units.iter().filter(is_local);
        let doubted: Vec<&Path> = doubted.map(|unit| &*unit.file).collect();
        if !matches!(comparison, Comparison::Differs(_)) || doubted.is_empty() {
            return Ok(comparison);
        }
        let rebuilt = once(&self.rebuilt, || self.build_reference(&wanted, &doubted))?;
        Ok(self.compare_with(rebuilt, text, edition, &ir))
    }

    fn build_reference(&self, wanted: &[&Package], doubted: &[&Path]) -> Result<Reference> {
        Reference::build(self.draft.solution, &self.draft.options, wanted, doubted)
    }

    fn compare_with(
        &self,
        reference: &Reference,
        text: &Text,
        edition: Edition,
        ir: &Compilation<String>,
    ) -> Comparison {
        let ir = match (reference.build.ensure_success(), ir) {
            (Ok(()), Ok(ir)) => ir,
            (Err(failure), _) => return Comparison::Impossible(failure.to_string()),
            (_, Err(message)) => {
                return Comparison::Impossible(format!("Cargo's rustc rejects it:\n{message}"))
            }
        };
        let crates = &self.draft.crates;
        let provided = reference.provided_units(crates);
        let bundle = Program::new([&**ir].into_iter().chain(provided.iter().map(|it| &*it.ir)));
        let cargo = Program::new(reference.units.iter().map(|it| &*it.ir));
        if !cargo.roots().contains_key("main") {
            return Comparison::Impossible("there is no `main` in the LLVM IR".to_owned());
        }
        match first_difference(&cargo, &bundle, Closures::of(text, crates, edition)) {
            Some(difference) => {
                Comparison::Differs(explain(&difference, &cargo, text, crates, edition))
            }
            None => Comparison::Same,
        }
    }
}
