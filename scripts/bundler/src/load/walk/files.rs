//! Inlines the files that `include!` and `mod name;` name.

use std::path::Path;

use anyhow::Result;

use super::{inline, Context, Enclosure, Inliner};
use crate::load::attributes::{existence, rewritten, Attribute};
use crate::load::cfg::Condition;
use crate::load::modules::Folders;
use crate::syntax::{Item, Token, Tokens, TracedText};

impl Inliner<'_> {
    /// Replaces an `include!` by the file at `path`. `rest` starts with the macro's path, and `name_at`
    /// is the index of `include` in it. Returns the number of tokens replaced from that name on.
    pub(super) fn include(&mut self, path: &Path, rest: &[Token], name_at: usize) -> Result<usize> {
        let file = self.file.child(path)?;
        let mut text = inline(&file, &Folders::beside(path))?;
        let mut length = 3;
        if file.is_expression()? {
            text = text.between("(", ")");
        } else if rest.word(name_at + length) == ";" {
            length += 1;
        }
        self.edits.replace(rest[..name_at + length].range(), text);
        Ok(length)
    }

    /// Turns `mod name;` into `mod name { .. }`, once for each file that a `cfg` can choose.
    pub(super) fn module_file(
        &mut self,
        item: &Item,
        attributes: &[Attribute],
        context: Context,
    ) -> Result<()> {
        let name = item.word();
        let range = item.declaration.range();
        let header = &self.file.text[range.start..range.end - 1];
        let is_certain =
            context.enclosure == Enclosure::Code && existence(attributes) == Condition::ALWAYS;
        let mut versions = Vec::new();
        for module in context.folders.files(name, attributes) {
            let guard = match module.when {
                Condition::Open(predicate) => format!("#[cfg({predicate})]\n"),
                Condition::Settled(_) => String::new(),
            };
            if module.path.exists() {
                let file = self.file.child(&module.path)?;
                let text = inline(&file, &module.folders)?;
                versions.push(text.between(&format!("{guard}{header} {{\n"), "}"));
                continue;
            }
            // The text changes if a file appears in either place.
            let nested = module.path.with_extension("").join("mod.rs");
            self.file.reading.will_read(&nested);
            self.file.reading.will_read(&module.path);
            if is_certain && guard.is_empty() {
                let problem = format!("module `{name}` has no file");
                return Err(self.file.error_at(item.from_keyword[0].start, problem));
            }
            versions.push(format!("{guard}{header};").into()); // rustc complains if it is needed.
        }
        let mut text = TracedText::default();
        for version in &versions {
            if !text.is_empty() {
                text.push_str(&format!("\n{}", rewritten(attributes, "#")));
            }
            text.push(version);
        }
        if let Some(next_lines) = self.file.text[range.end..].strip_prefix('\n') {
            text.push_str(&format!(" // mod {name}"));
            if next_lines.starts_with(|c: char| c != '\n' && c != '}') {
                text.push_str("\n");
            }
        }
        self.edits.replace(range, text);
        Ok(())
    }
}
