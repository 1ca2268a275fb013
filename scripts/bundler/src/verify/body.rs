//! A function or a constant in the forms that are compared, from the loosest to the strictest.

use std::collections::HashMap;

use super::dialect::{library, llvm};
use super::flow::essence;
use super::ir::{callee, label, Line, Symbol};
use super::messages::without_messages;

/// One thing that a body does, or one value of a constant.
pub struct Step<'a> {
    /// The instruction without its operands. It is empty for a step that only moves data.
    pub operation: String,
    pub constants: Vec<&'a str>,
    pub symbols: Vec<&'a str>,
}

/// What is compared of a function or a constant.
#[derive(Default)]
pub struct Body<'a> {
    /// Calls, branches, arithmetic and constants, which do not depend on where data is kept.
    pub steps: Vec<Step<'a>>,
    /// Every word of every instruction, without the names of variables and symbols.
    pub shape: Vec<&'a str>,
    /// The numbers in address arithmetic, which are not in the shape.
    pub offsets: Vec<&'a str>,
    /// For each use of a variable, the number of that variable in the order of first use.
    pub flow: Vec<usize>,
    /// The indices in `flow` of the uses by a drop.
    pub dropped: Vec<usize>,
}

/// The variables of a function, while its lines are read.
#[derive(Default)]
struct Variables<'a> {
    /// The number of each variable, in the order of first use.
    numbers: HashMap<&'a str, usize>,
    /// The type of each slot on the stack that has not been used yet. A slot counts only from then.
    unused_slots: HashMap<&'a str, Line<'a>>,
}

impl<'a> Body<'a> {
    /// Reduces the definition of `symbol`. A call is left out if its callee `only_frees` memory.
    pub fn of(symbol: Symbol<'a>, only_frees: impl Fn(&'a str) -> bool) -> Self {
        let mut lines = symbol.lines();
        lines.retain(|line| !callee(line).is_some_and(&only_frees));
        let lines = without_messages(essence(lines));
        let labels: HashMap<&str, usize> = lines.iter().filter_map(label).zip(0..).collect();
        let path = symbol.path();
        let has_type_ids = library::WITH_TYPE_IDS.iter().any(|it| path.contains(it));

        let mut body = Self::default();
        let mut variables = Variables::default();
        for mut line in lines {
            match &mut line[..] {
                [name, "=", "alloca", slot @ ..] => {
                    variables.unused_slots.insert(*name, slot.to_vec());
                    continue;
                }
                // A type's id depends on its path, which the bundle changes.
                ["store", "i64" | "i128", id, ..] if has_type_ids => *id = "0",
                _ => {}
            }
            if let Some(step) = step(&line, &labels) {
                if step.is_drop() {
                    body.dropped.push(body.flow.len());
                }
                body.steps.push(step);
            }
            body.add_words(line, &mut variables);
        }
        body
    }

    /// Adds the words of `line` to the offsets, the shape and the flow.
    fn add_words(&mut self, mut line: Line<'a>, variables: &mut Variables<'a>) {
        if line.contains(&"getelementptr") {
            let numbers = line.extract_if(.., |word| word.parse::<i64>().is_ok());
            self.offsets.extend(numbers);
        }
        let after_label = usize::from(label(&line).is_some());
        for &word in &line[after_label..] {
            let is_name = word.starts_with(['%', '@']);
            self.shape.push(if is_name { &word[..1] } else { word });
            if word.starts_with('%') {
                let next_number = variables.numbers.len();
                let number = variables.numbers.entry(word).or_insert(next_number);
                self.flow.push(*number);
                let slot = variables.unused_slots.remove(word);
                self.shape.extend(slot.unwrap_or_default());
            }
        }
    }
}

impl Step<'_> {
    pub fn is_drop(&self) -> bool {
        let callee = self.symbols.first().filter(|_| self.operation == "call");
        callee.is_some_and(|name| Symbol::named(name).is_drop())
    }
}

/// Returns the step of `line`, or `None` if it only moves data which is not constant. `labels` has
/// the number of each block.
fn step<'a>(line: &Line<'a>, labels: &HashMap<&str, usize>) -> Option<Step<'a>> {
    let words = match &line[..] {
        [_, ":"] => &[":"][..],
        [_, "=", words @ ..] | words => words,
    };
    let mut constants: Vec<&str> = words.iter().copied().filter(|it| is_constant(it)).collect();
    let mut symbols = Vec::from_iter(words.iter().copied().filter(|it| it.starts_with('@')));
    let operation = match words[0] {
        "call" if symbols.iter().any(|it| it.starts_with(llvm::COPY)) => {
            symbols.remove(0);
            constants.clear();
            String::new()
        }
        "parameters" | "getelementptr" | "extractvalue" | "load" => {
            constants.clear();
            String::new()
        }
        "insertvalue" => {
            constants.pop(); // The index.
            String::new()
        }
        "store" => String::new(),
        // A `bool` has another width in memory.
        "trunc" | "zext" if words.contains(&"i1") => String::new(),
        // The types in these depend on how values are passed or stored, so only the operation is
        // kept.
        "call" | "ret" | "constant" | "global" => words[0].to_owned(),
        _ => without_operands(words, labels),
    };
    let is_plain_move = operation.is_empty() && constants.is_empty() && symbols.is_empty();
    (!is_plain_move).then_some(Step {
        operation,
        constants,
        symbols,
    })
}

fn is_constant(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        || word.starts_with("c\"")
        || matches!(word, "true" | "false" | "null" | "zeroinitializer")
}

/// Spells an instruction without variables, constants and symbols, and with its blocks by number.
fn without_operands(words: &[&str], labels: &HashMap<&str, usize>) -> String {
    let mut kept = Vec::new();
    for &word in words {
        if let Some(name) = word.strip_prefix('%') {
            kept.extend(labels.get(name).map(|number| format!("block{number}")));
        } else if !is_constant(word) && !word.starts_with('@') {
            kept.push(word.to_owned());
        }
    }
    kept.join(" ")
}
