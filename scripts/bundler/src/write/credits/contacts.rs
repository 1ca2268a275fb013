//! Taking e-mail addresses and repositories out of a text.

/// An address on one of these hosts is a repository or its owner's page.
const REPOSITORY_HOSTS: [&str; 6] = [
    "github.",
    "gitlab.",
    "bitbucket.org",
    "codeberg.org",
    "gitee.com",
    "sr.ht/",
];

/// Returns `text` without e-mail addresses, without the `repository` that the crate's manifest
/// names, and without any address on a well-known host of repositories.
pub fn without_contacts(text: &str, repository: Option<&str>) -> String {
    let repository = repository.map(host_and_path).filter(|it| !it.is_empty());
    let is_contact = |word: &str| {
        let word = word.to_lowercase();
        is_email_address(&word)
            || REPOSITORY_HOSTS.iter().any(|host| is_on_host(&word, host))
            || repository.as_ref().is_some_and(|it| word.contains(it))
    };
    let lines = text.lines().map(|line| without_words(line, &is_contact));
    Vec::from_iter(lines).join("\n")
}

/// Removes the words that `is_unwanted` picks, each with the brackets and the space that led to it.
fn without_words(line: &str, is_unwanted: &dyn Fn(&str) -> bool) -> String {
    let ends_word = |c: char| c.is_whitespace() || "<>()[],;\"".contains(c);
    let mut kept = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(ends_word).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length.max(first.len_utf8()));
        rest = after;
        if !is_unwanted(word) {
            kept += word;
            continue;
        }
        if kept.ends_with(['<', '(', '[']) && rest.starts_with(['>', ')', ']']) {
            kept.pop();
            rest = &rest[1..];
        }
        kept.truncate(kept.trim_end().len());
    }
    kept
}

fn is_email_address(word: &str) -> bool {
    word.split_once('@')
        .is_some_and(|(user, host)| !user.is_empty() && !host.is_empty())
}

/// Tells whether `word` is an address on `host`, and not just that name at the end of a sentence.
fn is_on_host(word: &str, host: &str) -> bool {
    word.contains(host) && word.trim_end_matches('.').contains('.')
}

/// Returns the part of a repository's address that all of its spellings have, in lower case.
fn host_and_path(address: &str) -> String {
    let without_scheme = address.rsplit("://").next().unwrap_or(address);
    let without_slash = without_scheme.trim().trim_end_matches('/');
    without_slash.trim_end_matches(".git").to_lowercase()
}
