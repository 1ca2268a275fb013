//! The texts of panics, and the format strings for stderr.
//!
//! Both hold positions and quoted source, as in `assert!` and `dbg!`, which a bundle changes. No
//! judge reads them, so they are not compared.

use super::dialect::{library, llvm};
use super::ir::{callee, is_indirect_call, label, Line, Symbol};
use super::names::is_from;

/// Returns the `lines` of a function without those that make such a message.
pub fn without_messages(lines: Vec<Line>) -> Vec<Line> {
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        if line == ["unreachable"] && kept.last().is_some_and(panics) {
            kept.pop();
            while kept.last().is_some_and(prepares_message) {
                kept.pop();
            }
            kept.push(vec!["panic"]);
        } else if prints_to_stderr(&line) {
            // The call before it takes the format string.
            let previous = kept.iter().rposition(|line| called_path(line).is_some());
            if let Some(at) = previous.filter(|&at| prepares_message(&kept[at])) {
                kept.remove(at);
                forget_constant_arguments(&mut kept[..at]);
            }
        }
        kept.push(line);
    }
    kept
}

/// Returns the path of the function that `line` calls by name, unless that is one of LLVM's own.
fn called_path(line: &Line) -> Option<String> {
    let name = callee(line).filter(|name| !name.starts_with(llvm::INTRINSIC))?;
    Some(Symbol::named(name).path())
}

fn panics(line: &Line) -> bool {
    called_path(line).is_some_and(|path| library::PANICS.iter().any(|it| path.contains(it)))
}

/// Tells whether `line` may be a part of `format_args!`: it formats, or it calls nothing.
fn prepares_message(line: &Line) -> bool {
    if label(line).is_some() || line.contains(&"alloca") {
        return false;
    }
    match called_path(line) {
        Some(path) => is_from(&path, &library::FORMATTING),
        None => !is_indirect_call(line),
    }
}

/// Removes the constants, such as a `line!()`, that are the arguments of a message. `lines` end
/// where its format string was taken.
fn forget_constant_arguments(lines: &mut [Line]) {
    let takes_argument = [library::FORMAT_ARGUMENT_OF_1_70, library::FORMAT_ARGUMENT];
    for line in lines.iter_mut().rev() {
        let Some(name) = callee(line) else {
            continue;
        };
        let path = Symbol::named(name).path();
        if is_from(&path, &takes_argument) {
            line.retain(|&word| word == name || !word.starts_with('@'));
        } else if is_from(&path, &[library::FORMAT_STRING]) {
            return;
        }
    }
}

fn prints_to_stderr(line: &Line) -> bool {
    // Demangling is slow, so most names are ruled out before it.
    let may_print = |name: &&str| name.contains("eprint") || name.contains("write_fmt");
    let Some(name) = callee(line).filter(may_print) else {
        return false;
    };
    let path = Symbol::named(name).path();
    path == library::PRINT_TO_STDERR
        || path.contains(library::STDERR) && path.ends_with("::write_fmt")
}
