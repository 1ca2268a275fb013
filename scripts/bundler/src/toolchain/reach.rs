//! Which packages Cargo must really build. A template lists dozens, and a solution uses a few.
//!
//! Cargo cannot be asked for a part of a package's dependencies with the features of the whole.
//! So it plans the whole build, and `wrapper.sh` skips what is not reached. A guess that is too
//! small does no harm: rustc then names the crate that it misses, and that one is added.

use std::collections::{HashMap, HashSet};

use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, PackageId};

/// The packages that a build reaches, among all that Cargo knows.
pub struct Reach<'w> {
    packages: HashMap<&'w PackageId, &'w Package>,
    edges: HashMap<&'w PackageId, &'w [NodeDep]>,
    reached: HashSet<&'w PackageId>,
}

impl<'w> Reach<'w> {
    pub fn nothing(metadata: &'w Metadata) -> Self {
        let nodes = metadata.resolve.iter().flat_map(|it| &it.nodes);
        Self {
            packages: metadata.packages.iter().map(|it| (&it.id, it)).collect(),
            edges: nodes.map(|node| (&node.id, &node.deps[..])).collect(),
            reached: HashSet::new(),
        }
    }

    /// Adds a package, with the dependencies that it is sure to need. A published package needs
    /// all of its own. A local one is only sure to need those of its build script.
    pub fn add(&mut self, id: &'w PackageId) {
        if !self.reached.insert(id) {
            return;
        }
        // Two packages can get the same variable. The wrapper then builds both.
        let package = self.packages[id];
        let is_twin = |other: &&Package| {
            other.version == package.version && variable(other) == variable(package)
        };
        for twin in Vec::from_iter(self.packages.values().copied().filter(is_twin)) {
            self.add(&twin.id);
        }

        let is_published = self.packages[id].source.is_some();
        for edge in self.edges[id] {
            let mut kinds = edge.dep_kinds.iter();
            if is_published || kinds.any(|it| it.kind == DependencyKind::Build) {
                self.add(&edge.pkg);
            }
        }
    }

    /// Adds the dependencies that go by one of `names`, and tells whether any of them is new.
    pub fn add_named(&mut self, names: &[String]) -> bool {
        let before = self.reached.clone();
        for id in &before {
            let edges = self.edges[id].iter();
            for edge in edges.filter(|edge| names.contains(&edge.name)) {
                self.add(&edge.pkg);
            }
        }
        self.reached.len() > before.len()
    }

    /// Returns whether a package of this name is reached.
    pub fn has(&self, name: &str) -> bool {
        self.reached.iter().any(|id| self.packages[id].name == name)
    }

    /// The variables that tell `wrapper.sh` what to skip.
    pub fn variables(&self) -> HashSet<String> {
        let mut variables: HashSet<String> =
            self.packages.values().map(|it| variable(it)).collect();
        for id in &self.reached {
            variables.remove(&variable(self.packages[id]));
        }
        variables
    }

    /// The packages that are not published, among `root` and all that it may depend on.
    pub fn local_packages(&self, root: &'w PackageId) -> Vec<&'w Package> {
        let mut pending = vec![root];
        let mut found = HashSet::new();
        while let Some(id) = pending.pop() {
            if self.packages[id].source.is_none() && found.insert(id) {
                pending.extend(self.edges[id].iter().map(|edge| &edge.pkg));
            }
        }
        found.into_iter().map(|id| self.packages[id]).collect()
    }
}

/// The variable that tells `wrapper.sh` to skip `package`.
fn variable(package: &Package) -> String {
    variable_about(package, "BUNDLER_SKIP")
}

/// Returns the name of a variable for `package`, as `wrapper.sh` spells it.
pub fn variable_about(package: &Package, prefix: &str) -> String {
    let name = format!("{prefix}_{} {}", package.name, package.version);
    let plain = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte)
        } else {
            '_'
        }
    };
    name.bytes().map(plain).collect()
}
