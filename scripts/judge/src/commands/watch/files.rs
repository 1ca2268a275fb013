//! Notices saves: among the sources of the workspace, and among the files that a run depends on.
//!
//! It compares stamps, and does not listen for events. A stamp cannot be missed or overflow a
//! queue, and it follows links and folders that are put back.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use anyhow::Error;
use bundler::{Change, Stamp};
use serde::{Deserialize, Serialize};

use crate::files::tree;
use crate::plan::{folder_of, Project, Samples};

/// An editor takes several steps to save, which are to count as one save.
const TIME_BETWEEN_STEPS: Duration = Duration::from_millis(30);
const MAX_STEPS: usize = 30;

/// The rest after a look, as a multiple of the time that the look took.
const REST_FACTOR: u32 = 400;
const LONGEST_REST: Duration = Duration::from_secs(1);

/// All that a run depends on, as the run reports it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs {
    /// Each file as the run has seen it. A file that it looked for in vain is among them.
    pub files: Vec<Stamp>,
    pub samples: SampleSearch,
    /// Whether the run got as far as the cases. If not, it may not have read all that matters.
    pub is_complete: bool,
}

/// Where a new sample can appear.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SampleSearch {
    pub folders: Vec<PathBuf>,
    /// Whether every file counts. Otherwise only those that are named as cases do, so that a
    /// checker which writes a log there does not start one run after another.
    pub takes_any_file: bool,
}

/// A file that has been saved, added or removed.
pub struct Save {
    pub path: PathBuf,
    pub change: Change,
    /// Whether the last run depends on the file.
    pub is_input: bool,
    /// The time of the save. Only a source of the workspace has one.
    pub time: Option<SystemTime>,
}

pub struct WatchedFiles {
    /// The workspace as Cargo last read it.
    project: Project,
    /// The main file of each of its binaries and examples.
    main_files: HashSet<PathBuf>,
    /// Why Cargo could not read the workspace again.
    failure: Option<Error>,
    sources: StampSet,
    inputs: StampSet,
    samples: SampleSearch,
    /// Whether a run has started and reported nothing yet, as when it cannot read the workspace.
    lacks_report: bool,
}

/// Files that are looked at together.
#[derive(Default)]
struct StampSet {
    stamps: BTreeMap<PathBuf, Stamp>,
    rests_until: Option<Instant>,
}

impl WatchedFiles {
    pub fn new(project: Project) -> Self {
        let mut sources = StampSet::default();
        sources.look(|| sources_of(&project));
        Self {
            main_files: main_files_of(&project),
            project,
            failure: None,
            sources,
            inputs: StampSet::default(),
            samples: SampleSearch::default(),
            lacks_report: false,
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn is_main_file(&self, path: &Path) -> bool {
        self.main_files.contains(path)
    }

    /// Returns the reason, once, if Cargo could not read the workspace after a save.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Makes a source that the watch has written itself count as no save.
    pub fn take_as_seen(&mut self, source: Stamp) {
        self.sources.stamps.insert(source.path.clone(), source);
    }

    /// Forgets the inputs of one solution, because the watch turns to another.
    pub fn forget_inputs(&mut self) {
        self.inputs = StampSet::default();
        self.samples = SampleSearch::default();
    }

    /// Notes that a run on `source` is about to start.
    pub fn begin_run(&mut self, source: Option<&Path>) {
        self.lacks_report = true;
        if let Some(source) = source {
            self.inputs
                .stamps
                .insert(source.to_owned(), Stamp::of(source));
        }
    }

    /// Takes in what a run reports. Returns the saves that the run has not seen.
    pub fn learn(&mut self, mut inputs: Inputs) -> Vec<Save> {
        // A file may have been saved after the run's start, and before the run stamped it.
        let mut saves = self.look();
        if inputs.is_complete {
            self.inputs.stamps.clear();
        }
        // The solution and a helper may have read two versions of one file. The stale stamp wins.
        inputs.files.sort_by_cached_key(|stamp| !stamp.is_current());
        let stamps = inputs.files.into_iter().map(|it| (it.path.clone(), it));
        self.inputs.stamps.extend(stamps);
        self.samples = inputs.samples;
        self.lacks_report = false;
        saves.extend(self.look());
        saves
    }

    /// Returns all saves since the last look. Those of sources are in the order of their saving.
    pub fn look(&mut self) -> Vec<Save> {
        self.sources.rests_until = None;
        self.inputs.rests_until = None;
        self.look_if_due()
    }

    /// Does the same, but leaves out a set of files whose rest is not over. An idle watch then
    /// takes little time, however large the workspace is.
    pub fn look_if_due(&mut self) -> Vec<Save> {
        let mut changes = BTreeMap::new();
        for step in 0..MAX_STEPS {
            let mut found = Vec::new();
            if step > 0 || self.sources.is_due() {
                found.extend(self.look_at_sources());
            }
            if step > 0 || self.inputs.is_due() {
                found.extend(self.inputs.look(|| self.samples.files()));
            }
            if found.is_empty() {
                break;
            }
            for (path, change) in found {
                let greatest = changes.entry(path).or_insert(change);
                *greatest = change.max(*greatest);
            }
            thread::sleep(TIME_BETWEEN_STEPS);
        }
        let mut saves = Vec::from_iter(changes.into_iter().map(|it| self.describe(it)));
        saves.sort_by_key(|save| save.time);
        saves
    }

    fn describe(&self, (path, change): (PathBuf, Change)) -> Save {
        let may_mend_the_workspace = self.lacks_report && path.ends_with("Cargo.toml");
        Save {
            is_input: self.inputs.stamps.contains_key(&path) || may_mend_the_workspace,
            time: self.sources.stamps.get(&path).and_then(Stamp::saved_at),
            path,
            change,
        }
    }

    /// Also has Cargo read the workspace again, if a target may have come or gone.
    fn look_at_sources(&mut self) -> Vec<(PathBuf, Change)> {
        let found = self.sources.look(|| sources_of(&self.project));
        let is_known_program = |path: &PathBuf| self.is_main_file(path) && path.exists();
        if !found.iter().all(|(path, _)| is_known_program(path)) {
            match self.project.reopened() {
                Ok(project) => {
                    self.main_files = main_files_of(&project);
                    self.project = project;
                    self.failure = None;
                }
                Err(error) => self.failure = Some(error),
            }
        }
        found
    }
}

impl StampSet {
    fn is_due(&self) -> bool {
        self.rests_until.is_none_or(|time| time < Instant::now())
    }

    /// Returns what has happened to its files. A file that `list` newly finds joins as changed.
    fn look(&mut self, list: impl FnOnce() -> Vec<PathBuf>) -> Vec<(PathBuf, Change)> {
        let start = Instant::now();
        let mut found = Vec::new();
        for (path, stamp) in &mut self.stamps {
            match stamp.renew() {
                Change::Untouched => {}
                change => found.push((path.clone(), change)),
            }
        }
        for path in list() {
            if !self.stamps.contains_key(&path) && path.exists() {
                self.stamps.insert(path.clone(), Stamp::of(&path));
                found.push((path, Change::Changed));
            }
        }
        self.rests_until = Some(start + LONGEST_REST.min(start.elapsed() * REST_FACTOR));
        found
    }
}

impl SampleSearch {
    /// Lists the files that count as samples now.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in self.folders.iter().filter(|it| it.is_dir()) {
            match Samples::in_folder(folder) {
                Ok(samples) if !self.takes_any_file => files.extend(samples.files()),
                _ => files.extend(tree(folder).filter(|it| it.is_file())),
            }
        }
        files
    }
}

impl Save {
    /// Returns whether an `on-pass` command that got `text` may have made this save: it has only
    /// touched an input, or it has put a copy of the text among the sources.
    pub fn may_be_from_handing_on(&self, text: &str) -> bool {
        if self.is_input {
            return self.change != Change::Changed;
        }
        fs::read_to_string(&self.path).is_ok_and(|content| content.contains(text))
    }
}

fn main_files_of(project: &Project) -> HashSet<PathBuf> {
    let members = project.workspace.metadata().workspace_packages();
    let targets = members.iter().flat_map(|package| &package.targets);
    let programs = targets.filter(|target| target.is_bin() || target.is_example());
    programs.map(|it| it.src_path.clone().into()).collect()
}

/// Lists the manifests, and the files that are solutions or may become some.
fn sources_of(project: &Project) -> Vec<PathBuf> {
    let root = project.workspace.root();
    let members = project.workspace.metadata().workspace_packages();
    let mut files = vec![root.join("Cargo.toml")];

    // A new package appears beside the others.
    let parents = members.iter().filter_map(|it| folder_of(it).parent());
    for parent in BTreeSet::from_iter(parents.filter(|it| it.starts_with(root))) {
        let folders = fs::read_dir(parent).into_iter().flatten().flatten();
        files.extend(folders.map(|it| it.path().join("Cargo.toml")));
    }
    for package in members {
        let folders = ["src", "examples"].map(|it| folder_of(package).join(it));
        let is_source = |file: &PathBuf| file.extension().is_some_and(|it| it == "rs");
        files.extend(folders.iter().flat_map(tree).filter(is_source));
        files.extend(package.targets.iter().map(|it| it.src_path.clone().into()));
    }
    files
}
