//! A problem's name as a binary: lower-case ASCII letters, digits and `_`, with a letter first.

const MAX_LENGTH: usize = 32;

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

pub fn binary_name(title: &str, url: &str) -> String {
    let name = letter_in(title)
        .map(str::to_ascii_lowercase)
        .or_else(|| name_in(url));
    match name.unwrap_or_default() {
        name if name.starts_with(|c: char| c.is_ascii_alphabetic()) => name,
        number => format!("p{number}"),
    }
}

/// In `A. Title`, `B2. Title`, `Ex - Title` or `Problem A - Title`.
fn letter_in(title: &str) -> Option<&str> {
    let title = title.trim_start().trim_start_matches("Problem ");
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let number = letter.strip_prefix(|c: char| c.is_ascii_uppercase())?;
    let is_letter =
        letter == "Ex" || number.len() <= 2 && number.bytes().all(|it| it.is_ascii_digit());
    let is_set_off = [". ", " - ", ": ", ") "]
        .iter()
        .any(|it| rest.starts_with(it));
    (is_letter && is_set_off).then_some(letter)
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
    use super::binary_name;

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
            assert_eq!(
                binary_name(title, &format!("https://example.org/{path}")),
                expected,
                "{title}"
            );
        }
    }
}
