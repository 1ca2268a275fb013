//! Finds the drops that only free memory. A program cannot observe when those happen, and editions
//! differ in that, so they are not compared.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::dialect::library::{ASKING_FOR_OWNERS, COUNTERS, DROP_GLUE, IO_ERRORS, OWNERS, TABLES};
use super::ir::{is_indirect_call, ProgramIr, Symbol};
use super::names::{is_from, paths_in};

/// The facts about a whole program that decide which drops only free memory. Both sides of the
/// comparison must use the same rules.
#[derive(Clone, Copy)]
pub struct DropRules {
    /// Whether the program can tell how many owners an `Rc` or an `Arc` has left.
    counts_owners: bool,
    /// Whether the bundle inlines hashbrown. `std` has a copy of that crate too, and in Cargo's
    /// build the two have the same paths.
    inlines_hashbrown: bool,
    /// Whether the drop of some `dyn` value does more than free memory.
    has_active_dyn: bool,
}

/// The drops of one program.
pub struct Drops<'a> {
    program: &'a ProgramIr<'a>,
    rules: DropRules,
    /// The answers of [`Drops::only_frees`] so far, by the name of the function.
    known: RefCell<HashMap<&'a str, bool>>,
}

impl DropRules {
    pub fn of(program: &ProgramIr) -> Self {
        let counts = |symbol: Symbol| {
            ASKING_FOR_OWNERS.iter().any(|it| symbol.name.contains(it))
                && is_from(&symbol.path(), &COUNTERS)
        };
        let is_inlined_table =
            |symbol: Symbol| symbol.is_drop() && symbol.path().contains(&format!("::{TABLES}"));
        let mut rules = Self {
            counts_owners: program.symbols().any(counts),
            inlines_hashbrown: program.symbols().any(is_inlined_table),
            has_active_dyn: false,
        };
        let drops = Drops::new(program, rules);
        let data = program.symbols().filter(|it| !it.is_function());
        let mut in_vtables = data.flat_map(|it| program.references(it));
        rules.has_active_dyn = in_vtables.any(|it| it.is_drop() && !drops.only_frees(it));
        rules
    }
}

impl<'a> Drops<'a> {
    pub fn new(program: &'a ProgramIr<'a>, rules: DropRules) -> Self {
        Self {
            program,
            rules,
            known: RefCell::default(),
        }
    }

    /// Tells whether `function` is a drop, and all that it may call is harmless.
    pub fn only_frees(&self, function: Symbol<'a>) -> bool {
        let mut known = self.known.borrow_mut();
        let find_out = || function.is_drop() && self.calls_only_harmless_code(function);
        *known.entry(function.name).or_insert_with(find_out)
    }

    fn calls_only_harmless_code(&self, function: Symbol<'a>) -> bool {
        let mut pending = vec![function];
        let mut seen = HashSet::new();
        while let Some(next) = pending.pop() {
            if !self.is_harmless(next) {
                return false;
            }
            let callees = self.program.references(next);
            pending.extend(callees.filter(|it| it.may_be_rust_code() && seen.insert(it.name)));
        }
        true
    }

    /// Tells whether `function` has no effect but on memory, leaving aside what it calls by name.
    fn is_harmless(&self, function: Symbol) -> bool {
        if !function.is_drop() {
            return function.is_from_std();
        }
        let path = function.path();
        let Some(dropped_type) = DROP_GLUE.iter().find_map(|it| path.strip_prefix(it)) else {
            return function.is_from_std() && self.only_owns_memory(&path);
        };
        if function.text.is_some() {
            return !self.rules.has_active_dyn || !function.lines().iter().any(is_indirect_call);
        }
        // The glue is compiled into `std`, so only its type is known.
        let is_primitive = |name: &str| !name.trim_matches(':').contains("::");
        let mut names = paths_in(dropped_type);
        names.all(|name| is_primitive(name) || self.only_owns_memory(name))
    }

    /// Tells whether the `Drop` of the type at `path` only frees memory and drops what was in it.
    fn only_owns_memory(&self, path: &str) -> bool {
        is_from(path, &OWNERS)
            || !self.rules.inlines_hashbrown && is_from(path, &[&format!("{TABLES}::")])
            || !self.rules.counts_owners && is_from(path, &COUNTERS)
            || !self.rules.has_active_dyn && is_from(path, &IO_ERRORS)
    }
}
