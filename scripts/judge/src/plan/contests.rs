//! What a letter means in a package that has had several contests.

use bundler::Solution;
use cargo_metadata::Package;

use super::{Page, Places, Project};

impl Project {
    /// The problem of a later contest that has the letter by which `solution` is named.
    pub(super) fn later_namesake(&self, solution: Solution) -> Option<(Solution<'_>, Page)> {
        let latest = self.last_with_letter(solution.package, solution.name())?;
        Some(latest).filter(|(_, page)| page.arrival > page_of(solution).arrival)
    }

    /// The problem with this letter in the latest contest of `package`.
    pub(super) fn in_latest_contest(
        &self,
        package: &Package,
        letter: &str,
    ) -> Option<Solution<'_>> {
        let (solution, page) = self.last_with_letter(package, letter)?;
        let mut arrivals = self.solutions_of(package).map(|it| page_of(it).arrival);
        arrivals.all(|it| it <= page.arrival).then_some(solution)
    }

    fn last_with_letter(&self, package: &Package, letter: &str) -> Option<(Solution<'_>, Page)> {
        let may_have_it = |it: &Solution| it.name().split('_').any(|word| word == letter);
        let pages = self
            .solutions_of(package)
            .filter(may_have_it)
            .map(|it| (it, page_of(it)));
        let namesakes = pages.filter(|(_, page)| page.letter().as_deref() == Some(letter));
        namesakes.max_by_key(|(_, page)| page.arrival)
    }

    fn solutions_of(&self, package: &Package) -> impl Iterator<Item = Solution<'_>> {
        let (all, id) = (self.workspace.binaries(), package.id.clone());
        all.into_iter().filter(move |it| it.package.id == id)
    }
}

fn page_of(solution: Solution) -> Page {
    Places::in_package(solution.package, &[solution.name()]).page()
}
