//! The texts that a crate's licence asks to be passed on.

mod waivers;

use std::cmp::min_by_key;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, LicenseReq, ParseMode};

use crate::find::Crate;
use waivers::{is_waiver, waiver_in};

/// The names of a file that holds the crate's licence, whichever that is.
const GENERAL_NAMES: [&str; 3] = ["LICENSE", "LICENCE", "COPYING"];

/// These words name a notice too, but they also occur in the names of a user's private files.
const COMMON_WORDS: [&str; 3] = ["COPYING", "COPYRIGHT", "NOTICE"];

/// What a bundle must say about a crate.
pub struct Terms {
    /// The licence that the manifest names, or else the waiver that the crate's files hold.
    pub licence: Option<String>,
    /// Whether the licence asks for a notice, even if the crate has no file with one.
    pub asks_for_notice: bool,
    /// The shortest texts that meet the licence, and all notices about third parties.
    pub notices: Vec<String>,
}

/// A file with a licence or a notice.
#[derive(PartialEq)]
struct Notice {
    /// The file's name in capitals, without `.md` or `.txt`.
    name: String,
    text: String,
    /// The identifier of the licence that the text is, if that asks for no notice.
    waiver: Option<&'static str>,
}

/// One way to meet a licence expression.
#[derive(Default)]
struct Choice<'n> {
    asks_for_notice: bool,
    lacks_a_text: bool,
    notices: Vec<&'n Notice>,
}

/// Reads the terms of `krate` from its manifest and its files.
pub fn terms_of(krate: &Crate) -> Result<Terms> {
    let mut paths = own_files(krate);
    if paths.is_empty() {
        paths = repository_of(krate).map(files_in).unwrap_or_default();
    }
    let mut all: Vec<Notice> = paths.iter().map(|path| read(path)).collect::<Result<_>>()?;
    let waiver = all.iter().find_map(|notice| notice.waiver);
    all.retain(|notice| notice.waiver.is_none());

    let mut licence = krate.package.license.clone();
    if licence.is_none() && all.is_empty() {
        licence = waiver.map(str::to_owned);
    }
    let stated = licence.as_deref().unwrap_or_default();
    let Ok(expression) = Expression::parse_mode(stated, ParseMode::LAX) else {
        return Ok(Terms {
            licence,
            asks_for_notice: waiver.is_none(),
            notices: all.into_iter().map(|notice| notice.text).collect(),
        });
    };
    let choice = shortest_choice(&expression, &all);
    let is_asked = |it: &&Notice| choice.notices.contains(it) || it.is_about_others(&expression);
    let asked = all.iter().filter(is_asked);
    Ok(Terms {
        licence,
        asks_for_notice: choice.asks_for_notice,
        notices: asked.map(|notice| notice.text.clone()).collect(),
    })
}

/// Lists the notices in the crate's folder and in its `LICENSES/`, and the one that its manifest
/// names.
pub fn own_files(krate: &Crate) -> Vec<PathBuf> {
    let mut paths = files_in(krate.folder());
    paths.extend(krate.package.license_file().map(Into::into));
    paths.sort();
    paths.dedup();
    paths
}

/// Returns the way to meet `expression` that needs the least text out of `all`. A way whose texts
/// are all there is preferred.
fn shortest_choice<'n>(expression: &Expression, all: &'n [Notice]) -> Choice<'n> {
    let mut stack: Vec<Choice> = Vec::new();
    for node in expression.iter() {
        let mut operand = || stack.pop().expect("the expression is in postfix order");
        let choice = match node {
            ExprNode::Req(licence) => Choice::for_licence(&licence.req, all),
            ExprNode::Op(Operator::Or) => min_by_key(operand(), operand(), Choice::cost),
            ExprNode::Op(Operator::And) => operand().and(operand()),
        };
        stack.push(choice);
    }
    stack.pop().expect("an expression names a licence")
}

impl<'n> Choice<'n> {
    fn for_licence(licence: &LicenseReq, all: &'n [Notice]) -> Self {
        let id = licence.license.to_string();
        if is_waiver(&id) && licence.addition.is_none() {
            return Self::default();
        }
        let mut notices = Vec::from_iter(all.iter().filter(|notice| notice.is_for(&id)));
        if notices.is_empty() {
            notices.extend(all.iter().filter(|notice| notice.is_general()));
        }
        let lacks_a_text = notices.is_empty();
        // An exception comes on top of its licence, so `WITH` needs both texts.
        if let Some(exception) = &licence.addition {
            let id = exception.to_string();
            notices.extend(all.iter().filter(|notice| notice.is_for(&id)));
        }
        Self {
            asks_for_notice: true,
            lacks_a_text,
            notices,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            asks_for_notice: self.asks_for_notice || other.asks_for_notice,
            lacks_a_text: self.lacks_a_text || other.lacks_a_text,
            notices: [self.notices, other.notices].concat(),
        }
    }

    /// Orders the choices: one whose texts are all there comes first, and then the shorter one.
    fn cost(&self) -> (bool, usize) {
        let bytes = self.notices.iter().map(|notice| notice.text.len()).sum();
        (self.lacks_a_text, bytes)
    }
}

impl Notice {
    fn is_general(&self) -> bool {
        GENERAL_NAMES.contains(&&*self.name)
    }

    /// Tells whether the file is named for the licence `id`, as `LICENSE-APACHE` and
    /// `LICENSE-APACHE2` are for `Apache-2.0`.
    fn is_for(&self, id: &str) -> bool {
        let family = id.split('-').next().unwrap_or(id).to_uppercase();
        let is_family =
            |word: &str| word == family || word.trim_matches(char::is_numeric) == family;
        let mut words = self.name.split(|c: char| !c.is_alphanumeric());
        words.any(is_family) && !self.name.contains("THIRD")
    }

    /// Tells whether the file is for none of the crate's own licences.
    fn is_about_others(&self, expression: &Expression) -> bool {
        let mut licences = expression.requirements().map(|it| it.req.to_string());
        let is_own = |licence: String| licence.split(" WITH ").any(|id| self.is_for(id));
        !self.is_general() && !licences.any(is_own)
    }
}

/// Returns the root of the repository around the crate, whose notices hold for the crate too. A
/// published crate has none around it, and the user's workspace does not count as one.
fn repository_of<'w>(krate: &Crate<'w>) -> Option<&'w Path> {
    let source = krate.package.source.as_ref();
    let is_published = source.is_some_and(|source| !source.repr.starts_with("git+"));
    if is_published {
        return None;
    }
    let is_root = |folder: &&Path| {
        folder.join(".git").exists()
            || folder.join("Cargo.toml").exists() && !files_in(folder).is_empty()
    };
    let root = krate.folder().ancestors().find(is_root);
    root.filter(|&root| root != krate.workspace.root())
}

/// Lists the notices in `folder` and in its `LICENSES/`.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = entries_of(folder);
    paths.retain(|path| is_named_like_a_notice(path));
    paths.extend(entries_of(&folder.join("LICENSES")));
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
}

/// Lists a folder, or nothing if it cannot be read.
fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Returns whether the file's name is like `LICENSE-MIT`, `third_party.md` or `NOTICE`. The whole
/// file will be submitted, so `third.in` and `notices-to-self.md` must not count.
fn is_named_like_a_notice(path: &Path) -> bool {
    let as_written = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name_of(path);
    let letters = name.replace(['-', '_', ' '], "");
    let is_sure = ["LICENSE", "LICENCE", "THIRDPARTY"]
        .iter()
        .any(|it| letters.contains(it));
    // A common word counts in capitals, or as the whole name.
    let has_word = |word: &&str| as_written.contains(word) || name.trim_end_matches('S') == *word;
    (is_sure || COMMON_WORDS.iter().any(has_word)) && !name.ends_with(".RS")
}

fn name_of(path: &Path) -> String {
    let file_name = path.file_name().unwrap_or_default();
    let name = file_name.to_string_lossy().to_uppercase();
    let stem = name.trim_end_matches(".MD").trim_end_matches(".TXT");
    stem.to_owned()
}

fn read(path: &Path) -> Result<Notice> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Ok(Notice {
        name: name_of(path),
        waiver: waiver_in(&text),
        text: text.trim_matches(['\u{feff}', '\n']).to_owned(),
    })
}
