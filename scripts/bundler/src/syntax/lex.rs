//! Splits a text into token trees, using rustc's own lexer.
//!
//! proc-macro2 is not used, because asking it for the bytes of every token costs more than all the
//! rest of bundling.

use std::fmt;

use rustc_lexer::{first_token, LiteralKind, TokenKind};

use super::tokens::{Kind, Token};

/// Every later stage recurses into brackets, so their depth is bounded here.
const MAX_NESTING: usize = 768;

/// The reason why a text cannot be split into tokens.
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

/// A bracket that has not been closed yet.
struct OpenBracket {
    offset: usize,
    /// The number of tokens before it. Those after it become its content.
    tokens_before: usize,
}

/// Splits `source` into token trees. Plain comments are left out.
pub fn lex(source: &str) -> Result<Vec<Token<'_>>, LexError> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open_brackets: Vec<OpenBracket> = Vec::new();
    let mut end = 0;
    while end < source.len() {
        let start = end;
        // This lexer is older than `cr"text"`, but knows `r"text"`.
        if source[start..].starts_with("cr\"") || source[start..].starts_with("cr#") {
            end += 1;
        }
        let lexeme = first_token(&source[end..]);
        end += lexeme.len;
        let text = &source[start..end];
        match text {
            "(" | "[" | "{" if open_brackets.len() == MAX_NESTING => {
                let message = format!(
                    "brackets and modules nest more than {MAX_NESTING} deep, \
                     which is the bundler's limit"
                );
                return Err(LexError { at: start, message });
            }
            "(" | "[" | "{" => open_brackets.push(OpenBracket {
                offset: start,
                tokens_before: tokens.len(),
            }),
            ")" | "]" | "}" => {
                let is_match = |it: &OpenBracket| are_a_pair(&source[it.offset..=it.offset], text);
                let Some(opening) = open_brackets.pop().filter(is_match) else {
                    let problem = "this bracket closes nothing, or another kind of bracket";
                    return Err(LexError::syntax(start, problem));
                };
                let inner = tokens.split_off(opening.tokens_before);
                tokens.push(Token {
                    kind: Kind::Group,
                    text: &source[opening.offset..end],
                    start: opening.offset,
                    inner,
                });
            }
            _ => {
                let kind = kind_of(&lexeme.kind, text).map_err(|it| LexError::syntax(start, it))?;
                if let Some(kind) = kind {
                    let inner = Vec::new();
                    push_or_glue(
                        &mut tokens,
                        Token {
                            kind,
                            text,
                            start,
                            inner,
                        },
                        source,
                    );
                }
            }
        }
    }
    match open_brackets.pop() {
        Some(open) => Err(LexError::syntax(
            open.offset,
            "this bracket is never closed",
        )),
        None => Ok(tokens),
    }
}

fn are_a_pair(opening: &str, closing: &str) -> bool {
    matches!((opening, closing), ("(", ")") | ("[", "]") | ("{", "}"))
}

/// Adds `token` to `tokens`, or makes it a part of the last one if the two belong together.
fn push_or_glue<'s>(tokens: &mut Vec<Token<'s>>, token: Token<'s>, source: &'s str) {
    if let Some(last) = tokens.last_mut().filter(|last| last.end() == token.start) {
        if let Some(kind) = glue(last, &token) {
            last.kind = kind;
            last.text = &source[last.start..token.end()];
            return;
        }
    }
    tokens.push(token);
}

/// Returns the kind of token that a lexeme is. `None` means white space or a plain comment.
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

/// Returns the kind of token that two touching ones make, if they belong together.
fn glue(left: &Token, right: &Token) -> Option<Kind> {
    match (left.text, right.text) {
        ("$", "crate") => Some(Kind::Name),
        ("$", _) if matches!(right.kind, Kind::Name | Kind::Keyword) => Some(Kind::Metavariable),
        (":", ":") | ("-" | "=", ">") | (".", ".") => Some(Kind::Punct),
        _ => None,
    }
}

/// Returns whether `word` is a keyword that cannot be part of a path.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(word,
        "as" | "async" | "await" | "break" | "const" | "continue" | "dyn" | "else" | "enum"
        | "extern" | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "match"
        | "mod" | "move" | "mut" | "pub" | "ref" | "return" | "static" | "struct" | "trait"
        | "true" | "type" | "unsafe" | "use" | "where" | "while")
}

/// Returns whether `character` is no part of a name. That splits a text into words without lexing it.
pub fn ends_word(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
