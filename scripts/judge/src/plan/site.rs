//! The judges that `sites.toml` describes. The later stages get plain settings, and know none of them.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use bundler::{Edition, Options, SourceLimit};
use serde::Deserialize;
use serde_json::Value;

use super::table;
use crate::cli::{Compare, Settings};

static SITES: LazyLock<Vec<Site>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        site: Vec<Site>,
    }
    let file: File = toml::from_str(include_str!("sites.toml")).expect("every test reads it");
    file.site
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    pub name: String,
    hosts: Vec<String>,
    pub(super) editions: Vec<Edition>,
    /// In its source limit, in place of bytes.
    counts_characters: bool,
    facts: Value,
    defaults: Value,
}

impl Site {
    /// The one that has no facts.
    pub const NONE: &str = "none";

    pub(super) fn named(name: &str) -> Result<&'static Self> {
        SITES.iter().find(|it| it.name == name).with_context(|| {
            let names = Vec::from_iter(SITES.iter().map(|it| &*it.name));
            format!(
                "there is no site {name:?}; the sites are {}",
                names.join(", ")
            )
        })
    }

    /// The name of the site that has this address.
    pub(super) fn at(url: &str) -> &'static str {
        let rest = url.split_once("://").map_or(url, |it| it.1);
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default();
        let host = host.split(':').next().unwrap_or_default();
        let host = format!(".{}", host.trim().to_ascii_lowercase());
        let has_host = |it: &&Self| it.hosts.iter().any(|it| host.ends_with(&format!(".{it}")));
        (SITES.iter().find(has_host)).map_or(Self::NONE, |it| &it.name)
    }

    pub(super) fn facts(&self) -> Result<Settings> {
        table::parse(&self.facts)
    }

    pub(super) fn with_defaults(&self, settings: Settings) -> Result<Settings> {
        let mut defaults = table::parse(&self.defaults)?;
        if settings.compare.is_some_and(|it| it != Compare::Tokens) {
            defaults.ignore_case = None;
        }
        Ok(defaults.overridden_by(settings))
    }

    /// An empty value in a list overrides another with none.
    pub(super) fn options(&self, settings: &Settings) -> Result<Options> {
        let facts = table::parse(&self.facts)?;
        let list = |list: &Option<Vec<String>>| {
            Vec::from_iter(list.iter().flatten().filter(|it| !it.is_empty()).cloned())
        };
        let mut options = Options {
            cfg: list(&settings.cfg),
            features: list(&settings.features),
            no_default_features: settings.no_default_features == Some(true),
            editions: (settings.edition).map_or(self.editions.clone(), |it| vec![it]),
            source_limit: SourceLimit {
                size: (settings.source_limit.unwrap_or(64.0) * 1024.0) as usize,
                counts_characters: self.counts_characters,
                is_certain: facts.source_limit.is_some(),
            },
            rust_version: settings.rust_version,
            rustc: (settings.rustc.clone()).filter(|it| !it.as_os_str().is_empty()),
            target: settings.target.clone().filter(|it| !it.is_empty()),
            ..Options::default()
        };
        for it in settings.provided.iter().flatten() {
            let mut known = facts.provided.iter().flatten();
            let known = known.find(|known| known.name == it.name).unwrap_or(it);
            if let Some(release) = it.release.as_ref().or(known.release.as_ref()) {
                options.pinned.insert(it.name.clone(), release.clone());
            }
            if it.release.is_none() && !it.name.is_empty() {
                options.provided.push(it.name.clone());
            }
        }
        Ok(options)
    }
}
