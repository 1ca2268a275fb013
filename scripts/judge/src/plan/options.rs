//! The settings that concern a bundle, in the bundler's terms.

use anyhow::Result;
use bundler::{first_rust_with, Edition, Options, SourceLimit};

use super::{Layers, Site};
use crate::cli::Settings;

/// The default of `source-limit`, in KB. No judge is known to have a lower limit.
const DEFAULT_SOURCE_LIMIT: f64 = 64.0;

/// Returns the bundler's options for these `settings` and the site of `layers`.
pub fn of(layers: &Layers, settings: &Settings) -> Result<Options> {
    let site = &layers.site;
    let kilobytes = settings.source_limit.unwrap_or(DEFAULT_SOURCE_LIMIT);
    let mut options = Options {
        cfg: values_of(&settings.cfg),
        features: values_of(&settings.features),
        no_default_features: settings.no_default_features == Some(true),
        editions: editions_of(site, settings),
        source_limit: SourceLimit {
            size: (kilobytes * 1024.0) as usize,
            counts_characters: site.counts_characters,
            is_certain: site.is_known() && layers.facts.source_limit.is_some(),
        },
        rust_version: settings.rust_version,
        rustc: settings
            .rustc
            .clone()
            .filter(|it| !it.as_os_str().is_empty()),
        target: settings.target.clone().filter(|it| !it.is_empty()),
        ..Options::default()
    };

    // A crate that is named without a release has the site's.
    let mut sites_crates = layers.facts.provided.clone().unwrap_or_default();
    sites_crates.extend(site.facts()?.provided.unwrap_or_default());
    let sites_release = |name: &str| {
        let mut namesakes = sites_crates.iter().filter(|it| it.name == name);
        namesakes.find_map(|it| it.release.clone())
    };
    for krate in settings.provided.iter().flatten() {
        let release = krate.release.clone().or_else(|| sites_release(&krate.name));
        if let Some(release) = release {
            options.pinned.insert(krate.name.clone(), release);
        }
        if krate.release.is_none() && !krate.name.is_empty() {
            options.provided.push(krate.name.clone());
        }
    }
    Ok(options)
}

/// The editions that a bundle may have: the one that is set, or else those of the site that the
/// judge's Rust has.
fn editions_of(site: &Site, settings: &Settings) -> Vec<Edition> {
    if let Some(edition) = settings.edition {
        return vec![edition];
    }
    let minor = settings.rust_version.unwrap_or(u32::MAX);
    let mut editions = site.editions.clone();
    editions.retain(|&it| first_rust_with(it) <= minor);
    if editions.is_empty() {
        // The judge's Rust is too old for all of the site's editions, which the compiler will
        // report.
        return site.editions.clone();
    }
    editions
}

/// Returns the values of a list setting, without the empty string by which a layer clears the list.
pub fn values_of(list: &Option<Vec<String>>) -> Vec<String> {
    let values = list.iter().flatten();
    values.filter(|it| !it.is_empty()).cloned().collect()
}
