//! A bundle's panics and `dbg!` name `Main.rs`, which is no file of the user's.

use std::path::Path;

use bundler::Bundle;
use memchr::memmem;

use crate::files::shortened;

/// `text` with each such position in the solution's own file, or else in the bundle at `path`.
pub fn with_real_positions(mut text: &[u8], bundle: &Bundle, path: &Path) -> Vec<u8> {
    let mut result = Vec::new();
    while let Some((before, line, after)) = split_at_position(text) {
        let (file, line) = bundle.origin_of(line).unwrap_or((path, line));
        result.extend(before);
        result.extend(format!("{}:{line}", shortened(file).display()).bytes());
        text = after;
    }
    [&result, text].concat()
}

/// Whether the rest of a position may be still to come.
pub fn ends_in_position(text: &[u8]) -> bool {
    let end = text
        .iter()
        .rposition(|it| !it.is_ascii_digit() && *it != b':');
    end.is_some_and(|end| text[..=end].ends_with(Bundle::FILE_NAME.as_bytes()))
}

/// Whether the first line of `panic` has a position in the solution itself.
pub fn is_in_solution(panic: &[u8], bundle: &Bundle) -> bool {
    let position = split_at_position(panic).filter(|(before, ..)| !before.contains(&b'\n'));
    let origin = position.and_then(|(_, line, _)| bundle.origin_of(line));
    origin.is_some_and(|(file, _)| bundle.own_files().any(|it| it == file))
}

/// What comes before the first position, its line, and what comes after.
fn split_at_position(text: &[u8]) -> Option<(&[u8], usize, &[u8])> {
    memmem::find_iter(text, Bundle::FILE_NAME).find_map(|at| {
        let rest = text[at + Bundle::FILE_NAME.len()..].strip_prefix(b":")?;
        let (digits, after) =
            rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count());
        Some((
            &text[..at],
            str::from_utf8(digits).ok()?.parse().ok()?,
            after,
        ))
    })
}
