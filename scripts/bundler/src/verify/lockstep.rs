//! The walk over Cargo's build and the bundle, in step.
//!
//! Names differ between the two, so functions and constants are paired by the order in which a
//! body refers to them. Cargo's side is always on the left, and the bundle on the right.

use std::collections::{HashMap, HashSet, VecDeque};

use super::body::{Body, Step};
use super::dialect::llvm::{LOCATION, VTABLE};
use super::drops::{DropRules, Drops};
use super::idioms::{
    is_copy, is_migrated_into_iter, is_type_id, is_type_name, may_hold_size_of_closure,
};
use super::ir::{ProgramIr, Symbol};
use super::layout::Closures;

pub struct Difference<'a> {
    /// The nearest function on the way that is not from `std`, in Cargo's build.
    pub function: Symbol<'a>,
    pub change: Change,
}

#[derive(Clone)]
pub enum Change {
    Drop,
    /// Another function or static, each by its brief name.
    Callee {
        cargo: String,
        bundle: String,
    },
    Constant,
    Operation,
    Operands,
    Layout,
    /// One of [`ProgramIr::roots`] is on one side only.
    Root,
}

#[derive(Clone)]
struct Pair<'a> {
    cargo: Symbol<'a>,
    bundle: Symbol<'a>,
    /// What to name if they differ.
    owner: Symbol<'a>,
    /// Why they would, if the owner has come to two functions of different names.
    cause: Option<Change>,
}

struct Lockstep<'a> {
    cargo: &'a ProgramIr<'a>,
    bundle: &'a ProgramIr<'a>,
    drops: [Drops<'a>; 2],
    pending: VecDeque<Pair<'a>>,
    seen: HashSet<[(usize, &'a str); 2]>,
    /// The partner of each mutable static, from both sides.
    partners: HashMap<(bool, &'a str), &'a str>,
    closures: Closures<'a>,
    /// Differences that only the rest of the program can excuse.
    other_layouts: Vec<Pair<'a>>,
}

pub fn first_difference<'a>(
    cargo: &'a ProgramIr<'a>,
    bundle: &'a ProgramIr<'a>,
    closures: Closures<'a>,
) -> Option<Difference<'a>> {
    let rules = DropRules::of(bundle);
    let mut lockstep = Lockstep {
        cargo,
        bundle,
        drops: [cargo, bundle].map(|program| Drops::new(program, rules)),
        pending: VecDeque::new(),
        seen: HashSet::new(),
        partners: HashMap::new(),
        closures,
        other_layouts: Vec::new(),
    };
    lockstep.compare_programs().err()
}

impl<'a> Lockstep<'a> {
    fn compare_programs(&mut self) -> Result<(), Difference<'a>> {
        let (left, right) = (self.cargo.roots(), self.bundle.roots());
        for (name, &owner) in left.iter().chain(&right) {
            let (function, change) = (owner, Change::Root);
            let (&cargo, &bundle) =
                (left.get(name).zip(right.get(name))).ok_or(Difference { function, change })?;
            self.pending.push_back(Pair {
                cargo,
                bundle,
                owner,
                cause: None,
            });
        }
        while let Some(pair) = self.pending.pop_front() {
            if self.seen.insert(pair.key()) {
                self.compare(&pair)?;
            }
        }
        let is_unexcused = |pair: &&Pair<'a>| !self.closures.excuse(pair.cargo, self.cargo);
        match self.other_layouts.iter().find(is_unexcused) {
            Some(pair) => Err(pair.differs(Change::Layout)),
            None => Ok(()),
        }
    }

    fn compare(&mut self, pair: &Pair<'a>) -> Result<(), Difference<'a>> {
        let &Pair { cargo, bundle, .. } = pair;
        if cargo.text.and(bundle.text).is_none() {
            let is_same =
                cargo.name == bundle.name || is_copy(cargo, bundle) || is_copy(bundle, cargo);
            return is_same
                .then_some(())
                .ok_or_else(|| pair.differs(pair.other_callee()));
        } else if is_type_name(cargo) && is_type_name(bundle) {
            return Ok(());
        }
        let left = Body::of(cargo, |name| {
            self.drops[0].only_frees(self.cargo.symbol(name, cargo.file))
        });
        let right = Body::of(bundle, |name| {
            self.drops[1].only_frees(self.bundle.symbol(name, bundle.file))
        });
        if !cargo.is_function() && !bundle.is_function() {
            if self.is_position(bundle, &right) || is_type_id(&left) && is_type_id(&right) {
                return Ok(());
            } else if cargo.name.starts_with(VTABLE) {
                return self.compare_vtables(pair, &left, &right);
            } else if left.steps[0].operation == "global" {
                self.pair_statics(pair)?;
            }
        }
        let mut is_migrated = false;
        for at in 0..left.steps.len().max(right.steps.len()) {
            match (left.steps.get(at), right.steps.get(at)) {
                (Some(one), Some(other)) if is_migrated_into_iter(one, other) => {
                    is_migrated = true;
                    self.follow_all(pair, &one.symbols[1..], &other.symbols[1..]);
                }
                (one, other) => self.compare_steps(pair, one, other)?,
            }
        }
        if left.shape == right.shape && left.flow != right.flow {
            let at = (0..)
                .take_while(|&at| left.flow[at] == right.flow[at])
                .count();
            return Err(pair.differs(match left.dropped.contains(&at) {
                true => Change::Drop,
                false => Change::Operands,
            }));
        }
        if self.closures.note(cargo, bundle, &left, &right) && !is_migrated {
            self.other_layouts.push(pair.clone());
        }
        Ok(())
    }

    fn compare_steps(
        &mut self,
        pair: &Pair<'a>,
        left: Option<&Step<'a>>,
        right: Option<&Step<'a>>,
    ) -> Result<(), Difference<'a>> {
        let is_alike = |(one, other): &(&Step, &Step)| {
            one.operation == other.operation && one.symbols.len() == other.symbols.len()
        };
        let changed = |change| {
            let is_drop = left.into_iter().chain(right).any(Step::is_drop);
            pair.differs(if is_drop { Change::Drop } else { change })
        };
        let (one, other) =
            (left.zip(right).filter(is_alike)).ok_or_else(|| changed(Change::Operation))?;
        if one.constants != other.constants {
            if !may_hold_size_of_closure(pair.cargo) {
                // What differs within `std` is the size of a type that it was given.
                let is_size = pair.cargo.is_function() && pair.cargo.is_from_std();
                return Err(changed(if is_size {
                    Change::Layout
                } else {
                    Change::Constant
                }));
            }
            self.other_layouts.push(pair.clone());
        }
        self.follow_all(pair, &one.symbols, &other.symbols);
        Ok(())
    }

    /// The table of a closure that captures less has another size, and may have nothing to drop.
    fn compare_vtables(
        &mut self,
        pair: &Pair<'a>,
        left: &Body<'a>,
        right: &Body<'a>,
    ) -> Result<(), Difference<'a>> {
        let (left, right) = (&left.steps[0], &right.steps[0]);
        // The first bytes hold the size of the type.
        let [size, partners_size] = [left, right].map(|it| {
            it.constants
                .first()
                .map(|bytes| bytes.trim_end_matches('"').trim_end_matches("\\00"))
        });
        if size != partners_size {
            self.other_layouts.push(pair.clone());
        }
        let entries = |step: &Step<'a>, program: &ProgramIr<'a>, file, drops: &Drops<'a>| {
            let symbols = step.symbols.iter().copied();
            Vec::from_iter(symbols.filter(|it| !drops.only_frees(program.symbol(it, file))))
        };
        let methods = entries(left, self.cargo, pair.cargo.file, &self.drops[0]);
        let partners = entries(right, self.bundle, pair.bundle.file, &self.drops[1]);
        self.follow_all(pair, &methods, &partners);
        let is_whole = methods.len() == partners.len();
        is_whole
            .then_some(())
            .ok_or_else(|| pair.differs(Change::Layout))
    }

    /// Two statics that look alike are still not the same one.
    fn pair_statics(&mut self, pair: &Pair<'a>) -> Result<(), Difference<'a>> {
        let (cargo, bundle) = (pair.cargo.name, pair.bundle.name);
        for (key, partner) in [((true, cargo), bundle), ((false, bundle), cargo)] {
            if *self.partners.entry(key).or_insert(partner) != partner {
                return Err(pair.differs(pair.other_callee()));
            }
        }
        Ok(())
    }

    fn follow_all(&mut self, from: &Pair<'a>, names: &[&'a str], partners: &[&'a str]) {
        for (name, partner) in names.iter().zip(partners) {
            self.follow(from, name, partner);
        }
    }

    fn follow(&mut self, from: &Pair<'a>, name: &'a str, partner: &'a str) {
        let mut pair = Pair {
            cargo: self.cargo.symbol(name, from.cargo.file),
            bundle: self.bundle.symbol(partner, from.bundle.file),
            ..from.clone()
        };
        let Pair { cargo, bundle, .. } = pair;
        if self.seen.contains(&pair.key()) {
            return;
        }
        if cargo.is_function() && pair.cause.is_none() {
            let is_drop = cargo.is_drop() || bundle.is_drop();
            if cargo.last_segment() != bundle.last_segment() {
                pair.cause = Some(if is_drop {
                    Change::Drop
                } else {
                    pair.other_callee()
                });
            } else if is_drop && cargo.type_names() != bundle.type_names() {
                pair.cause = Some(Change::Drop);
            } else if !cargo.is_from_std() {
                pair.owner = cargo;
            }
        }
        self.pending.push_back(pair);
    }

    fn is_position(&self, symbol: Symbol<'a>, body: &Body<'a>) -> bool {
        let names_a_file = |name| {
            let text = self.bundle.symbol(name, symbol.file).text;
            let text = text.unwrap_or_default();
            text.contains(".rs\"") || text.contains(".rs\\00\"")
        };
        body.shape.starts_with(&LOCATION)
            && matches!(body.steps[0].symbols[..], [name] if names_a_file(name))
    }
}

impl<'a> Pair<'a> {
    fn key(&self) -> [(usize, &'a str); 2] {
        [self.cargo, self.bundle].map(|it| (it.file, it.name))
    }

    fn differs(&self, change: Change) -> Difference<'a> {
        Difference {
            function: self.owner,
            change: self.cause.clone().unwrap_or(change),
        }
    }

    fn other_callee(&self) -> Change {
        Change::Callee {
            cargo: self.cargo.brief_name(),
            bundle: self.bundle.brief_name(),
        }
    }
}
