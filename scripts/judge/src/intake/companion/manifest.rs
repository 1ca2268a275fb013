//! Adding a problem's limits to `Cargo.toml`. Text is only inserted, so every other byte stays.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{Document, Item};

use crate::files::{make_whole, IfExists};

/// `name` must be fit for a bare key.
pub fn add_limits(manifest: &Path, name: &str, limits: &[(&str, f64)]) -> Result<()> {
    let write = || {
        let path = manifest.canonicalize()?;
        let old = fs::read_to_string(&path)?;
        let new = with_limits(&old, name, limits)?;
        if new != old {
            make_whole(&path, IfExists::Replace, |file| {
                fs::write(file, new)?;
                Ok(fs::set_permissions(file, path.metadata()?.permissions())?)
            })?;
        }
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot add the limits to {}", manifest.display()))
}

/// A limit that the user has set already stays.
fn with_limits(text: &str, name: &str, limits: &[(&str, f64)]) -> Result<String> {
    let (document, path) = (
        Document::parse(text)?,
        ["package", "metadata", "judge", "bin", name],
    );
    let mut item = Some(document.as_item());
    let tables: Vec<&Item> = (path.iter())
        .map_while(|key| {
            item = item?.get(key);
            item
        })
        .collect();
    let own = tables.get(path.len() - 1);
    let mut limits = limits.to_vec();
    limits.retain(|(key, _)| own.and_then(|table| table.get(key)).is_none());
    if limits.is_empty() {
        return Ok(text.to_owned());
    }

    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let pairs = |keys: &[&str]| {
        let prefix = String::from_iter(keys.iter().map(|key| format!("{key}.")));
        Vec::from_iter(
            limits
                .iter()
                .map(|(key, value)| format!("{prefix}{key} = {value}")),
        )
    };
    // The innermost table on the way that is written with braces or a heading of its own.
    let depth = tables
        .iter()
        .rposition(|it| is_written_out(it))
        .context("it has no [package]")?;
    let (table, inner_keys) = (tables[depth], &path[depth + 1..]);
    let start = table.span().context("a table has no position")?.start;
    let (at, addition) = if let Some(inline) = table.as_inline_table() {
        let comma = if inline.is_empty() { "" } else { "," };
        (
            start + 1,
            format!(" {}{comma}", pairs(inner_keys).join(", ")),
        )
    } else if own.is_some() {
        let heading_end = text[start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |it| start + it);
        (
            heading_end,
            format!("{newline}{}", pairs(inner_keys).join(newline)),
        )
    } else {
        let (heading, lines) = (path.join("."), pairs(&[]).join(newline));
        (
            text.len(),
            format!("{newline}[{heading}]{newline}{lines}{newline}"),
        )
    };
    let new = [&text[..at], &addition, &text[at..]].concat();
    Document::parse(&new)?;
    Ok(new)
}

fn is_written_out(item: &Item) -> bool {
    item.as_table()
        .is_some_and(|it| !it.is_implicit() && !it.is_dotted())
        || item.as_inline_table().is_some_and(|it| !it.is_dotted())
}

#[cfg(test)]
mod tests {
    use super::with_limits;

    #[test]
    fn the_limits_go_where_the_manifest_has_room_and_the_rest_stays() {
        // What is to be added stands between « and ».
        for marked in [
            "[package]\nname='x' # Kept.«\n[package.metadata.judge.bin.a]\ntime-limit = 0.5\n»",
            "\u{feff}[package]\r\n«\r\n[package.metadata.judge.bin.a]\r\ntime-limit = 0.5\r\n»",
            "[package.metadata.judge]\nbin.b.cfg = []\n«\n[package.metadata.judge.bin.a]\ntime-limit = 0.5\n»",
            "[package.metadata.judge.bin.a] # Mine.«\ntime-limit = 0.5»\ntolerance = 1e-6\n",
            "[package.metadata.judge]«\nbin.a.time-limit = 0.5»\nbin.a.tolerance = 1e-6\n",
            "[package]\nmetadata.judge = {« bin.a.time-limit = 0.5,» cfg = [] }\n",
            "[package.metadata.judge.bin]\na = {« time-limit = 0.5»}\n",
            "[package.metadata.judge.bin.a]\ntime-limit = 3\n«»",
        ] {
            let parts = Vec::from_iter(marked.split(['«', '»']));
            let new = with_limits(&[parts[0], parts[2]].concat(), "a", &[("time-limit", 0.5)]);
            assert_eq!(new.unwrap(), parts.concat());
        }
    }
}
