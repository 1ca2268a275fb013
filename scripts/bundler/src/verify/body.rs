//! A function or a constant in the forms that are compared, from the loosest to the strictest.

use std::collections::HashMap;

use super::dialect::{library, llvm};
use super::flow::essence;
use super::ir::{callee, is_indirect_call, label, Line, Symbol};
use super::names::is_from;

/// One thing that a body does, or one value of a constant.
pub struct Step<'a> {
    /// Empty for a step that only moves data.
    pub operation: String,
    pub constants: Vec<&'a str>,
    pub symbols: Vec<&'a str>,
}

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

impl<'a> Body<'a> {
    /// A call is left out if its callee `only_frees` memory.
    pub fn of(symbol: Symbol<'a>, only_frees: impl Fn(&'a str) -> bool) -> Self {
        let mut lines = symbol.lines();
        lines.retain(|line| !callee(line).is_some_and(&only_frees));
        let lines = without_messages(essence(lines));
        let labels: HashMap<&str, usize> = lines.iter().filter_map(label).zip(0..).collect();
        let path = symbol.path();
        let has_type_ids = library::WITH_TYPE_IDS.iter().any(|it| path.contains(it));

        let (mut body, mut slots, mut numbers) = (Self::default(), HashMap::new(), HashMap::new());
        for mut line in lines {
            if let [name, "=", "alloca", slot @ ..] = &line[..] {
                slots.insert(*name, slot.to_vec()); // A slot counts only where it is used.
                continue;
            } else if let (true, ["store", "i64" | "i128", id, ..]) = (has_type_ids, &mut line[..])
            {
                *id = "0";
            }
            let step = step(&line, &labels);
            body.dropped.extend(
                step.as_ref()
                    .filter(|it| it.is_drop())
                    .map(|_| body.flow.len()),
            );
            body.steps.extend(step);
            if line.contains(&"getelementptr") {
                (body.offsets).extend(line.extract_if(.., |word| word.parse::<i64>().is_ok()));
            }
            for &word in line.iter().skip(usize::from(label(&line).is_some())) {
                let is_name = word.starts_with(['%', '@']);
                body.shape.push(if is_name { &word[..1] } else { word });
                if word.starts_with('%') {
                    let count = numbers.len();
                    body.flow.push(*numbers.entry(word).or_insert(count));
                    body.shape.extend(slots.remove(word).unwrap_or_default());
                }
            }
        }
        body
    }
}

impl Step<'_> {
    pub fn is_drop(&self) -> bool {
        self.operation == "call"
            && self
                .symbols
                .first()
                .is_some_and(|it| Symbol::named(it).is_drop())
    }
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
        let name = callee(line).filter(|name| !name.starts_with(llvm::INTRINSIC));
        name.map(|name| Symbol::named(name).path())
    };
    let is_panic = |path: String| library::PANICS.iter().any(|it| path.contains(it));
    let prepares_message = |line: &Line| {
        let is_formatting = |path: String| is_from(&path, &library::FORMATTING);
        label(line).is_none()
            && !line.contains(&"alloca")
            && callee(line).map_or(!is_indirect_call(line), is_formatting)
    };
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        if line == ["unreachable"] && kept.last().and_then(callee).is_some_and(is_panic) {
            kept.pop();
            while kept.pop_if(|line| prepares_message(line)).is_some() {}
            kept.push(vec!["panic"]);
        } else if prints_to_stderr(&line) {
            // The call before it takes the format string.
            let previous = kept.iter().rposition(|line| callee(line).is_some());
            if let Some(at) = previous.filter(|&at| prepares_message(&kept[at])) {
                kept.remove(at);
                forget_constant_arguments(&mut kept[..at]);
            }
        }
        kept.push(line);
    }
    kept
}

/// `lines` end where a format string was taken.
fn forget_constant_arguments(lines: &mut [Line]) {
    for line in lines.iter_mut().rev() {
        let Some(name) = callee(line) else {
            continue;
        };
        let path = Symbol::named(name).path();
        if is_from(
            &path,
            &[library::FORMAT_ARGUMENT_OF_1_70, library::FORMAT_ARGUMENT],
        ) {
            line.retain(|&word| word == name || !word.starts_with('@'));
        } else if is_from(&path, &[library::FORMAT_STRING]) {
            return;
        }
    }
}

fn prints_to_stderr(line: &Line) -> bool {
    let name = callee(line).filter(|name| name.contains("eprint") || name.contains("write_fmt"));
    name.map(|name| Symbol::named(name).path())
        .is_some_and(|path| {
            path == library::PRINT_TO_STDERR
                || path.contains(library::STDERR) && path.ends_with("::write_fmt")
        })
}
