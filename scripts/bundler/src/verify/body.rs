//! A function or a constant in the forms that are compared, from the loosest to the strictest.

use std::collections::HashMap;

use super::ir::{path_of, Line, Symbol};

/// One thing that a body does, or one value of a constant.
pub struct Step<'a> {
    /// Empty for a step that only moves data.
    pub operation: String,
    pub constants: Vec<&'a str>,
    pub symbols: Vec<&'a str>,
}

pub struct Body<'a> {
    /// Calls, branches, arithmetic and constants, which do not depend on where data is kept.
    pub steps: Vec<Step<'a>>,
    /// Every word of every instruction, without the names of variables and symbols.
    pub shape: Vec<&'a str>,
    /// The numbers in address arithmetic, which are not in the shape.
    pub offsets: Vec<&'a str>,
    /// For each use of a variable, the number of that variable in the order of first use.
    pub flow: Vec<usize>,
}

impl<'a> Body<'a> {
    pub fn of(symbol: Symbol<'a>) -> Self {
        let lines = without_messages(symbol.lines());
        let labels: Vec<&str> = lines.iter().filter_map(label).collect();
        let labels: HashMap<&str, usize> = labels.into_iter().zip(0..).collect();
        let path = symbol.path();
        let has_type_ids = path.contains("core::any::") || path.contains("core::error::");

        let (mut steps, mut shape, mut flow) = (Vec::new(), Vec::new(), Vec::new());
        let (mut slots, mut numbers, mut offsets) = (HashMap::new(), HashMap::new(), Vec::new());
        for mut line in lines {
            if let [name, "=", "alloca", slot @ ..] = &line[..] {
                slots.insert(*name, slot.to_vec()); // It counts where it is used, if it is.
                continue;
            } else if let (true, ["store", "i128", id, ..]) = (has_type_ids, &mut line[..]) {
                *id = "0";
            }
            steps.extend(step(&line, &labels));
            if line.contains(&"getelementptr") {
                offsets.extend(line.extract_if(.., |word| word.parse::<i64>().is_ok()));
            }
            for &word in line.iter().skip(usize::from(label(&line).is_some())) {
                let is_name = word.starts_with(['%', '@']);
                shape.push(if is_name { &word[..1] } else { word });
                if word.starts_with('%') {
                    let count = numbers.len();
                    flow.push(*numbers.entry(word).or_insert(count));
                    shape.extend(slots.remove(word).unwrap_or_default());
                }
            }
        }
        Self {
            steps,
            shape,
            offsets,
            flow,
        }
    }
}

impl Step<'_> {
    /// For a message.
    pub fn describe(&self) -> String {
        let symbols = self.symbols.iter().map(|name| path_of(name));
        let constants = self
            .constants
            .iter()
            .map(|it| it.strip_prefix('c').unwrap_or(it).to_owned());
        let words = [self.operation.clone()]
            .into_iter()
            .chain(symbols.filter(|it| it.contains("::")));
        let text = words.chain(constants).collect::<Vec<_>>().join(" ");
        format!("{:.120}", text.trim())
    }
}

fn label<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.first().copied().filter(|_| line.get(1) == Some(&":"))
}

/// `None` for an instruction that only moves data which is not constant.
fn step<'a>(line: &Line<'a>, labels: &HashMap<&str, usize>) -> Option<Step<'a>> {
    let words = match &line[..] {
        [_, ":"] => &[":"][..],
        [_, "=", words @ ..] | words => words,
    };
    let is_constant = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            || word.starts_with("c\"")
            || matches!(*word, "true" | "false" | "null" | "zeroinitializer")
    };
    let mut constants: Vec<&str> = words.iter().copied().filter(is_constant).collect();
    let mut symbols = Vec::from_iter(words.iter().copied().filter(|it| it.starts_with('@')));
    let operation = match words[0] {
        "call" if symbols.iter().any(|it| it.starts_with("@llvm.memcpy")) => {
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
        // A `bool` has another width in memory.
        "store" => String::new(),
        "trunc" | "zext" if words.contains(&"i1") => String::new(),
        // Their types say how values are passed.
        "call" | "ret" | "constant" | "global" => words[0].to_owned(),
        _ => {
            let shown = |word: &&str| match word.strip_prefix('%') {
                Some(name) => labels.get(name).map(|number| format!("block{number}")),
                None => (!is_constant(word) && !word.starts_with('@')).then(|| word.to_string()),
            };
            words.iter().filter_map(shown).collect::<Vec<_>>().join(" ")
        }
    };
    let is_plain_move = operation.is_empty() && constants.is_empty() && symbols.is_empty();
    (!is_plain_move).then_some(Step {
        operation,
        constants,
        symbols,
    })
}

/// Drops the texts of panics, and the format strings for stderr. Both hold positions and quoted
/// source, as in `assert!` and `dbg!`, and no judge reads them.
fn without_messages(lines: Vec<Line>) -> Vec<Line> {
    let callee = |line: &Line| {
        let name = line.iter().find(|word| word.starts_with('@'));
        name.filter(|it| line.contains(&"call") && !it.starts_with("@llvm."))
            .map(|it| path_of(it))
    };
    let is_panic = |path: String| path.contains("::panicking::") || path.contains("::panic_cold_");
    let prepares_message = |line: &Line| {
        let is_formatting = |path: String| {
            let path = path.trim_start_matches('<');
            path.starts_with("core::fmt::Arguments") || path.starts_with("core::fmt::rt::")
        };
        let is_indirect_call =
            || line.contains(&"call") && !line.iter().any(|it| it.starts_with('@'));
        label(line).is_none()
            && !line.contains(&"alloca")
            && callee(line).map_or(!is_indirect_call(), is_formatting)
    };
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        if line == ["unreachable"] && kept.last().and_then(callee).is_some_and(is_panic) {
            kept.pop();
            while kept.pop_if(|line| prepares_message(line)).is_some() {}
            kept.push(vec!["panic"]);
        } else if line.iter().any(|word| word.contains("2io5stdio7")) {
            // The mangled `io::stdio::_eprint`. The call before it takes the format string.
            let previous = kept.iter().rposition(|line| callee(line).is_some());
            if let Some(at) = previous.filter(|&at| prepares_message(&kept[at])) {
                kept.remove(at);
            }
        }
        kept.push(line);
    }
    kept
}
