//! The file `judge.toml` among a problem's samples, which holds settings and the page that the
//! problem came from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::files::{is_taken, read_text};

pub const PROBLEM_FILE: &str = "judge.toml";

/// Format version 3 has `[URL, TITLE]` in this file, as JSON, and no `judge.toml`.
const ORIGIN_FILE: &str = ".origin";

/// This file holds [`Page::turn`]. It is rewritten each time that the problem arrives, so it is
/// kept apart from `judge.toml`, which the user may have edited.
pub const TURN_FILE: &str = ".turn";

/// What is known of the web page that a problem came from.
#[derive(Clone, Default)]
pub struct Page {
    pub title: Option<String>,
    pub url: Option<String>,
    /// The names of the judge and the contest, as the extension sends them.
    #[cfg_attr(not(feature = "listen"), expect(dead_code))]
    pub contest: Option<String>,
    /// The key `arrival`: 1 for the first contest that came to the package, 2 for the next, and 0
    /// if it is unknown.
    pub contest_number: u32,
    /// The problem's place in the order of arrival: the one that arrived last has the greatest turn
    /// in its package. It is 0 if it is unknown.
    pub turn: u32,
    pub is_interactive: bool,
}

/// What one `judge.toml` says.
pub struct ProblemFile {
    pub path: PathBuf,
    pub page: Page,
    /// The other keys, which are not yet checked.
    pub settings: Value,
}

impl ProblemFile {
    /// Reads the file in `folder`. A file that is not there is like an empty one.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(PROBLEM_FILE);
        let text = if is_taken(&path) {
            read_text(&path)?
        } else {
            String::new()
        };
        let parse = || {
            let mut keys = toml::from_str(&text)?;
            let page = Page::take_from(&mut keys, folder)?;
            anyhow::Ok((page, keys.into()))
        };
        let (page, settings) = parse().with_context(|| path.display().to_string())?;
        Ok(Self {
            path,
            page,
            settings,
        })
    }
}

impl Page {
    /// Makes the page from its `keys` in `judge.toml`, which it removes, and from the files
    /// `.origin` and `.turn` in `folder`.
    fn take_from(keys: &mut Map<String, Value>, folder: &Path) -> Result<Self> {
        let origin = fs::read(folder.join(ORIGIN_FILE)).unwrap_or_default();
        let (url, title) = serde_json::from_slice(&origin).unwrap_or_default();
        let turn = fs::read_to_string(folder.join(TURN_FILE)).unwrap_or_default();
        Ok(Self {
            title: take(keys, "title")?.or(title),
            url: take(keys, "url")?.or(url),
            contest: take(keys, "contest")?,
            contest_number: take(keys, "arrival")?.unwrap_or(0),
            turn: turn.trim().parse().unwrap_or(0),
            is_interactive: take(keys, "interactive")?.unwrap_or(false),
        })
    }

    /// The problem's letter in lower case, if its title is like `A. Title`, `B2. Title`,
    /// `Ex - Title` or `Problem A - Title`.
    pub fn letter(&self) -> Option<String> {
        let title = self.title.as_ref()?.trim_start();
        let title = title.trim_start_matches("Problem ");
        let length = title.find(|c: char| !c.is_ascii_alphanumeric())?;
        let (letter, rest) = title.split_at(length);
        let number = letter.strip_prefix(|c: char| c.is_ascii_uppercase())?;
        let is_short_number = number.len() <= 2 && number.bytes().all(|it| it.is_ascii_digit());
        let is_letter = letter == "Ex" || is_short_number;
        let separators = [". ", " - ", ": ", ") "];
        let has_separator = separators.iter().any(|it| rest.starts_with(it));
        (is_letter && has_separator).then(|| letter.to_ascii_lowercase())
    }
}

/// Removes `key`, and returns its value if it was there.
fn take<T: DeserializeOwned>(keys: &mut Map<String, Value>, key: &str) -> Result<Option<T>> {
    let parse = |value: Value| T::deserialize(&value).with_context(|| format!("{key} = {value}"));
    keys.remove(key).map(parse).transpose()
}
