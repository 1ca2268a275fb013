//! The closing comment that credits other people's code.

use anyhow::Result;

use super::notices::{notices, own_files};
use crate::find::Crate;

/// Names those of `libraries` that are other people's, and gives each distinct notice once.
pub fn credits(libraries: &[&Crate], solution: &Crate) -> Result<String> {
    // Cargo makes a member of any crate in the workspace's folder, even of someone else's.
    let is_credited = |krate: &&&Crate| {
        let is_apart = ![solution.folder(), krate.workspace.root()].contains(&krate.folder());
        let has_terms =
            || krate.package.license.is_some() || !notices(krate).is_ok_and(|it| it.is_empty());
        match krate.is_ours {
            true => is_apart && !own_files(krate).is_empty(),
            // A library in another folder is the user's own, unless it says otherwise.
            false => !krate.is_local() || has_terms(),
        }
    };
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for krate in libraries.iter().filter(is_credited) {
        let package = krate.package;
        let licence = package.license.as_ref().map(|it| format!(" ({it})"));
        let mut credit = format!(
            "Contains code from {} {}{}.",
            package.name,
            package.version,
            licence.unwrap_or_default()
        );
        let texts = notices(krate)?;
        if texts.is_empty() && !package.authors.is_empty() {
            credit += &format!("\nBy {}.", package.authors.join(", "));
        }
        if let (true, Some(repository)) = (texts.is_empty(), &package.repository) {
            credit += &format!("\nFrom {repository}");
        }
        match groups.iter_mut().find(|(_, known)| *known == texts) {
            Some((credits, _)) => credits.push(credit),
            None => groups.push((vec![credit], texts)),
        }
    }
    let mut given: Vec<&String> = Vec::new();
    let mut result = String::new();
    for (credits, texts) in &groups {
        let mut paragraphs = vec![credits.join("\n")];
        for text in texts {
            let is_repeat = given.contains(&text);
            paragraphs.push(if is_repeat {
                repeat_of(text)
            } else {
                text.clone()
            });
            given.push(text);
        }
        result += &format!("\n{}", comment(&paragraphs.join("\n\n")));
    }
    Ok(result)
}

fn repeat_of(text: &str) -> String {
    format!(
        "See the notice above that begins {:?}.",
        text.lines().next().unwrap_or_default().trim()
    )
}

/// Whatever `text` holds, the result is only `//` comments.
fn comment(text: &str) -> String {
    // rustc rejects the characters that turn the direction of text, even in a comment.
    let is_harmless = |c: &char| {
        !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line = |line: &str| {
        let line: String = line
            .replace('\t', " ")
            .chars()
            .filter(is_harmless)
            .collect();
        format!("// {line}").trim_end().to_owned() + "\n"
    };
    text.lines().map(line).collect()
}
