//! A library's text without comments, indentation or optional spaces.

use std::collections::HashSet;

use anyhow::Result;

use crate::syntax::{lex, Kind, Token, Tokens, TracedText};

/// After this many bytes, a space that is needed anyway becomes a line break.
const LINE_BYTES: usize = 120;

/// The punctuation that needs a space in between. In each pair, any character of the first string
/// would merge with a following character of the second.
const JOINING: [(&str, &str); 8] = [
    ("=!<>+-*/%^&|.", "="),
    ("=->", ">"),
    ("<", "<-"),
    ("&", "&"),
    ("|", "|"),
    ("/", "/*"),
    (":", ":"),
    (".", "."),
];

/// Returns `text` in as few bytes as its tokens allow. Comments that are licence notices stay,
/// unless they are among those `given` already.
pub fn compact(text: &TracedText, given: &mut HashSet<String>) -> Result<TracedText> {
    let mut writer = Writer {
        source: text,
        given,
        result: TracedText::default(),
        copied: 0,
        line_start: 0,
        last_kind: Kind::Punct,
    };
    writer.tokens(&lex(text)?);
    writer.result.push_str("\n");
    Ok(writer.result)
}

/// Writes the tokens of a source again, with only the spaces that they need.
struct Writer<'a> {
    source: &'a TracedText,
    given: &'a mut HashSet<String>,
    result: TracedText,
    /// The offset in the source after the last token.
    copied: usize,
    line_start: usize,
    last_kind: Kind,
}

impl Writer<'_> {
    fn tokens(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            // The spaces in the argument of `stringify!` can reach the program's output.
            let is_quoted = at >= 2 && tokens.word(at - 2) == "stringify";
            match token.kind {
                // Only a macro's arguments still have doc comments, and its pattern may need one.
                Kind::DocComment if at > 0 && tokens[at - 1].kind == Kind::DocComment => {
                    self.copied = token.end();
                }
                Kind::DocComment if token.text[2..].starts_with('!') => self.put(token, "/*!*/"),
                Kind::DocComment => self.put(token, "/** */"),
                Kind::Group if !is_quoted => {
                    self.write(token.start, token.start + 1, &token.text[..1], Kind::Punct);
                    self.tokens(&token.inner);
                    let closing = &token.text[token.text.len() - 1..];
                    self.write(token.end() - 1, token.end(), closing, Kind::Punct);
                }
                _ => self.put(token, token.text),
            }
        }
    }

    /// Writes `text` for `token`.
    fn put(&mut self, token: &Token, text: &str) {
        self.write(token.start, token.end(), text, token.kind);
    }

    /// Writes `text` for the source from `start` to `end`.
    fn write(&mut self, start: usize, end: usize, text: &str, kind: Kind) {
        let gap = &self.source[self.copied..start];
        if let Some(notice) = notice_in(gap).filter(|notice| self.given.insert(notice.clone())) {
            self.result.push_str(&format!("\n{notice}\n"));
        } else if !gap.is_empty() && self.would_join(text) {
            let is_long = self.result.len() - self.line_start > LINE_BYTES;
            self.result.push_str(if is_long { "\n" } else { " " });
        }
        if self.result.ends_with('\n') {
            self.line_start = self.result.len();
        }
        if *text == self.source[start..end] {
            self.result.push_slice(self.source, start..end);
        } else {
            self.result
                .push_replacement(&text.into(), self.source, start);
        }
        self.copied = end;
        self.last_kind = kind;
    }

    /// Returns whether `text`, written without a space, could merge with the last token.
    fn would_join(&self, text: &str) -> bool {
        let (Some(left), Some(right)) = (self.result.chars().next_back(), text.chars().next())
        else {
            return false;
        };
        // Quotes and `#` can take a prefix or a suffix, and `$` takes a name.
        let is_wordy = |c: char| c.is_alphanumeric() || !c.is_ascii() || "_\"'#".contains(c);
        let forms_word = (is_wordy(left) || left == '$') && is_wordy(right);
        // `1 .max(2)` must not become a float, and `2. as f32` must not become a field of 2.
        let is_after_float = left == '.' && is_wordy(right);
        let forms_number = self.last_kind == Kind::Literal && (right == '.' || is_after_float);
        let has_both =
            |(lefts, rights): &(&str, &str)| lefts.contains(left) && rights.contains(right);
        forms_word || forms_number || JOINING.iter().any(has_both)
    }
}

/// Returns the comments between two tokens, if they speak of copyright or of a licence.
fn notice_in(gap: &str) -> Option<String> {
    let comments = gap.trim().to_lowercase();
    let is_notice = ["copyright", "©", "license", "licence"]
        .iter()
        .any(|it| comments.contains(it));
    let lines = gap.lines().map(str::trim).filter(|it| !it.is_empty());
    is_notice.then(|| lines.collect::<Vec<_>>().join("\n"))
}
