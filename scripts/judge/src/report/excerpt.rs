//! Other people's bytes as short, harmless text.

use crate::judge::{significant_lines, KEPT_BYTES};

pub const CUT: &str = "(cut; --verbose or -v shows more)";

const MAX_NAMES: usize = 8;
const MAX_LINES: usize = 24;
const MAX_LAST_LINES: usize = 12;
const MAX_LINE_BYTES: usize = 160;
/// Of a long text, this many lines are shown on each side of a difference.
const CONTEXT_LINES: usize = 3;

/// Hangul's fillers count as letters, but cannot be seen.
const BLANK_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

/// How much of a text is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Brief,
    /// Up to [`KEPT_BYTES`].
    Whole,
}

/// Escapes what cannot be seen, what is not UTF-8, and what would steer a terminal.
pub fn visible(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\'' | '\\' => shown.push(character),
                _ if BLANK_LETTERS.contains(&character) => shown.extend(character.escape_unicode()),
                _ => shown.extend(character.escape_debug()),
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}

/// For a title or a name, in which combining marks and joiners are a part of the writing.
pub fn one_line(text: &str) -> String {
    let shown = |character: char| {
        let is_writing = format!("a{character}").escape_debug().count() == 2;
        match is_writing && !BLANK_LETTERS.contains(&character)
            || matches!(character, '\u{200c}' | '\u{200d}')
        {
            true => character.to_string(),
            false => visible(character.to_string().as_bytes()),
        }
    };
    let mut characters = text.chars();
    let line = String::from_iter(characters.by_ref().take(MAX_LINE_BYTES).map(shown));
    line + characters.next().map_or("", |_| "...")
}

/// The first few of `names`, on one line.
pub fn names(names: &[String]) -> String {
    let mut shown: Vec<String> = names
        .iter()
        .take(MAX_NAMES)
        .map(|it| one_line(it))
        .collect();
    if names.len() > MAX_NAMES {
        shown.push(format!("and {} more", names.len() - MAX_NAMES));
    }
    shown.join(", ")
}

impl Detail {
    /// The first lines of `text` under a heading.
    pub fn block(self, heading: &str, text: &[u8]) -> String {
        if self == Self::Whole {
            return whole(heading, text, &text[..text.len().min(KEPT_BYTES)]);
        }
        let mut shown: Vec<String> = lines(text).take(MAX_LINES).map(clipped).collect();
        match lines(text).count() - shown.len() {
            0 => {}
            more => shown.push(format!("... ({more} more lines)")),
        }
        indented(&noting_cut(heading, text, MAX_LINES), &shown)
    }

    /// A short `text` whole, or else the lines around the one of this `number`.
    pub fn block_around(self, heading: &str, text: &[u8], number: usize) -> String {
        if self == Self::Whole || lines(text).count() <= MAX_LINES {
            return self.block(heading, text);
        }
        let numbered = (1..=number + CONTEXT_LINES).zip(significant_lines(text));
        let near = numbered.filter(|(at, _)| at + CONTEXT_LINES >= number);
        let width = (number + CONTEXT_LINES).to_string().len();
        let shown = near.map(|(at, line)| format!("{at:width$} | {}", clipped(line)));
        indented(&format!("{heading} {CUT}"), &Vec::from_iter(shown))
    }

    /// The ends of the last lines of `text` under a heading.
    pub fn last_block(self, heading: &str, text: &[u8]) -> String {
        if self == Self::Whole {
            return whole(
                heading,
                text,
                &text[text.len().saturating_sub(KEPT_BYTES)..],
            );
        }
        let end_of = |line: &[u8]| from_offset(line, line.len().saturating_sub(MAX_LINE_BYTES));
        let mut shown: Vec<String> = lines(text).rev().take(MAX_LAST_LINES).map(end_of).collect();
        shown.reverse();
        indented(&noting_cut(heading, text, MAX_LAST_LINES), &shown)
    }
}

fn whole(heading: &str, text: &[u8], part: &[u8]) -> String {
    let shown = Vec::from_iter(lines(part).map(visible));
    match part.len() < text.len() {
        true => indented(
            &format!("{heading} (cut to {} KB)", KEPT_BYTES >> 10),
            &shown,
        ),
        false => indented(heading, &shown),
    }
}

fn noting_cut(heading: &str, text: &[u8], max_lines: usize) -> String {
    let mut lines = lines(text).enumerate();
    match lines.any(|(index, line)| index == max_lines || is_too_long(line)) {
        true => format!("{heading} {CUT}"),
        false => heading.to_owned(),
    }
}

pub fn is_too_long(line: &[u8]) -> bool {
    line.len() > MAX_LINE_BYTES
}

pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

fn indented(heading: &str, lines: &[String]) -> String {
    match lines {
        [] => format!("  {heading}: (empty)\n"),
        _ => format!("  {heading}:\n    {}\n", lines.join("\n    ")),
    }
}

fn clipped(line: &[u8]) -> String {
    match character_start(line, MAX_LINE_BYTES) {
        end if end < line.len() => visible(&line[..end]) + "...",
        _ => visible(line),
    }
}

pub fn from_offset(line: &[u8], offset: usize) -> String {
    match offset {
        0 => clipped(line),
        _ => format!("...{}", clipped(&line[character_start(line, offset)..])),
    }
}

/// `offset`, moved on past the rest of a UTF-8 character.
fn character_start(line: &[u8], offset: usize) -> usize {
    let rest = line
        .iter()
        .skip(offset)
        .take(3)
        .take_while(|&&byte| byte & 0xc0 == 0x80);
    offset + rest.count()
}
