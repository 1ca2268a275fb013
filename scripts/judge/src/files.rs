//! Reads, writes and names files.

use std::env;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

/// What to do about a file that is in the way.
#[derive(Clone, Copy)]
pub enum IfExists {
    Replace,
    Fail,
}

/// Whether anything is at `path`, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes a file beside `path` and then moves it there, so that nobody sees half of it.
pub fn write_whole(path: &Path, if_exists: IfExists, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.as_file_mut().write_all(content.as_ref())?;
        match if_exists {
            IfExists::Replace => file.persist(path)?,
            IfExists::Fail => file.persist_noclobber(path)?,
        };
        io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Reads a file in UTF-8, or in UTF-16 with a byte order mark. The text gets LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // A NUL is the sign of UTF-32, or of UTF-16 without its mark.
    ensure!(
        !is_malformed && !text.contains('\0'),
        "cannot read {path:?}: it is neither UTF-8 text nor UTF-16 with a BOM; save it as UTF-8"
    );
    Ok(with_plain_line_ends(text.trim_start_matches('\u{feff}')))
}

/// Replaces each CRLF and each lone CR with LF. A sample may be huge, so it is copied only once.
pub fn with_plain_line_ends(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut start = 0;
    for index in memchr::memchr_iter(b'\r', text.as_bytes()) {
        plain += &text[start..index];
        start = index + 1;
        if !text[start..].starts_with('\n') {
            plain.push('\n');
        }
    }
    plain + &text[start..]
}

/// Returns `folder` and all that can be found below it, without what is hidden.
#[cfg(any(feature = "compete", feature = "watch"))]
pub fn tree(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    let entries = walk.filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !is_hidden
    });
    entries.flatten().map(walkdir::DirEntry::into_path)
}

/// Returns `path` relative to the caller's folder if it is inside that, and unchanged if not.
pub fn shortened(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let Ok(here) = env::current_dir() else {
        return path.to_owned();
    };
    match path.strip_prefix(here) {
        Ok(relative) if relative.file_name().is_some() => relative.to_owned(),
        _ => path.to_owned(),
    }
}
