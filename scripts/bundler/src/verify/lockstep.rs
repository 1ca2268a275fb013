//! The walk over Cargo's build and the bundle, in step.
//!
//! Names differ between the two, so functions and constants are paired by the order in which a
//! body refers to them. Cargo's side is always called left, and the bundle's right.

use std::collections::{HashMap, HashSet, VecDeque};

use super::body::{Body, Step};
use super::dialect::llvm::{LOCATION, VTABLE};
use super::drops::{DropRules, Drops};
use super::idioms::{
    is_copy, is_migrated_into_iter, is_type_id, is_type_name, may_hold_size_of_closure,
};
use super::ir::{ProgramIr, Symbol};
use super::layout::Closures;

/// A place where the two programs differ.
pub struct Difference<'a> {
    /// The nearest function on the way that is not from `std`, in Cargo's build.
    pub function: Symbol<'a>,
    pub change: Change,
}

/// How the bundle differs.
#[derive(Clone)]
pub enum Change {
    /// It drops a value at another moment.
    Drop,
    /// It uses another function or static. Each is given by its brief name.
    Callee {
        cargo: String,
        bundle: String,
    },
    Constant,
    Operation,
    /// It does the same operations on other variables.
    Operands,
    /// It uses another field, or data of another size.
    Layout,
    /// One of [`ProgramIr::roots`] is on one side only.
    Root,
}

/// Two symbols that must be alike.
#[derive(Clone)]
struct Pair<'a> {
    cargo: Symbol<'a>,
    bundle: Symbol<'a>,
    /// The function to name if they differ.
    owner: Symbol<'a>,
    /// The change to report if they differ, in place of the one that is found. It is set once the
    /// walk from `owner` has paired two functions of different names.
    cause: Option<Change>,
}

/// One of the two programs.
struct Side<'a> {
    program: &'a ProgramIr<'a>,
    drops: Drops<'a>,
    /// For each mutable static that has been met, its partner on the other side.
    partners: HashMap<&'a str, &'a str>,
}

struct Lockstep<'a> {
    cargo: Side<'a>,
    bundle: Side<'a>,
    pending: VecDeque<Pair<'a>>,
    /// The keys of the pairs that have been compared.
    seen: HashSet<[(usize, &'a str); 2]>,
    closures: Closures<'a>,
    /// The pairs whose layouts differ. Whether a changed closure explains that is known only at the
    /// end of the walk.
    other_layouts: Vec<Pair<'a>>,
}

/// Returns the first difference on the way from the programs' roots, or `None` if they agree.
pub fn first_difference<'a>(
    cargo: &'a ProgramIr<'a>,
    bundle: &'a ProgramIr<'a>,
    closures: Closures<'a>,
) -> Option<Difference<'a>> {
    let rules = DropRules::of(bundle);
    let mut lockstep = Lockstep {
        cargo: Side::new(cargo, rules),
        bundle: Side::new(bundle, rules),
        pending: VecDeque::new(),
        seen: HashSet::new(),
        closures,
        other_layouts: Vec::new(),
    };
    lockstep.compare_programs().err()
}

impl<'a> Lockstep<'a> {
    fn compare_programs(&mut self) -> Result<(), Difference<'a>> {
        let left = self.cargo.program.roots();
        let right = self.bundle.program.roots();
        for (name, &owner) in left.iter().chain(&right) {
            let (Some(&cargo), Some(&bundle)) = (left.get(name), right.get(name)) else {
                return Err(Difference {
                    function: owner,
                    change: Change::Root,
                });
            };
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
        let is_unexcused = |pair: &&Pair<'a>| !self.closures.excuse(pair.cargo, self.cargo.program);
        match self.other_layouts.iter().find(is_unexcused) {
            Some(pair) => Err(pair.differs(Change::Layout)),
            None => Ok(()),
        }
    }

    /// Compares two symbols, and queues those that they refer to.
    fn compare(&mut self, pair: &Pair<'a>) -> Result<(), Difference<'a>> {
        let &Pair { cargo, bundle, .. } = pair;
        if cargo.text.is_none() || bundle.text.is_none() {
            if cargo.name == bundle.name || is_copy(cargo, bundle) || is_copy(bundle, cargo) {
                return Ok(());
            }
            return Err(pair.differs(pair.other_callee()));
        }
        if is_type_name(cargo) && is_type_name(bundle) {
            return Ok(());
        }
        let left = self.cargo.body_of(cargo);
        let right = self.bundle.body_of(bundle);
        if !cargo.is_function() && !bundle.is_function() {
            if self.is_position(bundle, &right) || is_type_id(&left) && is_type_id(&right) {
                return Ok(());
            }
            if cargo.name.starts_with(VTABLE) {
                return self.compare_vtables(pair, &left.steps[0], &right.steps[0]);
            }
            if left.steps[0].operation == "global" {
                self.pair_statics(pair)?;
            }
        }
        self.compare_bodies(pair, &left, &right)
    }

    fn compare_bodies(
        &mut self,
        pair: &Pair<'a>,
        left: &Body<'a>,
        right: &Body<'a>,
    ) -> Result<(), Difference<'a>> {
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
        if left.shape == right.shape {
            let mut uses = left.flow.iter().zip(&right.flow);
            match uses.position(|(one, other)| one != other) {
                Some(at) if left.dropped.contains(&at) => return Err(pair.differs(Change::Drop)),
                Some(_) => return Err(pair.differs(Change::Operands)),
                None => {}
            }
        }
        let has_other_layout = self.closures.note(pair.cargo, pair.bundle, left, right);
        if has_other_layout && !is_migrated {
            self.other_layouts.push(pair.clone());
        }
        Ok(())
    }

    /// Compares the steps at one position. A body that has ended has none.
    fn compare_steps(
        &mut self,
        pair: &Pair<'a>,
        left: Option<&Step<'a>>,
        right: Option<&Step<'a>>,
    ) -> Result<(), Difference<'a>> {
        let differs = |change| {
            let is_drop = left.into_iter().chain(right).any(Step::is_drop);
            Err(pair.differs(if is_drop { Change::Drop } else { change }))
        };
        let (Some(one), Some(other)) = (left, right) else {
            return differs(Change::Operation);
        };
        if one.operation != other.operation || one.symbols.len() != other.symbols.len() {
            return differs(Change::Operation);
        }
        if one.constants != other.constants {
            if may_hold_size_of_closure(pair.cargo) {
                self.other_layouts.push(pair.clone());
            } else if pair.cargo.is_function() && pair.cargo.is_from_std() {
                // What differs within `std` is the size of a type that it was given.
                return differs(Change::Layout);
            } else {
                return differs(Change::Constant);
            }
        }
        self.follow_all(pair, &one.symbols, &other.symbols);
        Ok(())
    }

    /// Compares two vtables. That of a closure which captures less has another size, and may have
    /// nothing to drop.
    fn compare_vtables(
        &mut self,
        pair: &Pair<'a>,
        left: &Step<'a>,
        right: &Step<'a>,
    ) -> Result<(), Difference<'a>> {
        if size_in_vtable(left) != size_in_vtable(right) {
            self.other_layouts.push(pair.clone());
        }
        let methods = self.cargo.methods_in_vtable(left, pair.cargo.file);
        let partners = self.bundle.methods_in_vtable(right, pair.bundle.file);
        if methods.len() != partners.len() {
            return Err(pair.differs(Change::Layout));
        }
        self.follow_all(pair, &methods, &partners);
        Ok(())
    }

    /// Makes sure that a static always has the same partner. Two statics that look alike are still
    /// not the same one.
    fn pair_statics(&mut self, pair: &Pair<'a>) -> Result<(), Difference<'a>> {
        let cargo = pair.cargo.name;
        let bundle = pair.bundle.name;
        let partner_in_bundle = *self.cargo.partners.entry(cargo).or_insert(bundle);
        let partner_in_cargo = *self.bundle.partners.entry(bundle).or_insert(cargo);
        if partner_in_bundle != bundle || partner_in_cargo != cargo {
            return Err(pair.differs(pair.other_callee()));
        }
        Ok(())
    }

    fn follow_all(&mut self, from: &Pair<'a>, names: &[&'a str], partners: &[&'a str]) {
        for (name, partner) in names.iter().zip(partners) {
            self.follow(from, name, partner);
        }
    }

    /// Queues the symbol `name` of Cargo's build with its `partner`, which `from` refers to.
    fn follow(&mut self, from: &Pair<'a>, name: &'a str, partner: &'a str) {
        let mut pair = Pair {
            cargo: self.cargo.program.symbol(name, from.cargo.file),
            bundle: self.bundle.program.symbol(partner, from.bundle.file),
            ..from.clone()
        };
        let Pair { cargo, bundle, .. } = pair;
        if self.seen.contains(&pair.key()) {
            return;
        }
        if cargo.is_function() && pair.cause.is_none() {
            let is_drop = cargo.is_drop() || bundle.is_drop();
            let is_renamed = cargo.last_segment() != bundle.last_segment();
            if is_drop && (is_renamed || cargo.type_names() != bundle.type_names()) {
                pair.cause = Some(Change::Drop);
            } else if is_renamed {
                pair.cause = Some(pair.other_callee());
            } else if !cargo.is_from_std() {
                pair.owner = cargo;
            }
        }
        self.pending.push_back(pair);
    }

    /// Tells whether a constant of the bundle is a position in a source file, as a panic shows it.
    fn is_position(&self, symbol: Symbol<'a>, body: &Body<'a>) -> bool {
        let names_a_file = |name| {
            let text = self.bundle.program.symbol(name, symbol.file).text;
            let text = text.unwrap_or_default();
            text.contains(".rs\"") || text.contains(".rs\\00\"")
        };
        body.shape.starts_with(&LOCATION)
            && matches!(body.steps[0].symbols[..], [name] if names_a_file(name))
    }
}

impl<'a> Side<'a> {
    fn new(program: &'a ProgramIr<'a>, rules: DropRules) -> Self {
        Self {
            program,
            drops: Drops::new(program, rules),
            partners: HashMap::new(),
        }
    }

    fn body_of(&self, symbol: Symbol<'a>) -> Body<'a> {
        Body::of(symbol, |name| self.only_frees(name, symbol.file))
    }

    /// Returns the functions in a `vtable` of this `file`, but for a drop that only frees memory.
    fn methods_in_vtable(&self, vtable: &Step<'a>, file: usize) -> Vec<&'a str> {
        let mut methods = vtable.symbols.clone();
        methods.retain(|name| !self.only_frees(name, file));
        methods
    }

    fn only_frees(&self, name: &'a str, file: usize) -> bool {
        self.drops.only_frees(self.program.symbol(name, file))
    }
}

impl<'a> Pair<'a> {
    /// Returns the file and the name of each symbol, which tell the pair from all others.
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

/// Returns the first bytes of a vtable, which hold the size of its type, without closing zeros.
fn size_in_vtable<'a>(vtable: &Step<'a>) -> Option<&'a str> {
    let bytes = vtable.constants.first()?;
    Some(bytes.trim_end_matches('"').trim_end_matches("\\00"))
}
