//! Rewrites attributes for the bundle. Each `cfg_attr` is split into the attributes that it holds,
//! and those that a bundle cannot use are dropped.

use super::cfg::Condition;
use super::file::File;
use super::reading::Environment;
use crate::syntax::{Item, Token, Tokens};

/// One attribute, taken out of any `cfg_attr` around it.
pub struct Attribute<'t> {
    /// The condition of those `cfg_attr`s.
    pub when: Condition,
    /// The tokens between its brackets.
    pub content: &'t [Token<'t>],
    file: &'t File<'t>,
    /// The crate whose features apply.
    cfg_of: Environment<'t>,
}

impl<'t> Attribute<'t> {
    /// Returns the attributes that the content of one `#[..]` can stand for.
    pub fn unfolded(
        content: &'t [Token<'t>],
        file: &'t File<'t>,
        cfg_of: Environment<'t>,
    ) -> Vec<Self> {
        let parts = content.inner(1).comma_separated();
        let ("cfg_attr", [predicate, wrapped @ ..]) = (content.word(0), &parts[..]) else {
            return vec![Self {
                when: Condition::ALWAYS,
                content,
                file,
                cfg_of,
            }];
        };
        let outer = Condition::of(predicate, &file.text, cfg_of);
        let unfolded = wrapped
            .iter()
            .flat_map(|part| Self::unfolded(part, file, cfg_of));
        unfolded
            .map(|inner| Self {
                when: Condition::all([outer.clone(), inner.when]),
                ..inner
            })
            .filter(|attribute| attribute.when != Condition::NEVER)
            .collect()
    }

    /// Returns the outer attributes of `item`.
    pub fn on(item: &Item<'t>, file: &'t File<'t>, cfg_of: Environment<'t>) -> Vec<Self> {
        item.attributes()
            .flat_map(|content| Self::unfolded(content, file, cfg_of))
            .collect()
    }

    /// Returns the condition under which this attribute lets its item exist.
    pub fn allows_item(&self) -> Condition {
        let allows = match (self.content.word(0), self.content.word(1)) {
            ("cfg", "(") => self.predicate(),
            ("test" | "bench", "") => Condition::NEVER,
            _ => Condition::ALWAYS,
        };
        Condition::any([self.when.clone().negated(), allows])
    }

    /// Returns the attribute as the bundle needs it, or `None` if it goes. `hash` is `#` or `#!`.
    pub fn rewritten(&self, hash: &str) -> Option<String> {
        let is_library = self.file.krate.is_library();
        let content = match self.content.word(0) {
            "cfg" if self.predicate() == Condition::ALWAYS => return None,
            "cfg" => format!("cfg({})", self.predicate()),
            // The module is inline now.
            "path" => return None,
            // These lints could fail the bundle, which has lost doc comments and holds other
            // people's code.
            "deny" | "forbid" => return None,
            "warn" => format!("allow({})", self.lints_that_may_deny()?),
            "doc" if is_library || self.content.word(2) == "include_str" => return None,
            // Under a tool's attribute, rustc would not let a path name an exported macro.
            "rustfmt" | "clippy" if is_library => return None,
            // A library is no longer a crate.
            "crate_name" | "crate_type" if is_library => return None,
            "no_std" | "feature" | "recursion_limit" | "type_length_limit" if is_library => {
                let attribute = self.spelled(hash, &self.file.text[self.content.range()]);
                self.file.reading.notes.borrow_mut().crate_attributes += &attribute;
                return None;
            }
            _ => self.file.text[self.content.range()].to_owned(),
        };
        Some(self.spelled(hash, &content))
    }

    /// Writes an attribute with `content`, under the condition of this one.
    fn spelled(&self, hash: &str, content: &str) -> String {
        match &self.when {
            Condition::Open(predicate) => format!("{hash}[cfg_attr({predicate}, {content})]"),
            Condition::Settled(_) => format!("{hash}[{content}]"),
        }
    }

    /// Returns the lints of this `warn` that may be errors by default, joined by commas. Dropping
    /// the attribute would make them errors again. `None` means that there are none: a tool's lints
    /// and the `missing_*` lints are taken never to stop a build.
    fn lints_that_may_deny(&self) -> Option<String> {
        let lints = self.content.inner(1).comma_separated().into_iter();
        let names = lints.filter(|it| it.len() == 1).map(|it| it.word(0));
        let names = Vec::from_iter(names.filter(|&name| !name.starts_with("missing_")));
        if names.is_empty() {
            return None;
        }
        Some(names.join(", "))
    }

    /// Returns the condition of this attribute, which is a `cfg`.
    fn predicate(&self) -> Condition {
        let parts = self.content.inner(1).comma_separated().into_iter();
        Condition::all(parts.map(|part| Condition::of(part, &self.file.text, self.cfg_of)))
    }
}

/// Returns the condition under which the item that carries `attributes` exists.
pub fn existence(attributes: &[Attribute]) -> Condition {
    Condition::all(attributes.iter().map(Attribute::allows_item))
}

/// Returns those of `attributes` that the bundle needs, on one line.
pub fn rewritten(attributes: &[Attribute], hash: &str) -> String {
    let kept: Vec<String> = attributes
        .iter()
        .filter_map(|it| it.rewritten(hash))
        .collect();
    kept.join(" ")
}
