//! Makes names from a page's address. A name has lower-case ASCII letters, digits and `_`, and
//! starts with a letter.

use crate::plan::Page;

const MAX_LENGTH: usize = 32;
const MAX_PREFIX_LENGTH: usize = 12;

/// In an address, the piece after one of these words names the contest.
const BEFORE_CONTEST: [&str; 5] = ["cid", "contest", "contestid", "contests", "gym"];

/// Many problems share these parts of an address, so they make no name.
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

/// A page with one of these extensions is a script that serves many problems, so its file name is
/// not taken for a problem's name.
const SCRIPT_EXTENSIONS: [&str; 4] = [".php", ".aspx", ".jsp", ".do"];

/// The problem's letter, or else its number or name in the address.
pub fn short_name(page: &Page) -> String {
    let name = page.letter().or_else(|| name_in(page.url.as_ref()?));
    with_letter_first('p', name.unwrap_or_default())
}

/// A short name for the problem's contest, such as `abc351` or `c118`, if the address tells one.
pub fn contest_name(page: &Page) -> Option<String> {
    let (_host, path) = without_scheme(page.url.as_ref()?).split_once('/')?;
    let pieces = Vec::from_iter(path.split(['/', '?', '&', '=', '#']).map(plain));
    let mut announced = None;
    for (before, piece) in pieces.iter().zip(&pieces[1..]) {
        if BEFORE_CONTEST.contains(&before.as_str()) && !piece.is_empty() {
            announced = Some(piece.as_str());
        }
    }
    let mut words = pieces.iter().flat_map(|piece| piece.split('_'));
    let first_with_digit = words.find(|word| word.contains(|c: char| c.is_ascii_digit()));
    let name = cut_to(MAX_PREFIX_LENGTH, announced.or(first_with_digit)?);
    Some(with_letter_first('c', name))
}

/// Splits the address at `?` and `&`, and leaves out the parameters that choose a language.
pub fn without_language(page: &Page) -> Vec<&str> {
    let mut pieces = Vec::from_iter(page.url.iter().flat_map(|url| url.split(['?', '&'])));
    pieces.retain(|piece| !piece.starts_with("locale=") && !piece.starts_with("lang="));
    pieces
}

/// Puts `letter` before a `name` that does not start with one.
fn with_letter_first(letter: char, name: String) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{letter}{name}")
    }
}

/// Finds the problem's name in `url`. It is the first of these that is particular to the problem:
/// the last segment of the path, an id in the query, or an earlier segment.
fn name_in(url: &str) -> Option<String> {
    // Some sites continue the path after `#/`. Any other fragment is only a place on the page.
    let url = without_scheme(url).replace("#/", "/");
    let url = url.split('#').next()?;
    let (host_and_path, query) = url.split_once('?').unwrap_or((url, ""));
    let (_host, path) = host_and_path.split_once('/')?;
    let mut segments = path.rsplit('/').filter(|segment| !segment.is_empty());

    let mut candidates = Vec::from_iter(segments.next());
    candidates.extend(query.rsplit('&').filter_map(id_in));
    candidates.extend(segments);
    for candidate in candidates {
        let is_script = SCRIPT_EXTENSIONS.iter().any(|it| candidate.ends_with(it));
        let name = plain(candidate.trim_end_matches(".html"));
        if !is_script && !name.is_empty() && !COMMON.contains(&name.as_str()) {
            return Some(name);
        }
    }
    None
}

/// Returns the value of a query's `KEY=VALUE`, if the key is one for a problem's id.
fn id_in(parameter: &str) -> Option<&str> {
    let (key, value) = parameter.split_once('=')?;
    let key = key.to_ascii_lowercase();
    let is_id = matches!(&*key, "id" | "pid" | "cpid" | "num") || key.starts_with("problem");
    is_id.then_some(value)
}

fn without_scheme(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_scheme, rest)| rest)
}

/// Joins the ASCII words of `text` by `_`, in lower case. Its `%XX` escapes are left out.
fn plain(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut unescaped = Vec::from_iter(pieces.next());
    unescaped.extend(pieces.filter_map(|piece| piece.get(2..)));
    let mut words = Vec::new();
    for piece in unescaped {
        words.extend(piece.split(|c: char| !c.is_ascii_alphanumeric()));
    }
    words.retain(|word| !word.is_empty());
    cut_to(MAX_LENGTH, &words.join("_")).to_ascii_lowercase()
}

/// Cuts `name` to at most `length` characters, of which the last is no `_`.
fn cut_to(length: usize, name: &str) -> String {
    format!("{name:.length$}").trim_end_matches('_').to_owned()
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
