//! Code that rustc may not have seen here: what stands under a `cfg` that is left to the judge, and
//! each call of a macro that depends on one, as a debug macro does.

use std::collections::{HashMap, HashSet};

use crate::syntax::{attribute_at, macro_definitions, Import, Item, ItemKind, Kind, Token, Tokens};

/// What a debug macro calls, which no import brings.
const FROM_STD: &str =
    "std core assert assert_eq cfg column concat dbg eprint eprintln file format \
    format_args line print println stringify write writeln";

/// The names that such code uses.
#[derive(Default)]
pub struct Unseen {
    /// Those that start a path. One that other code has too, and that is not called, is a variable.
    pub names: HashSet<String>,
    /// Methods, and the later segments of paths.
    pub members: HashSet<String>,
}

struct Search<'t> {
    /// The rules of each macro. For another name of a macro, just its first name.
    macros: HashMap<&'t str, Vec<&'t [Token<'t>]>>,
    conditional_macros: HashSet<&'t str>,
    unseen_code: Vec<&'t [Token<'t>]>,
    seen_names: HashSet<&'t str>,
}

impl Unseen {
    /// Adds those in the first `own_bytes` of a bundle.
    pub fn add(&mut self, tokens: &[Token], own_bytes: usize) {
        let mut search = Search::among(tokens);
        search.divide(&tokens[..tokens.partition_point(|it| it.start < own_bytes)]);
        while let Some(code) = search.unseen_code.pop() {
            self.note(code, &search.seen_names);
            let called = names_in(code).filter_map(|name| search.macros.remove(name));
            search.unseen_code.extend(called.flatten());
        }
    }

    pub(super) fn may_use(&self, import: &Import) -> bool {
        let may_be_trait = |name: &str| name == "_" || name.starts_with(char::is_uppercase);
        match import.name() {
            Some(name) => {
                self.names.contains(name) || may_be_trait(name) && !self.members.is_empty()
            }
            None => !self.names.is_empty() || !self.members.is_empty(),
        }
    }

    fn note(&mut self, code: &[Token], seen: &HashSet<&str>) {
        for (at, token) in code.iter().enumerate() {
            let (word, before) = (token.word(), code.word_before(at));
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
        let mut macros = HashMap::<_, Vec<_>>::new();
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
        let definitions = conditional_code(tokens)
            .into_iter()
            .flat_map(macro_definitions);
        let mut conditional_macros = HashSet::from_iter(definitions.map(|it| it.word()));
        loop {
            let is_conditional = |rules: &&'t [Token<'t>]| {
                names_in(rules).any(|it| conditional_macros.contains(it))
                    || !conditional_code(rules).is_empty()
            };
            let others = macros
                .iter()
                .filter(|it| !conditional_macros.contains(it.0));
            let found = others.filter(|it| it.1.iter().any(is_conditional));
            let found = Vec::from_iter(found.map(|it| *it.0));
            if found.is_empty() {
                return Self {
                    macros,
                    conditional_macros,
                    unseen_code: Vec::new(),
                    seen_names: HashSet::new(),
                };
            }
            conditional_macros.extend(found);
        }
    }

    /// A macro's rules count where it is called, and an import is no use of its name.
    fn divide(&mut self, tokens: &'t [Token<'t>]) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let is_idle = |it: &Item| matches!(it.kind, ItemKind::MacroRules | ItemKind::Use);
            let is_call =
                tokens.is_macro_call(at) && self.conditional_macros.contains(token.word());
            let call = is_call.then(|| &tokens[at..at + 3]);
            at += if let Some(item) = Item::starting(&tokens[at..]).filter(is_idle) {
                item.tokens.len()
            } else if let Some(code) = under_cfg(&tokens[at..]).or(call) {
                self.unseen_code.push(code);
                code.len()
            } else {
                if !matches!(tokens.word_before(at), "." | "::") {
                    self.seen_names.insert(token.word());
                }
                self.divide(&token.inner);
                1
            };
        }
    }
}

fn conditional_code<'t>(tokens: &'t [Token<'t>]) -> Vec<&'t [Token<'t>]> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        found.extend(under_cfg(&tokens[at..]));
        found.extend(conditional_code(&token.inner));
    }
    found
}

/// The item or statement that `tokens` start with, if it has a `cfg` that is not settled.
fn under_cfg<'t>(tokens: &'t [Token<'t>]) -> Option<&'t [Token<'t>]> {
    let attribute = attribute_at(tokens, 0)?;
    let content = attribute.inner(attribute.len() - 1);
    let is_settled = matches!(content.inner(1), [_, operands, ..] if operands.text == "()");
    (matches!(content.word(0), "cfg" | "cfg_attr") && !is_settled).then_some(())?;
    Some(match Item::starting(tokens) {
        _ if attribute.word(1) == "!" => tokens,
        Some(item) => item.tokens,
        None => tokens.split(|it| it.text == ";").next()?,
    })
}

fn names_in<'t>(tokens: &'t [Token<'t>]) -> impl Iterator<Item = &'t str> {
    let all = tokens.flattened().into_iter();
    all.filter(|it| it.kind == Kind::Name).map(Token::word)
}
