//! Turns the bytes of programs, samples and web pages into short text that is safe to print.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::judge::KEPT_BYTES;
use crate::terminal;

/// The remark on a text of which a part is left out.
pub const CUT: &str = "(cut; --verbose or -v shows more)";

/// The most lines that are shown from the start of a text.
pub const MAX_LINES: usize = 24;
/// The most lines that are shown from its end.
const MAX_LAST_LINES: usize = 12;
/// The most columns that are shown of a line. This may exceed the terminal's width, since the end
/// of a message often matters.
const MAX_COLUMNS: usize = 160;
const MAX_NAMES: usize = 8;

const INDENT: &str = "    ";
const ELLIPSIS: &str = "...";

/// No character has more bytes than this in UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;

/// Hangul's fillers count as letters, but cannot be seen.
const BLANK_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

/// How much of a text is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// A few lines.
    Brief,
    /// All of it, up to [`KEPT_BYTES`].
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

/// Makes a title or a name safe to print on one line. Unlike [`visible`], it keeps combining marks
/// and joiners, which are a part of the writing.
pub fn one_line(text: &str) -> String {
    let mut line = String::new();
    for (index, character) in text.chars().enumerate() {
        if index == MAX_COLUMNS {
            return line + ELLIPSIS;
        }
        // `escape_debug` leaves a combining mark alone if it follows a letter.
        let is_printable = format!("a{character}").escape_debug().count() == 2;
        if is_printable && !BLANK_LETTERS.contains(&character) || JOINERS.contains(&character) {
            line.push(character);
        } else {
            line += &visible(character.to_string().as_bytes());
        }
    }
    line
}

/// Lists the first few of `names` on one line.
pub fn names(names: &[String]) -> String {
    let first = names.iter().take(MAX_NAMES);
    let mut shown: Vec<String> = first.map(|name| one_line(name)).collect();
    if names.len() > MAX_NAMES {
        shown.push(format!("and {} more", names.len() - MAX_NAMES));
    }
    shown.join(", ")
}

impl Detail {
    /// Shows the first lines of `text` under a heading.
    pub fn block(self, heading: &str, text: &[u8]) -> String {
        self.block_within(MAX_COLUMNS, heading, text)
    }

    /// Shows the first lines of `text` under a heading, and cuts those that would wrap in the
    /// terminal.
    pub fn unwrapped_block(self, heading: &str, text: &[u8]) -> String {
        self.block_within(terminal::width() - INDENT.len(), heading, text)
    }

    /// Shows the ends of the last lines of `text` under a heading.
    pub fn last_block(self, heading: &str, text: &[u8]) -> String {
        if self == Self::Whole {
            let end = &text[text.len().saturating_sub(KEPT_BYTES)..];
            return whole(heading, text, end);
        }
        let mut from_the_end = lines(text).rev();
        let mut last: Vec<&[u8]> = from_the_end.by_ref().take(MAX_LAST_LINES).collect();
        last.reverse();
        let is_cut = from_the_end.next().is_some() || !last.iter().all(|it| fits(it, MAX_COLUMNS));
        let shown: Vec<String> = last.iter().map(|it| end_of(it, MAX_COLUMNS)).collect();
        indented(&noting_cut(heading, is_cut), &shown)
    }

    fn block_within(self, columns: usize, heading: &str, text: &[u8]) -> String {
        if self == Self::Whole {
            return whole(heading, text, &text[..text.len().min(KEPT_BYTES)]);
        }
        let mut first: Vec<&[u8]> = lines(text).take(MAX_LINES + 2).collect();
        // One more line takes no more room than the remark that it is left out.
        let has_more = first.len() > MAX_LINES + 1;
        if has_more {
            first.truncate(MAX_LINES);
        }
        let is_cut = has_more || !first.iter().all(|line| fits(line, columns));
        let mut shown: Vec<String> = first.iter().map(|it| start_of(it, columns)).collect();
        if has_more {
            shown.push(format!("... ({} more lines)", line_count(text) - MAX_LINES));
        }
        indented(&noting_cut(heading, is_cut), &shown)
    }
}

/// Shows all of `part`, which is all of `text` unless that is too long even for `--verbose`.
fn whole(heading: &str, text: &[u8], part: &[u8]) -> String {
    let shown: Vec<String> = lines(part).map(visible).collect();
    if part.len() < text.len() {
        let kilobytes = KEPT_BYTES >> 10;
        return indented(&format!("{heading} (cut to {kilobytes} KB)"), &shown);
    }
    indented(heading, &shown)
}

/// Adds [`CUT`] to `heading` if something `is_cut`.
pub fn noting_cut(heading: &str, is_cut: bool) -> String {
    if is_cut {
        format!("{heading} {CUT}")
    } else {
        heading.to_owned()
    }
}

fn indented(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return format!("  {heading}: (empty)\n");
    }
    let mut text = format!("  {heading}:\n");
    for line in lines {
        text += &format!("{INDENT}{line}\n");
    }
    text
}

/// Returns the lines of `text`, with any CR left in, so that it shows.
pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Counts the [`lines`] of a text that is not empty, quickly even if it is huge.
fn line_count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count() + usize::from(!text.ends_with(b"\n"))
}

/// Tells whether `line`, made visible, takes at most so many `columns` on the screen.
pub fn fits(line: &[u8], columns: usize) -> bool {
    line.len() <= columns * MAX_CHARACTER_BYTES && visible(line).width() <= columns
}

/// Shows as much of the start of `line` as fits in `columns`.
pub fn start_of(line: &[u8], columns: usize) -> String {
    if fits(line, columns) {
        return visible(line);
    }
    let enough = visible(&line[..line.len().min(columns * MAX_CHARACTER_BYTES)]);
    let start: String = that_fit(enough.chars(), columns).collect();
    start + ELLIPSIS
}

/// Shows as much of the end of `line` as fits in `columns`.
pub fn end_of(line: &[u8], columns: usize) -> String {
    if fits(line, columns) {
        return visible(line);
    }
    let enough = visible(&line[line.len().saturating_sub(columns * MAX_CHARACTER_BYTES)..]);
    let backwards: Vec<char> = that_fit(enough.chars().rev(), columns).collect();
    ELLIPSIS
        .chars()
        .chain(backwards.into_iter().rev())
        .collect()
}

/// Returns the first of `characters` that fit in `columns` together with an ellipsis.
fn that_fit(characters: impl Iterator<Item = char>, columns: usize) -> impl Iterator<Item = char> {
    let mut used = ELLIPSIS.len();
    characters.take_while(move |character| {
        used += character.width().unwrap_or(0);
        used <= columns
    })
}

/// Appends spaces to `text` until it takes so many `columns` on the screen.
pub fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}

/// Writes a number with its noun, such as `1 line` or `2 lines`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
