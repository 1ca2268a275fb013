//! What each library, and each macro that it exports, is called in the bundle.

use std::collections::{BTreeSet, HashSet};

use crate::cargo::Crate;
use crate::syntax::{imports, items, Item, ItemKind, Kind, Token, Tokens};

pub struct Library<'t> {
    /// Empty for the solution.
    pub module: String,
    pub exported_macros: BTreeSet<&'t str>,
    /// Every macro that it defines, exported or not.
    pub defined_macros: HashSet<&'t str>,
}

impl<'t> Library<'t> {
    pub fn new(module: String, tokens: &'t [Token<'t>]) -> Self {
        let mut library = Self {
            module,
            exported_macros: BTreeSet::new(),
            defined_macros: HashSet::new(),
        };
        if !library.is_solution() {
            library.find_macros(tokens);
        }
        library
    }

    pub fn is_solution(&self) -> bool {
        self.module.is_empty()
    }

    /// The path of its root, from anywhere in the bundle.
    pub fn path(&self) -> String {
        match self.is_solution() {
            true => "crate".to_owned(),
            false => format!("crate::{}", self.module),
        }
    }

    /// `#[macro_export]` puts a macro in the bundle's root, so it needs a name that is free there.
    pub fn exported_name(&self, name: &str) -> String {
        format!("{}_{name}", self.module)
    }

    /// The imports that give the exported macros their old names and paths back.
    pub fn macro_exports(&self) -> String {
        let export = |name: &&str| {
            let unique = self.exported_name(name.trim_start_matches("r#"));
            format!("pub use crate::{unique} as {name};\n")
        };
        self.exported_macros.iter().map(export).collect()
    }

    fn find_macros(&mut self, tokens: &'t [Token<'t>]) {
        for (at, token) in tokens.iter().enumerate() {
            self.find_macros(&token.inner);
            if !matches!(token.text, "#" | "macro_rules") {
                continue;
            }
            let item = Item::starting(&tokens[at..]).filter(|it| it.kind == ItemKind::MacroRules);
            let Some((item, name)) = item.and_then(|item| Some((item, item.name?))) else {
                continue;
            };
            self.defined_macros.insert(name.text);
            if name.kind == Kind::Name && item.attribute("macro_export").is_some() {
                self.exported_macros.insert(name.text);
            }
        }
    }
}

/// A module name for each crate: the one that its users know, unless the bundle's root has it.
pub fn module_names(crates: &[Crate], solution: &[Token]) -> Vec<String> {
    let mut declared: HashSet<&str> = HashSet::from(["std", "core", "alloc"]);
    for item in items(solution) {
        match item.kind {
            ItemKind::Use => declared.extend(imports(&item).iter().filter_map(|it| it.name())),
            ItemKind::Module | ItemKind::Type | ItemKind::Alias | ItemKind::Trait => {
                declared.insert(item.word());
            }
            _ => {}
        }
    }
    let written: HashSet<&str> = solution.flattened().into_iter().map(Token::word).collect();

    let mut names = vec![String::new()];
    for (index, krate) in crates.iter().enumerate().skip(1) {
        let alias = crates[0].dependencies.iter().find(|&(_, &to)| to == index);
        let alias = alias.map(|(alias, _)| alias);
        let mut name = alias
            .cloned()
            .unwrap_or_else(|| krate.target.name.replace('-', "_"));
        // Any other word of the solution might come through a glob, which a module would shadow.
        while declared.contains(&*name)
            || names.contains(&name)
            || alias != Some(&name) && written.contains(&*name)
        {
            name += "_crate";
        }
        names.push(name);
    }
    names
}
