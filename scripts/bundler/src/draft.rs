//! Stages 1 to 5, in order.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{panic, thread};

use anyhow::{Context, Result};
use cargo_metadata::Edition;

use crate::blame::refusal;
use crate::cargo::{crates_of, Crate, Solution};
use crate::load::{Loader, UnusedImport};
use crate::migrate::Migration;
use crate::options::Options;
use crate::prune::{prune, Called, Imports, LibraryModule};
use crate::rejection::Rejection;
use crate::relocate::relocate;
use crate::syntax::{conditional_names, lex};
use crate::write::{Origin, Part, Text};

/// Enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// The libraries to prune. The solution loses only unused imports, and with `Off` not even those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pruning {
    /// Every library.
    AllLibraries,
    /// Only the libraries from outside the workspace.
    OutsideLibraries,
    /// None.
    Off,
}

impl Pruning {
    fn spares(self, library: &Crate) -> bool {
        self == Self::Off || self == Self::OutsideLibraries && library.is_ours
    }
}

/// A solution with its libraries, before pruning. No compiler has seen the text that it gives;
/// [`bundle`](crate::bundle()) gives a checked one.
pub struct Draft<'w> {
    pub(crate) solution: Solution<'w>,
    pub(crate) crates: Vec<Crate<'w>>,
    pub(crate) options: Options,
    loader: Loader<'w>,
    /// The solution without the imports that rustc has found unused.
    thinned: Option<String>,
    called: Option<Called>,
}

/// What Cargo's build has shown of the solution, if that was asked.
#[derive(Default)]
pub(crate) struct ImportUse {
    pub unused_imports: Vec<UnusedImport>,
    pub called: Option<Called>,
}

/// One way to make a text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub pruning: Pruning,
    /// Whether a trait stays for the name of a method, even if Cargo's build calls none of its own.
    /// Code that is never compiled to calls, such as an unused function, can need that.
    pub keeps_idle_traits: bool,
    /// The edition that the older libraries are migrated to.
    pub migrated_to: Option<Edition>,
}

impl Recipe {
    pub fn plain(pruning: Pruning) -> Self {
        Self {
            pruning,
            keeps_idle_traits: true,
            migrated_to: None,
        }
    }
}

/// Texts that stand in for the crates of their index.
type Migrated = HashMap<usize, String>;

impl<'w> Draft<'w> {
    /// Finds the solution's libraries, and reads the solution.
    ///
    /// # Errors
    /// If Cargo fails, or a file of the solution is missing or has a syntax error.
    pub fn of(solution: Solution<'w>) -> Result<Self> {
        Self::with(solution, &Options::default())
    }

    /// The text of the bundle: the solution, the workspace's libraries, the others, the credits.
    ///
    /// # Errors
    /// If the solution reaches a library that cannot be inlined.
    pub fn source(&self, pruning: Pruning) -> Result<String> {
        let is_wanted = |&index: &usize| index == 0 || pruning.spares(&self.crates[index]);
        let wanted = (0..self.crates.len()).filter(is_wanted).collect();
        let text = self.text_from(wanted, Recipe::plain(pruning), &Migrated::new())?;
        Ok(text.source())
    }

    pub(crate) fn with(solution: Solution<'w>, options: &Options) -> Result<Self> {
        let crates = crates_of(solution, options)?;
        let draft = Self {
            solution,
            options: options.clone(),
            loader: Loader::new(solution, &crates, options),
            crates,
            thinned: None,
            called: None,
        };
        match &on_a_large_stack(|| draft.loader.load(&draft.crates, 0))?.obstacle {
            Some(obstacle) => Err(Rejection::in_our_code(obstacle)),
            None => Ok(draft),
        }
    }

    /// From now on, texts leave out what `usage` shows to be needless.
    pub(crate) fn learn(&mut self, usage: ImportUse) -> Result<()> {
        let (crates, loader, unused) = (&self.crates, &self.loader, &usage.unused_imports);
        self.called = usage.called.filter(|_| self.options.check);
        if unused.is_empty() {
            return Ok(());
        }
        self.thinned = on_a_large_stack(|| {
            // rustc has not seen all that the judge may compile, so then the pruner decides alone.
            if !conditional_names(&lex(&loader.load(crates, 0)?.text)?).is_empty() {
                return Ok(None);
            }
            let thinned = loader.read(crates, 0, unused)?;
            Ok(thinned.obstacle.is_none().then_some(thinned.text))
        })?;
        Ok(())
    }

    /// All that was read for the solution itself.
    pub(crate) fn own_files(&self) -> Result<impl Iterator<Item = &PathBuf>> {
        let notes = &self.loader.load(&self.crates, 0)?.notes;
        Ok(notes.files.iter().map(|it| &it.path))
    }

    pub(crate) fn knows_calls(&self) -> bool {
        self.called.is_some()
    }

    /// The text of a recipe without migration.
    pub(crate) fn text(&self, recipe: Recipe) -> Result<Text> {
        self.text_from(vec![0], recipe, &Migrated::new())
    }

    /// `plain` again, with its older libraries migrated to `edition`.
    pub(crate) fn migrated(&self, plain: &Text, recipe: Recipe, edition: Edition) -> Result<Text> {
        let (crates, read) = (&self.crates, &plain.origin.read);
        let migration = Migration::new(self.solution, &self.options, crates, &self.loader, read);
        let mut migrated = Migrated::new();
        for &Part { krate, .. } in &plain.parts {
            let text = on_a_large_stack(|| migration.text(krate, edition))?;
            migrated.extend(text.map(|text| (krate, text)));
        }
        match migrated.is_empty() {
            true => Ok(plain.clone()),
            false => self.text_from(read.clone(), recipe, &migrated),
        }
    }

    /// Starts with the crates in `read`, the solution first, and adds those that they reach.
    fn text_from(&self, mut read: Vec<usize>, recipe: Recipe, migrated: &Migrated) -> Result<Text> {
        on_a_large_stack(|| loop {
            let (parts, mut reached) = self.parts(&read, recipe, migrated)?;
            reached.retain(|index| !read.contains(index) && !self.crates[*index].is_provided);
            if reached.is_empty() {
                return self.write(parts, read);
            }
            for index in reached.into_iter().flat_map(|it| self.with_small_ones(it)) {
                if !read.contains(&index) {
                    read.push(index);
                }
            }
        })
    }

    /// A published crate uses its dependencies, and reading the small ones at once saves a round.
    fn with_small_ones(&self, index: usize) -> Vec<usize> {
        let krate = &self.crates[index];
        let mut indices = vec![index];
        if krate.package.source.is_some() {
            let dependencies = krate.dependencies.values();
            indices.extend(dependencies.filter(|&&it| self.crates[it].is_small()));
        }
        indices
    }

    /// The pruned crates if only those in `read` are known, and the crates that these reach.
    fn parts(
        &self,
        read: &[usize],
        recipe: Recipe,
        migrated: &Migrated,
    ) -> Result<(Vec<Part>, Vec<usize>)> {
        let (crates, pruning) = (&self.crates, recipe.pruning);
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let loaded = self.loader.load(crates, index)?;
            let thinned = self
                .thinned
                .as_ref()
                .filter(|_| index == 0 && pruning != Pruning::Off);
            texts[index] = Some(&**thinned.or(migrated.get(&index)).unwrap_or(&loaded.text));
            is_whole[index] = loaded.obstacle.is_none() && pruning.spares(&crates[index]);
        }
        let relocated = relocate(crates, &texts).map_err(Rejection::in_our_code)?;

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
            _ if pruning == Pruning::Off => Imports::All,
            Some(called) if !recipe.keeps_idle_traits => Imports::Called(called),
            _ => Imports::Named,
        };
        let (solution, pruned) =
            prune(&relocated[0].text, &modules, imports).map_err(Rejection::in_our_code)?;

        let mut parts = vec![(0, solution)];
        parts.extend(order.into_iter().zip(pruned).filter(|it| !it.1.is_empty()));
        let links = relocated.into_iter().flat_map(|it| it.links);
        let reached = parts.iter().map(|&(krate, _)| krate).chain(links).collect();
        let parts = parts.into_iter().map(|(krate, text)| Part { krate, text });
        Ok((parts.collect(), reached))
    }

    fn write(&self, parts: Vec<Part>, read: Vec<usize>) -> Result<Text> {
        let (mut origin, mut hash) = (Origin::default(), DefaultHasher::new());
        for &index in &read {
            let (krate, loaded) = (&self.crates[index], self.loader.load(&self.crates, index)?);
            let left = parts.iter().find(|part| part.krate == index);
            if let Some((obstacle, _)) = loaded.obstacle.as_ref().zip(left) {
                let message = refusal(&self.crates, index, &format!("{obstacle:#}"), &read);
                return Err(match krate.is_ours && !krate.target.is_proc_macro() {
                    true => Rejection::in_our_code(message),
                    false => Rejection::error(message),
                });
            }
            let is_left = |refusal: &String| left.is_some_and(|part| part.text.contains(refusal));
            origin.has_refusal |= loaded.notes.refusals.iter().any(is_left);
            origin.files.extend_from_slice(&loaded.notes.files);
            (
                &krate.package.id,
                krate.target,
                &krate.features,
                &loaded.text,
            )
                .hash(&mut hash);
        }
        (origin.read, origin.hash) = (read, hash.finish());
        Text::new(parts, &self.crates, origin)
    }
}

/// The stages recurse as deep as the source nests, whatever stack the caller has.
pub(crate) fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        let result = worker.context("cannot start a thread")?.join();
        result.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
