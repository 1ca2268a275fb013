//! Changes to a source text that leave the rest of its layout alone.

use std::ops::Range;

/// Replacements of byte ranges. Different edits must not overlap.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Replacement)>);

#[derive(PartialEq)]
enum Replacement {
    Text(String),
    /// The white space around it goes too.
    Nothing,
}

impl Edits {
    /// An empty text is a removal.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        match text.into() {
            text if text.is_empty() => self.remove(range),
            text => self.overwrite(range, text),
        }
    }

    /// Leaves the line, even if it is then empty.
    pub fn overwrite(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, Replacement::Text(text)));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Also removes the line, if nothing else is on it.
    pub fn remove(&mut self, range: Range<usize>) {
        self.0.push((range, Replacement::Nothing));
    }

    pub fn apply(self, source: &str) -> String {
        self.apply_from(0, source)
    }

    /// The edited text from the offset `start` on.
    pub fn apply_from(mut self, start: usize, source: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        self.0.dedup();
        let mut result = String::with_capacity(source.len() - start);
        let mut copied = start;
        for (range, replacement) in self.0 {
            result += &source[copied..range.start];
            copied = range.end;
            match replacement {
                Replacement::Text(text) => result += &text,
                Replacement::Nothing => {
                    copied = source.len() - close_gap(&mut result, &source[copied..]).len();
                }
            }
        }
        result + &source[copied..]
    }
}

/// Drops the white space that a removal between `before` and `after` leaves over.
/// Returns what remains of `after`.
fn close_gap<'s>(before: &mut String, after: &'s str) -> &'s str {
    const BLANKS: [char; 2] = [' ', '\t'];
    let after = after.trim_start_matches(BLANKS);
    let Some(next_lines) = after.strip_prefix('\n') else {
        return after;
    };
    before.truncate(before.trim_end_matches(BLANKS).len());
    if !before.is_empty() && !before.ends_with('\n') {
        return after;
    }
    let follows_gap = before.ends_with("\n\n");
    let closes_block = next_lines.trim_start().starts_with('}') || next_lines.is_empty();
    if follows_gap && closes_block {
        before.pop();
    }
    if follows_gap || before.is_empty() || before.ends_with("{\n") {
        return next_lines.trim_start_matches('\n');
    }
    next_lines
}
