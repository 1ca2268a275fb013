//! The closing comment that credits other people's code.

mod contacts;

use anyhow::Result;

use super::notices::{own_files, terms_of, Terms};
use crate::find::Crate;
use contacts::without_contacts;

/// The libraries that carry the same notices.
struct Group {
    credits: Vec<String>,
    notices: Vec<String>,
}

/// Names those of `libraries` that are other people's, and gives each distinct notice once.
pub fn credits(libraries: &[&Crate], solution: &Crate) -> Result<String> {
    let mut groups: Vec<Group> = Vec::new();
    for krate in libraries {
        if is_a_plain_member(krate, solution) {
            continue;
        }
        let terms = terms_of(krate)?;
        // A library in another folder is the user's own, unless it says otherwise.
        let has_terms = terms.licence.is_some() || !terms.notices.is_empty();
        if krate.is_local() && !has_terms {
            continue;
        }
        let credit = fit_to_submit(&credit(krate, &terms), krate);
        let notices = Vec::from_iter(terms.notices.iter().map(|it| fit_to_submit(it, krate)));
        match groups.iter_mut().find(|group| group.notices == notices) {
            Some(group) => group.credits.push(credit),
            None => groups.push(Group {
                credits: vec![credit],
                notices,
            }),
        }
    }
    Ok(comments_for(&groups))
}

/// Tells whether `krate` is a member of the workspace that has no notice of its own. Cargo makes a
/// member of any crate in the workspace's folder, even of someone else's.
fn is_a_plain_member(krate: &Crate, solution: &Crate) -> bool {
    let shares_folder = [solution.folder(), krate.workspace.root()].contains(&krate.folder());
    krate.is_ours && (shares_folder || own_files(krate).is_empty())
}

/// Names a crate and its licence. If that asks for a notice which the crate lacks, the authors and
/// the repository are named in its place.
fn credit(krate: &Crate, terms: &Terms) -> String {
    let package = krate.package;
    let mut credit = format!("Contains code from {} {}", package.name, package.version);
    if let Some(licence) = &terms.licence {
        credit += &format!(" ({licence})");
    }
    credit += ".";
    if !terms.asks_for_notice || !terms.notices.is_empty() {
        return credit;
    }
    let mut authors = Vec::from_iter(package.authors.iter().map(|it| fit_to_submit(it, krate)));
    authors.retain(|author| !author.is_empty());
    if !authors.is_empty() {
        credit += &format!("\nBy {}.", authors.join(", "));
    }
    if let Some(repository) = package.repository.as_ref().filter(|_| !krate.is_local()) {
        credit += &format!("\nFrom {repository}");
    }
    credit
}

/// Returns `text`, which is about `krate`, without e-mail addresses and repositories if the crate
/// is local. A submission is public, and a local crate may never have been published.
fn fit_to_submit(text: &str, krate: &Crate) -> String {
    if krate.is_local() {
        without_contacts(text, krate.package.repository.as_deref())
    } else {
        text.to_owned()
    }
}

/// Writes one comment for each group. A notice that an earlier group has is only referred to.
fn comments_for(groups: &[Group]) -> String {
    let mut given: Vec<&String> = Vec::new();
    let mut comments = String::new();
    for group in groups {
        let mut paragraphs = vec![group.credits.join("\n")];
        for notice in &group.notices {
            if given.contains(&notice) {
                let start = notice.lines().next().unwrap_or_default().trim();
                paragraphs.push(format!("See the notice above that begins {start:?}."));
            } else {
                paragraphs.push(notice.clone());
                given.push(notice);
            }
        }
        comments += "\n";
        comments.extend(paragraphs.join("\n\n").lines().map(comment_line));
    }
    comments
}

/// Makes one `//` comment of `line`, whatever that holds.
fn comment_line(line: &str) -> String {
    // rustc rejects the characters that turn the direction of text, even in a comment.
    let turns_direction = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut comment = format!("// {}", line.replace('\t', " "));
    comment.retain(|c| !c.is_control() && !turns_direction(c));
    format!("{}\n", comment.trim_end())
}
