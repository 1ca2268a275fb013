//! What the comparison assumes about rustc's names and LLVM's text. Neither is promised to stay,
//! so when a new compiler brings false alarms, look here first.

/// The N of the newest Rust 1.N on which the comparison's tests have passed.
pub const NEWEST_TESTED: u32 = 100;

/// The N of the oldest Rust 1.N whose IR is read as it is. In older IR, the name of each type is
/// first replaced by its definition.
pub const OLDEST_WITH_PLAIN_TYPES: u32 = 89;

/// How symbols start under the mangling `v0`.
pub mod mangled {
    pub const ANY: &str = "@_R";
    pub const CLOSURE: &str = "@_RNC";
    /// The tag of a trait's method that has a default body.
    pub const DEFAULT_METHOD: char = 'Y';
    /// The tags that can stand before that one, for generic arguments and for closures.
    pub const NESTING: [char; 4] = ['N', 'I', 'C', 'v'];
    /// The tag before the hash and the name of a crate.
    pub const CRATE: &str = "Cs";
    /// A part of the names of the allocator's functions.
    pub const ALLOCATOR: &str = "___rustc";
}

/// Paths within the standard library, or parts of them.
pub mod library {
    pub const CRATES: [&str; 4] = ["core", "alloc", "std", TABLES];
    /// The crate behind `HashMap`, which a user may have too.
    pub const TABLES: &str = "hashbrown";

    /// What rustc writes to drop a value. From 1.97 on, the first only calls the second.
    pub const DROP_GLUE: [&str; 2] = ["core::ptr::drop_in_place", "core::ptr::drop_glue"];
    pub const DROP_METHOD: &str = "::Drop>::drop";
    /// The modules whose `Drop` impls free memory, and drop what was in it.
    pub const OWNERS: [&str; 7] = [
        "alloc::boxed::",
        "alloc::collections::",
        "alloc::raw_vec::",
        "alloc::string::",
        "alloc::vec::",
        "core::array::",
        "std::collections::",
    ];
    /// The module of `io::Error`, before and after its move to `core` by Rust 1.100. Its drop can
    /// drop a `dyn` value, in code that is not in the IR.
    pub const IO_ERRORS: [&str; 2] = ["std::io::error::", "core::io::error::"];
    /// The modules of `Rc` and `Arc`. The nightlies of 1.102 have both in the last.
    pub const COUNTERS: [&str; 3] = ["alloc::rc::", "alloc::sync::", "alloc::rcs::"];
    /// The methods of `Rc` and `Arc` whose result depends on the owners that are left.
    pub const ASKING_FOR_OWNERS: [&str; 7] = [
        "strong_count",
        "weak_count",
        "try_unwrap",
        "into_inner",
        "get_mut",
        "make_mut",
        "upgrade",
    ];
    /// The modules outside `alloc` that ask for the size of a type in order to allocate it.
    pub const ALLOCATING: [&str; 2] = ["core::alloc::", "core::ptr::"];

    /// Parts of the paths of the functions that start a panic.
    pub const PANICS: [&str; 3] = ["::panicking::", "::panic_cold_", "std::panic::panic_any"];
    /// What `format_args!` and `format!` call.
    pub const FORMATTING: [&str; 6] = [
        FORMAT_STRING,
        FORMAT_ARGUMENT_OF_1_70,
        "core::fmt::UnsafeArg",
        "core::fmt::rt::",
        "alloc::fmt::format",
        "core::hint::must_use",
    ];
    pub const FORMAT_STRING: &str = "core::fmt::Arguments";
    /// This and `FORMAT_ARGUMENT` wrap one argument of a format string, which may be a `file!()` or
    /// a `line!()`.
    pub const FORMAT_ARGUMENT_OF_1_70: &str = "core::fmt::ArgumentV1";
    pub const FORMAT_ARGUMENT: &str = "core::fmt::rt::Argument";
    pub const PRINT_TO_STDERR: &str = "std::io::stdio::_eprint";
    /// The type, or a part of it, whose `write_fmt` is a `write!` to stderr.
    pub const STDERR: &str = "std::io::stdio::Stderr";
    pub const TYPE_NAME: &str = "core::any::type_name";
    /// The modules in which the number of a `TypeId` is written out.
    pub const WITH_TYPE_IDS: [&str; 2] = ["core::any::", "core::error::"];
    /// The receivers of an older edition's `into_iter`, which only borrows.
    pub const BORROWED_ARRAYS: [&str; 2] = ["<&[", "<&alloc::boxed::Box<["];
}

/// Words of LLVM's text, beyond its grammar.
pub mod llvm {
    pub const INTRINSIC: &str = "@llvm.";
    pub const COPY: &str = "@llvm.memcpy";
    pub const VTABLE: &str = "@vtable.";
    /// What rustc adds to a program that has line tables, which only Cargo's build does.
    pub const FOR_DEBUGGER: &str = "@__rustc_debug_gdb_scripts_section__";
    /// The words between the name of a type and what that stands for.
    pub const TYPE_DEFINITION: &str = " = type ";
    /// The variable by which a closure refers to itself. It uses that only if it captures.
    pub const CLOSURE_ITSELF: &str = "%_1";
    /// How a `Location` starts: a file's name, and then its length, a line and a column.
    pub const LOCATION: [&str; 8] = ["constant", "<", "{", "ptr", "[16 x", "i8", "]", "}"];
    /// The instructions that count even if nothing uses their result.
    pub const WITH_EFFECT: [&str; 6] = ["call", "tail", "invoke", "atomicrmw", "cmpxchg", "phi"];
}
