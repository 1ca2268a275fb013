//! What rustc and `std` do in the IR that may look like a difference and is none.

use super::body::{Body, Step};
use super::dialect::{library, mangled};
use super::ir::Symbol;
use super::names::is_from;

/// Tells whether `own` is a copy of the function `of_std`. A `no_std` crate makes its own copy of a
/// generic function that other crates take from `std`.
pub fn is_copy(own: Symbol, of_std: Symbol) -> bool {
    let is_named_alike = if of_std.name.starts_with(mangled::ANY) {
        own.path() == of_std.path()
    } else {
        // An older `std` names it without the generic arguments.
        own.path().contains(&format!("::{}", of_std.last_segment()))
    };
    own.is_function() && own.is_from_std() && of_std.text.is_none() && is_named_alike
}

/// Tells whether a constant is a `TypeId`, which newer compilers keep as two numbers cast to
/// pointers.
pub fn is_type_id(body: &Body) -> bool {
    let pointers = body.shape.iter().filter(|&&word| word == "inttoptr");
    pointers.count() == 2 && body.steps[0].symbols.is_empty()
}

/// Tells whether `function` gives the name of a type. A type's path changes in any bundle, and
/// Rust promises nothing about that text.
pub fn is_type_name(function: Symbol) -> bool {
    function.name.contains("type_name") && function.path().starts_with(library::TYPE_NAME)
}

/// Tells whether `function` may know the size of a closure only in order to allocate it. `size_of`
/// does not count, since a program may well print that answer.
pub fn may_hold_size_of_closure(function: Symbol) -> bool {
    let path = function.path();
    let is_about_memory =
        function.home().as_deref() == Some("alloc") || is_from(&path, &library::ALLOCATING);
    is_about_memory && path.contains("{closure")
}

/// Tells whether Cargo's step calls `into_iter` where the bundle's calls the equivalent `iter`.
///
/// In an older edition, `into_iter` on an array or a boxed slice borrows it, and only calls `iter`.
/// So a migration writes `iter` in its place.
pub fn is_migrated_into_iter(cargo: &Step, bundle: &Step) -> bool {
    let callee = |step: &Step, method: &str| {
        let name = step.symbols.first().filter(|name| name.contains(method))?;
        Some(Symbol::named(name).path())
    };
    let (Some(old), Some(new)) = (callee(cargo, "into_iter"), callee(bundle, "iter")) else {
        return false;
    };
    let borrows = library::BORROWED_ARRAYS
        .iter()
        .any(|it| old.starts_with(it));
    borrows && new.starts_with("<[") && new.ends_with("]>::iter")
}
