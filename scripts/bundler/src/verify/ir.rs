//! Just enough of LLVM's text format to follow a program from symbol to symbol.

use std::collections::{BTreeMap, HashMap};

use super::dialect::llvm::{FOR_DEBUGGER, INTRINSIC};

/// The files of one program, the binary's own first.
pub struct ProgramIr<'a> {
    /// For each file, the text that defines each of its symbols.
    files: Vec<HashMap<&'a str, &'a str>>,
    /// The whole text of each file.
    texts: Vec<&'a str>,
}

/// A function or a piece of data.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// Its name, with the `@`.
    pub name: &'a str,
    /// The index of the file that defines it, or else of the one that mentions it.
    pub file: usize,
    /// Its definition. It is `None` for a symbol of `std` or of the C library.
    pub text: Option<&'a str>,
}

/// The words of one instruction or label, without hints for the optimiser.
pub type Line<'a> = Vec<&'a str>;

impl<'a> ProgramIr<'a> {
    pub fn new(files: impl Iterator<Item = &'a str>) -> Self {
        let texts = Vec::from_iter(files);
        let files = texts.iter().map(|text| definitions(text)).collect();
        Self { files, texts }
    }

    /// Returns all symbols that the program defines, in no order.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'a>> + '_ {
        let files = self.files.iter().enumerate();
        files.flat_map(|(file, definitions)| {
            definitions.iter().map(move |(&name, &text)| Symbol {
                name,
                file,
                text: Some(text),
            })
        })
    }

    /// Returns the symbols in the definition of `symbol`, itself among them.
    pub fn references(&self, symbol: Symbol<'a>) -> impl Iterator<Item = Symbol<'a>> + '_ {
        let text = symbol.text.unwrap_or_default();
        let rests = text.match_indices('@').map(move |(at, _)| &text[at..]);
        rests.map(move |rest| self.symbol(&rest[..word_length(rest)], symbol.file))
    }

    /// Returns `FILE:LINE` of a function, if the line tables have it.
    pub fn position_of(&self, function: Symbol) -> Option<String> {
        let text = self.texts.get(function.file)?;
        let metadata = |id: &str| after(text, &format!("\n!{id} = "))?.lines().next();
        let definition = self.files[function.file].get(function.name)?;
        let head = definition.lines().next()?;
        let subprogram = metadata(number_after(head, " !dbg !")?)?;
        let file = metadata(number_after(subprogram, " file: !")?)?;
        let file_name = after(file, "filename: \"")?.split('"').next()?;
        let line = number_after(subprogram, " line: ")?;
        Some(format!("{}:{line}", unescaped(file_name)?))
    }

    /// Returns what `name` means in the file `from`. Constants have names that hold in their own
    /// file only.
    pub fn symbol(&self, name: &'a str, from: usize) -> Symbol<'a> {
        for file in [from].into_iter().chain(0..self.files.len()) {
            if let Some(&definition) = self.files[file].get(name) {
                let text = Some(definition);
                return Symbol { name, file, text };
            }
        }
        Symbol {
            name,
            file: from,
            text: None,
        }
    }

    /// Returns what runs without a call from Rust code: `main`, an allocator, and whatever else the
    /// linker or the loader finds by a fixed name or section. The key is the same in any crate.
    pub fn roots(&self) -> BTreeMap<String, Symbol<'a>> {
        let mut roots = BTreeMap::new();
        for symbol in self.symbols() {
            let has_fixed_name = symbol.is_function() && !symbol.is_mangled();
            let is_in_section =
                symbol.head().contains(", section \"") && !symbol.name.starts_with(INTRINSIC);
            let is_root = has_fixed_name || is_in_section || symbol.is_allocator();
            if is_root && symbol.name != FOR_DEBUGGER {
                roots.insert(symbol.last_segment(), symbol);
            }
        }
        roots
    }
}

impl<'a> Symbol<'a> {
    /// Makes a symbol without a definition, for questions about the name alone.
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            file: 0,
            text: None,
        }
    }

    /// Returns the type of a function's result, whether in registers or in its caller's memory.
    pub fn result_type(&self) -> Line<'a> {
        let (before_name, parameters) = self.head().split_once(self.name).unwrap_or_default();
        let mut result = words(before_name);
        result.retain(|word| is_scalar_type(word));
        let in_memory = after(parameters, "sret(");
        result.extend(in_memory.and_then(|rest| rest.split(')').next()));
        result
    }

    /// Returns the first line of the definition.
    fn head(&self) -> &'a str {
        let definition = self.text.unwrap_or_default();
        definition.lines().next().unwrap_or_default()
    }

    pub fn is_function(&self) -> bool {
        self.text.is_some_and(|text| text.starts_with("define"))
    }

    /// Returns a function's parameters and then its body, or the type and value of data as one
    /// line.
    pub fn lines(&self) -> Vec<Line<'a>> {
        let mut lines = vec![self.first_line()];
        for text in self.text.unwrap_or_default().lines().skip(1) {
            let line = words(text);
            let continues_switch = text.starts_with("    ") || text.starts_with("  ]");
            match lines.last_mut() {
                Some(switch) if continues_switch => switch.extend(line),
                _ if line.is_empty() || line.contains(&FOR_DEBUGGER) => {}
                _ => lines.push(line),
            }
        }
        lines
    }

    fn first_line(&self) -> Line<'a> {
        let mut line = words(self.head());
        if self.is_function() {
            let name_at = line.iter().position(|&word| word == self.name);
            line.drain(..name_at.unwrap_or(0));
            line.retain(|word| word.starts_with('%'));
            line.insert(0, "parameters");
        } else {
            let is_kind = |word: &&str| matches!(*word, "constant" | "global" | "alias");
            line.drain(..line.iter().position(is_kind).unwrap_or(0));
        }
        line
    }
}

/// Returns the functions that a file defines or declares.
pub fn functions_in(file: &str) -> impl Iterator<Item = Symbol<'_>> {
    let is_head = |line: &&str| line.starts_with("define ") || line.starts_with("declare ");
    let heads = file.lines().filter(is_head);
    let rests = heads.filter_map(|line| line.get(line.find('@')?..));
    rests.map(|rest| Symbol::named(&rest[..word_length(rest)]))
}

/// Returns the name of the block that `line` starts, if it is a label.
pub fn label<'a>(line: &Line<'a>) -> Option<&'a str> {
    match line[..] {
        [name, ":", ..] => Some(name),
        _ => None,
    }
}

/// Returns the function that `line` calls, if it calls one by name.
pub fn callee<'a>(line: &Line<'a>) -> Option<&'a str> {
    let mut from_call = line.iter().copied().skip_while(|&word| word != "call");
    let name = from_call.find(|word| word.starts_with(['@', '%']));
    name.filter(|name| name.starts_with('@'))
}

/// Tells whether `line` calls a function through a pointer.
pub fn is_indirect_call(line: &Line) -> bool {
    line.contains(&"call") && callee(line).is_none()
}

fn is_scalar_type(word: &str) -> bool {
    let bits = word.strip_prefix('i');
    matches!(word, "ptr" | "float" | "double") || bits.is_some_and(|it| it.parse::<u32>().is_ok())
}

/// Returns what follows the first `marker` in `text`.
fn after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker).map(|(_, rest)| rest)
}

/// Returns the digits that follow the first `marker` in `text`.
fn number_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let rest = after(text, marker)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()
}

fn after_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// Returns the value of a string, in which LLVM writes a byte that is not plain ASCII as `\XX`.
fn unescaped(text: &str) -> Option<String> {
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend(piece[2..].bytes());
    }
    String::from_utf8(bytes).ok()
}

/// Returns the text that defines each symbol of `file`, by the symbol's name.
fn definitions(file: &str) -> HashMap<&str, &str> {
    let mut found = HashMap::new();
    let mut rest = file;
    while let Some((line, _)) = rest.split_once('\n') {
        let is_function = line.starts_with("define ");
        let ending = if is_function { "\n}" } else { "\n" };
        let length = rest.find(ending).unwrap_or(line.len());
        if is_function || line.starts_with('@') {
            let from_name = &line[line.find('@').unwrap_or(0)..];
            let (name, after) = from_name.split_at(word_length(from_name));
            if !after.starts_with(" = external ") {
                found.insert(name, &rest[..length]);
            }
        }
        rest = &rest[length + 1..];
    }
    found
}

/// Splits a line into its words, and leaves out commas and hints.
fn words(line: &str) -> Line<'_> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    // A comment, metadata and a group of attributes come last.
    while !rest.is_empty() && !rest.starts_with([';', '!', '#']) {
        let word = &rest[..word_length(rest)];
        rest = &rest[word.len()..];
        match word {
            "align" => rest = after_digits(rest.trim_start()),
            // An attribute with arguments, such as `sret([16 x i8])`.
            _ if word.starts_with(char::is_alphabetic) && rest.starts_with('(') => {
                rest = after(rest, ")").unwrap_or_default();
            }
            "," => {}
            _ => words.push(word),
        }
        rest = rest.trim_start();
    }
    words
}

/// Returns the length of the word that `text` starts with. A word is a name, a number, a string,
/// the start of an array type such as `[16 x`, or one other character.
pub fn word_length(text: &str) -> usize {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "%@_.$-+".contains(c);
    let plain = text.find(|c| !is_plain(c)).unwrap_or(text.len());
    if let Some(quoted) = text[plain..].strip_prefix('"') {
        let closing = quoted.find('"');
        return closing.map_or(text.len(), |length| plain + length + 2);
    }
    let after_count = text.strip_prefix('[').map(after_digits);
    match after_count.and_then(|rest| rest.strip_prefix(" x")) {
        Some(rest) => text.len() - rest.len(),
        None => plain.max(text.chars().next().map_or(0, char::len_utf8)),
    }
}
