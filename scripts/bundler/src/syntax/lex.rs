//! From text to token trees, on rustc's own lexer.
//!
//! Not on proc-macro2: asking it for the bytes of every token costs more than all the rest of
//! bundling.

use std::fmt;

use rustc_lexer::{first_token, LiteralKind, TokenKind};

use super::tokens::{Kind, Token};

/// Every later stage recurses into brackets, so their depth is bounded here.
const MAX_NESTING: usize = 768;

#[derive(Debug)]
pub struct LexError {
    /// A byte offset.
    pub at: usize,
    message: String,
}

impl LexError {
    fn syntax(at: usize, problem: &str) -> Self {
        let message = format!("syntax error: {problem}");
        Self { at, message }
    }
}

impl fmt::Display for LexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for LexError {}

pub fn lex(source: &str) -> Result<Vec<Token<'_>>, LexError> {
    let mut tokens: Vec<Token> = Vec::new();
    // For each open bracket: its offset, and the number of tokens before it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut end = 0;
    while end < source.len() {
        let mut start = end;
        // This lexer is older than `cr"text"`, but knows `r"text"`.
        end +=
            usize::from(source[start..].starts_with("cr\"") || source[start..].starts_with("cr#"));
        let lexeme = first_token(&source[end..]);
        end += lexeme.len;
        let (text, mut inner) = (&source[start..end], Vec::new());
        let kind = match text {
            "(" | "[" | "{" if open.len() == MAX_NESTING => {
                let message = format!(
                    "brackets and modules nest more than {MAX_NESTING} deep, \
                     which is the bundler's limit"
                );
                return Err(LexError { at: start, message });
            }
            "(" | "[" | "{" => {
                open.push((start, tokens.len()));
                continue;
            }
            ")" | "]" | "}" => {
                let is_match = |&(at, _): &(usize, usize)| {
                    matches!(
                        (&source[at..=at], text),
                        ("(", ")") | ("[", "]") | ("{", "}")
                    )
                };
                let problem = "this bracket closes nothing, or another kind of bracket";
                let (at, before) = open
                    .pop()
                    .filter(is_match)
                    .ok_or_else(|| LexError::syntax(start, problem))?;
                (start, inner) = (at, tokens.split_off(before));
                Kind::Group
            }
            _ => match kind_of(&lexeme.kind, text)
                .map_err(|problem| LexError::syntax(start, problem))?
            {
                Some(kind) => kind,
                None => continue,
            },
        };
        let token = Token {
            kind,
            text: &source[start..end],
            start,
            inner,
        };
        let last = tokens.last_mut().filter(|last| last.end() == start);
        match last.and_then(|last| Some((glue(last, &token)?, last))) {
            Some((kind, last)) => (last.kind, last.text) = (kind, &source[last.start..end]),
            None => tokens.push(token),
        }
    }
    match open.pop() {
        Some((at, _)) => Err(LexError::syntax(at, "this bracket is never closed")),
        None => Ok(tokens),
    }
}

/// `None` for white space and plain comments.
fn kind_of(lexeme: &TokenKind, text: &str) -> Result<Option<Kind>, &'static str> {
    use LiteralKind::{ByteStr, RawByteStr, RawStr, Str};
    Ok(Some(match lexeme {
        TokenKind::Whitespace => return Ok(None),
        TokenKind::BlockComment { terminated: false } => {
            return Err("this comment is never closed")
        }
        TokenKind::LineComment | TokenKind::BlockComment { .. } => {
            return Ok(is_doc_comment(text).then_some(Kind::DocComment));
        }
        TokenKind::Literal {
            kind:
                Str { terminated: false }
                | ByteStr { terminated: false }
                | RawStr {
                    terminated: false, ..
                }
                | RawByteStr {
                    terminated: false, ..
                },
            ..
        } => return Err("this string is never closed"),
        TokenKind::Literal { .. } => Kind::Literal,
        TokenKind::Lifetime { .. } => Kind::Lifetime,
        TokenKind::Ident if is_keyword(text) => Kind::Keyword,
        TokenKind::Ident | TokenKind::RawIdent => Kind::Name,
        TokenKind::Unknown => return Err("a character here is not part of Rust"),
        _ => Kind::Punct,
    }))
}

fn is_doc_comment(comment: &str) -> bool {
    match comment.as_bytes() {
        [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => false,
        [_, _, b'!', ..] | [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => true,
        _ => false,
    }
}

/// The kind of token that two touching ones make, if they belong together.
fn glue(left: &Token, right: &Token) -> Option<Kind> {
    match (left.text, right.text) {
        ("$", "crate") => Some(Kind::Name),
        ("$", _) if matches!(right.kind, Kind::Name | Kind::Keyword) => Some(Kind::Metavariable),
        (":", ":") | ("-" | "=", ">") | (".", ".") => Some(Kind::Punct),
        _ => None,
    }
}

#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(word,
        "as" | "async" | "await" | "break" | "const" | "continue" | "dyn" | "else" | "enum"
        | "extern" | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "match"
        | "mod" | "move" | "mut" | "pub" | "ref" | "return" | "static" | "struct" | "trait"
        | "true" | "type" | "unsafe" | "use" | "where" | "while")
}

/// For splitting a text into words without lexing it.
pub fn ends_word(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
