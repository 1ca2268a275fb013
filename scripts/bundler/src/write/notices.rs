//! The texts that a crate's licence asks to be passed on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, LicenseReq, ParseMode};

use crate::find::Crate;

/// Licences that ask for nothing.
const WAIVERS: [&str; 4] = ["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];

/// What the name of a notice's file has in it.
const NAMES: [&str; 6] = [
    "LICENSE",
    "LICENCE",
    "COPYING",
    "COPYRIGHT",
    "NOTICE",
    "THIRD",
];

#[derive(PartialEq)]
struct Notice {
    /// In capitals, and without `.md` or `.txt`.
    name: String,
    text: String,
}

/// One way to meet a licence expression.
struct Choice<'n> {
    lacks_a_text: bool,
    notices: Vec<&'n Notice>,
}

impl Choice<'_> {
    fn cost(&self) -> (bool, usize) {
        (
            self.lacks_a_text,
            self.notices.iter().map(|it| it.text.len()).sum(),
        )
    }
}

/// The shortest texts that meet the crate's licence, and all notices about third parties.
pub fn notices(krate: &Crate) -> Result<Vec<String>> {
    let mut paths = own_files(krate);
    if paths.is_empty() {
        paths = repository_of(krate).map(files_in).unwrap_or_default();
    }
    let all: Vec<Notice> = paths.iter().map(|path| read(path)).collect::<Result<_>>()?;
    let licence = krate.package.license.as_deref().unwrap_or_default();
    let Ok(expression) = Expression::parse_mode(licence, ParseMode::LAX) else {
        return Ok(all.into_iter().map(|notice| notice.text).collect());
    };

    let mut stack: Vec<Choice> = Vec::new();
    for node in expression.iter() {
        let mut operand = || stack.pop().expect("the expression is in postfix order");
        let choice = match node {
            ExprNode::Req(it) => choice_for(&it.req, &all),
            ExprNode::Op(Operator::Or) => std::cmp::min_by_key(operand(), operand(), Choice::cost),
            ExprNode::Op(Operator::And) => {
                let (one, other) = (operand(), operand());
                Choice {
                    lacks_a_text: one.lacks_a_text || other.lacks_a_text,
                    notices: [one.notices, other.notices].concat(),
                }
            }
        };
        stack.push(choice);
    }
    let is_about_others = |notice: &Notice| {
        let mut licences = expression.requirements().map(|it| it.req.to_string());
        !notice.is_general() && !licences.any(|it| it.split(" WITH ").any(|id| notice.is_for(id)))
    };
    let is_asked = |notice: &&Notice| stack[0].notices.contains(notice) || is_about_others(notice);
    Ok(all
        .iter()
        .filter(is_asked)
        .map(|notice| notice.text.clone())
        .collect())
}

/// The notices in the crate's folder and in its `LICENSES/`, and the one that its manifest names.
pub fn own_files(krate: &Crate) -> Vec<PathBuf> {
    let mut paths = files_in(krate.folder());
    paths.extend(krate.package.license_file().map(Into::into));
    paths.sort();
    paths.dedup();
    paths
}

/// An exception comes on top of its licence, so `WITH` needs both texts.
fn choice_for<'n>(licence: &LicenseReq, all: &'n [Notice]) -> Choice<'n> {
    let id = licence.license.to_string();
    let exception = licence.addition.as_ref().map(ToString::to_string);
    if WAIVERS.contains(&&*id) && exception.is_none() {
        return Choice {
            lacks_a_text: false,
            notices: Vec::new(),
        };
    }
    let mut notices: Vec<&Notice> = all.iter().filter(|it| it.is_for(&id)).collect();
    if notices.is_empty() {
        notices.extend(all.iter().filter(|it| it.is_general()));
    }
    let lacks_a_text = notices.is_empty();
    notices.extend(
        all.iter()
            .filter(|it| exception.as_ref().is_some_and(|id| it.is_for(id))),
    );
    Choice {
        lacks_a_text,
        notices,
    }
}

impl Notice {
    fn is_general(&self) -> bool {
        NAMES[..3].contains(&&*self.name)
    }

    /// `LICENSE-APACHE` is for `Apache-2.0`.
    fn is_for(&self, id: &str) -> bool {
        let family = id.split('-').next().unwrap_or(id).to_uppercase();
        let mut words = self.name.split(|c: char| !c.is_alphabetic());
        words.any(|word| word == family) && !self.name.contains("THIRD")
    }
}

/// A published crate is all that there is of its repository. The user's own root is not a crate's.
fn repository_of<'w>(krate: &Crate<'w>) -> Option<&'w Path> {
    let source = krate.package.source.as_ref();
    let is_published = source.is_some_and(|source| !source.repr.starts_with("git+"));
    let is_root = |folder: &&Path| {
        folder.join(".git").exists()
            || folder.join("Cargo.toml").exists() && !files_in(folder).is_empty()
    };
    let root = krate.folder().ancestors().find(is_root);
    root.filter(|&root| !is_published && root != krate.workspace.root())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let list = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
    };
    let is_notice = |path: &PathBuf| {
        NAMES.iter().any(|it| name_of(path).contains(it)) && path.extension() != Some("rs".as_ref())
    };
    let named = list(folder).filter(is_notice);
    let mut paths: Vec<PathBuf> = named.chain(list(&folder.join("LICENSES"))).collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase();
    name.trim_end_matches(".MD")
        .trim_end_matches(".TXT")
        .to_owned()
}

fn read(path: &Path) -> Result<Notice> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Ok(Notice {
        name: name_of(path),
        text: text.trim_matches(['\u{feff}', '\n']).to_owned(),
    })
}
