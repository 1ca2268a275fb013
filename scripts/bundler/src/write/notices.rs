//! The texts that a crate's licence asks to be passed on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cargo::Crate;

/// Licences that ask for nothing.
const WAIVERS: [&str; 4] = ["CC0-1.0", "UNLICENSE", "0BSD", "MIT-0"];

struct Notice {
    /// In capitals.
    file_name: String,
    text: String,
}

/// Where the licence gives a choice, the shortest notice. Otherwise all of them.
pub fn notices(krate: &Crate) -> Result<Vec<String>> {
    let expression = krate
        .package
        .license
        .as_deref()
        .unwrap_or_default()
        .to_uppercase();
    let is_choice = !expression.contains(" AND ");
    let licences: Vec<&str> = expression
        .split([' ', '/', '(', ')'])
        .filter(|it| !matches!(*it, "" | "OR"))
        .collect();
    if is_choice && licences.iter().any(|licence| WAIVERS.contains(licence)) {
        return Ok(Vec::new());
    }
    let files = notice_files(krate)?;
    // `LICENSE-APACHE` for `Apache-2.0`.
    let names_a_choice = |notice: &&Notice| {
        let mut families = licences
            .iter()
            .filter_map(|licence| licence.split('-').next());
        is_choice && families.any(|family| notice.file_name.contains(family))
    };
    let shortest = files
        .iter()
        .filter(names_a_choice)
        .min_by_key(|notice| notice.text.len());
    let is_asked = |notice: &&Notice| match shortest {
        // Apache-2.0 asks for the NOTICE file too.
        Some(chosen) if notice.file_name.starts_with("NOTICE") => {
            chosen.file_name.contains("APACHE")
        }
        Some(chosen) => chosen.file_name == notice.file_name,
        None => true,
    };
    Ok(files
        .iter()
        .filter(is_asked)
        .map(|notice| notice.text.clone())
        .collect())
}

fn notice_files(krate: &Crate) -> Result<Vec<Notice>> {
    let name_of = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase()
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(krate.folder())? {
        let path = entry?.path();
        let is_notice = ["LICENSE", "LICENCE", "COPYING", "NOTICE"]
            .iter()
            .any(|it| name_of(&path).contains(it));
        if is_notice && path.is_file() {
            paths.push(path);
        }
    }
    paths.extend(krate.package.license_file().map(Into::into));
    paths.sort();
    paths.dedup();
    let read = |path: &Path| {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Ok(Notice {
            file_name: name_of(path),
            text: text.trim_matches(['\u{feff}', '\n']).to_owned(),
        })
    };
    paths.iter().map(|path| read(path)).collect()
}
