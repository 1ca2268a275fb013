//! Where the file of `mod name;` is.

use std::path::{Path, PathBuf};

use super::attributes::Attribute;
use super::cfg::Condition;
use crate::syntax::Token;

/// The folders in which one module's child modules are looked up.
#[derive(Clone)]
pub struct Folders {
    by_name: PathBuf,
    by_path_attribute: PathBuf,
}

/// A file that holds a module when a condition is true.
pub struct ModuleFile {
    pub when: Condition,
    pub path: PathBuf,
    pub folders: Folders,
}

impl Folders {
    /// Returns the folders for a crate root, a `mod.rs`, or a file named by `#[path]` or `include!`.
    pub fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    /// Returns the folders for `mod name { .. }` inside this module.
    pub fn inline(&self, name: &str, attributes: &[Attribute]) -> Self {
        Self::both(match path_attributes(attributes).next() {
            Some((_, folder)) => self.by_path_attribute.join(folder),
            None => self.by_name.join(name),
        })
    }

    /// Returns the files for `mod name;`. There are several if `#[path]` depends on the target.
    pub fn files(&self, name: &str, attributes: &[Attribute]) -> Vec<ModuleFile> {
        let mut files = Vec::new();
        let mut otherwise = Condition::ALWAYS;
        for (when, path) in path_attributes(attributes) {
            let path = self.by_path_attribute.join(path);
            files.push(ModuleFile {
                when: Condition::all([otherwise.clone(), when.clone()]),
                folders: Self::beside(&path),
                path,
            });
            otherwise = Condition::all([otherwise, when.clone().negated()]);
        }
        let by_name = self.by_name.join(name);
        let nested = by_name.join("mod.rs");
        let path = if nested.exists() {
            nested
        } else {
            by_name.with_extension("rs")
        };
        let folders = Self {
            by_name,
            ..Self::beside(&path)
        };
        files.push(ModuleFile {
            when: otherwise,
            path,
            folders,
        });
        files.retain(|file| file.when != Condition::NEVER);
        files
    }

    fn both(folder: PathBuf) -> Self {
        Self {
            by_name: folder.clone(),
            by_path_attribute: folder,
        }
    }
}

/// Returns the condition and the value of each `#[path]`.
fn path_attributes<'a>(
    attributes: &'a [Attribute],
) -> impl Iterator<Item = (&'a Condition, String)> {
    attributes
        .iter()
        .filter_map(|attribute| match attribute.content {
            [name, _, value] if name.text == "path" => {
                Some((&attribute.when, Token::string(value)?))
            }
            _ => None,
        })
}
