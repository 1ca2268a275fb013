//! Stages 1 to 5, in order: from the sources and a recipe to a text that no compiler has seen.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::{fs, panic, thread};

use anyhow::{Context, Error, Result};

use crate::changes::Stamp;
use crate::expand::{may_call_any, Expander};
use crate::find::{crates_of, Crate, RustProgram};
use crate::load::Loader;
use crate::migrate::Migration;
use crate::options::{Options, Verification};
use crate::prune::{prune, Called, Imports, LibraryModule, Unseen, UnusedImports};
use crate::recipe::{Pruning, Recipe};
use crate::rejection::{Fault, Rejection};
use crate::relocate::relocate;
use crate::syntax::{lex, TracedText};
use crate::toolchain::{own_rustc, CargoBuilds};
use crate::verify::names_in_calls;
use crate::write::{include_files, is_too_large, Blame, Inputs, Part, Text};

/// This is enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// A solution with its libraries, and what Cargo's build tells about them.
pub struct Sources<'a> {
    pub solution: RustProgram<'a>,
    pub options: &'a Options,
    /// The solution is the first of these.
    pub crates: Vec<Crate<'a>>,
    pub cargo_builds: CargoBuilds<'a>,
    loader: Loader<'a>,
    unused: UnusedImports,
    /// The names that Cargo's build calls. It is `None` if the build was not asked or has failed,
    /// or if the text will not be verified.
    called: Option<Called>,
}

/// The crates whose text is no longer the one that was loaded.
#[derive(Default)]
struct Rewritten {
    /// The new text of each, by the crate's index.
    texts: HashMap<usize, TracedText>,
    /// The crates in which the procedural macros have been expanded, if they had any.
    expanded: HashSet<usize>,
}

/// Makes the text that `recipe` describes.
pub fn assemble(sources: &Sources, recipe: Recipe) -> Result<Text> {
    on_a_large_stack(|| {
        let (mut rewritten, mut text) = sources.without_unused_imports(recipe)?;
        if recipe.is_migrated {
            sources.migrate(&text, recipe, &mut rewritten)?;
            text = sources.text_from(text.inputs.read, recipe, &mut rewritten)?;
        }
        include_files(
            &mut text,
            recipe.edition,
            &sources.crates,
            &sources.cargo_builds,
        )?;
        if !sources.options.source_limit.allows(&text.source()) {
            text = text.compacted()?;
        }
        Blame::new(&sources.crates, &text, sources.options).ensure_inlinable()?;
        Ok(text)
    })
}

impl<'a> Sources<'a> {
    /// Finds the crates of `solution`. To save time, other threads meanwhile ask Cargo's build
    /// about unused imports, and rustc for its version.
    pub fn of(solution: RustProgram<'a>, options: &'a Options) -> Result<Self> {
        Self::refuse_too_large_a_file(solution, options)?;
        let cargo_builds = CargoBuilds::new(solution, options);
        let is_verified = options.verification != Verification::Skip;
        let (crates, cargo_build) = thread::scope(|scope| {
            let cargo_build = scope.spawn(|| {
                let wanted = UnusedImports::libraries_in_doubt(solution, options)?;
                wanted.map(|it| cargo_builds.get(&it, &[])).transpose()
            });
            if is_verified {
                scope.spawn(|| solution.workspace.version_of(&own_rustc()));
            }
            let crates = crates_of(solution, options);
            (crates, cargo_build.join().expect("asking does not panic"))
        });
        let mut sources = Self::new(crates?, cargo_builds);
        if let Some(cargo_build) = cargo_build? {
            sources.unused = UnusedImports::of(&cargo_build, &sources.crates);
            // Going by the calls can drop an import that is needed. Only a compilation shows that,
            // so they are not used without one.
            if is_verified {
                sources.called = names_in_calls(&cargo_build, solution.workspace);
            }
        }
        Ok(sources)
    }

    /// Makes the sources without asking Cargo's build which imports are used.
    fn new(crates: Vec<Crate<'a>>, cargo_builds: CargoBuilds<'a>) -> Self {
        let CargoBuilds {
            solution, options, ..
        } = cargo_builds;
        Self {
            solution,
            options,
            loader: Loader::new(solution, &crates, options),
            crates,
            cargo_builds,
            unused: UnusedImports::default(),
            called: None,
        }
    }

    /// Refuses a solution that includes too large a file, before Cargo spends time on compiling it.
    fn refuse_too_large_a_file(solution: RustProgram<'a>, options: &'a Options) -> Result<()> {
        let written = fs::read_to_string(solution.source()).unwrap_or_default();
        if !written.contains("include_") {
            return Ok(());
        }
        let sources = Self::new(
            crates_of(solution, options)?,
            CargoBuilds::new(solution, options),
        );
        on_a_large_stack(|| {
            let files = &sources
                .loader
                .load(&sources.crates, 0)?
                .notes
                .included_files;
            if !files.iter().any(|path| is_too_large(path, options)) {
                return Ok(());
            }
            let recipe = Recipe::smallest(solution, options);
            // Any other error will come again, with a better message, once Cargo has been asked.
            let Ok(mut text) = sources.text_from(vec![0], recipe, &mut Rewritten::default()) else {
                return Ok(());
            };
            include_files(
                &mut text,
                recipe.edition,
                &sources.crates,
                &sources.cargo_builds,
            )
        })
    }

    /// Returns the user's files that have been read so far.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.loader.stamps()
    }

    /// Replaces an `error` about the user's own code by rustc's errors, which explain it best.
    pub fn in_cargos_words(&self, error: Error) -> Error {
        let is_verified = self.options.verification != Verification::Skip;
        if !is_verified || !Rejection::is_for(Fault::InOurCode, &error) {
            return error;
        }
        self.cargo_builds.ensure_no_errors().err().unwrap_or(error)
    }

    /// Makes a text without the solution's imports that rustc calls unused. Also returns the crates
    /// that were rewritten for it.
    ///
    /// The judge may compile code that is switched off here by a `cfg`, and that code can be found
    /// only in a finished text. So this puts back the imports that such code may use, and repeats
    /// until nothing changes. The pruner then decides about those imports.
    fn without_unused_imports(&self, recipe: Recipe) -> Result<(Rewritten, Text)> {
        if self.unused.is_empty() || !recipe.trusts_lint || recipe.pruning == Pruning::Off {
            let mut rewritten = Rewritten::default();
            let text = self.text_from(vec![0], recipe, &mut rewritten)?;
            return Ok((rewritten, text));
        }
        let thinned_for = |unseen: &Unseen| {
            let cut_imports = |text, path: &_| self.unused.cut_from(text, path, unseen);
            anyhow::Ok(self.loader.read(&self.crates, 0, &cut_imports)?.text)
        };
        let mut unseen = Unseen::default();
        let mut thinned = thinned_for(&unseen)?;
        loop {
            let mut rewritten = Rewritten::default();
            rewritten.texts.insert(0, thinned.clone());
            let text = self.text_from(vec![0], recipe, &mut rewritten)?;
            add_unseen_code(&text, &mut unseen)?;
            let next = thinned_for(&unseen)?;
            if next == thinned {
                return Ok((rewritten, text));
            }
            thinned = next;
        }
    }

    /// Rewrites each crate of `text` that is older than the edition of `recipe`.
    fn migrate(&self, text: &Text, recipe: Recipe, rewritten: &mut Rewritten) -> Result<()> {
        let migration = Migration {
            crates: &self.crates,
            loader: &self.loader,
            cargo_builds: &self.cargo_builds,
            read: &text.inputs.read,
        };
        // The solution may be in two parts.
        for index in BTreeSet::from_iter(text.parts.iter().map(|part| part.krate)) {
            let current = self.current_text(index, rewritten)?;
            if let Some(migrated) = migration.migrated(index, current, recipe.edition)? {
                rewritten.texts.insert(index, migrated);
            }
        }
        Ok(())
    }

    /// Makes a text from the crates in `read`, the solution first, and from all that they reach.
    fn text_from(
        &self,
        mut read: Vec<usize>,
        recipe: Recipe,
        rewritten: &mut Rewritten,
    ) -> Result<Text> {
        loop {
            let (parts, mut reached) = self.parts(&read, recipe, rewritten)?;
            reached.retain(|index| !read.contains(index) && !self.crates[*index].is_provided);
            if reached.is_empty() && !self.expand_macros(&parts, rewritten)? {
                let inputs = self.inputs(&parts, read)?;
                return Text::new(parts, &self.crates, inputs);
            }
            for index in reached
                .into_iter()
                .flat_map(|it| self.with_small_dependencies(it))
            {
                if !read.contains(&index) {
                    read.push(index);
                }
            }
        }
    }

    /// Expands the procedural macros that `parts` reach. Returns whether that has changed a crate.
    fn expand_macros(&self, parts: &[Part], rewritten: &mut Rewritten) -> Result<bool> {
        let indices = parts.iter().map(|part| part.krate);
        let (macro_crates, mut others): (Vec<usize>, Vec<usize>) =
            indices.partition(|&index| self.crates[index].target.is_proc_macro());
        others.retain(|index| !rewritten.expanded.contains(index));
        others.retain(|&index| may_call_any(&self.crates, index, &macro_crates));
        if others.is_empty() {
            return Ok(false);
        }
        let expander = Expander::new(&self.crates, &self.cargo_builds, &macro_crates)?;
        let mut has_changed = false;
        for index in others {
            let loaded = self.loader.load(&self.crates, index)?;
            let current = self.current_text(index, rewritten)?;
            if let Some(expanded) = expander.expanded(&self.crates[index], loaded, current)? {
                rewritten.texts.insert(index, expanded);
                has_changed = true;
            }
            rewritten.expanded.insert(index);
        }
        Ok(has_changed)
    }

    fn current_text<'t>(
        &'t self,
        index: usize,
        rewritten: &'t Rewritten,
    ) -> Result<&'t TracedText> {
        let loaded = self.loader.load(&self.crates, index)?;
        Ok(rewritten.texts.get(&index).unwrap_or(&loaded.text))
    }

    /// Returns `index`, and the small dependencies of that crate if it is a published one. Such a
    /// crate uses its dependencies, and reading the small ones at once saves a round.
    fn with_small_dependencies(&self, index: usize) -> Vec<usize> {
        let krate = &self.crates[index];
        let mut indices = vec![index];
        if !krate.is_local() {
            let dependencies = krate.dependencies.values();
            indices.extend(dependencies.filter(|&&it| self.crates[it].is_small()));
        }
        indices
    }

    /// Relocates and prunes the crates in `read`, and treats all others as not read yet. Returns
    /// the parts that are left, and the indices of the crates that they reach.
    fn parts(
        &self,
        read: &[usize],
        recipe: Recipe,
        rewritten: &Rewritten,
    ) -> Result<(Vec<Part>, Vec<usize>)> {
        let crates = &self.crates;
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let obstacle = &self.loader.load(crates, index)?.obstacle;
            if let Some(obstacle) = obstacle.as_ref().filter(|_| index == 0) {
                return Err(Rejection::in_our_code(obstacle));
            }
            texts[index] = Some(self.current_text(index, rewritten)?);
            is_whole[index] = obstacle.is_none() && recipe.pruning.spares(&crates[index]);
        }
        let relocated = relocate(crates, &texts).map_err(Rejection::in_our_code)?;

        // The user's libraries come before other people's.
        let mut order = Vec::from_iter((1..crates.len()).filter(|&it| !crates[it].is_provided));
        order.sort_by_key(|&index| !crates[index].is_ours);
        let module = |&index: &usize| LibraryModule {
            name: &relocated[index].module,
            text: &relocated[index].text,
            is_ours: crates[index].is_ours,
            is_kept_whole: is_whole[index],
            is_unread: texts[index].is_none(),
        };
        let modules: Vec<LibraryModule> = order.iter().map(module).collect();
        let imports = match &self.called {
            _ if recipe.pruning == Pruning::Off => Imports::All,
            Some(called) if recipe.trusts_calls => Imports::Called(called),
            _ => Imports::Named,
        };
        let (solution, libraries) =
            prune(&relocated[0].text, &modules, imports).map_err(Rejection::in_our_code)?;

        let part = |krate: usize, text: TracedText| Part {
            module: relocated[krate].module.clone(),
            krate,
            text,
        };
        let mut parts = vec![part(0, solution)];
        for (index, text) in order.into_iter().zip(libraries) {
            if !text.is_empty() {
                parts.push(part(index, text));
            }
        }
        let links = relocated.iter().flat_map(|it| it.links.iter().copied());
        let reached = parts.iter().map(|it| it.krate).chain(links).collect();
        Ok((parts, reached))
    }

    /// Collects what the loader has noted about the crates in `read`. `parts` is what pruning has
    /// left of them.
    fn inputs(&self, parts: &[Part], read: Vec<usize>) -> Result<Inputs> {
        let mut inputs = Inputs {
            has_trusted_calls: self.called.is_some(),
            ..Inputs::default()
        };
        for &index in &read {
            let loaded = self.loader.load(&self.crates, index)?;
            let notes = &loaded.notes;
            inputs
                .files
                .extend(notes.files.iter().map(|it| (index, it.clone())));
            let Some(left) = parts.iter().find(|part| part.krate == index) else {
                continue;
            };
            inputs
                .included_files
                .extend_from_slice(&notes.included_files);
            inputs.has_refusal |= notes.refusals.iter().any(|it| left.text.contains(it));
            inputs.has_refusal |= self.crates[index].target.is_proc_macro();
            if let Some(obstacle) = &loaded.obstacle {
                inputs.obstacles.insert(index, format!("{obstacle:#}"));
            }
        }
        Ok(Inputs { read, ..inputs })
    }
}

/// Adds to `unseen` the names in the solution's code that rustc may not have seen here.
fn add_unseen_code(text: &Text, unseen: &mut Unseen) -> Result<()> {
    // The solution is in two parts if libraries stand between them.
    let mut solution = String::new();
    let mut libraries = String::new();
    for part in &text.parts {
        if part.krate == 0 {
            solution += &part.text;
        } else {
            libraries += &part.text;
        }
    }
    unseen.add(&lex(&format!("{solution}{libraries}"))?, solution.len());
    Ok(())
}

/// Runs `work` on a thread of its own, because the stages recurse as deep as the source nests.
fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        let result = worker.context("cannot start a thread")?.join();
        result.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
