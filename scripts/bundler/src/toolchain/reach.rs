//! Which packages Cargo must really build. A template lists dozens, and a solution uses a few.
//!
//! Cargo cannot be asked for a part of a package's dependencies with the features of the whole.
//! So it plans the whole build, and `wrapper.sh` skips what is not reached. A guess that is too
//! small does no harm: rustc then names the crate that it misses, and that one is added.

use std::collections::{HashMap, HashSet};

use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, PackageId};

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

    /// A published package uses all of its dependencies. Of a local one's, only those of its build
    /// script are certain.
    pub fn add(&mut self, id: &'w PackageId) {
        if !self.reached.insert(id) {
            return;
        }
        // The wrapper cannot tell these apart, so it builds them all.
        let own = variable(self.packages[id]);
        let twins = self
            .packages
            .values()
            .filter(|it| it.version == self.packages[id].version);
        let twins = Vec::from_iter(twins.filter(|it| variable(it) == own).map(|it| &it.id));
        twins.into_iter().for_each(|twin| self.add(twin));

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
        let (mut pending, mut found) = (vec![root], HashSet::new());
        while let Some(id) = pending.pop() {
            if self.packages[id].source.is_none() && found.insert(id) {
                pending.extend(self.edges[id].iter().map(|edge| &edge.pkg));
            }
        }
        found.into_iter().map(|id| self.packages[id]).collect()
    }
}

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
