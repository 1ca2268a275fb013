//! Each line of a bundle knows the file and line where it was written.

use bundler::Verification::Skip;
use bundler::{Bundle, Edition};

use crate::support::{assert_has, Scratch};

const TWIN: &str = "/// Documentation, which goes.\n\npub fn unused() {}\n\npub fn at(values: &[u32]) -> u32 {\n    crate::id(values[1])\n}\n";

/// A solution with a library that has two modules of the same text.
fn with_twins() -> Scratch {
    let main = "\u{feff}mod own;\r\n#[cfg(test)]\r\nmod tests {\r\n}\r\nfn main() {\r\n    \
        a::left::at(&[own::f()]);\r\n    a::right::at(&[]);\r\n}\r\n";
    let library = "pub mod left;\npub mod right;\nfn id(x: u32) -> u32 { x }\n";
    let scratch = Scratch::new(main, &[("a", library)]);
    scratch.write("crates/only/src/own.rs", "\npub fn f() -> u32 { 7 }");
    scratch.write("crates/a/src/left.rs", TWIN);
    scratch.write("crates/a/src/right.rs", TWIN);
    scratch
}

/// Returns the line and column of each `text` in the bundle.
fn places_of(text: &str, bundle: &Bundle) -> Vec<(usize, usize)> {
    let mut places = Vec::new();
    for (index, line) in bundle.source.lines().enumerate() {
        places.extend(line.match_indices(text).map(|(at, _)| (index + 1, at + 1)));
    }
    places
}

/// Returns `FILE:LINE` for each line of the bundle that has `text`.
fn origins_of(text: &str, bundle: &Bundle) -> Vec<String> {
    let origins = places_of(text, bundle).into_iter().map(|(line, _)| {
        let (path, line) = bundle.origin_of(line).unwrap();
        format!("{}:{line}", path.file_name().unwrap().display())
    });
    origins.collect()
}

#[test]
fn like_lines_keep_their_own_files_and_compaction_keeps_each_character() {
    let scratch = with_twins();
    let bundle = scratch.bundle(|it| it.verification = Skip).unwrap();
    assert_eq!(
        origins_of("values[1]", &bundle),
        ["left.rs:6", "right.rs:6"]
    );
    assert_eq!(origins_of("{ 7 }", &bundle), ["own.rs:2"]);
    assert_eq!(origins_of("at(&[])", &bundle), ["main.rs:7"]);
    assert_eq!(bundle.origin_of(places_of("pub mod a", &bundle)[0].0), None);
    let own_files = bundle.own_files().map(|it| it.file_name().unwrap());
    assert_eq!(Vec::from_iter(own_files), ["main.rs", "own.rs"]);

    let compacted = scratch.bundle(|options| {
        options.verification = Skip;
        options.source_limit.size = bundle.source.len() - 1;
    });
    let compacted = compacted.unwrap();
    assert!(compacted.is_compacted);
    let places = places_of("values[1]", &compacted);
    assert_eq!(places.len(), 2);
    for ((line, column), file) in places.into_iter().zip(["left.rs", "right.rs"]) {
        let (path, line, column) = compacted.origin_at(line, column).unwrap();
        assert!(path.ends_with(file), "{path:?}");
        assert_eq!((line, column), (6, 15));
    }
}

#[test]
#[ignore = "slow: migrates a library"]
fn a_migrated_line_keeps_its_origin_and_an_error_names_the_users_line() {
    let scratch = with_twins();
    scratch.set_edition("a", "2015");
    let old = TWIN.replace(
        "crate::id(values[1])",
        "let async = values[1];\n    ::id(async)",
    );
    scratch.write("crates/a/src/right.rs", &old);
    // The second bundle is made from the stored suggestions.
    for _ in 0..2 {
        let bundle = scratch
            .bundle(|it| it.editions = vec![Edition::E2021])
            .unwrap();
        assert_eq!(origins_of("r#async", &bundle), ["right.rs:6", "right.rs:7"]);
    }

    let manifest = scratch.read("crates/a/Cargo.toml").replace("2015", "2024");
    scratch.write("crates/a/Cargo.toml", &manifest);
    let chain = "if let [x] = values && *x > 0 { crate::id(*x) } else { 0 }";
    scratch.write(
        "crates/a/src/right.rs",
        &TWIN.replace("crate::id(values[1])", chain),
    );
    let rejection = scratch.rejection(|it| it.editions = vec![Edition::E2021]);
    assert_has(
        &rejection,
        &["\n --> crates/a/src/right.rs:6:8\n  |\n6 |     if let [x]"],
    );
    for needless in ["Main.rs", "target/", "aborting"] {
        assert!(!rejection.contains(needless), "{rejection}");
    }
}
