//! Whether a call builds a solution in another way than its judge will.
//!
//! The site's facts and the user's files describe the judge. A flag is a departure if it
//! contradicts that description, since the judge may then refuse the file or compile other code. A
//! flag on which the description is silent is no departure. Nor is one about how the program is
//! run.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{options, Layers, Site};
use crate::cli::Settings;

/// Describes the first departure of a call with these `flags`, or returns `None` if there is none.
pub fn of(layers: &Layers, suite: &Settings, flags: &Settings) -> Result<Option<String>> {
    if let Some(site) = &layers.replaced_site {
        return Ok(Some(format!(
            "--site overrides the problem's own site, {site}"
        )));
    }
    let lasting = layers.lasting(suite.clone());
    let actual = lasting.clone().overridden_by(flags.clone());
    if let Some(difference) = difference_in_cfgs(&layers.facts, &actual) {
        return Ok(Some(difference));
    }
    let mut judge = lasting;
    if layers.site.is_known() {
        // A site that is not known to set a `cfg` is taken to set none.
        judge.cfg.get_or_insert_default();
    }
    if let Some(name) = crate_that_is_lacking(layers, &judge, &actual)? {
        return Ok(Some(format!(
            "--provided names {name}, which the judge lacks in that form"
        )));
    }
    let flag = contradicting_flag(&layers.site, &judge, flags);
    Ok(flag.map(|flag| format!("--{flag} has another value than on the judge")))
}

/// Describes how the `actual` `cfg`s differ from those in the site's `facts`, if it lists any. Code
/// that a `cfg` switches off is never checked, so this is a departure even if it comes from the
/// problem's own file.
fn difference_in_cfgs(facts: &Settings, actual: &Settings) -> Option<String> {
    let sites = as_set(&facts.cfg)?;
    let ours = as_set(&actual.cfg).unwrap_or_default();
    if let Some(missing) = sites.difference(&ours).next() {
        return Some(format!("it was built without the judge's --cfg {missing}"));
    }
    let added = ours.difference(&sites).next()?;
    Some(format!(
        "it was built with --cfg {added}, which the judge does not set"
    ))
}

/// Finds a crate that this call takes as provided, although the `judge` lacks it, or has it in
/// another version or without a feature. Returns `None` also if the judge's crates are not known.
fn crate_that_is_lacking(
    layers: &Layers,
    judge: &Settings,
    actual: &Settings,
) -> Result<Option<String>> {
    if judge.provided.is_none() {
        return Ok(None);
    }
    let judges = options::of(layers, judge)?;
    let ours = options::of(layers, actual)?;
    for (name, release) in &ours.pinned {
        let is_there = judges.pinned.get(name).is_some_and(|judges| {
            judges.version == release.version
                && release
                    .features
                    .iter()
                    .all(|it| judges.features.contains(it))
        });
        if !is_there && !judges.provided.contains(name) {
            return Ok(Some(name.clone()));
        }
    }
    let is_there =
        |name: &String| judges.provided.contains(name) || judges.pinned.contains_key(name);
    Ok(ours.provided.into_iter().find(|name| !is_there(name)))
}

/// The name of the first of the `flags` that contradicts what is known of the `judge`.
fn contradicting_flag(site: &Site, judge: &Settings, flags: &Settings) -> Option<&'static str> {
    let lacks = |edition| !site.editions.contains(&edition) && judge.edition != Some(edition);
    if differ(&as_set(&flags.cfg), &as_set(&judge.cfg)) {
        Some("cfg")
    } else if differ(&flags.rust_version, &judge.rust_version) {
        Some("rust-version")
    } else if differ(&flags.target, &judge.target) {
        Some("target")
    } else if flags.edition.is_some_and(lacks) {
        Some("edition")
    } else if judge.source_limit.is_some() && flags.source_limit > judge.source_limit {
        Some("source-limit")
    } else {
        None
    }
}

/// Whether both values are given, and differ.
fn differ<T: PartialEq>(flag: &Option<T>, judges: &Option<T>) -> bool {
    flag.is_some() && judges.is_some() && flag != judges
}

/// Returns the values of a list setting as a set, or `None` if the setting is not given.
fn as_set(list: &Option<Vec<String>>) -> Option<BTreeSet<String>> {
    let values = BTreeSet::from_iter(options::values_of(list));
    list.is_some().then_some(values)
}
