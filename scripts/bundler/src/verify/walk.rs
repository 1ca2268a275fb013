//! The walk over Cargo's build and the bundle, in step.
//!
//! Names differ between the two, so functions and constants are paired by the order in which a
//! body refers to them. The steps of each pair must be the same. So must the way in which data is
//! laid out and passed, unless something explains a difference: a closure captures more before
//! edition 2021, and a vtable loses the methods that were pruned.
//!
//! Cargo's side is always on the left, and the bundle on the right.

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
        if let Err(difference) = walk.compare(pair) {
            return Ok(Some(difference));
        }
    }
    Ok(walk.layout_difference.filter(|_| !walk.is_layout_explained))
}

impl<'a> Walk<'a> {
    fn compare(&mut self, mut pair: Pair<'a>) -> Result<(), Difference> {
        let Pair { cargo, bundle, .. } = pair;
        if !self
            .seen
            .insert([cargo, bundle].map(|it| (it.file, it.name)))
        {
            return Ok(());
        } else if cargo.text.and(bundle.text).is_none() {
            let is_same = cargo.name == bundle.name;
            return match is_same || is_copy(cargo, bundle) || is_copy(bundle, cargo) {
                true => Ok(()),
                false => Err(pair.differs(&cargo.path(), &bundle.path())),
            };
        }
        if cargo.is_function() && !cargo.is_from_std() {
            pair.owner = cargo;
        }
        let (left, right) = (Body::of(cargo), Body::of(bundle));
        if !cargo.is_function() && !bundle.is_function() {
            if self.is_position(bundle, &right) || is_type_id(&left) && is_type_id(&right) {
                return Ok(());
            } else if is_vtable(cargo, &left, &right) {
                return self.compare_vtables(pair, &left.steps[0], &right.steps[0]);
            } else if left.steps[0].operation == "global" {
                self.pair_statics(pair)?;
            }
        }
        self.compare_steps(pair, &left.steps, &right.steps)?;
        if left.shape == right.shape && left.flow != right.flow {
            return Err(pair.differs("these steps on some values", "them on others"));
        } else if left.shape != right.shape || left.offsets != right.offsets {
            self.note_layout_difference(pair);
        }
        Ok(())
    }

    fn compare_steps(
        &mut self,
        pair: Pair<'a>,
        left: &[Step<'a>],
        right: &[Step<'a>],
    ) -> Result<(), Difference> {
        for at in 0..left.len().max(right.len()) {
            let describe = |steps: &[Step]| {
                steps
                    .get(at)
                    .map_or("nothing more".to_owned(), Step::describe)
            };
            let difference = || pair.differs(&describe(left), &describe(right));
            let (one, other) = left.get(at).zip(right.get(at)).ok_or_else(difference)?;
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
        left: &Step<'a>,
        right: &Step<'a>,
    ) -> Result<(), Difference> {
        let method = |program: &Program<'a>, name| program.symbol(name, 0).last_segment();
        let mut partners = right.symbols.iter().peekable();
        for &name in &left.symbols {
            let is_provided = is_provided_method(name);
            let is_partner =
                |it: &&&'a str| !is_provided || method(self.cargo, name) == method(self.bundle, it);
            match partners.next_if(is_partner) {
                Some(partner) => self.follow(pair, name, partner),
                None if is_provided => self.is_layout_explained = true,
                None => return Err(pair.differs(&left.describe(), &right.describe())),
            }
        }
        if left.constants != right.constants {
            self.note_layout_difference(pair);
        }
        partners.next().map_or(Ok(()), |_| {
            Err(pair.differs(&left.describe(), &right.describe()))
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

    /// Only for allocating it. A program that asks `size_of` may well print the answer.
    fn may_hold_size_of_closure(&self, function: Symbol) -> bool {
        let path = function.path();
        let starts_with = |module| path.trim_start_matches('<').starts_with(module);
        let is_about_memory = function.home() == Some("alloc")
            || starts_with("core::alloc::")
            || starts_with("core::ptr::");
        !self.of_other_editions.is_empty() && is_about_memory && path.contains("{closure")
    }

    /// A `Location`: a file's name, then its length, a line and a column.
    fn is_position(&self, symbol: Symbol<'a>, body: &Body<'a>) -> bool {
        let names_a_file = |name| {
            let text = self.bundle.symbol(name, symbol.file).text;
            let text = text.unwrap_or_default();
            text.contains(".rs\"") || text.contains(".rs\\00\"")
        };
        body.shape
            .starts_with(&["constant", "<", "{", "ptr", "[16 x", "i8", "]", "}"])
            && matches!(body.steps[0].symbols[..], [name] if names_a_file(name))
    }
}

/// A `no_std` crate makes its own copy of a generic function that other crates take from `std`.
/// An older `std` names it without the generic arguments.
fn is_copy(own: Symbol, of_std: Symbol) -> bool {
    let is_named_alike = match of_std.name.starts_with("@_R") {
        true => own.path() == of_std.path(),
        false => own.path().contains(&format!("::{}", of_std.last_segment())),
    };
    own.is_function() && own.is_from_std() && of_std.text.is_none() && is_named_alike
}

/// One in a `const` or a `static` has no name that says so, but only a vtable can lose entries.
fn is_vtable(symbol: Symbol, left: &Body, right: &Body) -> bool {
    let (left, right) = (&left.steps[0].symbols, &right.steps[0].symbols);
    symbol.name.starts_with("@vtable.")
        || left.len() > right.len() && left.iter().any(|it| is_provided_method(it))
}

fn is_provided_method(mangled: &str) -> bool {
    mangled.starts_with("@_RNvY")
}

/// Newer compilers keep a `TypeId` as two numbers in the guise of pointers.
fn is_type_id(body: &Body) -> bool {
    let pointers = body.shape.iter().filter(|&&word| word == "inttoptr");
    pointers.count() == 2 && body.steps[0].symbols.is_empty()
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
