//! Both sides of the comparison are built here, and a difference is put into words.

use std::path::Path;
use std::sync::OnceLock;
use std::thread;

use anyhow::Result;

use super::cache::Cache;
use super::ir::Program;
use super::reference::{self, Reference, Unit};
use super::rustc::{extern_flags, Rustc};
use super::walk::{first_difference, Difference};
use crate::cargo::{once, Crate};
use crate::draft::Draft;
use crate::options::Options;
use crate::write::Text;

pub struct Comparer<'a> {
    draft: &'a Draft<'a>,
    options: &'a Options,
    /// Cargo's own, which need not be the judge's.
    pub rustc: Rustc,
    /// Cargo's side is the same for every text, and is built only if it is needed.
    reference: OnceLock<Result<Reference>>,
    rebuilt: OnceLock<Result<Reference>>,
}

impl<'a> Comparer<'a> {
    pub fn new(draft: &'a Draft<'a>, options: &'a Options) -> Result<Self> {
        let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
        Ok(Self {
            draft,
            options,
            rustc: Rustc::new(rustc.into(), draft.solution.workspace)?,
            reference: OnceLock::new(),
            rebuilt: OnceLock::new(),
        })
    }

    pub fn reference(&self) -> Result<&Reference> {
        once(&self.reference, || self.build_reference(&[]))
    }

    /// Where `text` differs from Cargo's build, how, and the likely cause.
    pub fn compare(&self, text: &Text, cache: &Cache) -> Result<Option<String>> {
        let (crates, source) = (&self.draft.crates, text.source());
        let mut flags = reference::flags(self.options);
        flags.push(format!("--edition={}", self.draft.edition));
        let provided = text.provided(crates);
        if !provided.is_empty() {
            flags.extend(extern_flags(&self.reference()?.build, &provided)?);
        }
        let ir = thread::scope(|scope| {
            scope.spawn(|| self.reference().is_ok());
            self.rustc.llvm_ir(&source, &flags, cache)
        });
        let reference = self.reference()?;
        reference.build.ensure_success()?;
        let ir = ir?;
        let mut difference = self.difference(reference, text, &ir)?;

        // Cargo goes by file times, so it misses a file that was replaced by an older one.
        let local = || crates.iter().filter(|it| it.package.source.is_none());
        let is_local = |unit: &&Unit| local().any(|krate| unit.is_of(krate));
        let doubted = reference.units.iter().filter(is_local);
        let doubted: Vec<&Path> = doubted.map(|unit| &*unit.file).collect();
        if difference.is_some() && !doubted.is_empty() {
            let rebuilt = once(&self.rebuilt, || self.build_reference(&doubted))?;
            rebuilt.build.ensure_success()?;
            difference = self.difference(rebuilt, text, &ir)?;
        }
        Ok(difference.map(|it| self.describe(&it, &source)))
    }

    fn build_reference(&self, doubted: &[&Path]) -> Result<Reference> {
        Reference::build(self.draft.solution, self.options, doubted)
    }

    fn difference(&self, cargos: &Reference, text: &Text, ir: &str) -> Result<Option<Difference>> {
        let crates = &self.draft.crates;
        let inlined = text.parts.iter().map(|part| &crates[part.krate]);
        let others = inlined.filter(|it| it.target.edition != self.draft.edition);
        let of_other_editions: Vec<String> = others.map(Crate::name).collect();

        let provided = cargos.provided_units(crates);
        let bundle = Program::new([ir].into_iter().chain(provided.iter().map(|it| &*it.ir)));
        let cargo = Program::new(cargos.units.iter().map(|it| &*it.ir));
        first_difference(&cargo, &bundle, &of_other_editions)
    }

    fn describe(&self, difference: &Difference, source: &str) -> String {
        let (crates, edition) = (&self.draft.crates, self.draft.edition);
        let krate = crates.iter().find(|it| it.name() == difference.home);
        let locators = ["file!", "line!", "column!", "module_path!", "type_name"];
        let cause = match (locators.iter().find(|&it| source.contains(it)), krate) {
            (Some(it), _) if difference.is_in_data => format!("`{it}` describes the bundle"),
            (_, Some(krate)) if krate.target.edition != edition => format!(
                "`{}` is written for edition {}, and the bundle is compiled as {edition}",
                krate.package.name, krate.target.edition
            ),
            _ => "a macro or a name there means something else once the crates are one".to_owned(),
        };
        let (function, detail) = (&difference.function, &difference.detail);
        format!("in `{function}`\n{detail}\n  Likely cause: {cause}.")
    }
}
