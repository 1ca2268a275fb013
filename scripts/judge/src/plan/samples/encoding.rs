//! Text files as editors and shells save them.

use anyhow::{ensure, Result};

/// UTF-8, or UTF-16 with a byte order mark, as plain text with LF line ends.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // A NUL is the sign of UTF-32, or of UTF-16 without its mark.
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is neither UTF-8 text nor UTF-16 with a BOM; save it as UTF-8"
    );
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}
