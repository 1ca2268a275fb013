//! Chooses the name of a problem that arrives.
//!
//! The problems of a package's first contest are named by their letters, as `a`. Those of a further
//! contest share a prefix, as `abc351_a`. A problem that has come before keeps its name.

use std::{fs, iter};

use super::address::{contest_name, short_name, without_language};
use crate::intake::Scaffold;
use crate::plan::{Page, Places, ProblemFile};

/// A page that has arrived, and the problems that the package has already.
pub struct Naming<'a> {
    scaffold: &'a Scaffold<'a>,
    page: &'a Page,
    /// The problems of the page's own contest, by name.
    siblings: Vec<Known>,
    /// The problems of all other contests, by name.
    others: Vec<Known>,
}

/// A problem of the package that has come from a page.
struct Known {
    name: String,
    page: Page,
}

impl Known {
    /// Reads a folder under `samples/`. `None` means that it names no page.
    fn read(folder: fs::DirEntry) -> Option<Self> {
        let page = ProblemFile::read(&folder.path()).ok()?.page;
        let name = folder.file_name().into_string().ok()?;
        page.url.is_some().then_some(Self { name, page })
    }

    /// Returns the contest's prefix in the name, such as `abc351` in `abc351_a`, if there is one.
    fn prefix(&self) -> Option<&str> {
        self.name.strip_suffix(&format!("_{}", self.page.letter()?))
    }
}

impl<'a> Naming<'a> {
    pub fn new(scaffold: &'a Scaffold, page: &'a Page) -> Self {
        let folders = fs::read_dir(scaffold.samples("")).into_iter().flatten();
        let mut known = Vec::from_iter(folders.flatten().filter_map(Known::read));
        known.sort_by(|one, other| one.name.cmp(&other.name));
        let is_sibling = |known: &Known| is_same_contest(&known.page, page);
        let (siblings, others) = known.into_iter().partition(is_sibling);
        Self {
            scaffold,
            page,
            siblings,
            others,
        }
    }

    /// Returns the name that this problem got when it arrived before, or `None` if it is new.
    ///
    /// A known problem is the same one if it has the same title, and either the same address or the
    /// same short name in the same contest. With the same address and another title, it may be a
    /// translation, or another problem of a contest that has only one address. It counts as a
    /// translation if the letters do not differ and `has_its_samples` holds for its name.
    pub fn earlier_name(&self, has_its_samples: impl Fn(&str) -> bool) -> Option<String> {
        let page = self.page;
        let mut at_same_address = Vec::from_iter(self.all_known());
        at_same_address.retain(|known| without_language(&known.page) == without_language(page));
        let mut at_same_position = Vec::from_iter(&self.siblings);
        at_same_position.retain(|known| short_name(&known.page) == short_name(page));

        for known in at_same_address.iter().chain(&at_same_position) {
            if known.page.title == page.title {
                return Some(known.name.clone());
            }
        }
        for known in at_same_address {
            let letters = known.page.letter().zip(page.letter());
            let has_other_letter = letters.is_some_and(|(one, other)| one != other);
            if !has_other_letter && has_its_samples(&known.name) {
                return Some(known.name.clone());
            }
        }
        None
    }

    /// Returns the [`Page::turn`] for this page, which is greater than that of any known problem.
    pub fn next_turn(&self) -> u32 {
        let last = self.all_known().map(|known| known.page.turn).max();
        last.unwrap_or(0).saturating_add(1)
    }

    /// The number of the page's contest. A new contest gets the next one.
    pub fn contest_number(&self) -> u32 {
        if let Some(sibling) = self.siblings.first() {
            return sibling.page.contest_number;
        }
        let last = self.others.iter().map(|it| it.page.contest_number).max();
        last.unwrap_or(0).saturating_add(1)
    }

    /// Chooses the name of a problem that has not come before. It also returns a remark if the best
    /// name was passed over because `Cargo.toml` has a `bin` table for it.
    pub fn new_name(&self) -> (String, Option<String>) {
        let short = short_name(self.page);
        if self.is_waiting(&short) {
            return (short, None);
        }
        let wishes = self.wished_names(short);
        let last_wish = &wishes[wishes.len() - 1];
        let mut names = wishes.iter().cloned().chain(numbered(last_wish));
        let name = names.find(|it| self.is_free(it) || self.is_waiting(it));
        let name = name.expect("numbers do not end");

        let wish = &wishes[0];
        if name == *wish || !self.scaffold.has_table(wish) {
            return (name, None);
        }
        let remark =
            format!("not `{wish}`, for which Cargo.toml has [package.metadata.judge.bin.{wish}]");
        (name, Some(remark))
    }

    /// Lists the names that the problem should have if they are free, the best first.
    fn wished_names(&self, short: String) -> Vec<String> {
        if self.page.letter().is_none() {
            return vec![short];
        }
        if let Some(prefix) = self.siblings.iter().find_map(Known::prefix) {
            return vec![format!("{prefix}_{short}")];
        }
        let with_prefix = format!("{}_{short}", self.new_prefix());
        let number = self.contest_number();
        let is_first_contest = self.others.iter().all(|it| it.page.contest_number > number);
        if is_first_contest {
            vec![short, with_prefix]
        } else {
            vec![with_prefix]
        }
    }

    /// Chooses a prefix that no other contest has.
    fn new_prefix(&self) -> String {
        let name = contest_name(self.page).unwrap_or(format!("c{}", self.contest_number()));
        let taken = Vec::from_iter(self.others.iter().filter_map(Known::prefix));
        let mut prefixes = iter::once(name.clone()).chain(numbered(&name));
        let free = prefixes.find(|prefix| !taken.contains(&prefix.as_str()));
        free.expect("numbers do not end")
    }

    fn all_known(&self) -> impl Iterator<Item = &Known> {
        self.siblings.iter().chain(&self.others)
    }

    /// Tells whether `name` is unused: it has no source, no `bin` table and no samples.
    fn is_free(&self, name: &str) -> bool {
        self.scaffold.ensure_free(name).is_ok()
            && !self.scaffold.has_table(name)
            && !self.scaffold.samples(name).exists()
            && !self.has_samples(name)
    }

    /// Whether `name` is a solution as `new` leaves it, with a source but no samples and no page.
    fn is_waiting(&self, name: &str) -> bool {
        let file = ProblemFile::read(&self.scaffold.samples(name));
        self.scaffold.source(name).is_file()
            && file.is_ok_and(|it| it.page.url.is_none())
            && !self.has_samples(name)
    }

    /// Whether a solution of this `name` would find samples, or a folder that cannot be read.
    fn has_samples(&self, name: &str) -> bool {
        let workspace = &self.scaffold.project.workspace;
        let mut places = Places::in_package(self.scaffold.package, &[name]);
        // The workspace's samples go by the bare name too, unless its root package has that binary.
        let root_package = workspace.metadata().root_package();
        let mut root_targets = root_package.into_iter().flat_map(|it| &it.targets);
        if !root_targets.any(|it| it.is_bin() && it.name == name) {
            let in_workspace = workspace.root().join("samples").join(name);
            places.homes.push(in_workspace);
        }
        places.suite().is_some() || !places.samples().is_ok_and(|it| it.list.is_empty())
    }
}

/// Tells whether two pages belong to one contest. Files of format version 3 do not record the
/// contest, so for those the contest names in the addresses are compared.
fn is_same_contest(one: &Page, other: &Page) -> bool {
    match one.contest.as_ref().zip(other.contest.as_ref()) {
        Some((one, other)) => one == other,
        None => contest_name(one) == contest_name(other),
    }
}

/// Yields `NAME_2`, `NAME_3` and so on.
fn numbered(name: &str) -> impl Iterator<Item = String> + '_ {
    (2..).map(move |number| format!("{name}_{number}"))
}
