//! Removes the names of types from an older rustc's IR. They hold paths, which a bundle changes.

use std::collections::HashMap;

use super::dialect::llvm::TYPE_DEFINITION;
use super::ir::word_length;

/// Returns `file` with each type name in its functions replaced by the type's definition.
pub fn without_named_types(file: &str) -> String {
    let definitions = file.lines().filter(|line| line.starts_with('%'));
    let types = HashMap::from_iter(definitions.filter_map(|it| it.rsplit_once(TYPE_DEFINITION)));
    let mut result = String::with_capacity(file.len());
    for line in file.split_inclusive('\n') {
        let is_in_function = line.starts_with("define ") || line.starts_with(' ');
        if is_in_function {
            expand(line, &types, &mut result);
        } else {
            result += line;
        }
    }
    result
}

/// Appends `text` to `result`, with the definition of each of `types` in place of its name.
fn expand(mut text: &str, types: &HashMap<&str, &str>, result: &mut String) {
    while !text.is_empty() {
        let (word, rest) = text.split_at(word_length(text));
        match types.get(word) {
            Some(definition) => expand(definition, types, result),
            None => *result += word,
        }
        text = rest;
    }
}
