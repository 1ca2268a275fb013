// The module that `copy.rs` adds to a macro crate, whose edition can be any. It prints each call in
// the bundler's text as a line of JSON, which `calls.rs` reads.

extern crate proc_macro;

pub use self::proc_macro::TokenStream;
use self::proc_macro::{Delimiter, Spacing, Span, TokenTree};
use std::cell::Cell;

thread_local! {
    /// Whether a macro is running. If its function calls another exported function, that is not a
    /// macro call, and is not printed.
    static IS_EXPANDING: Cell<bool> = Cell::new(false);
}

/// Marks a macro as running for as long as it lives, also if the macro panics.
struct Expanding;

impl Drop for Expanding {
    fn drop(&mut self) {
        IS_EXPANDING.set(false);
    }
}

/// Returns what `original` gives for `input`. `export` is the attribute that exports the macro.
pub fn record(
    export: &str,
    input: TokenStream,
    original: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenStream {
    let call = Span::call_site();
    if call.file() != FILE_NAME || IS_EXPANDING.replace(true) {
        return original(input);
    }
    let _expanding = Expanding;
    let input_tokens = input.clone().into_iter();
    let input_starts: Vec<String> = input_tokens.map(|it| start_of(it.span())).collect();
    let output = original(input);
    let mut pieces = Vec::new();
    flatten(output.clone(), &mut pieces);
    println!(
        r#"
bundler-call {{"export":{},"start":[{},{}],"input_starts":[{}],"output":[{}]}}"#,
        quoted(export),
        call.line(),
        call.column(),
        input_starts.join(","),
        pieces.join(",")
    );
    output
}

fn flatten(stream: TokenStream, pieces: &mut Vec<String>) {
    let mut tokens = stream.into_iter();
    while let Some(token) = tokens.next() {
        let start = start_of(token.span());
        let mut text = String::new();
        let kind = match token {
            TokenTree::Group(ref group) => {
                flatten_group(group, pieces);
                continue;
            }
            // A lifetime comes as two tokens.
            TokenTree::Punct(ref punct) if punct.as_char() == '\'' => {
                text.extend(tokens.next().map(|name| name.to_string()));
                "Word"
            }
            TokenTree::Punct(ref punct) if punct.spacing() == Spacing::Joint => "JoinedPunct",
            TokenTree::Punct(_) => "Punct",
            TokenTree::Ident(_) => "Word",
            TokenTree::Literal(_) => "Literal",
        };
        text.insert_str(0, &token.to_string());
        pieces.push(piece(kind, &text, &start));
    }
}

fn flatten_group(group: &proc_macro::Group, pieces: &mut Vec<String>) {
    let (opening, closing) = match group.delimiter() {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace => ("{", "}"),
        Delimiter::None => return flatten(group.stream(), pieces),
    };
    let span = group.span();
    pieces.push(piece("Opening", opening, &start_of(span)));
    flatten(group.stream(), pieces);
    let last_column = span.end().column().saturating_sub(1);
    pieces.push(piece("Closing", closing, &place(span, span.end().line(), last_column)));
}

fn piece(kind: &str, text: &str, start: &str) -> String {
    format!(r#"{{"kind":"{}","text":{},"start":{}}}"#, kind, quoted(text), start)
}

fn start_of(span: Span) -> String {
    place(span, span.line(), span.column())
}

/// Returns the position as JSON. It is `null` for a token from another file, and for one that the
/// macro has made up, which has the span of the whole call.
fn place(span: Span, line: usize, column: usize) -> String {
    let extent = |it: Span| (it.line(), it.column(), it.end().line(), it.end().column());
    if span.file() != FILE_NAME || extent(span) == extent(Span::call_site()) {
        return "null".to_owned();
    }
    format!("[{},{}]", line, column)
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from("\"");
    for character in text.chars() {
        if character < ' ' || character == '"' || character == '\\' {
            quoted += &format!("\\u{:04x}", character as u32);
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}
