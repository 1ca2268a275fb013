//! Which solution of the package a page belongs to, or is going to.

use std::{fs, iter};

use super::address::{contest_name, short_name, without_language};
use crate::intake::Scaffold;
use crate::plan::{Page, Places, ProblemFile};

pub struct Naming<'a> {
    scaffold: &'a Scaffold<'a>,
    page: &'a Page,
    /// The problems that came from a page, by name: of this contest, and of all others.
    siblings: Vec<(String, Page)>,
    others: Vec<(String, Page)>,
}

impl<'a> Naming<'a> {
    pub fn new(scaffold: &'a Scaffold, page: &'a Page) -> Self {
        let known = |entry: fs::DirEntry| {
            let page = ProblemFile::read(&entry.path()).ok()?.page;
            page.url
                .is_some()
                .then_some((entry.file_name().into_string().ok()?, page))
        };
        let folders = fs::read_dir(scaffold.samples("")).into_iter().flatten();
        let mut known = Vec::from_iter(folders.flatten().filter_map(known));
        known.sort_by(|one, other| one.0.cmp(&other.0));
        let (siblings, others) = known
            .into_iter()
            .partition(|it| is_same_contest(&it.1, page));
        Self {
            scaffold,
            page,
            siblings,
            others,
        }
    }

    /// The name that the same problem has got before. Another title at its address is a translation,
    /// unless a contest's problems share the address: then the letter tells, or `has_its_samples`.
    pub fn earlier_name(&self, has_its_samples: impl Fn(&str) -> bool) -> Option<String> {
        let page = self.page;
        let known = self.siblings.iter().chain(&self.others);
        let mut by_address = known.filter(|it| without_language(&it.1) == without_language(page));
        let by_name = (self.siblings.iter()).filter(|it| short_name(&it.1) == short_name(page));
        let same = (by_address.clone().chain(by_name)).find(|it| it.1.title == page.title);
        let is_translation = |(name, other): &&(String, Page)| {
            other
                .letter()
                .zip(page.letter())
                .is_none_or(|it| it.0 == it.1)
                && has_its_samples(name)
        };
        Some(same.or_else(|| by_address.find(is_translation))?.0.clone())
    }

    /// The turn that makes this page the one that arrived last.
    pub fn next_turn(&self) -> u32 {
        let known = self.siblings.iter().chain(&self.others);
        let last = known.map(|(_, page)| page.turn).max();
        last.unwrap_or(0).saturating_add(1)
    }

    pub fn contest_number(&self) -> u32 {
        let next = self
            .others
            .iter()
            .map(|it| it.1.contest_number.saturating_add(1))
            .max();
        (self.siblings.first().map(|it| it.1.contest_number)).unwrap_or(next.unwrap_or(1))
    }

    /// With the reason, if a left-over table kept the problem from the name that it would have had.
    pub fn new_name(&self) -> (String, Option<String>) {
        let short = short_name(self.page);
        if self.is_waiting(&short) {
            return (short, None);
        }
        let is_first = self
            .others
            .iter()
            .all(|it| it.1.contest_number > self.contest_number());
        let wishes = match (self.page.letter(), self.siblings_prefix()) {
            (None, _) => vec![short],
            (_, Some(prefix)) => vec![format!("{prefix}_{short}")],
            _ if is_first => vec![short.clone(), format!("{}_{short}", self.new_prefix())],
            _ => vec![format!("{}_{short}", self.new_prefix())],
        };
        let mut names = wishes
            .iter()
            .cloned()
            .chain(numbered(&wishes[wishes.len() - 1]));
        let name = names.find(|it| self.is_free(it) || self.is_waiting(it));
        let (name, wish) = (name.expect("numbers do not end"), &wishes[0]);
        let reason =
            format!("not `{wish}`, for which Cargo.toml has [package.metadata.judge.bin.{wish}]");
        let has_reason = name != *wish && self.scaffold.has_table(wish);
        (name, has_reason.then_some(reason))
    }

    fn siblings_prefix(&self) -> Option<&str> {
        self.siblings.iter().find_map(prefix_of)
    }

    fn new_prefix(&self) -> String {
        let name = contest_name(self.page).unwrap_or(format!("c{}", self.contest_number()));
        let is_free = |it: &String| !self.others.iter().any(|other| prefix_of(other) == Some(it));
        let free = iter::once(name.clone())
            .chain(numbered(&name))
            .find(is_free);
        free.expect("numbers do not end")
    }

    /// Whether a problem of this name would inherit nothing.
    fn is_free(&self, name: &str) -> bool {
        self.scaffold.ensure_free(name).is_ok()
            && !self.scaffold.has_table(name)
            && !self.scaffold.samples(name).exists()
            && !self.has_samples(name)
    }

    /// Whether it is a source as `new` makes them, with no samples and no page.
    fn is_waiting(&self, name: &str) -> bool {
        let file = ProblemFile::read(&self.scaffold.samples(name));
        self.scaffold.source(name).is_file()
            && file.is_ok_and(|it| it.page.url.is_none())
            && !self.has_samples(name)
    }

    fn has_samples(&self, name: &str) -> bool {
        let (package, workspace) = (self.scaffold.package, &self.scaffold.project.workspace);
        let mut places = Places::in_package(package, &[name]);
        // The workspace's go by the bare name, unless they are those of its root package's binary.
        let mut roots = workspace
            .metadata()
            .root_package()
            .into_iter()
            .flat_map(|it| &it.targets);
        if !roots.any(|it| it.is_bin() && it.name == name) {
            places
                .homes
                .push(workspace.root().join("samples").join(name));
        }
        places.suite().is_some() || !places.samples().is_ok_and(|it| it.list.is_empty())
    }
}

/// Format version 3 did not record the contest, and then the address must tell.
fn is_same_contest(one: &Page, other: &Page) -> bool {
    match one.contest.as_ref().zip(other.contest.as_ref()) {
        Some((one, other)) => one == other,
        None => contest_name(one) == contest_name(other),
    }
}

fn prefix_of((name, page): &(String, Page)) -> Option<&str> {
    name.strip_suffix(&format!("_{}", page.letter()?))
}

fn numbered(name: &str) -> impl Iterator<Item = String> + '_ {
    (2..).map(move |number| format!("{name}_{number}"))
}
