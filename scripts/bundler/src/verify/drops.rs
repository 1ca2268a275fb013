//! Which drops only free memory. Nothing can tell when those happen, and editions differ in that.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::dialect::library::{ASKING_FOR_OWNERS, COUNTERS, DROP_GLUE, IO_ERRORS, OWNERS, TABLES};
use super::ir::{is_indirect_call, ProgramIr, Symbol};
use super::names::{is_from, paths_in};

/// What a whole program shows about drops. Both sides must go by the same.
#[derive(Clone, Copy)]
pub struct DropRules {
    counts_owners: bool,
    /// hashbrown is also a part of `std`, and Cargo's build has one name for both.
    inlines_hashbrown: bool,
    /// Some `dyn` value does more than free memory.
    has_active_dyn: bool,
}

pub struct Drops<'a> {
    program: &'a ProgramIr<'a>,
    rules: DropRules,
    known: RefCell<HashMap<&'a str, bool>>,
}

impl DropRules {
    pub fn of(program: &ProgramIr) -> Self {
        let counts = |it: Symbol| {
            ASKING_FOR_OWNERS.iter().any(|name| it.name.contains(name))
                && is_from(&it.path(), &COUNTERS)
        };
        let is_inlined_table =
            |it: Symbol| it.is_drop() && it.path().contains(&format!("::{TABLES}"));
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
        let known = RefCell::default();
        Self {
            program,
            rules,
            known,
        }
    }

    /// Whether `function` is a drop, and all that it may call is harmless.
    pub fn only_frees(&self, function: Symbol<'a>) -> bool {
        let mut known = self.known.borrow_mut();
        let find_out = || function.is_drop() && self.calls_only_harmless_code(function);
        *known.entry(function.name).or_insert_with(find_out)
    }

    fn calls_only_harmless_code(&self, function: Symbol<'a>) -> bool {
        let (mut pending, mut seen) = (vec![function], HashSet::new());
        while let Some(next) = pending.pop() {
            if !self.is_harmless(next) {
                return false;
            }
            let callees = self.program.references(next);
            pending.extend(callees.filter(|it| it.may_be_rust_code() && seen.insert(it.name)));
        }
        true
    }

    /// Leaving aside what it calls by name.
    fn is_harmless(&self, function: Symbol) -> bool {
        let is_owner = |path: &str| {
            is_from(path, &OWNERS)
                || !self.rules.inlines_hashbrown && is_from(path, &[&format!("{TABLES}::")])
                || !self.rules.counts_owners && is_from(path, &COUNTERS)
                || !self.rules.has_active_dyn && is_from(path, &IO_ERRORS)
        };
        if !function.is_drop() {
            return function.is_from_std();
        }
        let path = function.path();
        let arguments = DROP_GLUE.iter().find_map(|it| path.strip_prefix(it));
        match (arguments, function.text) {
            (None, _) => function.is_from_std() && is_owner(&path),
            (_, Some(_)) => {
                !self.rules.has_active_dyn || !function.lines().iter().any(is_indirect_call)
            }
            // The glue is compiled into `std`, so only its type is known.
            (Some(arguments), None) => paths_in(arguments)
                .all(|name| !name.trim_matches(':').contains("::") || is_owner(name)),
        }
    }
}
