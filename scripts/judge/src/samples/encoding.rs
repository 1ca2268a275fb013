//! Text files as editors and shells save them.

use anyhow::{Context, Result};

/// UTF-8, or UTF-16 with a byte order mark, as plain text with LF line ends.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    // A NUL is the sign of UTF-32, or of UTF-16 without its mark.
    let text = text.filter(|text| !text.contains('\0'));
    let text = text.context("it is neither UTF-8 text nor UTF-16 with a BOM; save it as UTF-8")?;
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let units = bytes
        .chunks(2)
        .map(|pair| Some(unit(pair.try_into().ok()?)));
    String::from_utf16(&units.collect::<Option<Vec<u16>>>()?).ok()
}
