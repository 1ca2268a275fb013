//! A difference in a contestant's words: where it is, what may go wrong, and what to do.

use cargo_metadata::Edition;

use super::failure::{Finding, Symptom};
use super::ir::ProgramIr;
use super::lockstep::{Change, Difference};
use crate::find::Crate;
use crate::write::Text;

/// The macros whose value depends on where they stand.
const LOCATORS: [&str; 4] = ["file!", "line!", "column!", "module_path!"];

/// Explains a `difference` between Cargo's build and `text`, which was compiled in `edition`.
pub fn explain(
    difference: &Difference,
    cargo: &ProgramIr,
    text: &Text,
    crates: &[Crate],
    edition: Edition,
) -> Finding {
    let Difference { function, change } = difference;
    let position = cargo.position_of(*function).map(|it| format!(" ({it})"));
    let mut inlined = text.parts.iter().map(|part| part.krate);
    let krate = inlined.find(|&index| Some(crates[index].name()) == function.home());
    let explanation = format!(
        "in `{}`{}\n  There the bundle {}, so the judge may see other output than `cargo run` \
         gives.\n  Likely cause: {}.",
        function.brief_name(),
        position.unwrap_or_default(),
        what_happens(change),
        cause_and_cure(change, text, krate.map(|it| &crates[it]), edition),
    );
    let symptom = match change {
        Change::Constant => Symptom::OtherConstant,
        Change::Layout => Symptom::OtherLayout,
        Change::Callee { .. } | Change::Root => Symptom::MissingCode,
        _ => Symptom::Other,
    };
    Finding {
        symptom,
        krate,
        explanation,
    }
}

/// Returns the words that follow "There the bundle".
fn what_happens(change: &Change) -> String {
    String::from(match change {
        Change::Callee { cargo, bundle } => {
            return format!("uses `{bundle}` in place of `{cargo}`")
        }
        Change::Drop => {
            "drops a value at another moment, which runs code or ends a borrow or a lock"
        }
        Change::Constant => "has another number or text",
        Change::Operation => "computes or branches in another way",
        Change::Operands => "uses other variables, or the same in another order",
        Change::Layout => "uses another field, or data of another size",
        Change::Root => "has lost or gained an allocator, or other code that acts uncalled",
    })
}

/// Guesses the cause of `change`, and says what to do. `krate` has the function that differs.
fn cause_and_cure(change: &Change, text: &Text, krate: Option<&Crate>, edition: Edition) -> String {
    let source = text.source();
    let locator = LOCATORS.iter().find(|&it| source.contains(it));
    if let (Change::Constant, Some(locator)) = (change, locator) {
        return format!("`{locator}` describes the bundle. Keep its value out of the output");
    }
    if matches!(change, Change::Constant) && text.is_compacted && source.contains("stringify!") {
        return "a macro quotes text that has lost its spaces, to fit `source-limit`".to_owned();
    }
    let own = krate.map_or(edition, |it| it.target.edition);
    let is_across = |border: Edition| (own < border) != (edition < border);
    let name = krate.map(|it| it.package.name.as_str()).unwrap_or_default();
    let editions = format!("`{name}` is written for edition {own}, and the bundle is {edition}");
    if matches!(change, Change::Drop) && is_across(Edition::E2024) {
        format!("{editions}. Put the last expression of each block there into a `let`, and end with its name")
    } else if is_across(Edition::E2021) && !matches!(change, Change::Constant) {
        format!("{editions}. Move it to that edition, or list it in `provided`")
    } else {
        "a macro or a name there means something else once the crates are one. Write the macro's \
         code out, or give the name its full path"
            .to_owned()
    }
}
