//! The solution that a watch is about, and what a saved file has to do with it.

use std::path::{self, Path, PathBuf};

use bundler::Solution;

use super::Saves;
use crate::cli::{CheckArgs, CommandLine};
use crate::files::tree;
use crate::plan::{BuildPlan, Places, Plan, Problem, Project};

/// A program without samples is a helper if its name has one of these words.
const HELPER_WORDS: &str = "brute bruteforce check checker draw gen generate generator interactor \
    make naive ref reference slow validator";

/// A command's argument is a part of its program if it has one of these.
const SCRIPT_EXTENSIONS: [&str; 8] = ["c", "cc", "cpp", "java", "js", "py", "rb", "sh"];

#[derive(Clone, PartialEq)]
pub struct Subject {
    /// A NAME that means it whatever else is added.
    pub name: String,
    /// Only with `--command` can there be none.
    pub source: Option<PathBuf>,
}

impl Subject {
    pub fn of(problem: &Problem) -> Self {
        let name = problem.named().map_or(problem.label(), |it| &it.full_name);
        Self {
            name: name.to_owned(),
            source: problem.solution().map(|it| it.source().to_owned()),
        }
    }

    /// The solution whose main file is `file`, or that has the folder of `file` to itself.
    pub fn owning(project: &Project, file: &Path) -> Option<Self> {
        let has_folder = |solution: &Solution| {
            let (source, targets) = (solution.source(), &solution.package.targets);
            let folder = source.with_file_name("");
            let sharing = targets.iter().filter(|it| it.src_path.starts_with(&folder));
            source.ends_with("main.rs") && file.starts_with(&folder) && sharing.count() == 1
        };
        (file.extension()? == "rs" && file.exists()).then_some(())?;
        let main = project.workspace.binaries().into_iter().find(has_folder);
        let main = main.map_or(file, |it| it.source());
        Some(Self::of(&project.problem(main.to_str()?, false).ok()?))
    }

    /// Whether it has not been cleared away.
    pub fn exists(&self) -> bool {
        self.source.iter().all(|it| it.exists())
    }

    pub fn plan<'a>(&self, project: &'a Project, flags: &CheckArgs) -> Option<BuildPlan<'a>> {
        let problem = project.problem(&self.name, true).ok()?;
        BuildPlan::new(project, &problem, &flags.judging.build).ok()
    }

    /// Whether it is not the subject of the watch but serves that, or by its name serves some other.
    pub fn is_helper(&self, saves: &Saves) -> bool {
        let (project, real) = (&saves.project, |it: &PathBuf| it.canonicalize().ok());
        let helpers = match &saves.subject {
            Some(subject) if subject == self => return false,
            Some(subject) => subject.helpers(project, saves.flags),
            None => Vec::new(),
        };
        let name = self.name.rsplit('/').next().unwrap_or_default();
        let mut words = name.split(['_', '-']);
        let is_problem = |problem| {
            let places = Places::of(project, &problem);
            places.page().url.is_some() || !places.samples().is_ok_and(|it| it.list.is_empty())
        };
        let source = self.source.as_ref().and_then(real);
        let seems_one = words.any(|word| HELPER_WORDS.split(' ').any(|it| it == word))
            || self.source.as_ref().is_some_and(|it| saves.is_input(it));
        helpers.iter().any(|it| real(it) == source)
            || seems_one && !project.problem(&self.name, false).is_ok_and(is_problem)
    }

    /// What its plan depends on, with the folders in which a case may appear. No other file among
    /// the samples counts, or a program that writes one would be judged without end.
    pub fn files(&self, project: &Project, flags: &CheckArgs) -> Vec<PathBuf> {
        let (root, metadata) = (project.workspace.root(), project.workspace.metadata());
        let mut files = self.helpers(project, flags);
        files.extend(["Cargo.toml", "Cargo.lock"].map(|it| root.join(it)));
        files.extend(self.source.clone());
        if let Ok(problem) = project.problem(&self.name, true) {
            let local = metadata.packages.iter().filter(|it| it.source.is_none());
            let libraries = local.filter(|it| it.targets.iter().any(|it| it.is_lib()));
            let packages = libraries.chain(problem.solution().map(|it| it.package));
            files.extend(packages.map(|it| it.manifest_path.clone().into()));
            let mut places = Places::of(project, &problem).all();
            places.extend(flags.samples.clone());
            let found = places.iter().flat_map(tree);
            match Plan::to_check(project, &problem, flags) {
                Ok(plan) => files.extend(found.filter(|it| it.is_dir()).chain(plan.cases.files())),
                Err(_) => files.extend(found),
            }
            files.extend(places);
        }
        files.iter().flat_map(path::absolute).collect()
    }

    fn helpers(&self, project: &Project, flags: &CheckArgs) -> Vec<PathBuf> {
        let plan = self.plan(project, flags);
        let lines = plan.iter().flat_map(BuildPlan::helpers);
        (lines.chain(&flags.judging.command).flat_map(files_of)).collect()
    }
}

/// The program and the scripts that `line` names, with the modules that Python finds beside those.
fn files_of(line: &CommandLine) -> Vec<PathBuf> {
    let words = shlex::split(&line.text).unwrap_or_default();
    let has = |file: &Path, all: &[&str]| {
        file.extension()
            .is_some_and(|it| all.iter().any(|one| it == *one))
    };
    let scripts = words
        .iter()
        .filter(|it| has(it.as_ref(), &SCRIPT_EXTENSIONS));
    let named = scripts.chain(words.first()).chain([&line.text]);
    let mut files = Vec::from_iter(named.flat_map(|it| path::absolute(line.path_of(it))));
    let folders = files
        .iter()
        .filter(|it| has(it, &["py"]))
        .filter_map(|it| it.parent()?.read_dir().ok());
    let beside = Vec::from_iter(folders.flatten().flatten().map(|it| it.path()));
    files.extend(beside.into_iter().filter(|it| has(it, &["py"])));
    files
}
