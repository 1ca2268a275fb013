//! The tables that hold settings, and which of them wins.

use std::path::Path;

use anyhow::{ensure, Context, Result};
use cargo_metadata::Package;
use serde_json::{Map, Value};

use super::{table, Page, Places, ProblemFile, Project, Site};
use crate::cli::Settings;

/// A suite of cargo-compete goes between `general` and `particular`.
pub struct Layers {
    pub page: Page,
    pub site: &'static Site,
    /// The tables of the workspace and the package, the site's facts, and their tables for the site.
    general: Settings,
    /// `judge.toml`, the `bin` table and the flags.
    pub particular: Settings,
    /// The same without the flags.
    in_problems_files: Settings,
    /// The site's facts, as the user's tables for the site correct them.
    pub facts: Settings,
    /// The problem's site, if `--site` sets that aside.
    pub replaced_site: Option<String>,
}

/// `[workspace.metadata.judge]` or `[package.metadata.judge]`.
struct Section<'a> {
    manifest: &'a Path,
    heading: &'static str,
    table: &'a Value,
}

impl Layers {
    pub fn read(
        project: &Project,
        package: Option<&Package>,
        binary: Option<&str>,
        places: &Places,
        flags: &Settings,
    ) -> Result<Self> {
        let manifest = project.workspace.root().join("Cargo.toml");
        let workspace = Section {
            manifest: &manifest,
            heading: "workspace",
            table: &project.workspace.metadata().workspace_metadata["judge"],
        };
        let package = package.map(Section::of);
        let sections = || [&workspace].into_iter().chain(&package);
        let (mut general, mut particular) = (Settings::default(), Settings::default());
        for section in sections() {
            general = general.overridden_by(section.settings()?);
        }
        for home in places.homes.iter().rev() {
            let ProblemFile { path, settings, .. } = ProblemFile::read(home)?;
            let settings = table::in_file(&settings, &path);
            particular = particular.overridden_by(settings.context(path.display().to_string())?);
        }
        if let Some((package, binary)) = package.as_ref().zip(binary) {
            particular = particular.overridden_by(package.inner("bin", binary)?);
        }
        let in_problems_files = particular.clone();
        particular = particular.overridden_by(flags.clone());

        let page = places.page();
        let url = page.url.as_deref().filter(|it| !it.trim().is_empty());
        let name = (particular.site.as_deref()).or(url.map(Site::at));
        let site = Site::named(name.or(general.site.as_deref()).unwrap_or(Site::NONE))?;
        let mut problems_site = in_problems_files.site.as_deref().or(url.map(Site::at));
        if site.name == Site::NONE {
            problems_site = problems_site.or(general.site.as_deref());
        }
        let replaced_site = problems_site
            .filter(|&it| it != Site::NONE && it != site.name)
            .map(str::to_owned);
        general.edition = general.edition.filter(|it| site.editions.contains(it));
        let mut facts = site.facts()?;
        general = general.overridden_by(facts.clone());
        for section in sections() {
            for name in section.names("sites") {
                Site::named(name).with_context(|| section.place(".sites"))?;
            }
            let corrections = section.inner("sites", &site.name)?;
            facts = facts.overridden_by(corrections.clone());
            general = general.overridden_by(corrections);
        }
        Ok(Self {
            page,
            site,
            general,
            particular,
            in_problems_files,
            facts,
            replaced_site,
        })
    }

    /// The settings that a call without flags would have, but for the site's defaults.
    pub fn lasting(&self, suite: Settings) -> Settings {
        let general = self.general.clone().overridden_by(suite);
        general.overridden_by(self.in_problems_files.clone())
    }

    pub fn folded(self, suite: Settings) -> Result<Settings> {
        let general = self.general.overridden_by(suite);
        (self.site).with_defaults(general.overridden_by(self.particular))
    }
}

/// A warning for each `bin` table that is for no program.
pub fn idle_tables(package: &Package) -> Vec<String> {
    let section = Section::of(package);
    let programs = package
        .targets
        .iter()
        .filter(|it| it.is_bin() || it.is_example());
    let is_idle = |name: &&String| !programs.clone().any(|it| it.name == **name);
    let place = section.place(".bin");
    let warning = |name| format!("{place}: the package has no binary named {name:?}");
    section.names("bin").filter(is_idle).map(warning).collect()
}

impl<'a> Section<'a> {
    fn of(package: &'a Package) -> Self {
        Self {
            manifest: package.manifest_path.as_std_path(),
            heading: "package",
            table: &package.metadata["judge"],
        }
    }

    fn settings(&self) -> Result<Settings> {
        let mut table = self.table.clone();
        if let Some(keys) = table.as_object_mut() {
            keys.retain(|key, _| key != "sites" && (key != "bin" || self.heading != "package"));
        }
        table::in_file(&table, self.manifest).with_context(|| self.place(""))
    }

    /// Those in its table `group.name`.
    fn inner(&self, group: &str, name: &str) -> Result<Settings> {
        let (tables, place) = (&self.table[group], self.place(&format!(".{group}")));
        ensure!(
            tables.is_object() || tables.is_null(),
            "{place}: expected a table"
        );
        let settings = table::in_file(&tables[name], self.manifest);
        settings.with_context(|| self.place(&format!(".{group}.{name}")))
    }

    fn names(&self, group: &str) -> impl Iterator<Item = &'a String> {
        self.table[group]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
    }

    fn place(&self, keys: &str) -> String {
        let (manifest, heading) = (self.manifest.display(), self.heading);
        format!("{manifest}: [{heading}.metadata.judge{keys}]")
    }
}
