//! Stages 1 to 5, in order.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;
use std::sync::OnceLock;
use std::{panic, thread};

use anyhow::{anyhow, Context, Error, Result};

use crate::cargo::{crates_of, once, Build, Crate, Goal, Solution};
use crate::load::{load, stand_ins_for_macros};
use crate::options::Options;
use crate::prune::{prune, LibraryModule};
use crate::rejection::Rejection;
use crate::relocate::{relocate, Relocated};
use crate::write::{Part, Text};

/// Enough for the deepest nesting that the lexer lets through, even in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// The libraries to prune. The solution's own code always stays whole, and a library that it does
/// not reach is always left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pruning {
    /// Every library.
    AllLibraries,
    /// Only the libraries from outside the workspace.
    OutsideLibraries,
    /// None.
    Off,
}

/// A solution with its libraries, before pruning. No compiler has seen the text that it gives;
/// [`bundle`](crate::bundle()) gives a checked one.
pub struct Draft<'w> {
    pub(crate) solution: Solution<'w>,
    pub(crate) crates: Vec<Crate<'w>>,
    cfg_flags: Vec<String>,
    /// Each crate is read when it is first reached.
    loaded: Vec<OnceLock<Loaded>>,
    build_scripts: OnceLock<Result<Build>>,
}

struct Loaded {
    text: String,
    /// Why it cannot be inlined. That is an error only if the solution reaches it.
    obstacle: Option<Error>,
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
        Ok(self.text(pruning)?.source())
    }

    pub(crate) fn with(solution: Solution<'w>, options: &Options) -> Result<Self> {
        let crates = crates_of(solution, &options.provided)?;
        let draft = Self {
            solution,
            loaded: crates.iter().map(|_| OnceLock::new()).collect(),
            crates,
            cfg_flags: options.cfg_flags(),
            build_scripts: OnceLock::new(),
        };
        match &on_a_large_stack(|| draft.load(0))?.obstacle {
            Some(obstacle) => Err(Rejection::error_in(true, obstacle)),
            None => Ok(draft),
        }
    }

    pub(crate) fn text(&self, pruning: Pruning) -> Result<Text> {
        on_a_large_stack(|| {
            let mut read = vec![0];
            loop {
                let (parts, reached) = self.parts(&read, pruning)?;
                let count = read.len();
                for index in reached {
                    if !read.contains(&index) && !self.crates[index].is_provided {
                        read.push(index);
                    }
                }
                if read.len() == count {
                    return self.write(parts, read);
                }
            }
        })
    }

    pub(crate) fn refusal(&self, index: usize, problem: &str, read: &[usize]) -> String {
        let (package, ways_out) = (self.crates[index].package, self.ways_out(index, read));
        format!(
            "cannot inline `{}` {}: {problem}\n{ways_out}",
            package.name, package.version
        )
    }

    /// How the solution comes to use a crate, and what the user can do about that crate.
    pub(crate) fn ways_out(&self, index: usize, read: &[usize]) -> String {
        let user_of = |&index: &usize| {
            let mut earlier = read.iter().copied().take_while(|&user| user != index);
            earlier.find(|&user| {
                self.crates[user]
                    .dependencies
                    .values()
                    .any(|&to| to == index)
            })
        };
        let name = |index: usize| self.crates[index].package.name.as_str();
        let mut chain: Vec<&str> = successors(Some(index), user_of).map(name).collect();
        chain.reverse();
        let mut outside = chain.iter().filter(|&&it| {
            let is_ours = |krate: &Crate| krate.is_ours && krate.package.name == it;
            !self.crates.iter().any(is_ours)
        });
        format!(
            "The solution reaches it through {}.\nIf the judge has the crate, set `provided = \
             [\"{}\"]`. Otherwise do without it, or with fewer features (`default-features = false`).",
            chain.join(" -> "),
            outside.next().copied().unwrap_or(name(index)),
        )
    }

    /// The pruned crates if only those in `read` are known, and the crates that these reach.
    fn parts(&self, read: &[usize], pruning: Pruning) -> Result<(Vec<Part>, Vec<usize>)> {
        let in_our_code = |error| Rejection::error_in(true, error);
        let crates = &self.crates;
        let mut texts = vec![None; crates.len()];
        let mut is_whole = vec![false; crates.len()];
        for &index in read {
            let loaded = self.load(index)?;
            texts[index] = Some(&*loaded.text);
            is_whole[index] = loaded.obstacle.is_none()
                && match pruning {
                    Pruning::AllLibraries => false,
                    Pruning::OutsideLibraries => crates[index].is_ours,
                    Pruning::Off => true,
                };
        }
        let relocated: Vec<Relocated> = relocate(crates, &texts).map_err(in_our_code)?;

        let mut order: Vec<usize> = (1..crates.len())
            .filter(|&it| !crates[it].is_provided)
            .collect();
        order.sort_by_key(|&index| !crates[index].is_ours);
        let module = |&index: &usize| LibraryModule {
            name: &relocated[index].module,
            text: &relocated[index].text,
            is_ours: crates[index].is_ours,
            is_kept_whole: is_whole[index],
        };
        let modules: Vec<LibraryModule> = order.iter().map(module).collect();
        let pruned = prune(&relocated[0].text, &modules).map_err(in_our_code)?;

        let libraries = order
            .into_iter()
            .zip(pruned)
            .filter(|(_, text)| !text.is_empty());
        let parts = [(0, relocated[0].text.clone())]
            .into_iter()
            .chain(libraries);
        let parts: Vec<Part> = parts.map(|(krate, text)| Part { krate, text }).collect();
        let links = relocated.into_iter().flat_map(|it| it.links);
        let reached = parts.iter().map(|part| part.krate).chain(links).collect();
        Ok((parts, reached))
    }

    fn write(&self, parts: Vec<Part>, read: Vec<usize>) -> Result<Text> {
        for &Part { krate: index, .. } in &parts {
            let Some(obstacle) = &self.load(index)?.obstacle else {
                continue;
            };
            let krate = &self.crates[index];
            let message = self.refusal(index, &format!("{obstacle:#}"), &read);
            return Err(Rejection::error_in(
                krate.is_ours && !krate.target.is_proc_macro(),
                message,
            ));
        }
        let mut origin = DefaultHasher::new();
        for &index in &read {
            let Crate {
                package, target, ..
            } = &self.crates[index];
            (
                &package.id,
                &target.name,
                target.edition,
                &self.load(index)?.text,
            )
                .hash(&mut origin);
        }
        Text::new(parts, &self.crates, read, origin.finish())
    }

    fn load(&self, index: usize) -> Result<&Loaded> {
        if let Some(loaded) = self.loaded[index].get() {
            return Ok(loaded);
        }
        let krate = &self.crates[index];
        let loaded = if krate.target.is_proc_macro() {
            Loaded {
                text: stand_ins_for_macros(krate).unwrap_or_default(),
                obstacle: Some(anyhow!(
                    "it is a procedural macro, which runs inside the compiler"
                )),
            }
        } else {
            let text = self
                .run_build_script(krate)?
                .and_then(|()| load(krate, &self.crates[0]));
            let (text, obstacle) =
                text.map_or_else(|why| (String::new(), Some(why)), |it| (it, None));
            Loaded { text, obstacle }
        };
        Ok(self.loaded[index].get_or_init(|| loaded))
    }

    /// The inner error is the crate's fault, and the outer one is the machine's.
    fn run_build_script(&self, krate: &Crate) -> Result<Result<()>> {
        if !krate.has_build_script() {
            return Ok(Ok(()));
        }
        let build = once(&self.build_scripts, || {
            Build::of(self.solution, Goal::BuildScripts, &self.cfg_flags, None)
        })?;
        Ok(match build.script_of(krate) {
            Some(output) => Ok(drop(krate.build_output.set(output.clone()))),
            None => build
                .ensure_success()
                .context("its build script did not succeed"),
        })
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
