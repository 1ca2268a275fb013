//! Which drops only free memory. Nothing can tell when those happen, and editions differ in that.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::ir::{is_indirect_call, Program, Symbol};
use super::names::{is_from, paths_in};

/// The modules of `std` whose `Drop` impls free memory, and drop what was in it.
const OWNERS: [&str; 8] = [
    "alloc::boxed::",
    "alloc::collections::",
    "alloc::raw_vec::",
    "alloc::string::",
    "alloc::vec::",
    "core::array::",
    "std::collections::",
    "std::io::error::",
];
const COUNTERS: [&str; 2] = ["alloc::rc::", "alloc::sync::"];

/// The methods of `Rc` and `Arc` whose result depends on the owners that are left.
const ASKING_FOR_OWNERS: [&str; 7] = [
    "strong_count",
    "weak_count",
    "try_unwrap",
    "into_inner",
    "get_mut",
    "make_mut",
    "upgrade",
];

/// What a whole program shows about drops. Both sides must go by the same.
#[derive(Clone, Copy)]
pub struct Habits {
    counts_owners: bool,
    /// It is also a part of `std`, and Cargo's build has one name for both.
    inlines_hashbrown: bool,
    /// Some `dyn` value does more than free memory.
    has_active_dyn: bool,
}

pub struct Drops<'a> {
    program: &'a Program<'a>,
    habits: Habits,
    known: RefCell<HashMap<&'a str, bool>>,
}

impl Habits {
    pub fn of(program: &Program) -> Self {
        let counts = |it: Symbol| {
            ASKING_FOR_OWNERS.iter().any(|name| it.name.contains(name))
                && is_from(&it.path(), &COUNTERS)
        };
        let is_inlined_table = |it: Symbol| it.is_drop() && it.path().contains("::hashbrown");
        let mut habits = Self {
            counts_owners: program.symbols().any(counts),
            inlines_hashbrown: program.symbols().any(is_inlined_table),
            has_active_dyn: false,
        };
        let drops = Drops::new(program, habits);
        let data = program.symbols().filter(|it| !it.is_function());
        let mut in_vtables = data.flat_map(|it| program.references(it));
        habits.has_active_dyn = in_vtables.any(|it| it.is_drop() && !drops.only_frees(it));
        habits
    }
}

impl<'a> Drops<'a> {
    pub fn new(program: &'a Program<'a>, habits: Habits) -> Self {
        let known = RefCell::default();
        Self {
            program,
            habits,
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
                || !self.habits.inlines_hashbrown && is_from(path, &["hashbrown::"])
                || !self.habits.counts_owners && is_from(path, &COUNTERS)
        };
        if !function.is_drop() {
            return function.is_from_std();
        }
        let path = function.path();
        match (path.strip_prefix("core::ptr::drop_in_place"), function.text) {
            (None, _) => function.is_from_std() && is_owner(&path),
            (_, Some(_)) => {
                !self.habits.has_active_dyn || !function.lines().iter().any(is_indirect_call)
            }
            // It is compiled into `std`, so only its type is known.
            (Some(arguments), None) => paths_in(arguments)
                .all(|name| !name.trim_matches(':').contains("::") || is_owner(name)),
        }
    }
}
