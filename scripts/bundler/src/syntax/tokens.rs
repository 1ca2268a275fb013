//! Token trees that know their place in the source text.

use std::ops::Range;

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What can be part of a path: `self`, `Self`, `super`, `crate` and `$crate` too.
    Name,
    Keyword,
    /// `$name` in a macro.
    Metavariable,
    Lifetime,
    Literal,
    /// One character, or one of `::`, `->`, `=>` and `..`.
    Punct,
    DocComment,
    /// Brackets of any kind, with their content.
    Group,
}

/// One token, or a pair of brackets with all that is between them.
#[derive(Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    /// The offset of its first byte.
    pub start: usize,
    /// A group's content.
    pub inner: Vec<Token<'s>>,
}

impl<'s> Token<'s> {
    /// Returns the text to compare: a name without `r#`, a group's opening bracket.
    pub fn word(&self) -> &'s str {
        match self.kind {
            Kind::Group => &self.text[..1],
            Kind::Name => self.text.strip_prefix("r#").unwrap_or(self.text),
            _ => self.text,
        }
    }

    /// Returns whether it is a name, or a macro's stand-in for one.
    pub fn is_name_like(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Metavariable)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Returns its value, if it is a string literal.
    pub fn string(&self) -> Option<String> {
        // Most strings have no escape, and syn takes long to find that out.
        let quoted = self
            .text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        if let Some(plain) = quoted.filter(|text| !text.contains(['\\', '\r'])) {
            return Some(plain.to_owned());
        }
        let is_string = self.kind == Kind::Literal && self.text.starts_with(['"', 'r']);
        if !is_string {
            return None;
        }
        let literal: syn::LitStr = syn::parse_str(self.text).ok()?;
        Some(literal.value())
    }
}

/// Questions about a list of tokens. An index past its end gives an empty answer.
pub trait Tokens<'s> {
    /// Returns the word at an index, or `""`.
    fn word(&self, at: usize) -> &'s str;
    /// Returns the word before an index, or `""`.
    fn word_before(&self, at: usize) -> &'s str;
    /// Returns whether the last tokens have these words.
    fn ends_with_words(&self, words: &[&str]) -> bool;
    /// Returns the content of the group at an index, or nothing.
    fn inner(&self, at: usize) -> &[Token<'s>];
    /// Returns the bytes from the first token to the last.
    fn range(&self) -> Range<usize>;
    /// Returns the non-empty parts between commas.
    fn comma_separated(&self) -> Vec<&[Token<'s>]>;
    /// Returns every token, inside groups too, in source order.
    fn flattened(&self) -> Vec<&Token<'s>>;
    /// Returns whether `name!(..)` starts at an index.
    fn is_macro_call(&self, at: usize) -> bool;
    /// Returns whether the token at an index follows `something::`.
    fn continues_path(&self, at: usize) -> bool;
    /// Returns the segments of `a::b::c`, given the index of `a`, up to any metavariable.
    fn path_starting_at(&self, at: usize) -> Vec<&'s str>;
    /// Returns the segments of `a::b::c`, given the index of `c`.
    fn path_ending_at(&self, at: usize) -> Vec<&'s str>;
}

impl<'s> Tokens<'s> for [Token<'s>] {
    fn word(&self, at: usize) -> &'s str {
        self.get(at).map_or("", Token::word)
    }

    fn word_before(&self, at: usize) -> &'s str {
        at.checked_sub(1).map_or("", |at| self.word(at))
    }

    fn ends_with_words(&self, words: &[&str]) -> bool {
        let last_words = self.iter().rev().take(words.len()).map(Token::word);
        last_words.eq(words.iter().rev().copied())
    }

    fn inner(&self, at: usize) -> &[Token<'s>] {
        self.get(at).map_or(&[], |token| &token.inner)
    }

    fn range(&self) -> Range<usize> {
        self.first().map_or(0, |first| first.start)..self.last().map_or(0, Token::end)
    }

    fn comma_separated(&self) -> Vec<&[Token<'s>]> {
        let parts = self.split(|token| token.text == ",");
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn flattened(&self) -> Vec<&Token<'s>> {
        let mut all = Vec::new();
        let mut pending: Vec<&Token> = self.iter().rev().collect();
        while let Some(token) = pending.pop() {
            all.push(token);
            pending.extend(token.inner.iter().rev());
        }
        all
    }

    fn is_macro_call(&self, at: usize) -> bool {
        matches!(self.get(at..at + 3), Some([name, bang, arguments])
            if bang.text == "!" && name.is_name_like() && arguments.kind == Kind::Group)
    }

    fn continues_path(&self, at: usize) -> bool {
        at >= 2 && self.word(at - 1) == "::" && self[at - 2].is_name_like()
    }

    fn path_starting_at(&self, start: usize) -> Vec<&'s str> {
        let is_segment =
            |&at: &usize| self[at].kind == Kind::Name && (at == start || self.continues_path(at));
        (start..self.len())
            .step_by(2)
            .take_while(is_segment)
            .map(|at| self.word(at))
            .collect()
    }

    fn path_ending_at(&self, end: usize) -> Vec<&'s str> {
        let mut start = end;
        while self.continues_path(start) {
            start -= 2;
        }
        (start..=end).step_by(2).map(|at| self.word(at)).collect()
    }
}
