//! Stages 1 to 5, in order.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{panic, thread};

use anyhow::{Context, Result};
use cargo_metadata::Edition;

use crate::blame::refusal;
use crate::cargo::{crates_of, Crate, Solution};
use crate::load::{Loaded, Loader, Migration};
use crate::options::Options;
use crate::prune::{prune, LibraryModule};
use crate::rejection::Rejection;
use crate::relocate::relocate;
use crate::write::{Origin, Part, Text};

/// Enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// The libraries to prune. The solution's own code always stays whole.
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
}

/// Libraries that stand in for those of their index.
type Migrated = HashMap<usize, Loaded>;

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
        Ok(self.text_from(wanted, pruning, &Migrated::new())?.source())
    }

    pub(crate) fn with(solution: Solution<'w>, options: &Options) -> Result<Self> {
        let crates = crates_of(solution, options)?;
        let draft = Self {
            solution,
            options: options.clone(),
            loader: Loader::new(solution, &crates, options),
            crates,
        };
        match &on_a_large_stack(|| draft.loader.load(&draft.crates, 0))?.obstacle {
            Some(obstacle) => Err(Rejection::in_our_code(obstacle)),
            None => Ok(draft),
        }
    }

    pub(crate) fn text(&self, pruning: Pruning) -> Result<Text> {
        self.text_from(vec![0], pruning, &Migrated::new())
    }

    /// `plain` again, with its older libraries migrated to `edition`.
    pub(crate) fn migrated(
        &self,
        plain: &Text,
        pruning: Pruning,
        edition: Edition,
    ) -> Result<Text> {
        let (crates, read) = (&self.crates, &plain.origin.read);
        let migrations =
            Migration::of_libraries(self.solution, &self.options, crates, read, edition)?;
        if migrations.is_empty() {
            return Ok(plain.clone());
        }
        let load =
            |(&index, migration)| Ok((index, self.loader.read(crates, index, Some(migration))?));
        let migrated = on_a_large_stack(|| migrations.iter().map(load).collect())?;
        self.text_from(read.clone(), pruning, &migrated)
    }

    /// Starts with the crates in `read`, the solution first, and adds those that they reach.
    fn text_from(
        &self,
        mut read: Vec<usize>,
        pruning: Pruning,
        migrated: &Migrated,
    ) -> Result<Text> {
        on_a_large_stack(|| loop {
            let (parts, mut reached) = self.parts(&read, pruning, migrated)?;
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
        pruning: Pruning,
        migrated: &Migrated,
    ) -> Result<(Vec<Part>, Vec<usize>)> {
        let crates = &self.crates;
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let as_written = self.loader.load(crates, index)?;
            let loaded = migrated.get(&index).unwrap_or(as_written);
            texts[index] = Some(&*loaded.text);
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
        let pruned = prune(&relocated[0].text, &modules).map_err(Rejection::in_our_code)?;

        let mut parts = vec![(0, relocated[0].text.clone())];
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
