//! The solution that a watch is about, and what a changed file means for it.

use std::path::{Path, PathBuf};

use bundler::Solution;

use crate::cli::CheckArgs;
use crate::plan::{folder_of, Code, Method, Places, Plan, Problem, Project};

/// Those of the files that a helper or a `--command` may be made from.
const HELPER_EXTENSIONS: [&str; 5] = ["cc", "cpp", "h", "py", "sh"];

#[derive(Clone)]
pub struct Subject {
    /// A NAME that means it whatever else is added.
    pub name: String,
    /// Only with `--command` can there be none.
    source: Option<PathBuf>,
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
        let is_source = file.extension()? == "rs" && file.exists();
        let has_folder = |solution: &Solution| {
            let (source, targets) = (solution.source(), &solution.package.targets);
            let folder = source.with_file_name("");
            let sharing = targets.iter().filter(|it| it.src_path.starts_with(&folder));
            source.ends_with("main.rs") && file.starts_with(&folder) && sharing.count() == 1
        };
        let owner = match project.problem(file.to_str().filter(|_| is_source)?, false) {
            Ok(problem) => problem,
            Err(_) => {
                let solution = project.workspace.binaries().into_iter().find(has_folder)?;
                project.problem(solution.source().to_str()?, false).ok()?
            }
        };
        Some(Self::of(&owner))
    }

    /// Whether it has not been cleared away.
    pub fn exists(&self) -> bool {
        self.source.as_ref().is_none_or(|it| it.exists())
    }

    /// Whether `other` is its checker, its interactor or what is judged in its place.
    pub fn is_helped_by(&self, other: &Self, project: &Project, flags: &CheckArgs) -> bool {
        let problem = project.problem(&self.name, true);
        let Ok(plan) = problem.and_then(|it| Plan::to_check(project, &it, flags)) else {
            return false;
        };
        let interactor = match &plan.method {
            Method::Interactor { interactor, .. } => Some(interactor),
            _ => None,
        };
        let validators = interactor.into_iter().chain(plan.method.checker());
        let mut helpers = validators.map(|it| &it.helper).chain(&plan.command);
        helpers.any(|it| matches!(it.code, Code::Target(it) if Some(it.source()) == other.source.as_deref()))
    }

    /// Whether `file`, which is no solution's, may be a library, a sample or a setting of it. Other
    /// files do not count, or a program that writes one would be judged without end.
    pub fn depends_on(&self, file: &Path, project: &Project, flags: &CheckArgs) -> bool {
        let extension = file.extension().unwrap_or_default();
        let given = flags.samples.as_ref().and_then(|it| it.canonicalize().ok());
        let problem = project.problem(&self.name, true);
        file.ends_with("Cargo.toml")
            || extension == "rs" && is_among_sources(file, project)
            || HELPER_EXTENSIONS.iter().any(|&it| extension == it)
            || given.is_some_and(|it| file.starts_with(it))
            || problem.is_ok_and(|it| Places::of(project, &it).covers(file))
    }
}

/// Whether `file` is a build script, or in a folder with the root of a crate.
fn is_among_sources(file: &Path, project: &Project) -> bool {
    let packages = project.workspace.metadata().packages.iter();
    let mut targets = packages.flat_map(|it| &it.targets);
    targets.any(|it| match it.is_custom_build() {
        true => it.src_path == file,
        false => file.starts_with(it.src_path.with_file_name("")),
    })
}

/// The workspace, its libraries elsewhere on the disk, and `--samples`.
pub fn folders_to_watch(project: &Project, flags: &CheckArgs) -> Vec<PathBuf> {
    let packages = project.workspace.metadata().packages.iter();
    let local = packages.filter(|it| it.source.is_none()).map(folder_of);
    let all = local
        .chain([project.workspace.root()])
        .chain(flags.samples.as_deref());
    all.map(Path::to_owned).collect()
}
