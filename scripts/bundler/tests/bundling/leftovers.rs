//! What one call leaves behind must not harm the user's files, or the next call.

use bundler::Options;
use fastrand::Rng;

use crate::support::{stdout_of_program, Scratch};

/// Asks the compiler through Cargo's wrapper, as autocfg and libc do.
const PROBE: &str = r#"fn main() {
    let get = |name| std::env::var(name).unwrap();
    let answer = std::process::Command::new(get("RUSTC_WRAPPER")).args([&get("RUSTC"), "-V"]).output();
    println!("cargo:rustc-env=ANSWERED={}", answer.unwrap().stdout.starts_with(b"rustc"));
}"#;

/// The solutions `uses_a`, `uses_b` and `only`, on libraries with their root beside the manifest.
fn with_probing_libraries(numbers: [u8; 2]) -> Scratch {
    let scratch = Scratch::new(
        r#"fn main() { println!("0 true") }"#,
        &[("a", ""), ("b", "")],
    );
    for (name, number) in ["a", "b"].into_iter().zip(numbers) {
        scratch.append(
            &format!("crates/{name}/Cargo.toml"),
            "[lib]\npath = 'lib.rs'",
        );
        scratch.write(&format!("crates/{name}/build.rs"), PROBE);
        let main = format!("fn main() {{ {name}::f() }}");
        scratch.write(&format!("crates/only/src/bin/uses_{name}.rs"), &main);
        edit(&scratch, name, number);
    }
    scratch
}

fn edit(scratch: &Scratch, library: &str, number: u8) {
    let text = format!(r#"pub fn f() {{ println!("{number} {{}}", env!("ANSWERED")) }}"#);
    scratch.write(&format!("crates/{library}/lib.rs"), &text);
}

#[test]
#[ignore = "slow: bundles many times"]
fn solutions_in_any_order_and_with_edits_between_give_what_a_fresh_folder_gives() {
    let (mut random, mut numbers) = (Rng::with_seed(1), [1, 2]);
    let scratch = with_probing_libraries(numbers);
    let names = ["uses_a", "uses_b", "only"];
    let bundle =
        |scratch: &Scratch, at: usize| scratch.bundle_of(names[at], &Options::default()).unwrap();
    for step in 0..12 {
        let (edited, at) = (random.usize(..2), random.usize(..3));
        numbers[edited] = step;
        edit(&scratch, ["a", "b"][edited], step);
        let made = bundle(&scratch, at);
        let expected = format!("{} true\n", numbers.get(at).unwrap_or(&0));
        assert_eq!(
            (stdout_of_program(&made), made.warnings),
            (expected, vec![])
        );
        if step >= 9 {
            assert_eq!(
                made.source,
                bundle(&with_probing_libraries(numbers), at).source
            );
        }
    }
}

#[test]
#[ignore = "slow: runs build scripts"]
fn findings_that_were_made_under_another_wrapper_are_dropped() {
    let scratch = with_probing_libraries([1, 2]);
    let output = || stdout_of_program(&scratch.bundle_of("uses_a", &Options::default()).unwrap());
    output();
    let falsify = r#"find "${0%/*}/target" \( -name output -o -name stdout \) -exec sed -i.old s/=true/=false/ {} +"#;
    let status = std::process::Command::new(scratch.script("falsify", falsify)).status();
    assert!(status.unwrap().success());
    assert_eq!(output(), "1 false\n");
    scratch.append("target/bundler/cargo/wrapper.sh", "# Of an older release.");
    assert_eq!(output(), "1 true\n");
}
