//! What each crate, and each macro that it exports, is called in the bundle.

use std::collections::{BTreeSet, HashSet};

use super::scopes::Scopes;
use crate::cargo::Crate;
use crate::syntax::{imports, items, macro_definitions, Import, ItemKind, Kind, Token, Tokens};

/// Where a crate is found in the bundle.
pub struct Address<'t> {
    /// Empty for the solution, which is the root, and for a crate that the judge provides.
    pub module: String,
    /// The path of its root, from anywhere.
    pub path: String,
    /// The macros that are renamed. The solution's keep their names.
    pub exported_macros: BTreeSet<&'t str>,
}

impl Address<'_> {
    /// `#[macro_export]` puts a macro in the bundle's root, so it needs a name that is free there.
    pub fn exported_name(&self, name: &str) -> String {
        format!("{}_{}", self.module, name.trim_start_matches("r#"))
    }

    /// The imports that give the exported macros their old names and paths back.
    pub fn macro_exports(&self) -> String {
        let export =
            |name: &&str| format!("pub use crate::{} as {name};\n", self.exported_name(name));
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
        let mut macros = macro_definitions(&tokens[index]);
        macros.retain(|it| index != 0 && it.attribute("macro_export").is_some());
        let names = macros.iter().filter_map(|it| it.name);
        let names = names.filter(|name| name.kind == Kind::Name);
        addresses.push(Address {
            module,
            path,
            exported_macros: names.map(|name| name.text).collect(),
        });
    }
    addresses
}
