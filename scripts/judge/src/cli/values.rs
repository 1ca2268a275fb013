//! The values of settings, read from their text. An error says what was expected.

use std::env;
use std::path::{Path, PathBuf};

use bundler::{Edition, Release, EDITIONS};

/// The largest limit, in seconds, MB or KB. Anything larger is a mistake.
const MAX_LIMIT: f64 = 1e6;

/// The smallest N that is accepted in a `rust-version` 1.N. A smaller one is likely a mistake,
/// since TOML reads an unquoted 1.90 as the number 1.9.
const MIN_RUST: u32 = 20;

/// The errors that a number may have. A number passes if it is within either one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl From<f64> for Tolerance {
    fn from(error: f64) -> Self {
        Self {
            absolute: error,
            relative: error,
        }
    }
}

/// A crate that the judge has.
#[derive(Clone)]
pub struct Provided {
    pub name: String,
    /// The version and the features. `None` means those that the site lists, or else the user's
    /// own.
    pub release: Option<Release>,
}

/// Whether `number` can be a limit on time, memory or size.
pub fn is_limit(number: &f64) -> bool {
    *number > 0.0 && *number <= MAX_LIMIT
}

pub fn parse_limit(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(limit) if is_limit(&limit) => Ok(limit),
        _ => Err(format!(
            "expected a number above 0 and at most {MAX_LIMIT}, without a unit"
        )),
    }
}

pub fn parse_tolerance(text: &str) -> Result<Tolerance, &'static str> {
    match text.parse::<f64>() {
        Ok(error) if error.is_finite() && error >= 0.0 => Ok(error.into()),
        _ => Err("expected a number from 0 up, such as 1e-6"),
    }
}

pub fn parse_edition(text: &str) -> Result<Edition, &'static str> {
    let edition = EDITIONS.into_iter().find(|it| it.as_str() == text);
    edition.ok_or("expected 2015, 2018, 2021 or 2024")
}

/// Reads `NAME` or `NAME="value"`. An empty text stands for no `cfg`.
pub fn parse_cfg(text: &str) -> Result<String, &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "\"\""));
    let is_name = name.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
        && !name.starts_with(char::is_numeric);
    let after_quote = value.trim().strip_prefix('"');
    let is_quoted = after_quote.is_some_and(|rest| rest.ends_with('"'));
    if is_name && is_quoted {
        Ok(text.to_owned())
    } else {
        Err("expected one NAME or NAME=\"value\"")
    }
}

/// Reads `NAME`, or `NAME@VERSION` with a `/FEATURE` for each feature.
pub fn parse_provided(text: &str) -> Result<Provided, &'static str> {
    const EXPECTED: &str = "expected NAME, or a release such as proconio@0.5.0/derive";
    let Some((name, release)) = text.split_once('@') else {
        return Ok(Provided {
            name: text.to_owned(),
            release: None,
        });
    };
    let mut words = release.split('/');
    let version = words.next().unwrap_or_default();
    let version = version.parse().map_err(|_| EXPECTED)?;
    let features = Vec::from_iter(words.map(str::to_owned));
    // These words are written into a manifest.
    if !is_plain_word(name) || !features.iter().all(|it| is_plain_word(it)) {
        return Err(EXPECTED);
    }
    Ok(Provided {
        name: name.to_owned(),
        release: Some(Release { version, features }),
    })
}

fn is_plain_word(word: &str) -> bool {
    word.chars()
        .all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// Reads `1.N` or `1.N.PATCH`, and returns the N.
pub fn parse_rust_version(text: &str) -> Result<u32, &'static str> {
    let after_major = text.strip_prefix("1.").unwrap_or_default();
    let minor = after_major.split('.').next().unwrap_or_default();
    match minor.parse() {
        Ok(minor) if minor >= MIN_RUST => Ok(minor),
        _ => Err("expected a version such as \"1.90\", with its quotes"),
    }
}

/// Reads the name of one of rustc's targets. An empty text stands for no target.
pub fn parse_target(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let is_name =
        text.starts_with(char::is_alphabetic) && text.contains('-') && text.chars().all(is_plain);
    if text.is_empty() || is_name {
        Ok(text.to_owned())
    } else {
        Err("expected a target of rustc, such as x86_64-pc-windows-msvc")
    }
}

/// Reads `NAME=VALUE`. An empty text stands for no variable.
pub fn parse_variable(text: &str) -> Result<String, &'static str> {
    let has_name = text.find('=').is_some_and(|length| length > 0);
    if text.is_empty() || (has_name && !text.contains('\0')) {
        Ok(text.to_owned())
    } else {
        Err("expected NAME=VALUE")
    }
}

/// Whether `text` can name a file directly inside a folder.
pub fn is_file_name(text: &str) -> bool {
    !text.contains(['/', '\\', '\0']) && !matches!(text, "." | "..") && text.len() < 256
}

pub fn parse_file_name(text: &str) -> Result<String, &'static str> {
    if is_file_name(text) {
        Ok(text.to_owned())
    } else {
        Err("expected a file name, without a folder")
    }
}

/// Reads a path, in which a leading `~` stands for the home folder.
pub fn parse_path(text: &str) -> Result<PathBuf, &'static str> {
    match Path::new(text).strip_prefix("~") {
        Ok(rest) => Ok(env::home_dir().ok_or("there is no home folder")?.join(rest)),
        Err(_) => Ok(text.into()),
    }
}
