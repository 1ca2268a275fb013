//! Which files have been saved: among the workspace's sources, and among those that a run depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, mem, thread};

use anyhow::{Error, Result};
use bundler::hash_of;

use super::snapshot::Snapshot;
use super::Subject;
use crate::cli::CheckArgs;
use crate::files::tree;
use crate::plan::{folder_of, Project};

/// An editor takes several steps to save, which are to count as one change.
const TIME_TO_SAVE: Duration = Duration::from_millis(30);
const MAX_STEPS: usize = 30;

pub struct Saves<'a> {
    /// As Cargo last read it.
    pub project: Project,
    /// Why Cargo could not read it again.
    pub failure: Option<Error>,
    pub flags: &'a CheckArgs,
    pub subject: Option<Subject>,
    /// What the subject's plan depends on, and what its last run read besides.
    planned: Vec<PathBuf>,
    read: BTreeSet<PathBuf>,
    /// What has left the plan during the last look.
    dropped: Vec<PathBuf>,
    /// Of `planned` and `read`.
    inputs: Snapshot,
    sources: Snapshot,
}

impl<'a> Saves<'a> {
    pub fn new(project: Project, flags: &'a CheckArgs) -> Self {
        let mut sources = Snapshot::default();
        sources.renew(|| sources_of(&project));
        Self {
            project,
            failure: None,
            flags,
            subject: None,
            planned: Vec::new(),
            read: BTreeSet::new(),
            dropped: Vec::new(),
            inputs: Snapshot::default(),
            sources,
        }
    }

    pub fn turn_to(&mut self, subject: Subject) {
        if self.subject.as_ref() != Some(&subject) {
            self.subject = Some(subject);
            self.read.clear();
            self.replan();
        }
    }

    /// A run that did not get far may not have read all that is going to matter.
    pub fn learn(&mut self, read: BTreeSet<PathBuf>, started: SystemTime, is_complete: bool) {
        self.dropped.clear();
        let new = Vec::from_iter(read.iter().filter(|it| !self.is_input(it)));
        (new.into_iter()).for_each(|it| self.inputs.add_as_of(it, started));
        if is_complete {
            self.read.clear();
        }
        self.read.extend(read);
        let kept = BTreeSet::from_iter(self.planned.iter().chain(&self.read));
        self.inputs.retain(|it| kept.contains(it));
    }

    /// Since the last call, in the order of their saving. Only an urgent look is sure to find them.
    pub fn look(&mut self, is_urgent: bool) -> Vec<PathBuf> {
        let mut saved = BTreeSet::new();
        self.dropped.clear();
        for step in 0..MAX_STEPS {
            let (is_urgent, mut more) = (is_urgent || step > 0, Vec::new());
            if is_urgent || self.sources.is_due() {
                more = self.look_at_sources();
            }
            let paths = || self.planned.iter().chain(&self.read).cloned().collect();
            let changes = (is_urgent || self.inputs.is_due())
                .then(|| self.inputs.renew(paths))
                .flatten();
            if changes.is_some() || !more.is_empty() {
                more.extend(changes.into_iter().flatten().chain(self.replan()));
            }
            if more.is_empty() {
                break;
            }
            saved.extend(more);
            thread::sleep(TIME_TO_SAVE);
        }
        let mut saved = Vec::from_iter(saved);
        saved.sort_by_key(|it| self.sources.touched(it));
        saved
    }

    /// Does `work`, which gets `text`. Of the files that change meanwhile, returns only those that
    /// the user seems to have edited: inputs with other bytes, and sources without that text.
    pub fn edited_during(
        &mut self,
        text: &str,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<Vec<PathBuf>> {
        let content = |file: &PathBuf| fs::read(file).ok().map(hash_of);
        let before = BTreeMap::from_iter(self.inputs().map(|it| (it.clone(), content(it))));
        work()?;
        let is_own = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|it| !it.contains(text));
        let mut saved = self.look(true);
        saved.retain(|file| match before.get(file) {
            Some(old) => *old != content(file),
            None => !self.is_input(file) && is_own(file),
        });
        Ok(saved)
    }

    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.planned.iter().chain(&self.read)
    }

    pub fn is_input(&self, file: &Path) -> bool {
        self.inputs().chain(&self.dropped).any(|it| it == file)
    }

    fn look_at_sources(&mut self) -> Vec<PathBuf> {
        let saved = self.sources.renew(|| sources_of(&self.project));
        let (saved, workspace) = (saved.unwrap_or_default(), &self.project.workspace);
        let targets = workspace
            .metadata()
            .packages
            .iter()
            .flat_map(|it| &it.targets);
        let is_known = |file: &PathBuf| targets.clone().any(|it| it.src_path == *file);
        if !saved.iter().all(|it| it.exists() && is_known(it)) {
            let project = Project::open(workspace.root());
            self.failure = project.map(|it| self.project = it).err();
        }
        saved
    }

    /// Returns the files that have joined or left the plan.
    fn replan(&mut self) -> Vec<PathBuf> {
        let files = |it: &Subject| it.files(&self.project, self.flags);
        let planned = self.subject.iter().flat_map(files).collect();
        (self.dropped).extend(mem::replace(&mut self.planned, planned));
        let paths = self.inputs().cloned().collect();
        self.inputs.renew(|| paths).unwrap_or_default()
    }
}

/// The manifests, and the files that are solutions or may become some.
fn sources_of(project: &Project) -> Vec<PathBuf> {
    let root = project.workspace.root();
    let members = project.workspace.metadata().workspace_packages();
    let parents = members.iter().filter_map(|it| folder_of(it).parent());
    let parents = BTreeSet::from_iter(parents.filter(|it| it.starts_with(root)));
    let beside = parents.into_iter().flat_map(fs::read_dir).flatten();
    let mut files = BTreeSet::from_iter(beside.flatten().map(|it| it.path().join("Cargo.toml")));
    files.insert(root.join("Cargo.toml"));
    for package in members {
        let folders = ["src", "examples"].map(|it| folder_of(package).join(it));
        let is_source = |it: &PathBuf| it.extension().is_some_and(|it| it == "rs");
        files.extend(folders.iter().flat_map(tree).filter(is_source));
        files.extend(package.targets.iter().map(|it| it.src_path.clone().into()));
    }
    files.into_iter().collect()
}
