//! The judges that `sites.toml` and the user describe. The later stages get plain settings, and
//! know no judge by name.

use anyhow::{bail, ensure, Context, Result};
use bundler::{Edition, EDITIONS};
use serde::Deserialize;
use serde_json::Value;

use super::table;
use crate::cli::{parse_edition, Compare, Settings};

/// One judge.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    pub name: String,
    /// The hosts of its problems' addresses. Each stands for its subdomains too.
    hosts: Vec<String>,
    pub(super) editions: Vec<Edition>,
    /// Whether its source limit is in characters, and not in bytes.
    pub(super) counts_characters: bool,
    /// Settings that replace those of the workspace and the package.
    facts: Value,
    /// Settings that apply only where no other layer gives them.
    defaults: Value,
}

/// Every judge that a workspace knows.
#[derive(Deserialize)]
pub struct Sites {
    #[serde(rename = "site")]
    list: Vec<Site>,
}

impl Site {
    /// The name of the site of which nothing is known.
    pub const NONE: &str = "none";

    /// The keys of a site's table that describe the site itself, and are no settings.
    pub(super) const OWN_KEYS: [&str; 2] = ["hosts", "editions"];

    /// Whether this is a real judge, and not [`Site::NONE`].
    pub fn is_known(&self) -> bool {
        self.name != Self::NONE
    }

    /// Its facts as `sites.toml` has them, without the user's corrections.
    pub(super) fn facts(&self) -> Result<Settings> {
        table::parse(&self.facts)
    }

    /// Fills the gaps in `settings` with the site's defaults.
    pub(super) fn with_defaults(&self, settings: Settings) -> Result<Settings> {
        let mut defaults = table::parse(&self.defaults)?;
        // A site ignores case only as a part of its own comparison by tokens.
        if settings.compare.is_some_and(|it| it != Compare::Tokens) {
            defaults.ignore_case = None;
        }
        Ok(defaults.overridden_by(settings))
    }
}

impl Sites {
    /// The sites of `sites.toml`.
    pub fn built_in() -> Self {
        toml::from_str(include_str!("sites.toml")).expect("every test reads it")
    }

    /// Adds the hosts and takes the editions that the user's `table` gives for the site `name`.
    /// A table with either key can describe a new site.
    pub fn describe(&mut self, name: &str, table: &Value) -> Result<()> {
        let hosts = hosts_in(&table["hosts"])?;
        let editions = editions_in(&table["editions"])?;
        if hosts.is_empty() && editions.is_none() {
            return Ok(());
        }
        if self.named(name).is_err() {
            self.list.push(Site {
                name: name.to_owned(),
                editions: EDITIONS.to_vec(),
                ..Site::default()
            });
        }
        for site in &mut self.list {
            site.hosts.retain(|host| !hosts.contains(host));
            if site.name == name {
                site.hosts.extend(hosts.clone());
                site.editions = editions.clone().unwrap_or(site.editions.clone());
            }
        }
        Ok(())
    }

    /// The site of this `name`. If there is none, the error lists the sites.
    pub fn named(&self, name: &str) -> Result<&Site> {
        let site = self.list.iter().find(|it| it.name == name);
        site.with_context(|| {
            let names = Vec::from_iter(self.list.iter().map(|it| &*it.name)).join(", ");
            format!(
                "there is no site {name:?}; the sites are {names}, \
                 and any whose table has `hosts` or `editions`"
            )
        })
    }

    /// The site that has this host, or else the nearest domain above it.
    pub fn at(&self, host: &str) -> Option<&Site> {
        let mut domain = host;
        loop {
            let has_domain = |site: &&Site| site.hosts.iter().any(|it| it == domain);
            if let Some(site) = self.list.iter().find(has_domain) {
                return Some(site);
            }
            (_, domain) = domain.split_once('.')?;
        }
    }
}

/// The host of an address, in lower case.
pub fn host_of(url: &str) -> String {
    let without_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = without_scheme
        .split(['/', '?', '#'])
        .next()
        .unwrap_or_default();
    let with_port = authority.rsplit('@').next().unwrap_or_default();
    let host = with_port.split(':').next().unwrap_or_default();
    host.trim().to_ascii_lowercase()
}

/// Reads the value of the key `hosts`.
fn hosts_in(value: &Value) -> Result<Vec<String>> {
    let mut hosts = Vec::new();
    for item in items_of(value) {
        let host = item.as_str().unwrap_or_default().to_ascii_lowercase();
        let is_label = |label: &str| {
            !label.is_empty()
                && label
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        ensure!(
            host.split('.').all(is_label),
            "hosts = {value}: expected hosts such as \"example.org\", without a scheme or a path"
        );
        hosts.push(host);
    }
    Ok(hosts)
}

/// Reads the value of the key `editions`, if it is given.
fn editions_in(value: &Value) -> Result<Option<Vec<Edition>>> {
    if value.is_null() {
        return Ok(None);
    }
    let mut editions = Vec::new();
    for item in items_of(value) {
        let year = item.as_str().map_or(item.to_string(), str::to_owned);
        match parse_edition(&year) {
            Ok(edition) => editions.push(edition),
            Err(problem) => bail!("editions = {value}: {problem}"),
        }
    }
    ensure!(!editions.is_empty(), "editions = []: expected at least one");
    Ok(Some(editions))
}

/// The items of a list. A single value may stand for a list of one.
fn items_of(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}
