//! Stages 1 to 5, in order: from the sources and a recipe to a text that no compiler has seen.

use std::collections::{BTreeSet, HashMap};
use std::{panic, thread};

use anyhow::{Context, Error, Result};

use crate::changes::Stamp;
use crate::find::{crates_of, Crate, Solution};
use crate::load::Loader;
use crate::migrate::Migration;
use crate::options::{Options, Verification};
use crate::prune::{prune, Called, Imports, LibraryModule, Unseen, UnusedImports};
use crate::recipe::{Pruning, Recipe};
use crate::rejection::Rejection;
use crate::relocate::relocate;
use crate::syntax::{lex, TracedText};
use crate::toolchain::{own_rustc, CargoBuilds};
use crate::verify::names_in_calls;
use crate::write::{Blame, Inputs, Part, Text};

/// Enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// A solution with its libraries, and what Cargo's build tells about them.
pub struct Sources<'a> {
    pub solution: Solution<'a>,
    pub options: &'a Options,
    pub crates: Vec<Crate<'a>>,
    pub cargo_builds: CargoBuilds<'a>,
    loader: Loader<'a>,
    unused: UnusedImports,
    called: Option<Called>,
}

/// Texts that stand in for the crates of their index.
type Rewritten = HashMap<usize, TracedText>;

pub fn assemble(sources: &Sources, recipe: Recipe) -> Result<Text> {
    on_a_large_stack(|| {
        let (mut rewritten, mut text) = sources.without_unused_imports(recipe)?;
        if recipe.is_migrated {
            let read = text.inputs.read;
            let migration = Migration {
                crates: &sources.crates,
                loader: &sources.loader,
                cargo_builds: &sources.cargo_builds,
                read: &read,
            };
            // The solution may be in two parts.
            for krate in BTreeSet::from_iter(text.parts.iter().map(|it| it.krate)) {
                let migrated = migration.text(krate, rewritten.get(&krate), recipe.edition)?;
                rewritten.extend(migrated.map(|text| (krate, text)));
            }
            text = sources.text_from(read.clone(), recipe, &rewritten)?;
        }
        if !sources.options.source_limit.allows(&text.source()) {
            text = text.compacted()?;
        }
        Blame::new(&sources.crates, &text, sources.options).ensure_inlinable()?;
        Ok(text)
    })
}

impl<'a> Sources<'a> {
    /// Asks Cargo and rustc their first questions side by side.
    pub fn of(solution: Solution<'a>, options: &'a Options) -> Result<Self> {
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
        let (crates, cargo_build) = (crates?, cargo_build?);
        let unused = cargo_build
            .as_ref()
            .map(|it| UnusedImports::of(it, &crates));
        // Only a compilation can tell that this knowledge has misled.
        let cargo_build = cargo_build.filter(|_| is_verified);
        Ok(Self {
            unused: unused.unwrap_or_default(),
            called: cargo_build.and_then(|it| names_in_calls(&it, solution.workspace)),
            loader: Loader::new(solution, &crates, options),
            solution,
            options,
            crates,
            cargo_builds,
        })
    }

    /// The user's files that have been read so far.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.loader.stamps()
    }

    /// If the user's own code cannot be read, rustc explains that best.
    pub fn in_cargos_words(&self, error: Error) -> Error {
        let is_ours = |rejection: &Rejection| rejection.is_in_our_code;
        let is_verified = self.options.verification != Verification::Skip;
        if !is_verified || !error.downcast_ref().is_some_and(is_ours) {
            return error;
        }
        self.cargo_builds.ensure_no_errors().err().unwrap_or(error)
    }

    /// rustc has not seen all that a judge may compile, and only the text tells what it has not.
    /// So the imports that such code may use are put back, for the pruner to decide.
    fn without_unused_imports(&self, recipe: Recipe) -> Result<(Rewritten, Text)> {
        let (mut unseen, mut last) = (Unseen::default(), None::<(Rewritten, Text)>);
        if self.unused.is_empty() || recipe.pruning == Pruning::Off {
            let text = self.text_from(vec![0], recipe, &Rewritten::new())?;
            return Ok((Rewritten::new(), text));
        }
        loop {
            let thin = |text, path: &_| self.unused.cut_from(text, path, &unseen);
            let thinned = Rewritten::from([(0, self.loader.read(&self.crates, 0, &thin)?.text)]);
            if let Some(settled) = last.filter(|it| it.0 == thinned) {
                return Ok(settled);
            }
            let text = self.text_from(vec![0], recipe, &thinned)?;
            // The solution is in two parts if libraries stand between them.
            let (own, others): (Vec<&Part>, Vec<&Part>) =
                text.parts.iter().partition(|it| it.krate == 0);
            let [own, others] =
                [own, others].map(|it| String::from_iter(it.iter().map(|it| &*it.text)));
            unseen.add(&lex(&format!("{own}{others}"))?, own.len());
            last = Some((thinned, text));
        }
    }

    /// Starts with the crates in `read`, the solution first, and adds those that they reach.
    fn text_from(&self, mut read: Vec<usize>, recipe: Recipe, texts: &Rewritten) -> Result<Text> {
        loop {
            let (parts, mut reached) = self.parts(&read, recipe, texts)?;
            reached.retain(|index| !read.contains(index) && !self.crates[*index].is_provided);
            if reached.is_empty() {
                let inputs = self.inputs(&parts, read)?;
                return Text::new(parts, &self.crates, inputs);
            }
            for index in reached.into_iter().flat_map(|it| self.with_small_ones(it)) {
                if !read.contains(&index) {
                    read.push(index);
                }
            }
        }
    }

    /// A published crate uses its dependencies, and reading the small ones at once saves a round.
    fn with_small_ones(&self, index: usize) -> Vec<usize> {
        let krate = &self.crates[index];
        let mut indices = vec![index];
        if !krate.is_local() {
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
        rewritten: &Rewritten,
    ) -> Result<(Vec<Part>, Vec<usize>)> {
        let (crates, pruning) = (&self.crates, recipe.pruning);
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let loaded = self.loader.load(crates, index)?;
            if let Some(obstacle) = loaded.obstacle.as_ref().filter(|_| index == 0) {
                return Err(Rejection::in_our_code(obstacle));
            }
            texts[index] = Some(rewritten.get(&index).unwrap_or(&loaded.text));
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
            Some(called) if recipe.trusts_calls => Imports::Called(called),
            _ => Imports::Named,
        };
        let (solution, pruned) =
            prune(&relocated[0].text, &modules, imports).map_err(Rejection::in_our_code)?;

        let libraries = order.into_iter().zip(pruned).filter(|it| !it.1.is_empty());
        let part = |(krate, text): (usize, TracedText)| Part {
            module: relocated[krate].module.clone(),
            krate,
            text,
        };
        let parts = Vec::from_iter([(0, solution)].into_iter().chain(libraries).map(part));
        let links = relocated.iter().flat_map(|it| it.links.iter().copied());
        let reached = parts.iter().map(|it| it.krate).chain(links).collect();
        Ok((parts, reached))
    }

    fn inputs(&self, parts: &[Part], read: Vec<usize>) -> Result<Inputs> {
        let mut inputs = Inputs {
            has_trusted_calls: self.called.is_some(),
            ..Inputs::default()
        };
        for &index in &read {
            let loaded = self.loader.load(&self.crates, index)?;
            let files = loaded.notes.files.iter();
            inputs.files.extend(files.map(|it| (index, it.clone())));
            let Some(left) = parts.iter().find(|part| part.krate == index) else {
                continue;
            };
            inputs.has_refusal |= (loaded.notes.refusals.iter()).any(|it| left.text.contains(it));
            let obstacle = loaded.obstacle.as_ref();
            (inputs.obstacles).extend(obstacle.map(|it| (index, format!("{it:#}"))));
        }
        Ok(Inputs { read, ..inputs })
    }
}

/// The stages recurse as deep as the source nests, whatever stack the caller has.
fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        let result = worker.context("cannot start a thread")?.join();
        result.unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
