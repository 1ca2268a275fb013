//! A difference in a contestant's words: where it is, what may go wrong, and what to do.

use cargo_metadata::Edition;

use super::ir::Program;
use super::lockstep::{Change, Difference};
use crate::cargo::Crate;
use crate::write::Text;

const LOCATORS: [&str; 4] = ["file!", "line!", "column!", "module_path!"];

pub fn explain(
    Difference { function, change }: &Difference,
    cargo: &Program,
    text: &Text,
    crates: &[Crate],
    edition: Edition,
) -> String {
    let position = cargo.position_of(*function).map(|it| format!(" ({it})"));
    let what = match change {
        Change::Drop => {
            "drops a value at another moment, and that runs code or releases a borrow or a lock"
                .to_owned()
        }
        Change::Callee { cargo, bundle } => format!("uses `{bundle}` in place of `{cargo}`"),
        Change::Constant => "has another number or text".to_owned(),
        Change::Operation => "computes or branches in another way".to_owned(),
        Change::Operands => "uses other variables, or the same in another order".to_owned(),
        Change::Layout => "uses another field, or data of another size".to_owned(),
        Change::Root => {
            "differs in whether this exists, and it acts without being called".to_owned()
        }
    };
    let source = text.source();
    let locator = LOCATORS.iter().find(|&it| source.contains(it));
    let krate = crates.iter().find(|it| Some(it.name()) == function.home());
    let cause = match (
        change,
        locator,
        krate.map(|it| (&it.package.name, it.target.edition)),
    ) {
        (Change::Constant, Some(it), _) => {
            format!("`{it}` describes the bundle. Keep its value out of the output")
        }
        (Change::Drop, _, Some((name, own))) if own != edition => format!(
            "`{name}` is written for edition {own}, and {edition} drops at other moments. Give the \
             temporary a name with `let`, and do not end a block with it"
        ),
        (_, _, Some((name, own)))
            if own.max(edition) >= Edition::E2021 && own.min(edition) < Edition::E2021 =>
        {
            format!(
            "`{name}` is written for edition {own}, and the bundle is compiled as {edition}. Move \
             it to that edition, or list it in `provided`"
        )
        }
        _ => "a macro or a name there means something else once the crates are one. Write the \
              macro's code out, or give the name its full path"
            .to_owned(),
    };
    format!(
        "in `{}`{}\n  There the bundle {what}. So the judge may see other output than `cargo run` \
         gives.\n  Likely cause: {cause}.",
        function.brief_name(),
        position.unwrap_or_default(),
    )
}
