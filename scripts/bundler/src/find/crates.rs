//! The crates of one solution, with the features and edges that Cargo gives that solution.
//!
//! `cargo metadata` merges features over the whole workspace. So it supplies only the paths and
//! names here, and `cargo tree` decides what is in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package, Target};

use super::workspace::Question;
use super::{RustProgram, Workspace};
use crate::changes::hash_of;
use crate::options::Options;
use crate::store::Entry;
use crate::syntax::ends_word;
use crate::toolchain::stdout_of;

/// A library with less source than this is read in a few milliseconds.
const SMALL_BYTES: u64 = 200_000;

/// A solution, or one of the libraries that it depends on.
#[derive(Clone)]
pub struct Crate<'w> {
    pub package: &'w Package,
    pub target: &'w Target,
    /// Whether it is a member of the user's workspace, and not somebody else's code.
    pub is_ours: bool,
    /// Whether the judge has it, so that it is not inlined.
    pub is_provided: bool,
    pub features: Vec<String>,
    /// The index of each dependency, under the name that this crate knows it by.
    pub dependencies: BTreeMap<String, usize>,
    pub workspace: &'w Workspace,
}

impl<'w> Crate<'w> {
    /// The name that rustc knows it by.
    pub fn name(&self) -> String {
        self.target.name.replace('-', "_")
    }

    pub fn is_library(&self) -> bool {
        !is_program(self.target)
    }

    /// Whether it is in a folder of the user's, where it can change.
    pub fn is_local(&self) -> bool {
        self.package.source.is_none()
    }

    pub fn has_build_script(&self) -> bool {
        self.package.targets.iter().any(Target::is_custom_build)
    }

    /// Returns whether the crate is cheap to read: it has little source, no dependencies and no
    /// build script. A provided crate is never read, and does not count as small.
    pub fn is_small(&self) -> bool {
        if !self.dependencies.is_empty() || self.has_build_script() || self.is_provided {
            return false;
        }
        let entries = fs::read_dir(self.target.src_path.with_file_name(""));
        let mut bytes = 0;
        for entry in entries.into_iter().flatten().flatten() {
            match entry.metadata() {
                Ok(file) if file.is_file() => bytes += file.len(),
                // A subfolder could hold any amount.
                _ => return false,
            }
        }
        bytes < SMALL_BYTES
    }

    /// Shows `path` in a message: relative to the workspace, if it is in there.
    pub fn shown<'p>(&self, path: &'p Path) -> path::Display<'p> {
        let relative = path.strip_prefix(self.workspace.root());
        relative.unwrap_or(path).display()
    }

    /// The folder of its package.
    pub fn folder(&self) -> &'w Path {
        let manifest = self.package.manifest_path.as_std_path();
        manifest.parent().unwrap_or(manifest)
    }
}

/// Lists the solution's own crate, and then its libraries.
pub fn crates_of<'w>(solution: RustProgram<'w>, options: &Options) -> Result<Vec<Crate<'w>>> {
    let RustProgram {
        package,
        target,
        workspace,
    } = solution;
    let metadata = solution.metadata(options)?;
    let new_crate = |package: &'w Package, target: &'w Target, features: &str| Crate {
        package,
        target,
        is_ours: metadata.workspace_members.contains(&package.id),
        is_provided: !is_program(target) && options.provides_to_libraries(package),
        features: features.split_terminator(',').map(str::to_owned).collect(),
        dependencies: BTreeMap::new(),
        workspace,
    };
    if stands_alone(solution, options)? {
        return Ok(vec![new_crate(package, target, "")]);
    }
    let tree = tree_of(solution, options, metadata)?;

    let mut crates: Vec<Crate> = Vec::new();
    let mut indices = HashMap::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for text in tree.lines() {
        let unknown = || format!("cannot follow `cargo tree` at {text:?}");
        let line = TreeLine::parse(text).with_context(unknown)?;
        if line.depth > ancestors.len() {
            // It is below a procedural macro, and so is code for the compiler.
            continue;
        }
        ancestors.truncate(line.depth);
        let Some(&parent) = ancestors.last() else {
            crates.push(new_crate(package, target, line.features));
            ancestors.push(0);
            continue;
        };
        let (name, package) = line
            .edge_from(crates[parent].package, metadata)
            .with_context(unknown)?;
        let library = library_of(package).with_context(unknown)?;
        let index = *indices.entry(&package.id).or_insert_with(|| {
            crates.push(new_crate(package, library, line.features));
            crates.len() - 1
        });
        crates[parent].dependencies.insert(name.to_owned(), index);
        if !library.is_proc_macro() {
            ancestors.push(index);
        }
    }

    // `cargo tree` shows packages, so it leaves out the edge from a binary to its own library.
    if let Some(library) = library_of(package) {
        let mut own = new_crate(package, library, &crates[0].features.join(","));
        own.dependencies = crates[0].dependencies.clone();
        let name = own.name();
        // A dev-dependency may have led back to it.
        let index = indices.get(&package.id).copied().unwrap_or_else(|| {
            crates.push(own);
            crates.len() - 1
        });
        crates[0].dependencies.insert(name, index);
    }
    give_judges_releases_to_solution(&mut crates, options);
    Ok(crates)
}

/// Points the solution's own dependencies at the judge's release of each crate that the judge has.
/// The solution is written for that release, even if its libraries need another one inlined.
fn give_judges_releases_to_solution(crates: &mut Vec<Crate>, options: &Options) {
    for (name, index) in crates[0].dependencies.clone() {
        if !crates[index].is_provided && options.provides(crates[index].package) {
            let judges_index = crates.len();
            crates.push(Crate {
                is_provided: true,
                ..crates[index].clone()
            });
            crates[0].dependencies.insert(name, judges_index);
        }
    }
}

/// Returns whether the solution is one file that names no library, in a package without features.
/// Such a solution needs no `cargo tree`.
fn stands_alone(solution: RustProgram, options: &Options) -> Result<bool> {
    let text = fs::read_to_string(solution.source()).unwrap_or_default();
    let words = HashSet::<_>::from_iter(text.split(ends_word));
    let is_named = |name: &str| !name.is_ascii() || words.contains(&*name.replace('-', "_"));
    let libraries = solution.libraries(options)?;
    let names_a_library = libraries.iter().any(|(name, _)| is_named(name));
    let may_have_more_files = is_named("mod") || is_named("include");
    let has_features = !solution.package.features.is_empty() || !options.features.is_empty();
    Ok(!has_features && !names_a_library && !may_have_more_files)
}

/// Returns what `cargo tree` prints for the solution. It lists the dependencies of a crate only where
/// that crate first appears.
///
/// Each call reads the whole workspace. So packages that declare the same dependencies and
/// features, as those from one template do, share a tree: only the name at its top would differ.
fn tree_of(solution: RustProgram, options: &Options, metadata: &Metadata) -> Result<String> {
    let package = solution.package;
    let edges = if solution.is_example() {
        "--edges=normal,dev"
    } else {
        "--edges=normal"
    };
    let resolve = metadata.resolve.as_ref();
    let locked = resolve.map(|resolve| &resolve[&package.id].dependencies);
    let declared = (&package.dependencies, &package.features, locked);
    let chosen = (solution.features(options), options.no_default_features);
    let example_of = solution.is_example().then_some(&package.id);
    let question = (declared, chosen, example_of);
    let hash = hash_of(question);
    solution.workspace.answers.get(Question::Tree(hash), || {
        // The answer holds until a manifest changes. Cargo's configuration shows in `resolve`.
        let workspace = solution.workspace;
        let key = (
            "tree",
            hash,
            workspace.manifests(),
            resolved_edges(metadata),
        );
        // `bundle --stdout` must work even where the store cannot be written.
        let store = workspace.store().ok();
        let entry = store.as_ref().map(|store| store.finding(key));
        if let Some(tree) = entry.as_ref().and_then(Entry::read) {
            return Ok(tree);
        }
        let arguments = [edges, "--prefix=depth", "--format= {p}|{f}"];
        let tree = stdout_of(solution.cargo("tree", options).args(arguments))?;
        if let Some(entry) = entry {
            entry.write(&tree)?;
        }
        Ok(tree)
    })
}

/// Hashes the dependencies and features of every package, as Cargo has resolved them.
fn resolved_edges(metadata: &Metadata) -> u64 {
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let edges = nodes.map(|node| (&node.id, &node.dependencies, &node.features));
    hash_of(Vec::from_iter(edges))
}

fn is_program(target: &Target) -> bool {
    target.is_bin() || target.is_example()
}

/// The library of `package`, if it has one that Rust code can use.
pub(super) fn library_of(package: &Package) -> Option<&Target> {
    let mut targets = package.targets.iter();
    targets.find(|it| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro())
}

/// A line of the tree: `DEPTH NAME vVERSION (SOURCE)|FEATURES`. A crate that has appeared before has
/// ` (*)` after that.
struct TreeLine<'a> {
    depth: usize,
    name: &'a str,
    version: &'a str,
    features: &'a str,
}

impl<'a> TreeLine<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (package, features) = text.trim_end_matches(" (*)").rsplit_once('|')?;
        let mut words = package.split(' ');
        Some(Self {
            depth: words.next()?.parse().ok()?,
            name: words.next()?,
            version: words.next()?.strip_prefix('v')?,
            features,
        })
    }

    /// Finds the name by which `parent` knows this line's library, and the library's package.
    fn edge_from<'w>(
        &self,
        parent: &Package,
        metadata: &'w Metadata,
    ) -> Option<(&'w str, &'w Package)> {
        let edges = &metadata.resolve.as_ref()?[&parent.id].deps;
        for edge in edges {
            let package = &metadata[&edge.pkg];
            if package.name.as_str() == self.name && package.version.to_string() == self.version {
                return Some((&edge.name, package));
            }
        }
        None
    }
}
