//! Just enough of LLVM's text format to follow a program from symbol to symbol.

use std::collections::{BTreeMap, HashMap};

use rustc_demangle::{demangle, try_demangle};

/// The files of one program, the binary's own first.
pub struct Program<'a> {
    /// For each file, the text that defines each of its symbols.
    files: Vec<HashMap<&'a str, &'a str>>,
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

impl<'a> Program<'a> {
    pub fn new(files: impl Iterator<Item = &'a str>) -> Self {
        Self {
            files: files.map(definitions).collect(),
        }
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
        let mut roots = BTreeMap::new();
        for (file, definitions) in self.files.iter().enumerate() {
            for (&name, &text) in definitions {
                let head = text.lines().next().unwrap_or_default();
                let is_unmangled = head.starts_with("define") && try_demangle(plain(name)).is_err();
                let is_in_section = head.contains(", section \"") && !name.starts_with("@llvm.");
                if is_unmangled || is_in_section || name.contains("___rustc") {
                    let symbol = Symbol {
                        name,
                        file,
                        text: Some(text),
                    };
                    roots.insert(symbol.last_segment(), symbol);
                }
            }
        }
        roots
    }
}

impl<'a> Symbol<'a> {
    pub fn path(&self) -> String {
        path_of(self.name)
    }

    pub fn last_segment(&self) -> String {
        self.path()
            .rsplit("::")
            .next()
            .unwrap_or_default()
            .to_owned()
    }

    /// The crate that holds its source, which is the first that its mangled name mentions.
    pub fn home(&self) -> Option<&'a str> {
        let (_, rest) = self
            .name
            .strip_prefix("@_R")?
            .split_once("Cs")?
            .1
            .split_once('_')?;
        let name = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[..rest.len() - name.len()].parse().ok()?;
        name.strip_prefix('_').unwrap_or(name).get(..length)
    }

    pub fn is_from_std(&self) -> bool {
        matches!(
            self.home(),
            None | Some("core" | "alloc" | "std" | "hashbrown")
        )
    }

    pub fn is_function(&self) -> bool {
        self.text.is_some_and(|text| text.starts_with("define"))
    }

    /// A function's parameters and then its body, or the type and value of data as one line.
    pub fn lines(&self) -> Vec<Line<'a>> {
        let mut lines = self.text.unwrap_or_default().lines().map(words);
        let mut head = lines.next().unwrap_or_default();
        let is_start = |word: &&str| match self.is_function() {
            true => *word == self.name,
            false => matches!(*word, "constant" | "global" | "alias"),
        };
        head.drain(..head.iter().position(is_start).unwrap_or(0));
        if self.is_function() {
            head.retain(|word| word.starts_with('%'));
            head.insert(0, "parameters");
        }
        [head]
            .into_iter()
            .chain(lines.filter(|line| !line.is_empty()))
            .collect()
    }
}

/// The Rust path of a symbol, or its plain name.
pub fn path_of(name: &str) -> String {
    format!("{:#}", demangle(plain(name)))
}

fn plain(name: &str) -> &str {
    name[1..].trim_matches('"')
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
fn word_length(text: &str) -> usize {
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
