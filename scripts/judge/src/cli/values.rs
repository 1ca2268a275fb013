//! The values of settings, from their text.

use std::env;
use std::path::{Path, PathBuf};

use bundler::{Edition, Release, EDITIONS};

/// In seconds, MB or KB. Anything larger is a mistake.
const MAX_LIMIT: f64 = 1e6;

/// The errors that a number may have. It is enough that it keeps to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl From<f64> for Tolerance {
    fn from(error: f64) -> Self {
        let (absolute, relative) = (error, error);
        Self { absolute, relative }
    }
}

/// A crate that the judge has.
#[derive(Clone)]
pub struct Provided {
    pub name: String,
    /// Without one, it is the site's, or else the user's.
    pub release: Option<Release>,
}

pub fn is_limit(number: &f64) -> bool {
    *number > 0.0 && *number <= MAX_LIMIT
}

pub fn parse_limit(text: &str) -> Result<f64, String> {
    let limit = text.parse().ok().filter(is_limit);
    limit.ok_or(format!(
        "expected a number above 0 and at most {MAX_LIMIT}, without a unit"
    ))
}

pub fn parse_tolerance(text: &str) -> Result<Tolerance, &'static str> {
    let error = text
        .parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0);
    error
        .map(Tolerance::from)
        .ok_or("expected a number from 0 up, such as 1e-6")
}

pub fn parse_edition(text: &str) -> Result<Edition, &'static str> {
    let edition = EDITIONS.into_iter().find(|it| it.as_str() == text);
    edition.ok_or("expected 2015, 2018, 2021 or 2024")
}

pub fn parse_cfg(text: &str) -> Result<String, &'static str> {
    let (key, value) = text.split_once('=').unwrap_or((text, "\"\""));
    let is_name = key.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
        && !key.starts_with(char::is_numeric);
    let is_quoted = value
        .trim()
        .strip_prefix('"')
        .is_some_and(|rest| rest.ends_with('"'));
    (is_name && is_quoted)
        .then(|| text.to_owned())
        .ok_or("expected one NAME or NAME=\"value\"")
}

pub fn parse_provided(text: &str) -> Result<Provided, &'static str> {
    let (name, release) = text.split_once('@').unzip();
    let is_plain = |word: &str| {
        word.chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c))
    };
    let parse = |text: &str| {
        let mut words = text.split('/');
        let version = words.next()?.parse().ok()?;
        let features = Vec::from_iter(words.map(str::to_owned));
        let is_valid = name.is_some_and(is_plain) && features.iter().all(|it| is_plain(it));
        is_valid.then_some(Release { version, features })
    };
    let failure = "expected NAME, or a release such as proconio@0.5.0/derive";
    Ok(Provided {
        name: name.unwrap_or(text).to_owned(),
        release: release.map(|it| parse(it).ok_or(failure)).transpose()?,
    })
}

/// The N of 1.N. Without quotes, TOML makes 1.9 of 1.90.
pub fn parse_rust_version(text: &str) -> Result<u32, &'static str> {
    let minor = text
        .strip_prefix("1.")
        .and_then(|it| it.split('.').next()?.parse().ok());
    (minor.filter(|&it| it >= 20)).ok_or("expected a version such as \"1.90\", with its quotes")
}

/// Reads the name of one of rustc's targets. An empty one stands for none.
pub fn parse_target(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let is_name = text.starts_with(char::is_alphabetic) && text.contains('-');
    if text.is_empty() || is_name && text.chars().all(is_plain) {
        Ok(text.to_owned())
    } else {
        Err("expected a target of rustc, such as x86_64-pc-windows-msvc")
    }
}

/// Reads `NAME=VALUE`. An empty text stands for no variable.
pub fn parse_variable(text: &str) -> Result<String, &'static str> {
    let has_name = text.find('=').is_some_and(|length| length > 0);
    if text.is_empty() || has_name && !text.contains('\0') {
        Ok(text.to_owned())
    } else {
        Err("expected NAME=VALUE")
    }
}

pub fn is_file_name(text: &str) -> bool {
    !text.contains(['/', '\\', '\0']) && !matches!(text, "." | "..") && text.len() < 256
}

pub fn parse_file_name(text: &str) -> Result<String, &'static str> {
    (is_file_name(text).then(|| text.to_owned())).ok_or("expected a file name, without a folder")
}

/// With the home folder in place of `~`.
pub fn parse_path(text: &str) -> Result<PathBuf, &'static str> {
    match Path::new(text).strip_prefix("~") {
        Ok(rest) => Ok(env::home_dir().ok_or("there is no home folder")?.join(rest)),
        Err(_) => Ok(text.into()),
    }
}
