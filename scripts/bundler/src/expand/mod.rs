//! Between stages 2 and 3: replace each call of a procedural macro by what the macro gives for it.
//!
//! A judge cannot run such a macro, and stable Rust has no flag that prints an expansion. So:
//!
//! 1. `copy` wraps each exported function of the macro's crate in one that also prints its output.
//!    Cargo builds that copy, and the libraries that re-export it, once.
//! 2. rustc expands the text of a crate against those libraries. It resolves the names, so it does
//!    not matter how a macro was imported. `calls` reads what the copy has printed.
//! 3. `splice` puts each output in the place of its call, and `layout` spells it. The tokens that a
//!    macro only passes on are copied from the text, with their comments and their origins.
//!
//! A call inside another one waits for the next round. Text has no hygiene, so an expansion can mean
//! something else than it did in Cargo's build. The comparison then refuses the bundle.
//!
//! A call stays as it is if the build does not come to it, or if it takes the arguments of a
//! `macro_rules!` around it. Its macro is then a stand-in, on which the compiler fails if it must.

mod calls;
mod copy;
mod layout;
mod splice;

use std::collections::HashSet;

use anyhow::Result;

use crate::find::Crate;
use crate::load::Loaded;
use crate::rejection::Rejection;
use crate::syntax::{lex, Tokens, TracedText};
use crate::toolchain::{comparing_rustc, CargoBuilds, Expansion, MacroCopy, Rustc};
use calls::calls_in;

/// The N of the first Rust 1.N in which a procedural macro can ask for the line of a token.
const FIRST_WITH_POSITIONS: u32 = 88;

/// The deepest nesting of calls within calls that is expanded. Each level takes one round.
const MAX_ROUNDS: usize = 32;

/// Expands the procedural macros in the crates of one solution.
pub struct Expander<'a> {
    crates: &'a [Crate<'a>],
    cargo_builds: &'a CargoBuilds<'a>,
    /// A recording copy of each macro crate that the judge lacks. All are needed, since one macro's
    /// output can call any other.
    copies: Vec<MacroCopy<'a>>,
}

impl<'a> Expander<'a> {
    /// Makes an expander. Fails with a rejection that names the `reached` macro crates if the
    /// compiler is too old to expand their macros.
    pub fn new(
        crates: &'a [Crate<'a>],
        cargo_builds: &'a CargoBuilds<'a>,
        reached: &[usize],
    ) -> Result<Self> {
        let workspace = crates[0].workspace;
        let rustc = Rustc::new(comparing_rustc(cargo_builds.options, workspace)?, workspace)?;
        let minor = rustc.minor_version().unwrap_or(u32::MAX);
        if minor < FIRST_WITH_POSITIONS {
            let names = Vec::from_iter(reached.iter().map(|&it| crates[it].package.name.as_str()));
            return Err(Rejection::error(format!(
                "expanding the procedural macros of `{}` takes Rust 1.{FIRST_WITH_POSITIONS}, and \
                 yours is 1.{minor}: run `cargo +stable judge`",
                names.join("` and `")
            )));
        }
        let mut copies = Vec::new();
        for krate in crates {
            if krate.target.is_proc_macro() && !krate.is_provided {
                copies.push(copy::recording_copy_of(krate)?);
            }
        }
        Ok(Self {
            crates,
            cargo_builds,
            copies,
        })
    }

    /// Returns the `text` of `krate` with its calls expanded, or `None` if it has none.
    pub fn expanded(
        &self,
        krate: &Crate,
        loaded: &Loaded,
        text: &TracedText,
    ) -> Result<Option<TracedText>> {
        let mut expanded = loaded.as_crate(text);
        for _ in 0..MAX_ROUNDS {
            let printed = self.printed_for(krate, &expanded)?;
            let round = splice::round(&expanded, &calls_in(&printed, &expanded)?)?;
            expanded = round.edits.apply(&expanded);
            if !round.has_left_inner_calls {
                let expanded = loaded.as_module(expanded);
                return Ok(Some(expanded).filter(|it| it != text));
            }
        }
        Err(Rejection::error(format!(
            "the procedural macros in `{}` call each other more than {MAX_ROUNDS} deep",
            krate.package.name
        )))
    }

    /// Returns what rustc and the copies print while they expand `text`, which is that of `krate`.
    fn printed_for(&self, krate: &Crate, text: &str) -> Result<String> {
        let named = possible_crate_names(text)?;
        let mut libraries = Vec::new();
        for (name, &index) in &krate.dependencies {
            if named.contains(&**name) {
                libraries.push((name.clone(), &self.crates[index]));
            }
        }
        let expansion = Expansion {
            cargo_builds: self.cargo_builds,
            crates: self.crates,
            libraries,
            copies: &self.copies,
        };
        expansion.printed_for(text, &[format!("--edition={}", krate.target.edition)])
    }
}

/// Returns whether the crate at `index` depends on any of the `macro_crates`, directly or not.
pub fn may_call_any(crates: &[Crate], index: usize, macro_crates: &[usize]) -> bool {
    let mut pending = vec![index];
    let mut seen = HashSet::new();
    while let Some(next) = pending.pop() {
        let dependencies = crates[next].dependencies.values();
        pending.extend(dependencies.filter(|&&it| seen.insert(it)));
    }
    macro_crates.iter().any(|it| seen.contains(it))
}

/// Returns the words of `text` that stand where a crate's name can. Only those crates are built.
fn possible_crate_names(text: &str) -> Result<HashSet<&str>> {
    let tokens = lex(text)?;
    let mut names = HashSet::new();
    for pair in tokens.flattened().windows(2) {
        let [first, second] = pair else {
            continue;
        };
        if second.text == "::" {
            names.insert(first.word());
        }
        if matches!(first.text, "use" | "crate") {
            names.insert(second.word());
        }
    }
    Ok(names)
}
