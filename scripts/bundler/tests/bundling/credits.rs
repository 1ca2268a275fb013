//! Which licence texts a bundle carries.

use crate::support::Scratch;
use bundler::Verification::Skip;

/// The credits for a crate `a` outside the workspace, whose repository has these files.
/// Each file holds its own path, and the later ones are longer.
fn credits(licence: &str, files: &[&str]) -> String {
    let scratch = Scratch::new("fn main() { a::f() }", &[]);
    scratch.append("crates/only/Cargo.toml", "a.path = '../../repository/a'");
    scratch.append("Cargo.toml", "exclude = ['repository']");
    let details = "authors = ['The authors']\nrepository = 'https://example.org/a'";
    scratch.write(
        "repository/a/Cargo.toml",
        &format!("[package]\nname = 'a'\nlicense = '{licence}'\n{details}"),
    );
    scratch.write("repository/a/src/lib.rs", "pub fn f() {}");
    scratch.write("repository/.git/HEAD", "");
    for (padding, file) in files.iter().enumerate() {
        scratch.write(
            &format!("repository/{file}"),
            &format!("<{file}>{}", ".".repeat(40 * padding)),
        );
    }
    let source = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    source
        .split_once("// Contains code from a ")
        .unwrap()
        .1
        .to_owned()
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
fn a_crate_without_a_text_is_credited_by_licence_authors_and_repository() {
    let expected = "0.0.0 (MIT).\n// By The authors.\n// From https://example.org/a\n";
    assert_eq!(credits("MIT", &[]), expected);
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
