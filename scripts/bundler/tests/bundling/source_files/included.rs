//! A file's text goes into a bundle only if the judge's build uses it.

use std::fs::File;

use bundler::Verification::Skip;

use crate::support::{assert_has, stdout_of_program, Scratch};

#[test]
#[ignore = "slow: builds a workspace under two settings"]
fn a_local_input_stays_out_however_it_is_switched_off() {
    let main = r#"
        #[cfg(not(JUDGE))]
        mod local { pub const BYTES: &[u8] = include_bytes!("local.txt"); }
        fn main() {
            #[cfg(not(JUDGE))]
            print!("{}{}", a::local!(), local::BYTES.len());
            let first = if cfg!(JUDGE) { include_str!("table.txt") } else { include_str!("local.txt") };
            let second = if !cfg!(JUDGE) { include_str!("local.txt") } else { "-" };
            print!("{first}{second}{}", concat!(include_str!("table.txt"), "!"));
        }"#;
    let a = r#"#[macro_export] macro_rules! local { () => { $crate::own() } }
        pub fn own() -> &'static str { #[cfg(not(JUDGE))] return include_str!("own.txt"); #[cfg(JUDGE)] "" }"#;
    let scratch = Scratch::new(main, &[("a", a)]);
    scratch.write("crates/only/src/local.txt", "PRIVATE");
    scratch.write("crates/a/src/own.txt", "SECRET");
    scratch.write("crates/only/src/table.txt", "7");

    let bundle = scratch.bundle(|it| it.cfg = vec!["JUDGE".into()]).unwrap();
    assert_eq!(stdout_of_program(&bundle), "7-7!");
    let folder = scratch.workspace().root().display().to_string();
    for private in ["PRIVATE", "SECRET", &folder] {
        assert!(!bundle.source.contains(private), "{}", bundle.source);
    }
    assert_eq!(scratch.output(), "SECRET7PRIVATEPRIVATE7!");
}

#[test]
fn a_huge_file_is_refused_by_its_size_if_it_is_used() {
    let main = r#"fn main() { #[cfg(not(JUDGE))] print!("{}", include_bytes!("huge").len()); }"#;
    let scratch = Scratch::new(main, &[]);
    let huge = File::create(scratch.path("crates/only/src/huge")).unwrap();
    huge.set_len(2 << 20).unwrap();
    assert_has(
        &scratch.rejection(|_| {}),
        &["includes crates/only/src/huge, whose 2097152 bytes are over the 64 KB"],
    );
    let bundle = scratch.bundle(|options| {
        options.cfg = vec!["JUDGE".into()];
        options.verification = Skip;
    });
    assert!(bundle.unwrap().source.len() < 200);
}
