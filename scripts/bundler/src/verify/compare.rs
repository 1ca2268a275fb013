//! The walk over Cargo's build and the bundle, in step.
//!
//! Names differ between the two, so functions and constants are paired by the order in which a
//! body refers to them. The steps of each pair must be the same. So must the way in which data is
//! laid out and passed, unless something explains a difference: a closure captures more before
//! edition 2021, and a vtable loses the methods that were pruned.

use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::{ensure, Result};

use super::body::{Body, Step};
use super::ir::{Program, Symbol};

pub struct Difference {
    /// The nearest function on the way that is not from `std`, as Cargo's build names it.
    pub function: String,
    /// The crate of that function.
    pub home: String,
    /// Whether only a constant differs.
    pub is_in_data: bool,
    pub detail: String,
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    cargo: Symbol<'a>,
    bundle: Symbol<'a>,
    /// What to name if they differ.
    owner: Symbol<'a>,
}

struct Walk<'a> {
    cargo: &'a Program<'a>,
    bundle: &'a Program<'a>,
    of_other_editions: &'a [String],
    pending: VecDeque<Pair<'a>>,
    seen: HashSet<[(usize, &'a str); 2]>,
    /// The partner of each mutable static, from both sides.
    partners: HashMap<(bool, &'a str), &'a str>,
    layout_difference: Option<Difference>,
    is_layout_explained: bool,
}

/// `of_other_editions` are the inlined crates that were written for another edition.
pub fn first_difference(
    cargo: &Program,
    bundle: &Program,
    of_other_editions: &[String],
) -> Result<Option<Difference>> {
    let mut walk = Walk {
        cargo,
        bundle,
        of_other_editions,
        pending: VecDeque::new(),
        seen: HashSet::new(),
        partners: HashMap::new(),
        layout_difference: None,
        is_layout_explained: false,
    };
    let (cargos_roots, bundles_roots) = (cargo.roots(), bundle.roots());
    ensure!(
        cargos_roots.contains_key("main"),
        "there is no `main` in the LLVM IR"
    );
    for (name, &root) in cargos_roots.iter().chain(&bundles_roots) {
        let pair = |cargo, bundle| Pair {
            cargo,
            bundle,
            owner: root,
        };
        match (cargos_roots.get(name), bundles_roots.get(name)) {
            (Some(&cargo), Some(&bundle)) => walk.pending.push_back(pair(cargo, bundle)),
            (Some(_), None) => return Ok(Some(pair(root, root).differs("a definition", "none"))),
            (None, _) => return Ok(Some(pair(root, root).differs("no definition", "one"))),
        }
    }
    while let Some(pair) = walk.pending.pop_front() {
        if walk
            .seen
            .insert([pair.cargo, pair.bundle].map(|it| (it.file, it.name)))
        {
            if let Err(difference) = walk.compare(pair) {
                return Ok(Some(difference));
            }
        }
    }
    Ok(walk.layout_difference.filter(|_| !walk.is_layout_explained))
}

impl<'a> Walk<'a> {
    fn compare(&mut self, mut pair: Pair<'a>) -> Result<(), Difference> {
        let Pair { cargo, bundle, .. } = pair;
        if cargo.text.is_none()
            || bundle.text.is_none()
            || cargo.is_function() != bundle.is_function()
        {
            // One side may have its own copy of a generic function that the other takes from `std`.
            let is_same = cargo.path() == bundle.path();
            return is_same
                .then_some(())
                .ok_or_else(|| pair.differs(&cargo.path(), &bundle.path()));
        }
        if cargo.is_function() && !matches!(cargo.home(), None | Some("core" | "alloc" | "std")) {
            pair.owner = cargo;
        }
        let (ours, theirs) = (Body::of(cargo), Body::of(bundle));
        if !cargo.is_function() {
            if self.is_position(bundle, &theirs) || is_type_id(&ours) && is_type_id(&theirs) {
                return Ok(());
            } else if cargo.name.starts_with("@vtable.") && bundle.name.starts_with("@vtable.") {
                return self.compare_vtables(pair, &ours.steps[0], &theirs.steps[0]);
            } else if ours.steps[0].operation == "global" {
                self.pair_statics(pair)?;
            }
        }
        self.compare_steps(pair, &ours.steps, &theirs.steps)?;
        if ours.shape == theirs.shape && ours.flow != theirs.flow {
            return Err(pair.differs("these steps on some values", "them on others"));
        } else if ours.shape != theirs.shape || ours.offsets != theirs.offsets {
            self.note_layout_difference(pair);
        }
        Ok(())
    }

    fn compare_steps(
        &mut self,
        pair: Pair<'a>,
        ours: &[Step<'a>],
        theirs: &[Step<'a>],
    ) -> Result<(), Difference> {
        for at in 0..ours.len().max(theirs.len()) {
            let describe = |steps: &[Step]| {
                steps
                    .get(at)
                    .map_or("nothing more".to_owned(), Step::describe)
            };
            let difference = || pair.differs(&describe(ours), &describe(theirs));
            let (one, other) = ours.get(at).zip(theirs.get(at)).ok_or_else(difference)?;
            if one.operation != other.operation || one.symbols.len() != other.symbols.len() {
                return Err(difference());
            }
            if one.constants != other.constants && !self.may_hold_size_of_closure(pair.cargo) {
                return Err(Difference {
                    is_in_data: true,
                    ..difference()
                });
            }
            for (name, partner) in one.symbols.iter().zip(&other.symbols) {
                self.follow(pair, name, partner);
            }
        }
        Ok(())
    }

    /// The bundle's table may lack methods that a trait provides and that nothing calls.
    fn compare_vtables(
        &mut self,
        pair: Pair<'a>,
        ours: &Step<'a>,
        theirs: &Step<'a>,
    ) -> Result<(), Difference> {
        let method = |program: &Program<'a>, name| program.symbol(name, 0).last_segment();
        let mut partners = theirs.symbols.iter().peekable();
        for &name in &ours.symbols {
            let is_provided = name.starts_with("@_RNvY");
            let is_partner =
                |it: &&&'a str| !is_provided || method(self.cargo, name) == method(self.bundle, it);
            match partners.next_if(is_partner) {
                Some(partner) => self.follow(pair, name, partner),
                None if is_provided => self.is_layout_explained = true,
                None => return Err(pair.differs(&ours.describe(), &theirs.describe())),
            }
        }
        if ours.constants != theirs.constants {
            self.note_layout_difference(pair);
        }
        partners.next().map_or(Ok(()), |_| {
            Err(pair.differs(&ours.describe(), &theirs.describe()))
        })
    }

    /// Two statics that look alike are still not the same one.
    fn pair_statics(&mut self, pair: Pair<'a>) -> Result<(), Difference> {
        let (cargo, bundle) = (pair.cargo.name, pair.bundle.name);
        for (key, partner) in [((true, cargo), bundle), ((false, bundle), cargo)] {
            if *self.partners.entry(key).or_insert(partner) != partner {
                return Err(pair.differs(&pair.cargo.path(), &pair.bundle.path()));
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: Pair<'a>, name: &'a str, partner: &'a str) {
        self.pending.push_back(Pair {
            cargo: self.cargo.symbol(name, from.cargo.file),
            bundle: self.bundle.symbol(partner, from.bundle.file),
            ..from
        });
    }

    fn note_layout_difference(&mut self, pair: Pair) {
        let path = pair.cargo.path();
        let explains =
            |name: &String| path.contains("{closure") || path.contains(&format!("{name}::"));
        self.is_layout_explained |= self.of_other_editions.iter().any(explains);
        let difference = || pair.differs("some fields or sizes", "others");
        self.layout_difference.get_or_insert_with(difference);
    }

    fn may_hold_size_of_closure(&self, function: Symbol) -> bool {
        let path = function.path();
        let is_about_memory = function.home() == Some("alloc")
            || ["core::mem::", "core::alloc::", "core::ptr::"]
                .iter()
                .any(|it| path.trim_start_matches('<').starts_with(it));
        !self.of_other_editions.is_empty() && is_about_memory && path.contains("{closure")
    }

    /// A `Location`: a file's name, then its length, a line and a column.
    fn is_position(&self, symbol: Symbol<'a>, body: &Body<'a>) -> bool {
        let names_a_file = |name| {
            let text = self
                .bundle
                .symbol(name, symbol.file)
                .text
                .unwrap_or_default();
            text.contains(".rs\"") || text.contains(".rs\\00\"")
        };
        body.shape
            .starts_with(&["constant", "<", "{", "ptr", "[16 x", "i8", "]", "}"])
            && matches!(body.steps[0].symbols[..], [name] if names_a_file(name))
    }
}

/// Newer compilers keep a `TypeId` as two numbers in the guise of pointers.
fn is_type_id(body: &Body) -> bool {
    body.shape
        .iter()
        .filter(|&&word| word == "inttoptr")
        .count()
        == 2
        && body.steps[0].symbols.is_empty()
}

impl Pair<'_> {
    fn differs(&self, cargo: &str, bundle: &str) -> Difference {
        Difference {
            function: self.owner.path(),
            home: self.owner.home().unwrap_or_default().to_owned(),
            is_in_data: false,
            detail: format!("  Cargo's build has: {cargo}\n  The bundle has:    {bundle}"),
        }
    }
}
