//! Decides which solution is judged after a save.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files::Save;
use crate::files::shortened;
use crate::plan::{is_source_path, Places, Problem, Project};
use crate::report::one_line;

/// A program without samples is taken for a helper if its name has one of these words.
const HELPER_WORDS: [&str; 15] = [
    "brute",
    "bruteforce",
    "check",
    "checker",
    "draw",
    "gen",
    "generate",
    "generator",
    "interactor",
    "make",
    "naive",
    "ref",
    "reference",
    "slow",
    "validator",
];

/// The solution that a watch judges.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    /// A NAME for the solution that stays unambiguous when more solutions are added.
    pub name: String,
    /// Its main file. Only with `--command` can there be none.
    pub source: Option<PathBuf>,
}

/// The solutions that were saved together, of which one is the subject.
#[derive(Clone)]
pub struct Choice {
    /// In the order of their saving.
    saved: Vec<Subject>,
    /// The subject from before those saves.
    previous: Option<Subject>,
}

/// What some saves amount to.
#[derive(Default)]
pub struct Effect {
    /// The file that calls for a new run, if any does.
    pub cause: Option<PathBuf>,
    /// A line for the user about each file that is taken for a helper only by its name.
    pub guesses: Vec<String>,
}

/// What a saved program is to the watch.
enum Role {
    Solution,
    /// The last run has used it.
    Helper,
    HelperByName,
}

/// The binary or example that a saved file belongs to.
#[derive(Clone, Copy)]
struct Owner<'a> {
    name: &'a str,
    source: &'a Path,
}

impl Subject {
    /// Makes the subject that the user has asked for as `name`.
    pub fn named(name: &str, problem: &Problem) -> Self {
        let lasting_name = match problem.named() {
            Some(named) if !is_source_path(name) => &named.full_name,
            _ => name,
        };
        Self {
            name: lasting_name.to_owned(),
            source: problem.solution().map(|it| it.source().to_owned()),
        }
    }

    fn with_source(source: &Path) -> Self {
        Self {
            name: source.display().to_string(),
            source: Some(source.to_owned()),
        }
    }

    /// Returns a line for the user if the solution has been deleted.
    pub fn absence(&self) -> Option<String> {
        let source = self.source.as_ref().filter(|it| !it.exists())?;
        let source = one_line(&shortened(source).to_string_lossy());
        Some(format!("{source} is gone, so there is nothing to judge.\n"))
    }
}

impl Choice {
    /// Makes the choice of a watch that has seen no save since it judged `subject`.
    pub fn staying_with(subject: Option<Subject>) -> Self {
        Self {
            saved: Vec::new(),
            previous: subject,
        }
    }

    /// The solution to judge: the previous one if it was saved too, or else the last one saved.
    pub fn subject(&self) -> Option<&Subject> {
        match &self.previous {
            Some(previous) if self.saved.contains(previous) => Some(previous),
            previous => self.saved.last().or(previous.as_ref()),
        }
    }

    /// Lists the files of the solutions that were saved too, and are not judged.
    pub fn others(&self) -> Vec<String> {
        let subject = self.subject();
        let others = self.saved.iter().filter(|&it| Some(it) != subject);
        let sources = others.flat_map(|it| &it.source).map(shortened);
        sources.map(|it| it.display().to_string()).collect()
    }

    /// Takes `saves` into account. Unless `may_switch`, the subject stays the same.
    pub fn add(&mut self, saves: &[Save], project: &Project, may_switch: bool) -> Effect {
        let mut effect = Effect::default();
        if saves.is_empty() {
            return effect;
        }
        let owners = owners_in(project);
        // A setting may spell the path of a helper in another way than Cargo does.
        let inputs = saves.iter().filter(|save| save.is_input);
        let saved_inputs =
            HashSet::<PathBuf>::from_iter(inputs.flat_map(|it| it.path.canonicalize()));
        let current_source = self.subject().and_then(|it| it.source.clone());
        let mut causes = Vec::new();
        for save in saves {
            let Some(owner) = owner_of(&save.path, &owners) else {
                causes.extend(save.is_input.then_some(&save.path));
                continue;
            };
            let role = if current_source.as_deref() == Some(owner.source) {
                Role::Solution
            } else {
                let is_used = save
                    .path
                    .canonicalize()
                    .is_ok_and(|it| saved_inputs.contains(&it));
                role_of(owner, is_used, project)
            };
            match role {
                Role::Solution if may_switch => self.saved.push(Subject::with_source(owner.source)),
                Role::Solution if !save.is_input => continue,
                Role::HelperByName if may_switch => effect.guesses.push(guess_about(owner)),
                _ => {}
            }
            causes.push(&save.path);
        }
        self.keep_last_saves();

        // The heading of the run names the subject's own file if it can.
        let source = self.subject().and_then(|it| it.source.as_ref());
        let cause = source.filter(|it| causes.contains(it)).or(causes.pop());
        effect.cause = cause.cloned();
        effect
    }

    /// Of several saves of one solution, keeps only the last.
    fn keep_last_saves(&mut self) {
        let mut seen = HashSet::new();
        self.saved.reverse();
        self.saved.retain(|subject| seen.insert(subject.clone()));
        self.saved.reverse();
    }
}

/// Maps each program's main file to that program. So does the folder of a `main.rs` that it shares
/// with no other target.
fn owners_in(project: &Project) -> HashMap<&Path, Owner<'_>> {
    let mut targets_below: HashMap<&Path, usize> = HashMap::new();
    for package in project.workspace.metadata().workspace_packages() {
        let sources = package.targets.iter().map(|it| it.src_path.as_std_path());
        for folder in sources.flat_map(Path::ancestors) {
            *targets_below.entry(folder).or_default() += 1;
        }
    }
    let mut owners = HashMap::new();
    let workspace = &project.workspace;
    for program in workspace.examples().into_iter().chain(workspace.binaries()) {
        let owner = Owner {
            name: program.name(),
            source: program.source(),
        };
        owners.insert(owner.source, owner);
        let folder = owner.source.parent().unwrap_or(owner.source);
        if owner.source.ends_with("main.rs") && targets_below.get(folder) == Some(&1) {
            owners.insert(folder, owner);
        }
    }
    owners
}

/// Returns the program that `file` is a part of. A file that is gone is a part of none.
fn owner_of<'a>(file: &Path, owners: &HashMap<&Path, Owner<'a>>) -> Option<Owner<'a>> {
    let is_rust_file = file.extension().is_some_and(|it| it == "rs") && file.exists();
    if !is_rust_file {
        return None;
    }
    file.ancestors().find_map(|path| owners.get(path)).copied()
}

/// Tells what a saved program is. `is_used` says that the last run has read the saved file.
fn role_of(owner: Owner, is_used: bool, project: &Project) -> Role {
    let mut words = owner.name.split(['_', '-']);
    let role = if is_used {
        Role::Helper
    } else if words.any(|word| HELPER_WORDS.contains(&word)) {
        Role::HelperByName
    } else {
        return Role::Solution;
    };
    if has_own_problem(owner, project) {
        Role::Solution
    } else {
        role
    }
}

/// Returns whether the program is known to solve a problem. A folder `samples/NAME` proves that, and
/// so do samples in another tool's folder, or an address.
fn has_own_problem(owner: Owner, project: &Project) -> bool {
    let Ok(problem) = project.problem(&owner.source.to_string_lossy(), false) else {
        return false;
    };
    let places = Places::of(project, &problem);
    places.homes.iter().any(|home| home.is_dir())
        || places.suite().is_some()
        || places.page().url.is_some()
        || !places
            .samples()
            .is_ok_and(|samples| samples.list.is_empty())
}

fn guess_about(owner: Owner) -> String {
    format!(
        "{} is taken for a helper because of its name. If it is a solution, make the folder samples/{}.",
        one_line(&shortened(owner.source).to_string_lossy()),
        owner.name
    )
}
