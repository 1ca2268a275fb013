//! Whether a text also compiles for the judge's platform, where that is not ours.
//!
//! The text is type-checked for it, which needs that platform's `std` but no linker. Without that
//! `std`, only the commonest mistake is looked for: a part of `std::os` that Windows lacks.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use super::submission::{diagnostics_of, error_at, Submission};
use crate::syntax::ends_word;

/// The modules of `std::os` that we may have, and Windows has not.
const NOT_ON_WINDOWS: [&str; 4] = ["unix", "fd", "linux", "macos"];

/// The other words that a `cfg` about the platform uses, apart from `NOT_ON_WINDOWS`.
const CFG_WORDS: [&str; 4] = ["windows", "target_os", "target_family", "target_env"];

/// The `cfg`s of Windows, spelled as in the disguised text of [`uses_of_unix`].
const DISGUISED_CFGS: [&str; 4] = [
    "--cfg=WINDOWS",
    r#"--cfg=TARGET_OS="WINDOWS""#,
    r#"--cfg=TARGET_FAMILY="WINDOWS""#,
    r#"--cfg=TARGET_ENV="msvc""#,
];

/// What is known about a text on the judge's platform.
pub enum Portability {
    Compiles,
    /// The compiler's errors for that platform.
    Errors(String),
    /// Our own errors for the parts of `std::os` that Windows lacks.
    NeedsUnix(String),
    /// It could not be compiled for that platform, and shows no such mistake.
    Unknown,
}

/// Checks `submission` for `target`. The provided crates are built for our platform alone, so a
/// text that `has_provided_crates` cannot be compiled for another.
pub fn check(
    submission: &Submission,
    target: &str,
    has_provided_crates: bool,
) -> Result<Portability> {
    let passed = submission.finding(("compiles for", target));
    if passed.exists() {
        return Ok(Portability::Compiles);
    }
    if submission.rustc.has_target(target)? && !has_provided_crates {
        let compilation = submission.type_check(&["--target", target])?;
        if !compilation.has_succeeded {
            return Ok(Portability::Errors(compilation.printed));
        }
        passed.write(&())?;
        return Ok(Portability::Compiles);
    }
    if target.contains("-windows") {
        let errors = uses_of_unix(submission)?;
        if !errors.is_empty() {
            return Ok(Portability::NeedsUnix(errors));
        }
    }
    Ok(Portability::Unknown)
}

/// Whether the compiler's `errors` are about a part of `std::os` that the platform lacks.
pub fn misses_part_of_os(errors: &str) -> bool {
    errors.contains("` in `os`")
}

/// Returns an error for each use of a module that Windows lacks, outside any `cfg` that guards it.
///
/// The compiler is asked about a disguised text, in which the names of platforms are in capitals:
///
/// ```text
/// #[cfg(UNIX)] use std::os::UNIX::io::FromRawFd;   // Left out, as on Windows.
/// use std::os::UNIX::io::FromRawFd;                // "could not find `UNIX` in `os`"
/// ```
///
/// That error comes before any about types, so it does not matter what else the disguise breaks.
fn uses_of_unix(submission: &Submission) -> Result<String> {
    if !words_of(submission.source).any(|word| word == "os") {
        return Ok(String::new());
    }
    let entry = submission.finding("uses of Unix");
    if let Some(errors) = entry.read() {
        return Ok(errors);
    }
    let disguised = Submission {
        source: &String::from_iter(words_of(submission.source).map(disguised)),
        flags: submission.flags.clone(),
        ..*submission
    };
    let flags = [&DISGUISED_CFGS[..], &["--error-format=json"]].concat();
    let compilation = disguised.type_check(&flags)?;
    let errors = String::from_iter(diagnostics_of(&compilation).filter_map(|it| as_error(&it)));
    entry.write(&errors)?;
    Ok(errors)
}

/// Splits `source` into its words and what lies between them.
fn words_of(source: &str) -> impl Iterator<Item = &str> {
    source.split_inclusive(ends_word).flat_map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        [word, &piece[word.len()..]]
    })
}

fn disguised(word: &str) -> String {
    if NOT_ON_WINDOWS.contains(&word) || CFG_WORDS.contains(&word) {
        word.to_uppercase()
    } else {
        word.to_owned()
    }
}

/// Our error for a message about a disguised module of `std::os`. `None` for any other message.
fn as_error(diagnostic: &Diagnostic) -> Option<String> {
    let shown = diagnostic.rendered.as_ref()?;
    let is_missed = |module: &&str| shown.contains(&format!("`{}` in `os`", disguised(module)));
    let module = NOT_ON_WINDOWS.into_iter().find(is_missed)?;
    let message = format!("the judge compiles for Windows, which has no `std::os::{module}`");
    error_at(diagnostic, &message)
}
