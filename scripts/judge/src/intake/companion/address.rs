//! Names from a page's address: lower-case ASCII letters, digits and `_`, with a letter first.

use crate::plan::Page;

const MAX_LENGTH: usize = 32;
const MAX_PREFIX_LENGTH: usize = 12;

/// What follows one of these in an address names the contest.
const BEFORE_CONTEST: [&str; 5] = ["cid", "contest", "contestid", "contests", "gym"];

/// Parts of an address that many problems share.
const COMMON: [&str; 12] = [
    "description",
    "details",
    "edit",
    "en",
    "index",
    "problem",
    "problems",
    "show",
    "statement",
    "task",
    "tasks",
    "view",
];

/// The problem's letter, or else its number or name in the address.
pub fn short_name(page: &Page) -> String {
    let name = page.letter().or_else(|| name_in(page.url.as_ref()?));
    with_letter_first('p', name.unwrap_or_default())
}

/// Such as `abc351` or `c118`.
pub fn contest_name(page: &Page) -> Option<String> {
    let url = page.url.as_ref()?;
    let (_, path) = url
        .split_once("://")
        .map_or(&**url, |it| it.1)
        .split_once('/')?;
    let pieces = Vec::from_iter(path.split(['/', '?', '&', '=', '#']).map(plain));
    let is_marked = |it: &&[String]| BEFORE_CONTEST.contains(&&*it[0]) && !it[1].is_empty();
    let marked = pieces.windows(2).rfind(is_marked).map(|it| &*it[1]);
    let mut words = pieces.iter().flat_map(|it| it.split('_'));
    let name = marked.or_else(|| words.find(|it| it.contains(|c: char| c.is_ascii_digit())))?;
    let name = format!("{name:.MAX_PREFIX_LENGTH$}");
    Some(with_letter_first(
        'c',
        name.trim_end_matches('_').to_owned(),
    ))
}

/// The pieces of the address that are the same in every language.
pub fn without_language(page: &Page) -> Vec<&str> {
    let pieces = page.url.iter().flat_map(|it| it.split(['?', '&']));
    pieces
        .filter(|it| !it.starts_with("locale=") && !it.starts_with("lang="))
        .collect()
}

fn with_letter_first(letter: char, name: String) -> String {
    match name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true => name,
        false => format!("{letter}{name}"),
    }
}

/// The last segment of the path if that is particular to the problem, else an id in the query,
/// else an earlier segment.
fn name_in(url: &str) -> Option<String> {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    // A fragment is a path too on some sites, and otherwise only a place on the page.
    let url = url.replace("#/", "/");
    let url = url.split('#').next()?;
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let mut segments = path
        .split_once('/')?
        .1
        .rsplit('/')
        .filter(|it| !it.is_empty());
    let last = segments.next();
    let ids = query.rsplit('&').filter_map(|pair| {
        let (key, value) = pair.split_once('=')?;
        let key = key.to_ascii_lowercase();
        let is_id = matches!(&*key, "id" | "pid" | "cpid" | "num") || key.starts_with("problem");
        is_id.then_some(value)
    });
    // A script's file serves many problems, and any other file holds one.
    let is_script = |it: &&str| {
        [".php", ".aspx", ".jsp", ".do"]
            .iter()
            .any(|end| it.ends_with(end))
    };
    let candidates = last.into_iter().chain(ids).chain(segments);
    let names = candidates
        .filter(|it| !is_script(it))
        .map(|it| plain(it.trim_end_matches(".html")));
    names
        .into_iter()
        .find(|it| !it.is_empty() && !COMMON.contains(&&**it))
}

/// The ASCII words of `text`, without its `%XX` escapes.
fn plain(text: &str) -> String {
    let pieces = text.split('%').enumerate();
    let pieces = pieces.filter_map(|(index, piece)| piece.get(if index == 0 { 0 } else { 2 }..));
    let words = pieces.flat_map(|piece| piece.split(|c: char| !c.is_ascii_alphanumeric()));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    format!("{name:.MAX_LENGTH$}")
        .trim_end_matches('_')
        .to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(title: &str, path: &str) -> Page {
        Page {
            title: Some(title.to_owned()),
            url: Some(format!("https://m1.example.org/{path}")),
            ..Page::default()
        }
    }

    #[test]
    fn a_contest_has_one_short_name_in_all_of_its_addresses() {
        for (path, expected) in [
            ("contests/abc351/tasks/abc351_a", Some("abc351")),
            ("tasks/abc351_b", Some("abc351")),
            ("contest/118/problem/A?locale=en", Some("c118")),
            ("problemset/problem/118/B2", Some("c118")),
            ("group/x7/contest/118/problems", Some("c118")),
            ("problem.php?pid=3&cid=9", Some("c9")),
            (
                "contests/Spring-Final-Round/problems/sums",
                Some("spring_final"),
            ),
            ("problems/sums", None),
        ] {
            assert_eq!(contest_name(&page("", path)).as_deref(), expected);
        }
    }

    #[test]
    fn the_name_is_the_letter_or_else_from_the_address() {
        for (title, path, expected) in [
            ("A. Sums", "contest/1/problem/C", "a"),
            ("B2. Sums (hard)", "", "b2"),
            ("Ex - Sums", "tasks/abc1_h", "ex"),
            ("Problem C - Sums", "problems/sums", "c"),
            ("A + B", "problem/aplusb", "aplusb"),
            (
                "K-th Sum",
                "problems/Kth-Sum/description/?envId=7#top",
                "kth_sum",
            ),
            ("사분면", "problem/1891", "p1891"),
            (
                "Problem 1. Sums",
                "index.php?page=viewproblem2&cpid=840",
                "p840",
            ),
            ("Sums", "problem?pid=3&cid=9", "p3"),
            ("Sums", "#/tasks/sums.html", "sums"),
            ("和", "p/12/%E5%92%8C", "p12"),
            ("../../x", "../..", "p"),
            ("", &"y".repeat(99), &"y".repeat(32)),
        ] {
            assert_eq!(short_name(&page(title, path)), expected, "{title}");
        }
    }
}
