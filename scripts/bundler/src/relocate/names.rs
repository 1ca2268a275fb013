//! What each crate, and each macro that it exports, is called in the bundle.

use std::collections::{BTreeMap, HashSet};

use super::scopes::Scopes;
use crate::find::Crate;
use crate::syntax::{attribute_at, imports, items, Import, Item, ItemKind, Kind, Token, Tokens};

/// Where a crate is found in the bundle.
pub struct Address<'t> {
    /// Empty for the solution, which is the root, and for a crate that the judge provides.
    pub module: String,
    /// The path of its root, from anywhere.
    pub path: String,
    /// The macros that are renamed. The solution's keep their names.
    pub exported_macros: Exports<'t>,
}

/// For each name, and each macro of that name, the `cfg` predicates that it stands under.
type Exports<'t> = BTreeMap<&'t str, Vec<Vec<&'t str>>>;

impl Address<'_> {
    /// `#[macro_export]` puts a macro in the bundle's root, so it needs a name that is free there.
    pub fn exported_name(&self, name: &str) -> String {
        format!("{}_{}", self.module, name.trim_start_matches("r#"))
    }

    /// The imports that give the exported macros their old names and paths back.
    pub fn macro_exports(&self) -> String {
        let export = |(name, definitions): (&&str, &Vec<Vec<&str>>)| {
            let import = format!("pub use crate::{} as {name};\n", self.exported_name(name));
            if definitions.iter().any(Vec::is_empty) {
                return import;
            }
            let conditions = definitions
                .iter()
                .map(|it| format!("all{}", it.join(", all")));
            let conditions = Vec::from_iter(conditions.map(|it| format!("all({it})")));
            format!("#[cfg(any({}))]\n{import}", conditions.join(", "))
        };
        self.exported_macros.iter().map(export).collect()
    }
}

/// A library's module gets the name that the solution knows it by, if that is free.
pub fn addresses<'t>(
    crates: &[Crate],
    tokens: &'t [Vec<Token<'t>>],
    scopes: &Scopes,
) -> Vec<Address<'t>> {
    let mut taken = HashSet::from(["std", "core", "alloc"].map(String::from));
    for item in items(&tokens[0]) {
        if item.kind == ItemKind::Use {
            taken.extend(imports(&item).iter().flat_map(Import::name).map(From::from));
        }
    }
    let written: HashSet<&str> = tokens[0].flattened().into_iter().map(Token::word).collect();

    let mut addresses = Vec::new();
    for (index, krate) in crates.iter().enumerate() {
        let alias = crates[0].dependencies.iter().find(|&(_, &to)| to == index);
        let alias = alias.map(|(alias, _)| alias);
        // Any other word of the solution might come through a glob, which a module would shadow.
        let is_in_use = |name: &String| {
            written.contains(&**name) && (alias != Some(name) || scopes.solution_hides(name, index))
        };
        let (module, path) = if index == 0 {
            (String::new(), "crate".to_owned())
        } else if krate.is_provided {
            (String::new(), format!("::{}", krate.name()))
        } else {
            let mut name = alias.cloned().unwrap_or_else(|| krate.name());
            while is_in_use(&name) || !taken.insert(name.clone()) {
                name += "_crate";
            }
            (name.clone(), format!("crate::{name}"))
        };
        let mut exported_macros = Exports::new();
        if index != 0 {
            find_exports(&tokens[index], Vec::new(), &mut exported_macros);
        }
        addresses.push(Address {
            module,
            path,
            exported_macros,
        });
    }
    addresses
}

/// `around` are the predicates that all of `tokens` stand under, each in its brackets.
fn find_exports<'t>(tokens: &'t [Token<'t>], mut around: Vec<&'t str>, found: &mut Exports<'t>) {
    let predicate = |content: &'t [Token<'t>]| match content {
        // One with a metavariable means nothing outside its macro.
        [name, it] if name.text == "cfg" && !it.text.contains('$') => Some(it.text),
        _ => None,
    };
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let item = (token.text == "#").then(|| Item::starting(&tokens[at..]));
        let Some(item) = item.flatten() else {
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
        let is_exported =
            item.kind == ItemKind::MacroRules && item.attribute("macro_export").is_some();
        if let Some(name) = item.name.filter(|it| is_exported && it.kind == Kind::Name) {
            found.entry(name.text).or_default().push(predicates.clone());
        }
        find_exports(item.declaration, predicates, found);
        at += item.tokens.len();
    }
}
