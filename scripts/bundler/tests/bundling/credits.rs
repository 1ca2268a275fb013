//! Which licence texts a bundle carries.

use crate::support::{assert_has, Scratch, PRINTS_F};
use bundler::Verification::Skip;

/// The credits for a crate `a` in a folder outside the workspace, from its version on. Its manifest
/// has the `licence`, unless that is empty, and its repository has `files`, each with its text.
fn credits_with_texts(licence: &str, files: &[(&str, String)]) -> String {
    let scratch = Scratch::new("fn main() { a::f() }", &[]);
    scratch.append("crates/only/Cargo.toml", "a.path = '../../repository/a'");
    scratch.append("Cargo.toml", "exclude = ['repository']");
    let manifest = "repository/a/Cargo.toml";
    scratch.write(
        manifest,
        "[package]\nname = 'a'\nrepository = 'https://example.org/ann/a.git'
        authors = ['Ann <ann@example.org>', 'bob@example.org', 'Cy (cy@example.org)']\n",
    );
    if !licence.is_empty() {
        scratch.append(manifest, &format!("license = '{licence}'"));
    }
    scratch.write("repository/a/src/lib.rs", "pub fn f() {}");
    scratch.write("repository/.git/HEAD", "");
    for (file, text) in files {
        scratch.write(&format!("repository/{file}"), text);
    }
    let source = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    let (_, credits) = source.split_once("// Contains code from a ").unwrap();
    credits.to_owned()
}

/// The same, where each file holds its own path, and the later ones are longer.
fn credits(licence: &str, files: &[&str]) -> String {
    let mut texts = Vec::new();
    for (padding, &file) in files.iter().enumerate() {
        texts.push((file, format!("<{file}>{}", ".".repeat(40 * padding))));
    }
    credits_with_texts(licence, &texts)
}

/// The standard text of a licence, as a file saved on Windows has it.
fn text_of(id: &str) -> String {
    let text = spdx::license_id(id).unwrap().text();
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn the_shortest_texts_that_meet_the_licence_are_given() {
    let cases: [(&str, &[&str], &[usize]); 7] = [
        (
            "MIT/Apache-2.0",
            &["a/LICENSE-MIT", "a/LICENSE-APACHE", "a/THIRD-PARTY-NOTICES"],
            &[0, 2],
        ),
        (
            "MIT OR Apache-2.0",
            &["a/LICENSE.md", "a/LICENSE-APACHE"],
            &[0],
        ),
        (
            "Apache-2.0 WITH LLVM-exception",
            &["a/LICENSES/LLVM-exception.txt", "a/LICENSES/Apache-2.0.txt"],
            &[0, 1],
        ),
        (
            "(MIT OR Apache-2.0) AND Zlib",
            &["a/LICENSE-MIT", "a/LICENSE-APACHE", "a/LICENSE-ZLIB"],
            &[0, 2],
        ),
        (
            "Unlicense OR MIT",
            &["a/UNLICENSE", "a/LICENSE-MIT", "a/NOTICE"],
            &[2],
        ),
        ("MIT", &["LICENSE"], &[0]),
        ("a licence of its own", &["a/COPYING", "a/LICENSE"], &[0, 1]),
    ];
    for (licence, files, expected) in cases {
        let credits = credits(licence, files);
        let given = (0..files.len()).filter(|&at| credits.contains(&format!("<{}>", files[at])));
        assert_eq!(given.collect::<Vec<_>>(), expected, "{licence}: {credits}");
    }
}

#[test]
fn a_licence_that_asks_for_no_notice_gets_one_line() {
    for id in ["CC0-1.0", "Unlicense", "0BSD", "MIT-0"] {
        let only_in_a_file = credits_with_texts("", &[("LICENSE", text_of(id))]);
        assert_eq!(only_in_a_file, format!("0.0.0 ({id}).\n"));

        let choice = format!("Apache-2.0 OR {id}");
        let among_a_choice = credits(&choice, &["LICENSE-APACHE", &format!("LICENSE-{id}")]);
        assert_eq!(among_a_choice, format!("0.0.0 ({choice}).\n"));
    }
}

#[test]
fn a_text_that_only_resembles_a_waiver_or_holds_more_is_given() {
    let two_licences = text_of("CC0-1.0") + &text_of("ISC");
    for (text, condition) in [
        (text_of("MIT"), "subject to"),
        (text_of("ISC"), "provided that"),
        (two_licences, "provided that"),
    ] {
        assert_has(&credits_with_texts("", &[("LICENSE", text)]), &[condition]);
    }
}

#[test]
fn a_library_in_a_folder_of_the_users_shows_no_address_and_no_repository() {
    assert_eq!(credits("MIT", &[]), "0.0.0 (MIT).\n// By Ann, Cy.\n");

    let notice = "Copyright Ann <ann@example.org>, Bob (https://github.com/bob)
Home: http://example.org/ann/a/
Terms: https://example.org/terms";
    let expected = "0.0.0 (MIT).\n//\n// Copyright Ann, Bob\n// Home:
// Terms: https://example.org/terms\n";
    let credits = credits_with_texts("MIT", &[("LICENSE", notice.to_owned())]);
    assert_eq!(credits, expected);
}

#[test]
fn a_member_with_a_licence_of_its_own_is_credited() {
    let scratch = Scratch::new(
        "fn main() { a::f(); b::f() }",
        &[("a", "pub fn f() {}"), ("b", "pub fn f() {}")],
    );
    scratch.write("crates/a/LICENSE", "The notice of a.");
    scratch.write("LICENSE", "The user's own.");
    let source = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    let credits = "\n// Contains code from a 0.0.0.\n//\n// The notice of a.\n";
    assert!(source.ends_with(credits), "{source}");
}

#[test]
fn a_private_file_is_not_taken_for_a_notice() {
    let scratch = Scratch::new(PRINTS_F, &[("a", "pub fn f() -> u8 { 1 }")]);
    for name in ["third.in", "notices-to-self.md", "copying.out"] {
        scratch.write(&format!("crates/a/{name}"), "private");
    }
    for name in ["notice.txt", "Third_Party.md"] {
        scratch.write(&format!("crates/a/{name}"), &format!("The text of {name}"));
    }
    let source = scratch.bundle(|_| {}).unwrap().source;
    assert!(source.contains("of notice.txt") && source.contains("of Third_Party.md"));
    assert!(!source.contains("private"));
}

#[test]
fn a_published_crate_without_a_text_is_credited_by_licence_authors_and_repository() {
    let scratch = Scratch::new("fn main() { a::f() }", &[]);
    scratch.append("crates/only/Cargo.toml", "a = '1'");
    // Cargo takes a vendored crate for a published one.
    let sources = "source.crates-io.replace-with = 'here'\nsource.here.directory = 'vendor'";
    scratch.write(".cargo/config.toml", sources);
    scratch.write("vendor/a/.cargo-checksum.json", r#"{"files": {}}"#);
    scratch.write("vendor/a/src/lib.rs", "pub fn f() {}");
    scratch.write(
        "vendor/a/Cargo.toml",
        "[package]\nname = 'a'\nversion = '1.0.0'\nlicense = 'MIT'
        authors = ['Ann <ann@example.org>']\nrepository = 'https://example.org/a'",
    );
    let source = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    let credits = "a 1.0.0 (MIT).\n// By Ann <ann@example.org>.\n// From https://example.org/a\n";
    assert!(source.ends_with(credits), "{source}");
}
