//! The tables that hold settings, and which of them wins.
//!
//! Each of these layers overrides those before it:
//!
//! 1. the site's defaults;
//! 2. the sections of the workspace and the package;
//! 3. the site's facts, and then those sections' tables for the site;
//! 4. a suite of cargo-compete;
//! 5. the problem's `judge.toml`, and then its `bin` table;
//! 6. the flags.

use anyhow::{Context, Result};
use cargo_metadata::Package;

use super::section::Section;
use super::site::{host_of, Site, Sites};
use super::{table, Page, Places, ProblemFile, Project};
use crate::cli::Settings;

/// All layers of settings for one problem, except the suite of cargo-compete.
pub struct Layers {
    pub page: Page,
    pub site: Site,
    /// The host of the problem's address, if no site has it.
    pub unknown_host: Option<String>,
    /// The name of the problem's own site, if `--site` names another.
    pub replaced_site: Option<String>,
    /// The site's facts, with the user's corrections: layer 3.
    pub facts: Settings,
    /// The settings for any problem of this site: layers 2 and 3.
    general: Settings,
    /// The settings in the problem's own tables: layer 5.
    problems_own: Settings,
    /// The settings for just this problem or this call: layers 5 and 6.
    pub particular: Settings,
}

impl Layers {
    /// Reads the layers of the problem that has these `places`, and that `binary` solves.
    pub fn read(
        project: &Project,
        package: Option<&Package>,
        binary: Option<&str>,
        places: &Places,
        flags: &Settings,
    ) -> Result<Self> {
        let mut sections = vec![Section::of_workspace(project)];
        sections.extend(package.map(Section::of_package));
        let mut general = Settings::default();
        let mut sites = Sites::built_in();
        for section in &sections {
            general = general.overridden_by(section.settings()?);
            section.describe(&mut sites)?;
        }
        let problems_own = problems_own_settings(package, binary, places)?;
        let page = places.page();

        let url = page.url.as_deref().filter(|it| !it.trim().is_empty());
        let host = url.map(host_of);
        let by_address = host
            .as_ref()
            .map(|host| sites.at(host).map_or(Site::NONE, |it| &it.name));
        let own_site = problems_own.site.as_deref().or(by_address);
        let site_without_flag = own_site.or(general.site.as_deref());
        let name = flags.site.as_deref().or(site_without_flag);
        let site = sites.named(name.unwrap_or(Site::NONE))?.clone();

        // The site of the workspace or the package is only a guess at the problem's, so a flag that
        // names another real site does not count as replacing it. `--site none` does.
        let problems_site = if site.is_known() {
            own_site
        } else {
            site_without_flag
        };
        let replaced_site = problems_site
            .filter(|&it| it != Site::NONE && it != site.name)
            .map(str::to_owned);

        let mut facts = site.facts()?;
        for section in &sections {
            facts = facts.overridden_by(section.settings_for_site(&site.name)?);
        }
        general.edition = general.edition.filter(|it| site.editions.contains(it));
        Ok(Self {
            page,
            site,
            unknown_host: host.filter(|it| !it.is_empty() && sites.at(it).is_none()),
            replaced_site,
            general: general.overridden_by(facts.clone()),
            facts,
            particular: problems_own.clone().overridden_by(flags.clone()),
            problems_own,
        })
    }

    /// The settings that hold for this call: all six layers.
    pub fn folded(&self, suite: Settings) -> Result<Settings> {
        let general = self.general.clone().overridden_by(suite);
        let stated = general.overridden_by(self.particular.clone());
        self.site.with_defaults(stated)
    }

    /// Returns the settings from files, which hold whatever the flags are: layers 2 to 5.
    pub fn lasting(&self, suite: Settings) -> Settings {
        let general = self.general.clone().overridden_by(suite);
        general.overridden_by(self.problems_own.clone())
    }
}

/// Reads the problem's `judge.toml` files, and then its `bin` table.
fn problems_own_settings(
    package: Option<&Package>,
    binary: Option<&str>,
    places: &Places,
) -> Result<Settings> {
    let mut settings = Settings::default();
    for home in places.homes.iter().rev() {
        let file = ProblemFile::read(home)?;
        let in_file = table::in_file(&file.settings, &file.path);
        settings = settings.overridden_by(in_file.context(file.path.display().to_string())?);
    }
    if let (Some(package), Some(binary)) = (package, binary) {
        let in_table = Section::of_package(package).settings_for_binary(binary)?;
        settings = settings.overridden_by(in_table);
    }
    Ok(settings)
}
