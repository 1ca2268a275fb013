//! Just enough of LLVM's text format to follow a program from symbol to symbol.

use std::collections::{BTreeMap, HashMap};

use super::dialect::llvm::{FOR_DEBUGGER, INTRINSIC};

/// The files of one program, the binary's own first.
pub struct ProgramIr<'a> {
    /// For each file, the text that defines each of its symbols.
    files: Vec<HashMap<&'a str, &'a str>>,
    texts: Vec<&'a str>,
}

/// A function or a piece of data.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// With its `@`.
    pub name: &'a str,
    pub file: usize,
    /// `None` if the program does not define it: it is in `std` or in the C library.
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

    /// All that it defines, in no order.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'a>> + '_ {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(file, definitions)| {
                let symbol = move |(&name, &text)| Symbol {
                    name,
                    file,
                    text: Some(text),
                };
                definitions.iter().map(symbol)
            })
    }

    /// The symbols in the definition of `symbol`, itself among them.
    pub fn references(&self, symbol: Symbol<'a>) -> impl Iterator<Item = Symbol<'a>> + '_ {
        let text = symbol.text.unwrap_or_default();
        let rests = text.match_indices('@').map(move |(at, _)| &text[at..]);
        rests.map(move |rest| self.symbol(&rest[..word_length(rest)], symbol.file))
    }

    /// `FILE:LINE` of a function, from the line tables.
    pub fn position_of(&self, function: Symbol) -> Option<String> {
        let after = |text: &'a str, start: &str| Some(text.split_once(start)?.1);
        let number = |text: &'a str| text.split(|c: char| !c.is_ascii_digit()).next();
        let node = |id: &str| {
            after(self.texts.get(function.file)?, &format!("\n!{id} = "))?
                .lines()
                .next()
        };
        let head = self.files[function.file]
            .get(function.name)?
            .lines()
            .next()?;
        let subprogram = node(number(after(head, " !dbg !")?)?)?;
        let file = after(
            node(number(after(subprogram, " file: !")?)?)?,
            "filename: \"",
        )?;
        let line = number(after(subprogram, " line: ")?)?;
        Some(format!("{}:{line}", unescaped(file.split('"').next()?)?))
    }

    /// What `name` means in a file. Constants have names that hold in their own file only.
    pub fn symbol(&self, name: &'a str, from: usize) -> Symbol<'a> {
        let mut files = [from].into_iter().chain(0..self.files.len());
        let found = files.find_map(|file| Some((file, *self.files[file].get(name)?)));
        Symbol {
            name,
            file: found.map_or(from, |(file, _)| file),
            text: found.map(|(_, text)| text),
        }
    }

    /// What runs without a call from Rust code: `main`, an allocator, and whatever else the linker
    /// or the loader finds by a fixed name or section. The key is the same in any crate.
    pub fn roots(&self) -> BTreeMap<String, Symbol<'a>> {
        let is_root = |symbol: &Symbol| {
            let head = symbol.head();
            let is_in_section =
                head.contains(", section \"") && !symbol.name.starts_with(INTRINSIC);
            symbol.is_function() && !symbol.is_mangled() || is_in_section || symbol.is_allocator()
        };
        let roots = self
            .symbols()
            .filter(|it| is_root(it) && it.name != FOR_DEBUGGER);
        roots.map(|it| (it.last_segment(), it)).collect()
    }
}

impl<'a> Symbol<'a> {
    /// For questions about the name alone.
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            file: 0,
            text: None,
        }
    }

    /// What a function returns, whether in registers or in its caller's memory.
    pub fn result_type(&self) -> Line<'a> {
        let head = self.head();
        let (before, after) = head.split_once(self.name).unwrap_or_default();
        let in_memory = after
            .split_once("sret(")
            .and_then(|it| it.1.split(')').next());
        let is_type = |word: &&str| {
            matches!(*word, "ptr" | "float" | "double")
                || word
                    .strip_prefix('i')
                    .is_some_and(|bits| bits.parse::<u32>().is_ok())
        };
        words(before)
            .into_iter()
            .filter(is_type)
            .chain(in_memory)
            .collect()
    }

    fn head(&self) -> &'a str {
        self.text
            .unwrap_or_default()
            .lines()
            .next()
            .unwrap_or_default()
    }

    pub fn is_function(&self) -> bool {
        self.text.is_some_and(|text| text.starts_with("define"))
    }

    /// A function's parameters and then its body, or the type and value of data as one line.
    pub fn lines(&self) -> Vec<Line<'a>> {
        let mut head = words(self.head());
        let is_start = |word: &&str| match self.is_function() {
            true => *word == self.name,
            false => matches!(*word, "constant" | "global" | "alias"),
        };
        head.drain(..head.iter().position(is_start).unwrap_or(0));
        if self.is_function() {
            head.retain(|word| word.starts_with('%'));
            head.insert(0, "parameters");
        }
        let mut lines = vec![head];
        for text in self.text.unwrap_or_default().lines().skip(1) {
            let line = words(text);
            match lines.last_mut() {
                // The arms of a `switch`.
                Some(last) if text.starts_with("    ") || text.starts_with("  ]") => {
                    last.extend(line)
                }
                _ if line.is_empty() || line.contains(&FOR_DEBUGGER) => {}
                _ => lines.push(line),
            }
        }
        lines
    }
}

/// The functions that a file defines or declares.
pub fn functions_in(file: &str) -> impl Iterator<Item = Symbol<'_>> {
    let is_head = |line: &&str| line.starts_with("define ") || line.starts_with("declare ");
    let rests = (file.lines().filter(is_head)).filter_map(|line| line.get(line.find('@')?..));
    rests.map(|rest| Symbol::named(&rest[..word_length(rest)]))
}

pub fn label<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.first().copied().filter(|_| line.get(1) == Some(&":"))
}

/// The function that a line calls by name.
pub fn callee<'a>(line: &Line<'a>) -> Option<&'a str> {
    let at = line.iter().position(|&word| word == "call")?;
    let name = line[at..]
        .iter()
        .find(|word| word.starts_with(['@', '%']))?;
    Some(*name).filter(|name| name.starts_with('@'))
}

pub fn is_indirect_call(line: &Line) -> bool {
    line.contains(&"call") && callee(line).is_none()
}

/// LLVM writes a byte that is not plain ASCII as `\XX`.
fn unescaped(text: &str) -> Option<String> {
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend(piece[2..].bytes());
    }
    String::from_utf8(bytes).ok()
}

fn definitions(file: &str) -> HashMap<&str, &str> {
    let (mut found, mut rest) = (HashMap::new(), file);
    while let Some((line, _)) = rest.split_once('\n') {
        let is_function = line.starts_with("define ");
        let length = rest
            .find(if is_function { "\n}" } else { "\n" })
            .unwrap_or(line.len());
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

fn words(line: &str) -> Line<'_> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    // A comment, metadata and a group of attributes come last.
    while !rest.is_empty() && !rest.starts_with([';', '!', '#']) {
        let (word, after) = rest.split_at(word_length(rest));
        rest = after;
        match word {
            "align" => {
                rest = rest
                    .trim_start()
                    .trim_start_matches(|c: char| c.is_ascii_digit())
            }
            // An attribute with arguments, such as `sret([16 x i8])`.
            _ if word.starts_with(char::is_alphabetic) && rest.starts_with('(') => {
                rest = rest.split_once(')').map_or("", |(_, after)| after);
            }
            "," => {}
            _ => words.push(word),
        }
        rest = rest.trim_start();
    }
    words
}

/// A word is a name, a number, a string, the start of an array type, or one other character.
pub fn word_length(text: &str) -> usize {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "%@_.$-+".contains(c);
    let plain = text.find(|c| !is_plain(c)).unwrap_or(text.len());
    if let Some(quoted) = text[plain..].strip_prefix('"') {
        return quoted
            .find('"')
            .map_or(text.len(), |length| plain + length + 2);
    }
    let after_count = text
        .strip_prefix('[')
        .map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    match after_count.and_then(|rest| rest.strip_prefix(" x")) {
        Some(rest) => text.len() - rest.len(),
        None => plain.max(text.chars().next().map_or(0, char::len_utf8)),
    }
}
