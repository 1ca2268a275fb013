//! Code that rustc may not have seen here: what stands under a `cfg` that is left to the judge, and
//! each call of a macro that depends on one, as a debug macro does.

use std::collections::{HashMap, HashSet};

use crate::syntax::{attribute_at, macro_definitions, Import, Item, ItemKind, Kind, Token, Tokens};

/// The names from `std` that debug macros use. They need no import.
const FROM_STD: &str =
    "std core assert assert_eq cfg column concat dbg eprint eprintln file format \
    format_args line print println stringify write writeln";

/// The names that unseen code uses.
#[derive(Default)]
pub struct Unseen {
    /// The names that start a path. A name that is not called, and that also occurs in code which
    /// rustc has seen, is taken for a variable and left out.
    pub names: HashSet<String>,
    /// Methods, and the later segments of paths.
    pub members: HashSet<String>,
}

/// The state of a search for such code.
struct Search<'t> {
    macros: Macros<'t>,
    /// The names of the macros that depend on a `cfg`.
    conditional_macros: HashSet<&'t str>,
    unseen_code: Vec<&'t [Token<'t>]>,
    /// The words of all other code.
    seen_names: HashSet<&'t str>,
}

/// The rules of the macros of each name. For a name that `as` gives to a macro, the entry holds the
/// macro's original name instead of rules.
type Macros<'t> = HashMap<&'t str, Vec<&'t [Token<'t>]>>;

impl Unseen {
    /// Adds the names that unseen code uses. `tokens` are those of the whole bundle, and the search
    /// starts from its first `own_bytes`, which are the user's code.
    pub fn add(&mut self, tokens: &[Token], own_bytes: usize) {
        let mut search = Search::among(tokens);
        search.divide(&tokens[..tokens.partition_point(|it| it.start < own_bytes)]);
        while let Some(code) = search.unseen_code.pop() {
            self.note(code, &search.seen_names);
            let called = names_in(code).filter_map(|name| search.macros.remove(name));
            search.unseen_code.extend(called.flatten());
        }
    }

    /// Tells whether such code may need `import`.
    pub(super) fn may_use(&self, import: &Import) -> bool {
        let may_be_trait = |name: &str| name == "_" || name.starts_with(char::is_uppercase);
        match import.name() {
            Some(name) => {
                self.names.contains(name) || may_be_trait(name) && !self.members.is_empty()
            }
            None => !self.names.is_empty() || !self.members.is_empty(),
        }
    }

    /// Adds the names in `code`. `seen` has the words of the code that rustc has seen.
    fn note(&mut self, code: &[Token], seen: &HashSet<&str>) {
        for (at, token) in code.iter().enumerate() {
            let word = token.word();
            let before = code.word_before(at);
            let is_called = matches!(code.word(at + 1), "(" | "::");
            let is_fragment = before == ":" && code.word_before(at - 1).starts_with('$');
            match token.kind {
                Kind::Group if before == "#" && token.inner.word(0) == "cfg" => {}
                Kind::Group => self.note(&token.inner, seen),
                Kind::Literal => {
                    let placeholders = word.split('{').skip(1);
                    let captured = placeholders.filter_map(|it| it.split([':', '}']).next());
                    let new = captured.filter(|it| !it.is_empty() && !seen.contains(it));
                    self.names.extend(new.map(str::to_owned));
                }
                Kind::Name if is_fragment || FROM_STD.split(' ').any(|it| it == word) => {}
                Kind::Name if before == "::" || before == "." && is_called => {
                    self.members.insert(word.to_owned());
                }
                Kind::Name if before != "." && (is_called || !seen.contains(word)) => {
                    self.names.insert(word.to_owned());
                }
                _ => {}
            }
        }
    }
}

impl<'t> Search<'t> {
    fn among(tokens: &'t [Token<'t>]) -> Self {
        let macros = macros_in(tokens);
        Self {
            conditional_macros: conditional_macros(tokens, &macros),
            macros,
            unseen_code: Vec::new(),
            seen_names: HashSet::new(),
        }
    }

    /// Sorts `tokens` into unseen code and seen names.
    fn divide(&mut self, tokens: &'t [Token<'t>]) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            // A macro's rules count where it is called, and an import is no use of its name.
            let is_skipped = |it: &Item| matches!(it.kind, ItemKind::MacroRules | ItemKind::Use);
            if let Some(item) = Item::starting(&tokens[at..]).filter(is_skipped) {
                at += item.tokens.len();
            } else if let Some(code) = self.unseen_code_starting(&tokens[at..]) {
                self.unseen_code.push(code);
                at += code.len();
            } else {
                if !matches!(tokens.word_before(at), "." | "::") {
                    self.seen_names.insert(token.word());
                }
                self.divide(&token.inner);
                at += 1;
            }
        }
    }

    /// Returns the unseen code that `tokens` start with, if they start with any.
    fn unseen_code_starting(&self, tokens: &'t [Token<'t>]) -> Option<&'t [Token<'t>]> {
        if tokens.is_macro_call(0) && self.conditional_macros.contains(tokens.word(0)) {
            return Some(&tokens[..3]);
        }
        under_cfg(tokens)
    }
}

fn macros_in<'t>(tokens: &'t [Token<'t>]) -> Macros<'t> {
    let mut macros = Macros::new();
    for definition in macro_definitions(tokens) {
        let rules = macros.entry(definition.word()).or_default();
        rules.push(definition.content());
    }
    for words in tokens.flattened().windows(3) {
        if words[1].text == "as" && macros.contains_key(words[0].word()) {
            let rules = macros.entry(words[2].word()).or_default();
            rules.push(std::slice::from_ref(words[0]));
        }
    }
    macros
}

/// Returns the names of the `macros` that are defined under a `cfg`, that hold one, or that use
/// such a macro.
fn conditional_macros<'t>(tokens: &'t [Token<'t>], macros: &Macros<'t>) -> HashSet<&'t str> {
    let mut conditional = HashSet::new();
    for code in conditional_code(tokens) {
        conditional.extend(macro_definitions(code).iter().map(Item::word));
    }
    loop {
        let known = conditional.len();
        for (&name, definitions) in macros {
            let is_conditional = |rules: &&'t [Token<'t>]| {
                names_in(rules).any(|it| conditional.contains(it))
                    || !conditional_code(rules).is_empty()
            };
            if !conditional.contains(name) && definitions.iter().any(is_conditional) {
                conditional.insert(name);
            }
        }
        if conditional.len() == known {
            return conditional;
        }
    }
}

/// Returns each piece of code, at any depth, that stands under a `cfg` which is not settled.
fn conditional_code<'t>(tokens: &'t [Token<'t>]) -> Vec<&'t [Token<'t>]> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        found.extend(under_cfg(&tokens[at..]));
        found.extend(conditional_code(&token.inner));
    }
    found
}

/// Returns the item or statement that `tokens` start with, if it has a `cfg` that is not settled.
fn under_cfg<'t>(tokens: &'t [Token<'t>]) -> Option<&'t [Token<'t>]> {
    let attribute = attribute_at(tokens, 0)?;
    let content = attribute.inner(attribute.len() - 1);
    // The loader writes `all()` or `any()` for a predicate that it has settled.
    let is_settled = matches!(content.inner(1), [_, operands, ..] if operands.text == "()");
    if is_settled || !matches!(content.word(0), "cfg" | "cfg_attr") {
        return None;
    }
    let is_inner_attribute = attribute.word(1) == "!";
    if is_inner_attribute {
        return Some(tokens);
    }
    match Item::starting(tokens) {
        Some(item) => Some(item.tokens),
        None => tokens.split(|token| token.text == ";").next(),
    }
}

fn names_in<'t>(tokens: &'t [Token<'t>]) -> impl Iterator<Item = &'t str> {
    let all = tokens.flattened().into_iter();
    all.filter(|it| it.kind == Kind::Name).map(Token::word)
}
