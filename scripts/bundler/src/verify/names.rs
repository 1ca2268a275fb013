//! What a symbol's mangled name tells about it.

use rustc_demangle::{demangle, try_demangle};

use super::dialect::{library, mangled};
use super::ir::Symbol;

impl Symbol<'_> {
    /// The symbol's Rust path with all generic arguments, or its plain name.
    pub fn path(&self) -> String {
        format!("{:#}", demangle(self.plain_name()))
    }

    pub fn last_segment(&self) -> String {
        let path = without_arguments(&self.path());
        path.rsplit("::").next().unwrap_or_default().to_owned()
    }

    /// For a message: `lib::run` or `Type::method`, and for a closure the function around it.
    pub fn brief_name(&self) -> String {
        let path = self.path();
        let (owner, _) = qualifiers(&path);
        let owner = without_arguments(owner);
        let name =
            owner.rsplit("::").next().unwrap_or_default().to_owned() + &without_arguments(&path);
        name.split("::{").next().unwrap_or_default().to_owned()
    }

    /// The last segment of each path in its name. Those stay the same in a bundle.
    pub fn type_names(&self) -> Vec<String> {
        let path = self.path();
        let names = paths_in(&path).filter_map(|path| path.rsplit("::").next());
        names.map(str::to_owned).collect()
    }

    /// The crate that holds its source. That is the first which its mangled name mentions, but for
    /// a method with a default body it is the trait's.
    pub fn home(&self) -> Option<String> {
        if self.is_in_default_method() {
            let path = self.path();
            return Some(qualifiers(&path).1?.split_once("::")?.0.to_owned());
        }
        let (_, rest) = self
            .name
            .strip_prefix(mangled::ANY)?
            .split_once(mangled::CRATE)?
            .1
            .split_once('_')?;
        let name = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[..rest.len() - name.len()].parse().ok()?;
        Some(
            name.strip_prefix('_')
                .unwrap_or(name)
                .get(..length)?
                .to_owned(),
        )
    }

    pub fn is_from_std(&self) -> bool {
        self.home().is_none_or(|it| library::CRATES.contains(&&*it))
    }

    /// A `Drop::drop`, or the glue that rustc writes around those.
    pub fn is_drop(&self) -> bool {
        self.name.contains("drop") && {
            let path = self.path();
            library::DROP_GLUE.iter().any(|it| path.starts_with(it))
                || path.ends_with(library::DROP_METHOD)
        }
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

    /// Not data, not the C library, and not the allocator.
    pub fn may_be_rust_code(&self) -> bool {
        (self.is_function() || self.text.is_none()) && self.is_mangled() && !self.is_allocator()
    }

    /// Also a generic one, or a closure inside one.
    fn is_in_default_method(&self) -> bool {
        let (nesting, method) = mangled::NESTING;
        (self.name.strip_prefix(mangled::ANY))
            .is_some_and(|it| it.trim_start_matches(nesting).starts_with(method))
    }

    fn plain_name(&self) -> &str {
        self.name[1..].trim_matches('"')
    }
}

/// Whether `path`, or the type whose method it is, starts with one of `prefixes`.
pub fn is_from(path: &str, prefixes: &[&str]) -> bool {
    let path = path.trim_start_matches('<');
    prefixes.iter().any(|prefix| path.starts_with(prefix))
}

/// What stands between the brackets, commas and spaces of `text`.
pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c))
}

/// `path` without all that is in angle brackets.
fn without_arguments(path: &str) -> String {
    let path = path.replace("::<", "<");
    let outside = with_depths(&path).filter(|&(.., depth)| depth == 0);
    outside.map(|(_, character, _)| character).collect()
}

/// Each character with its offset, and the number of angle brackets that it is in or is one of.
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

/// The type and the trait in a `path` such as `<Type as Trait>::method`.
fn qualifiers(path: &str) -> (&str, Option<&str>) {
    let mut characters = with_depths(path)
        .skip(1)
        .take_while(|&(.., depth)| depth > 0);
    let divider = characters.find(|&(at, _, depth)| depth == 1 && path[at..].starts_with(" as "));
    let end = with_depths(path)
        .find(|&(.., depth)| depth == 0)
        .map_or(0, |(at, ..)| at);
    match divider {
        _ if !path.starts_with('<') => ("", None),
        Some((at, ..)) => (&path[1..at], Some(&path[at + " as ".len()..])),
        None => (&path[1..end.max(2) - 1], None),
    }
}
