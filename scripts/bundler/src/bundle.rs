//! The policy that makes a bundle safe: prune, compact, verify, and fall back if that fails.

use std::collections::HashSet;
use std::iter;
use std::path::PathBuf;

use anyhow::{Error, Result};
use cargo_metadata::Edition;

use crate::blame::{blame_bundle, refusal};
use crate::cargo::Solution;
use crate::draft::{on_a_large_stack, Draft, Pruning};
use crate::load::NOT_INLINED;
use crate::options::Options;
use crate::rejection::Rejection;
use crate::verify::{Comparison, Reference, Verifier};
use crate::write::{Part, Text};

/// Of somebody else's crate, unless the source limit is higher.
const MAX_CRATE_BYTES: usize = 1 << 20;

/// A solution as one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// The text to submit.
    pub source: String,
    /// The edition to choose on the judge.
    pub edition: Edition,
    /// That very text, compiled, if [`Options::check`] is on. It is kept until a day unused.
    pub executable: Option<PathBuf>,
    /// What the user must be told, such as that the bundle differs from Cargo's build.
    pub warnings: Vec<String>,
}

/// Makes the smallest bundle of `solution` that compiles and agrees with Cargo's build. If none
/// agrees, the result is the smallest that compiles, with a warning.
///
/// Builds and executables are kept in the workspace's `target/bundler/`.
///
/// # Errors
/// A [`Rejection`] if the program cannot be bundled or compiled, and another error if Cargo or
/// rustc cannot do their work.
pub fn bundle(solution: Solution, options: &Options) -> Result<Bundle> {
    let in_cargos_words = |error: Error| {
        let is_ours = error
            .downcast_ref()
            .is_some_and(|it: &Rejection| it.is_in_our_code);
        let reference =
            (options.check && is_ours).then(|| Reference::build(solution, options, &[]));
        let errors = reference.and_then(|it| it.ok()?.compile_errors());
        errors.map_or(error, does_not_compile)
    };
    let draft = Draft::with(solution, options).map_err(in_cargos_words)?;
    let mut texts = forms(&draft, Pruning::AllLibraries, options).map_err(in_cargos_words)?;

    // Only rustc can tell whether the program uses an `include!` that was not inlined.
    let (text, executable, mut warnings) = match texts[0].source().contains(NOT_INLINED) {
        false if !options.check => (texts.remove(0), None, Vec::new()),
        _ => first_that_holds(&draft, texts, options)?,
    };
    let source = text.source();
    if source.len() > options.source_limit {
        warnings.push(format!(
            "{} bytes is over the {} KB of `source-limit`. If the judge has one of these crates, \
             list it in `provided`:{}",
            source.len(),
            options.source_limit as f64 / 1024.0,
            text.sizes(&draft.crates),
        ));
    }
    Ok(Bundle {
        source,
        edition: draft.edition,
        executable: executable.filter(|_| options.check),
        warnings,
    })
}

/// The text at one level of pruning. If it is too large, a compacted one comes before it.
fn forms(draft: &Draft, pruning: Pruning, options: &Options) -> Result<Vec<Text>> {
    let text = draft.text(pruning, vec![0])?;
    if text.source().len() <= options.source_limit {
        return Ok(vec![text]);
    }
    let compacted = on_a_large_stack(|| text.compacted())?;
    let is_hopeless = |part: &&Part| {
        !draft.crates[part.krate].is_ours
            && part.text.len() > MAX_CRATE_BYTES.max(options.source_limit)
    };
    if let Some(Part { krate, text: left }) = compacted.parts.iter().find(is_hopeless) {
        let bytes = left.len();
        let problem = format!("{bytes} bytes of it are left, which is more than any judge takes");
        let message = refusal(&draft.crates, *krate, &problem, &text.read);
        return Err(Rejection::error(message));
    }
    Ok(vec![compacted, text])
}

/// A text, its executable, and the warnings about it.
type Choice = (Text, Option<PathBuf>, Vec<String>);

fn first_that_holds(draft: &Draft, pruned: Vec<Text>, options: &Options) -> Result<Choice> {
    let verifier = Verifier::new(draft, options)?;
    // Less pruning can reach a crate that cannot be inlined, and is then no way out.
    let less_pruned = [Pruning::OutsideLibraries, Pruning::Off].into_iter();
    let less_pruned = less_pruned.map(|it| (it, forms(draft, it, options).unwrap_or_default()));
    let levels = iter::once((Pruning::AllLibraries, pruned)).chain(less_pruned);

    let (mut tried, mut first_fault) = (HashSet::new(), None);
    let (mut differing, mut failed) = (None, None);
    for (pruning, text) in levels.flat_map(|(pruning, texts)| iter::repeat(pruning).zip(texts)) {
        if !tried.insert(text.source()) {
            continue;
        }
        let mut warnings = Vec::from_iter(first_fault.map(|fault| fallback(fault, pruning)));
        match verifier.verify(&text)? {
            Ok((executable, Comparison::Same)) => return Ok((text, Some(executable), warnings)),
            Ok((executable, Comparison::Differs(how))) => {
                warnings.push(format!("the bundle differs from Cargo's build {how}"));
                differing.get_or_insert((text, Some(executable), warnings));
                first_fault.get_or_insert("does not do the same as the sources");
            }
            _ if differing.is_some() => {}
            Ok((executable, Comparison::Impossible(why))) => {
                let problem = "the bundle could not be compared with Cargo's build";
                warnings.push(format!("{problem}: {why:#}"));
                return Ok((text, Some(executable), warnings));
            }
            Err(message) => {
                if let Some(errors) = verifier.compile_errors() {
                    return Err(does_not_compile(errors));
                } else if pruning == Pruning::AllLibraries {
                    failed = Some((text, message));
                }
                first_fault.get_or_insert("does not compile");
            }
        }
    }
    match (differing, failed) {
        (Some(differing), _) => Ok(differing),
        (None, Some((text, message))) => Err(blame_bundle(draft, &text, &message)?),
        (None, None) => unreachable!("there is at least one text"),
    }
}

fn fallback(fault: &str, pruning: Pruning) -> String {
    let kind = match pruning {
        Pruning::AllLibraries => "that is not compacted",
        Pruning::OutsideLibraries => "with the workspace's libraries whole",
        Pruning::Off => "with all libraries whole",
    };
    format!("the smallest file {fault}; falling back to one {kind}")
}

fn does_not_compile(errors: String) -> Error {
    Rejection::error(format!("the code does not compile:\n{errors}"))
}
