//! What a symbol's mangled name tells about it.

use rustc_demangle::{demangle, try_demangle};

use super::dialect::{library, mangled};
use super::ir::Symbol;

impl Symbol<'_> {
    /// Returns the symbol's Rust path with all generic arguments, or its plain name.
    pub fn path(&self) -> String {
        format!("{:#}", demangle(self.plain_name()))
    }

    /// Returns the last segment of its path, without generic arguments.
    pub fn last_segment(&self) -> String {
        let path = without_arguments(&self.path());
        path.rsplit("::").next().unwrap_or_default().to_owned()
    }

    /// Returns a name for a message, such as `lib::run` or `Type::method`. A closure gets the name
    /// of the function around it.
    pub fn brief_name(&self) -> String {
        let path = self.path();
        let (owner, _) = qualifiers(&path);
        let owner = without_arguments(owner);
        let type_name = owner.rsplit("::").next().unwrap_or_default();
        let name = type_name.to_owned() + &without_arguments(&path);
        name.split("::{").next().unwrap_or_default().to_owned()
    }

    /// Returns the last segment of each path in its name. Those stay the same in a bundle.
    pub fn type_names(&self) -> Vec<String> {
        let path = self.path();
        let names = paths_in(&path).filter_map(|path| path.rsplit("::").next());
        names.map(str::to_owned).collect()
    }

    /// Returns the crate that holds its source, if its name tells. That is the first crate in the
    /// mangled name, but for a method with a default body it is the trait's.
    pub fn home(&self) -> Option<String> {
        if self.is_in_default_method() {
            let path = self.path();
            let (_, trait_path) = qualifiers(&path);
            let (krate, _) = trait_path?.split_once("::")?;
            return Some(krate.to_owned());
        }
        // A crate is written as its tag, a hash, `_`, the length of its name, and that name.
        let (_, from_hash) = self
            .name
            .strip_prefix(mangled::ANY)?
            .split_once(mangled::CRATE)?;
        let (_, from_length) = from_hash.split_once('_')?;
        let after_length = from_length.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = from_length.strip_suffix(after_length)?.parse().ok()?;
        // A `_` keeps the length apart from a name that starts with a digit or with `_`.
        let from_name = after_length.strip_prefix('_').unwrap_or(after_length);
        from_name.get(..length).map(str::to_owned)
    }

    /// Tells whether it is from the standard library, or from no crate at all.
    pub fn is_from_std(&self) -> bool {
        self.home().is_none_or(|it| library::CRATES.contains(&&*it))
    }

    /// Tells whether it is a `Drop::drop`, or the glue that rustc writes around those.
    pub fn is_drop(&self) -> bool {
        // Demangling is slow, so most names are ruled out before it.
        if !self.name.contains("drop") {
            return false;
        }
        let path = self.path();
        library::DROP_GLUE.iter().any(|it| path.starts_with(it))
            || path.ends_with(library::DROP_METHOD)
    }

    pub fn is_closure(&self) -> bool {
        self.name.starts_with(mangled::CLOSURE)
    }

    pub fn is_allocator(&self) -> bool {
        self.name.contains(mangled::ALLOCATOR)
    }

    pub fn is_mangled(&self) -> bool {
        try_demangle(self.plain_name()).is_ok()
    }

    /// Tells whether it is neither data, nor from the C library, nor the allocator.
    pub fn may_be_rust_code(&self) -> bool {
        (self.is_function() || self.text.is_none()) && self.is_mangled() && !self.is_allocator()
    }

    /// Tells whether it is a trait's method with a default body, or a closure inside one.
    fn is_in_default_method(&self) -> bool {
        let Some(tags) = self.name.strip_prefix(mangled::ANY) else {
            return false;
        };
        let innermost = tags.trim_start_matches(mangled::NESTING);
        innermost.starts_with(mangled::DEFAULT_METHOD)
    }

    /// Returns its name without the `@` and without quotes.
    fn plain_name(&self) -> &str {
        self.name[1..].trim_matches('"')
    }
}

/// Tells whether `path`, or the type whose method it is, starts with one of `prefixes`.
pub fn is_from(path: &str, prefixes: &[&str]) -> bool {
    let path = path.trim_start_matches('<');
    prefixes.iter().any(|prefix| path.starts_with(prefix))
}

/// Returns what stands between the brackets, commas and spaces of `text`.
pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c))
}

/// Returns `path` without all that is in angle brackets.
fn without_arguments(path: &str) -> String {
    let path = path.replace("::<", "<");
    let outside = with_depths(&path).filter(|&(.., depth)| depth == 0);
    outside.map(|(_, character, _)| character).collect()
}

/// Returns each character with its offset and its depth, which is the number of angle brackets
/// around it. A bracket counts as inside its own pair.
fn with_depths(path: &str) -> impl Iterator<Item = (usize, char, usize)> + '_ {
    let mut open = 0;
    path.char_indices().map(move |(at, character)| {
        open += usize::from(character == '<');
        let depth = open;
        if character == '>' && !path[..at].ends_with('-') {
            open = open.saturating_sub(1);
        }
        (at, character, depth)
    })
}

/// Returns the type and the trait in a `path` such as `<Type as Trait>::method`. The trait comes
/// with the rest of the path. The type is empty if the path is that of a plain function.
fn qualifiers(path: &str) -> (&str, Option<&str>) {
    const DIVIDER: &str = " as ";
    if !path.starts_with('<') {
        return ("", None);
    }
    for (at, _, depth) in with_depths(path) {
        if depth == 0 {
            return (&path[1..at - 1], None);
        }
        if depth == 1 && path[at..].starts_with(DIVIDER) {
            return (&path[1..at], Some(&path[at + DIVIDER.len()..]));
        }
    }
    ("", None)
}
