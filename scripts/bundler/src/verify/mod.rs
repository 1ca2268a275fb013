//! Stage 6: compile a bundle as a judge does, and compare it with Cargo's build.

mod body;
mod cache;
mod compare;
mod ir;
mod reference;
mod rustc;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, thread};

use anyhow::Result;
use cargo_metadata::Edition;

use crate::cargo::{once, Build, Crate, Goal};
use crate::draft::Draft;
use crate::options::Options;
use crate::write::Text;
use cache::Cache;
use compare::{first_difference, Difference};
use ir::Program;
pub use reference::Reference;
use reference::Unit;
use rustc::Rustc;

pub enum Comparison {
    Same,
    /// Where, how, and the likely cause.
    Differs(String),
    Impossible(anyhow::Error),
}

/// The executable and how it compares, or rustc's message.
pub type Outcome = Result<(PathBuf, Comparison), String>;

pub struct Verifier<'a> {
    draft: &'a Draft<'a>,
    options: &'a Options,
    edition: Edition,
    cache: Cache,
    judges_rustc: Rustc,
    cargos_rustc: Rustc,
    /// Cargo's side of the comparison is the same for every text, and is built only if needed.
    reference: OnceLock<Result<Reference>>,
    rebuilt: OnceLock<Result<Reference>>,
    provided: OnceLock<Result<Build>>,
}

impl<'a> Verifier<'a> {
    pub fn new(draft: &'a Draft<'a>, options: &'a Options) -> Result<Self> {
        let (workspace, edition) = (
            draft.solution.workspace,
            options.edition_for(draft.solution),
        );
        let judges_rustc = Rustc::new(options.rustc()?.unwrap_or("rustc".into()), workspace)?;
        let cargos_rustc = match std::env::var_os("RUSTC") {
            None if options.rustc.is_none() => judges_rustc.clone(),
            program => Rustc::new(program.unwrap_or("rustc".into()).into(), workspace)?,
        };
        Ok(Self {
            draft,
            options,
            edition,
            cache: Cache(workspace.output_folder("compiled")?),
            judges_rustc,
            cargos_rustc,
            reference: OnceLock::new(),
            rebuilt: OnceLock::new(),
            provided: OnceLock::new(),
        })
    }

    pub fn verify(&self, text: &Text) -> Result<Outcome> {
        let source = text.source();
        let provided = self.provided_for(text, &source);
        let mut flags = vec![format!("--edition={}", self.edition), "-O".to_owned()];
        flags.extend(self.options.run_flags());
        let mut builds = Vec::new();
        if !provided.is_empty() {
            let build = self.provided()?;
            flags.extend(rustc::extern_flags(build, &provided)?);
            for krate in &provided {
                builds.push(fs::metadata(build.library_of(krate)?)?.modified()?);
            }
        }
        let executable = self
            .cache
            .entry(&source, (&self.judges_rustc, &flags, builds));
        let verdict = self
            .cache
            .entry(&source, (&executable, &self.cargos_rustc, text.origin));

        thread::scope(|scope| {
            let comparison =
                scope.spawn(|| self.cached_comparison(text, &source, &provided, &verdict));
            let compiled = match self.cache.has(&executable) {
                true => Ok(()),
                false => self
                    .judges_rustc
                    .executable(&source, &flags, &self.cache, &executable)?,
            };
            let comparison = comparison.join().expect("comparing does not panic");
            Ok(compiled.map(|()| (executable.clone(), comparison)))
        })
    }

    /// The errors in the user's code, as Cargo shows them.
    pub fn compile_errors(&self) -> Option<String> {
        self.reference().ok()?.compile_errors()
    }

    fn cached_comparison(
        &self,
        text: &Text,
        source: &str,
        provided: &[&Crate],
        entry: &Path,
    ) -> Comparison {
        let cached = self
            .cache
            .has(entry)
            .then(|| fs::read_to_string(entry).ok());
        let compare = || {
            let difference = self.compare(text, source, provided)?;
            let description = difference
                .map(|it| self.describe(&it, source))
                .unwrap_or_default();
            self.cache.store(entry, &description).map(|()| description)
        };
        match cached.flatten().map_or_else(compare, Ok) {
            Ok(description) if description.is_empty() => Comparison::Same,
            Ok(description) => Comparison::Differs(description),
            Err(error) => Comparison::Impossible(error),
        }
    }

    fn compare(
        &self,
        text: &Text,
        source: &str,
        provided: &[&Crate],
    ) -> Result<Option<Difference>> {
        let mut flags = reference::flags(self.options);
        flags.push(format!("--edition={}", self.edition));
        if !provided.is_empty() {
            flags.extend(rustc::extern_flags(&self.reference()?.build, provided)?);
        }
        let bundle = thread::scope(|scope| {
            scope.spawn(|| self.reference().is_ok());
            self.cargos_rustc.llvm_ir(source, &flags, &self.cache)
        });
        let reference = self.reference()?;
        reference.build.ensure_success()?;
        let bundle = bundle?;

        let crates = &self.draft.crates;
        let inlined = text.parts.iter().map(|part| &crates[part.krate]);
        let of_other_editions = inlined.filter(|krate| krate.target.edition != self.edition);
        let of_other_editions: Vec<String> = of_other_editions.map(Crate::name).collect();
        let compare_with = |reference: &Reference| {
            let provided = reference
                .provided_units(crates)
                .into_iter()
                .map(|unit| &*unit.ir);
            let bundle = Program::new([&*bundle].into_iter().chain(provided));
            let cargo = Program::new(reference.units.iter().map(|unit| &*unit.ir));
            first_difference(&cargo, &bundle, &of_other_editions)
        };
        let difference = compare_with(reference)?;

        // Cargo goes by file times, so it misses a library's file that was replaced by an older one.
        let is_local = |unit: &&Unit| {
            crates
                .iter()
                .any(|it| it.package.source.is_none() && unit.is_of(it))
        };
        let local: Vec<&Path> = reference
            .units
            .iter()
            .filter(is_local)
            .map(|unit| &*unit.file)
            .collect();
        if difference.is_none() || local.is_empty() {
            return Ok(difference);
        }
        let rebuilt = once(&self.rebuilt, || {
            Reference::build(self.draft.solution, self.options, &local)
        })?;
        rebuilt.build.ensure_success()?;
        compare_with(rebuilt)
    }

    fn describe(&self, difference: &Difference, source: &str) -> String {
        let Difference {
            function,
            home,
            is_in_data,
            detail,
        } = difference;
        let krate = self.draft.crates.iter().find(|krate| krate.name() == *home);
        let mut locators = ["file!", "line!", "column!", "module_path!", "type_name"].into_iter();
        let cause = match (locators.find(|it| source.contains(it)), krate) {
            (Some(locator), _) if *is_in_data => format!("`{locator}` describes the bundle"),
            (_, Some(krate)) if krate.target.edition != self.edition => format!(
                "`{}` is written for edition {}, and the bundle is compiled as {}",
                krate.package.name, krate.target.edition, self.edition
            ),
            _ => "a macro or a name there means something else once the crates are one".to_owned(),
        };
        format!("in `{function}`\n{detail}\n  Likely cause: {cause}.")
    }

    /// The provided crates that the text may name. Of two versions, the nearer one is taken.
    fn provided_for(&self, text: &Text, source: &str) -> Vec<&Crate<'a>> {
        let crates = &self.draft.crates;
        let used = text
            .read
            .iter()
            .flat_map(|&index| crates[index].dependencies.values());
        let mut provided: Vec<&Crate> = used.map(|&index| &crates[index]).collect();
        provided.retain(|krate| krate.is_provided && source.contains(&krate.name()));
        provided.sort_by_key(|krate| krate.name());
        provided.dedup_by_key(|krate| krate.name());
        provided
    }

    fn provided(&self) -> Result<&Build> {
        let (flags, rustc) = (self.options.run_flags(), self.options.rustc()?);
        once(&self.provided, || {
            Build::of(
                self.draft.solution,
                Goal::Libraries,
                &flags,
                rustc.as_deref(),
            )
        })
    }

    fn reference(&self) -> Result<&Reference> {
        once(&self.reference, || {
            Reference::build(self.draft.solution, self.options, &[])
        })
    }
}
