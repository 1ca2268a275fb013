//! What each crate, and each macro that it exports, is called in the bundle.

use std::collections::{BTreeMap, HashSet};

use super::scopes::Scopes;
use super::SOLUTION;
use crate::find::Crate;
use crate::syntax::{attribute_at, imports, items, Import, Item, ItemKind, Kind, Token, Tokens};

/// Where a crate is found in the bundle.
pub struct Address<'t> {
    /// The name of its module. It is empty for the solution, which is the root, and for a crate
    /// that the judge provides.
    pub module: String,
    /// The path of its root, from anywhere.
    pub path: String,
    /// The macros that are renamed. The solution's keep their names.
    pub exported_macros: Exports<'t>,
}

/// The exported macros by name, with the condition of each definition of that name.
type Exports<'t> = BTreeMap<&'t str, Vec<Predicates<'t>>>;

/// The `cfg` predicates that some code stands under, each in its brackets.
type Predicates<'t> = Vec<&'t str>;

impl Address<'_> {
    /// Returns the new name of an exported macro. `#[macro_export]` puts it in the bundle's root,
    /// so it needs a name that is free there.
    pub fn exported_name(&self, name: &str) -> String {
        format!("{}_{}", self.module, name.trim_start_matches("r#"))
    }

    /// Returns the imports that give the exported macros their old names and paths back.
    pub fn macro_exports(&self) -> String {
        let mut imports = String::new();
        for (name, definitions) in &self.exported_macros {
            if !definitions.iter().any(Vec::is_empty) {
                let all_of = |it: &Predicates| format!("all(all{})", it.join(", all"));
                let conditions = Vec::from_iter(definitions.iter().map(all_of));
                imports += &format!("#[cfg(any({}))]\n", conditions.join(", "));
            }
            imports += &format!("pub use crate::{} as {name};\n", self.exported_name(name));
        }
        imports
    }
}

/// Returns the address of each of `crates`, which have these `tokens`.
pub fn addresses<'t>(
    crates: &[Crate],
    tokens: &'t [Vec<Token<'t>>],
    scopes: &Scopes,
) -> Vec<Address<'t>> {
    let mut module_names = ModuleNames::new(crates, &tokens[SOLUTION], scopes);
    let mut addresses = Vec::new();
    for (index, krate) in crates.iter().enumerate() {
        let mut address = Address {
            module: String::new(),
            path: "crate".to_owned(),
            exported_macros: Exports::new(),
        };
        if krate.is_provided {
            address.path = format!("::{}", krate.name());
        } else if index != SOLUTION {
            address.module = module_names.choose(index);
            address.path = format!("crate::{}", address.module);
            find_exports(&tokens[index], Vec::new(), &mut address.exported_macros);
        }
        addresses.push(address);
    }
    addresses
}

/// Chooses names for the libraries' modules that do not clash with the solution's.
struct ModuleNames<'a> {
    crates: &'a [Crate<'a>],
    scopes: &'a Scopes<'a>,
    /// The names that the bundle's root has already.
    taken: HashSet<String>,
    /// Every word of the solution. Any of them may be a name from a glob import, which a new module
    /// of that name would shadow.
    written: HashSet<&'a str>,
}

impl<'a> ModuleNames<'a> {
    fn new(crates: &'a [Crate<'a>], solution: &'a [Token<'a>], scopes: &'a Scopes<'a>) -> Self {
        let mut taken = HashSet::from(["std", "core", "alloc"].map(String::from));
        for item in items(solution) {
            if item.kind == ItemKind::Use {
                taken.extend(imports(&item).iter().flat_map(Import::name).map(From::from));
            }
        }
        Self {
            crates,
            scopes,
            taken,
            written: solution.flattened().into_iter().map(Token::word).collect(),
        }
    }

    /// Returns the name that the solution knows a library by, with `_crate` added until it is free.
    fn choose(&mut self, library: usize) -> String {
        let mut dependencies = self.crates[SOLUTION].dependencies.iter();
        let dependency = dependencies.find(|&(_, &index)| index == library);
        let alias = dependency.map(|(alias, _)| alias);
        let means_something_else = |name: &String| {
            self.written.contains(name.as_str())
                && (alias != Some(name) || self.scopes.solution_hides(name, library))
        };
        let mut name = alias.map_or_else(|| self.crates[library].name(), String::clone);
        while means_something_else(&name) || self.taken.contains(&name) {
            name += "_crate";
        }
        self.taken.insert(name.clone());
        name
    }
}

/// Adds the exported macros in `tokens`, all of which stand under the predicates `around`.
fn find_exports<'t>(tokens: &'t [Token<'t>], mut around: Predicates<'t>, found: &mut Exports<'t>) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let Some(item) = item_with_attributes(&tokens[at..]) else {
            if let Some([_, _, inner_attribute]) = attribute_at(tokens, at) {
                around.extend(predicate(&inner_attribute.inner));
            } else if token.kind == Kind::Group {
                find_exports(&token.inner, around.clone(), found);
            }
            at += 1;
            continue;
        };
        let mut predicates = around.clone();
        predicates.extend(item.attributes().filter_map(predicate));
        let name = item.name.filter(|name| name.kind == Kind::Name);
        if let Some(name) = name.filter(|_| is_exported_macro(&item)) {
            found.entry(name.text).or_default().push(predicates.clone());
        }
        find_exports(item.declaration, predicates, found);
        at += item.tokens.len();
    }
}

/// Returns the item that `tokens` start with, if they start with one that has an attribute.
pub fn item_with_attributes<'t>(tokens: &'t [Token<'t>]) -> Option<Item<'t>> {
    if tokens.word(0) != "#" {
        return None;
    }
    Item::starting(tokens)
}

pub fn is_exported_macro(item: &Item) -> bool {
    item.kind == ItemKind::MacroRules && item.attribute("macro_export").is_some()
}

/// Returns the predicate of an attribute with this `content`, if it is a `cfg`.
fn predicate<'t>(content: &'t [Token<'t>]) -> Option<&'t str> {
    match content {
        // A predicate with a metavariable means nothing outside its macro.
        [name, group] if name.text == "cfg" && !group.text.contains('$') => Some(group.text),
        _ => None,
    }
}
