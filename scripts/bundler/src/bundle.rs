//! The loop: a solution in, a checked bundle or a refusal out.

use anyhow::{bail, Result};

use crate::assemble::{assemble, Sources};
use crate::changes::{Change, Stamp};
use crate::find::RustProgram;
use crate::finished::Bundle;
use crate::options::{Options, Verification};
use crate::recipe::Recipe;
use crate::rejection::{Fault, Rejection};
use crate::verify::{Failure, Verifier};
use crate::write::{Blame, Text};

/// A build script may write a source anew on each build, so a save without a change must not start
/// the work again for ever.
const MAX_STARTS: usize = 4;

/// Makes the smallest bundle of `solution` that compiles and agrees with Cargo's build.
///
/// Builds and executables are kept under `bundler/` in Cargo's target folder.
///
/// # Errors
/// A [`Rejection`] if there is no such bundle, and another error if Cargo or rustc cannot do their
/// work.
pub fn bundle(solution: RustProgram, options: &Options) -> Result<Bundle> {
    let solution = solution.for_judge(options)?;
    let log = &solution.workspace.inputs;
    for start in 1..=MAX_STARTS {
        log.forget(solution.source());
        let sources = Sources::of(solution, options)?;
        let result = first_that_holds(&sources);
        // Generated files are left out, because Cargo writes them again whenever it likes.
        let read = sources
            .stamps()
            .filter(|it| !solution.workspace.has_generated(&it.path));
        solution.note_inputs(read.cloned());

        // After a save, Cargo may have built other code than the text was made from. That holds even
        // if the bytes are the same now, since they may have been others in between.
        let mut inputs = log.of(solution.source());
        let is_sound = match inputs.iter().map(Stamp::change).max() {
            None | Some(Change::Untouched) => true,
            Some(Change::Saved) => start == MAX_STARTS,
            Some(Change::Changed) => false,
        };
        if is_sound {
            let mut bundle = result?;
            inputs.extend(manifests_of(&sources));
            bundle.inputs = inputs;
            return Ok(bundle);
        }
    }
    bail!("its files were saved each time that it was being bundled")
}

/// Returns the manifests and the lock file that have a part in the solution.
fn manifests_of(sources: &Sources) -> Vec<Stamp> {
    let workspace = sources.solution.workspace;
    let has_part = |stamp: &&Stamp| {
        let mut packages = sources.crates.iter().map(|krate| krate.package);
        stamp.path.parent() == Some(workspace.root())
            || packages.any(|package| package.manifest_path == stamp.path)
    };
    workspace
        .manifests()
        .iter()
        .filter(has_part)
        .cloned()
        .collect()
}

/// Tries one recipe after another, from the smallest on, until a text passes the verification.
fn first_that_holds(sources: &Sources) -> Result<Bundle> {
    let smallest = Recipe::smallest(sources.solution, sources.options);
    let mut text = assemble(sources, smallest).map_err(|error| sources.in_cargos_words(error))?;
    // If the text holds a `compile_error!` of ours, only the compiler can tell whether that matters.
    if sources.options.verification == Verification::Skip && !text.inputs.has_refusal {
        return Bundle::new(sources, &text, smallest.edition, None, None);
    }
    let verifier = Verifier::new(&sources.crates, &sources.cargo_builds)?;
    let mut recipe = smallest;
    // The failure that a warning or a refusal will speak of, with its text.
    let mut cause: Option<(Text, Failure)> = None;
    loop {
        let failure = match verifier.verify(&text, recipe.edition) {
            Ok(Ok(verified)) => {
                let fallback = cause.and_then(|(_, failure)| recipe.warning(&failure));
                return Bundle::new(sources, &text, recipe.edition, Some(verified), fallback);
            }
            Ok(Err(failure)) => failure,
            Err(error) if Rejection::is_for(Fault::OnlyOnTheJudge, &error) => {
                let next = recipe.next_for_the_judge(error.to_string());
                let bundle = next.and_then(|next| last_try(sources, &verifier, next, &text));
                return bundle.unwrap_or(Err(error));
            }
            Err(error) => return Err(error),
        };
        let next = recipe.next(&failure, &text, &sources.crates, sources.options);
        // The failures of a last resort say little about the program.
        if !recipe.is_last_resort() {
            cause = Some((text, failure));
        }
        let Some(next) = next else {
            break;
        };
        recipe = next;
        text = match assemble(sources, recipe) {
            Ok(text) => text,
            // Less pruning can reach a crate that cannot be inlined, and is then no way out.
            Err(error) if error.is::<Rejection>() => break,
            Err(error) => return Err(error),
        };
    }
    let (text, failure) = cause.expect("the first recipe is no last resort");
    let blame = Blame::new(&sources.crates, &text, sources.options);
    Err(Rejection::error(match failure {
        Failure::Errors(errors) => blame.errors(&errors, smallest.edition)?,
        Failure::Differs(difference) => {
            blame.difference(&difference.explanation, difference.krate)?
        }
    }))
}

/// Tries one more `recipe` after only the judge's compiler has refused a text. `None` means that
/// the recipe makes the `refused` text again, or fails too.
fn last_try(
    sources: &Sources,
    verifier: &Verifier,
    recipe: Recipe,
    refused: &Text,
) -> Option<Result<Bundle>> {
    let text = assemble(sources, recipe).ok()?;
    if text.source() == refused.source() {
        return None;
    }
    let verified = verifier.verify(&text, recipe.edition).ok()?.ok()?;
    Some(Bundle::new(
        sources,
        &text,
        recipe.edition,
        Some(verified),
        None,
    ))
}
