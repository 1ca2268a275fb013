//! Stages 1 to 5, in order.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{panic, thread};

use anyhow::{Context, Result};
use cargo_metadata::Edition;

use crate::blame::refusal;
use crate::cargo::{crates_of, Crate, Solution};
use crate::load::Loader;
use crate::options::Options;
use crate::prune::{prune, LibraryModule};
use crate::rejection::Rejection;
use crate::relocate::relocate;
use crate::write::{Part, Text};

/// Enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// The libraries to prune. The solution's own code always stays whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub(crate) edition: Edition,
    loader: Loader<'w>,
}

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
        Ok(self.text(pruning, wanted)?.source())
    }

    pub(crate) fn with(solution: Solution<'w>, options: &Options) -> Result<Self> {
        let crates = crates_of(solution, &options.provided)?;
        let draft = Self {
            solution,
            edition: options.edition_for(solution),
            loader: Loader::new(solution, &crates, options.cfg_flags()),
            crates,
        };
        match &on_a_large_stack(|| draft.loader.load(&draft.crates, 0))?.obstacle {
            Some(obstacle) => Err(Rejection::error_in(true, obstacle)),
            None => Ok(draft),
        }
    }

    /// Starts with the crates in `read`, the solution first, and adds those that they reach.
    pub(crate) fn text(&self, pruning: Pruning, mut read: Vec<usize>) -> Result<Text> {
        on_a_large_stack(|| loop {
            let (parts, mut reached) = self.parts(&read, pruning)?;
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
    fn parts(&self, read: &[usize], pruning: Pruning) -> Result<(Vec<Part>, Vec<usize>)> {
        let (crates, in_our_code) = (&self.crates, |error| Rejection::error_in(true, error));
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let loaded = self.loader.load(crates, index)?;
            texts[index] = Some(&*loaded.text);
            is_whole[index] = loaded.obstacle.is_none() && pruning.spares(&crates[index]);
        }
        let relocated = relocate(crates, &texts).map_err(in_our_code)?;

        let mut order = Vec::from_iter((1..crates.len()).filter(|&it| !crates[it].is_provided));
        order.sort_by_key(|&index| !crates[index].is_ours);
        let module = |&index: &usize| LibraryModule {
            name: &relocated[index].module,
            text: &relocated[index].text,
            is_ours: crates[index].is_ours,
            is_kept_whole: is_whole[index],
        };
        let modules: Vec<LibraryModule> = order.iter().map(module).collect();
        let pruned = prune(&relocated[0].text, &modules).map_err(in_our_code)?;

        let mut parts = vec![(0, relocated[0].text.clone())];
        parts.extend(order.into_iter().zip(pruned).filter(|it| !it.1.is_empty()));
        let links = relocated.into_iter().flat_map(|it| it.links);
        let reached = parts.iter().map(|&(krate, _)| krate).chain(links).collect();
        let parts = parts.into_iter().map(|(krate, text)| Part { krate, text });
        Ok((parts.collect(), reached))
    }

    fn write(&self, parts: Vec<Part>, read: Vec<usize>) -> Result<Text> {
        let mut origin = DefaultHasher::new();
        for &index in &read {
            let (krate, loaded) = (&self.crates[index], self.loader.load(&self.crates, index)?);
            let is_left = parts.iter().any(|part| part.krate == index);
            if let Some(obstacle) = loaded.obstacle.as_ref().filter(|_| is_left) {
                let message = refusal(&self.crates, index, &format!("{obstacle:#}"), &read);
                let is_in_our_code = krate.is_ours && !krate.target.is_proc_macro();
                return Err(Rejection::error_in(is_in_our_code, message));
            }
            (&krate.package.id, krate.target, &loaded.text).hash(&mut origin);
        }
        Text::new(parts, &self.crates, read, origin.finish())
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
