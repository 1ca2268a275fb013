//! Changes to a source text that leave the rest of its layout alone, and keep its origins.

use std::ops::Range;

use super::traced::TracedText;

/// Replacements of byte ranges. Different edits must not overlap.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Replacement)>);

#[derive(PartialEq)]
enum Replacement {
    Text(TracedText),
    /// The white space around the range goes too.
    Nothing,
}

impl Edits {
    /// Replaces `range` by `text`. An empty text is a removal.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<TracedText>) {
        let text = text.into();
        if text.is_empty() {
            self.remove(range);
        } else {
            self.overwrite(range, text);
        }
    }

    /// Replaces `range` by `text`, and leaves the line even if it is then empty.
    pub fn overwrite(&mut self, range: Range<usize>, text: impl Into<TracedText>) {
        self.0.push((range, Replacement::Text(text.into())));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<TracedText>) {
        self.replace(at..at, text);
    }

    /// Removes `range`, and also its line if nothing else is on that.
    pub fn remove(&mut self, range: Range<usize>) {
        self.0.push((range, Replacement::Nothing));
    }

    /// Returns the edited text. A replacement takes the origin of what it replaces.
    pub fn apply(self, source: &TracedText) -> TracedText {
        self.apply_within(0..source.len(), source)
    }

    /// Returns the edited text, for a `source` whose origins are of no interest.
    pub fn apply_to_plain(self, source: &str) -> String {
        self.apply(&source.into()).to_string()
    }

    /// Returns the edited `part` of the text, which must hold all of the edits.
    pub fn apply_within(self, part: Range<usize>, source: &TracedText) -> TracedText {
        let Self(mut edits) = self;
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup();
        let mut result = TracedText::default();
        let mut copied = part.start;
        for (range, replacement) in edits {
            result.push_slice(source, copied..range.start);
            copied = range.end;
            match replacement {
                // Each line of an unchanged text keeps its own origin.
                Replacement::Text(text) if *text == source[range.clone()] => {
                    result.push_slice(source, range);
                }
                Replacement::Text(text) => result.push_replacement(&text, source, range.start),
                Replacement::Nothing => {
                    let rest = close_gap(&mut result, &source[copied..part.end]);
                    copied = part.end - rest.len();
                }
            }
        }
        result.push_slice(source, copied..part.end);
        result
    }
}

/// Drops the white space that a removal between `before` and `after` leaves over.
/// Returns what remains of `after`.
fn close_gap<'s>(before: &mut TracedText, after: &'s str) -> &'s str {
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
        before.truncate(before.len() - 1);
    }
    if follows_gap || before.is_empty() || before.ends_with("{\n") {
        return next_lines.trim_start_matches('\n');
    }
    next_lines
}
