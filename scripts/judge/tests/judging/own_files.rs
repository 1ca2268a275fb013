//! The tool removes only what it wrote, and a bundle only to renew it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Scratch, SUM};

#[test]
fn other_files_among_the_bundles_stay() {
    let scratch = Scratch::new();
    let files = ["target/bundle/notes.rs", "mine/sum.rs", "mine/kept.rs"];
    files.iter().for_each(|file| scratch.write(file, "mine"));
    symlink(scratch.path("mine"), scratch.path("target/bundle/link")).unwrap();
    scratch.run(&["bundle", "--no-check"]).expect(0, &[]);
    scratch.run(&["--outdated", "bundle"]).expect(2, &[]);
    scratch.run(&["supervise", "mine"]).expect(0, &[]);
    assert_eq!(files.map(|file| scratch.read(file)), ["mine"; 3]);
    assert_eq!(fs::read_dir(scratch.path("mine")).unwrap().count(), 2);
}

#[test]
fn a_call_that_renews_nothing_removes_nothing() {
    let scratch = Scratch::new();
    scratch.solution("other", SUM, "");
    scratch.write("samples/other/two.in", "");
    scratch.run(&["bundle", "--no-check"]).expect(0, &[]);
    for (arguments, status) in [
        (&["check", "--case=one", "--time-limit=60"][..], 0),
        (&["check", "--case=none"], 2),
        (
            &[
                "check",
                "other",
                "--command=echo",
                "--checker=true",
                "--no-answers",
            ],
            0,
        ),
        (&["bundle", "--stdout"], 2),
        (&["bundle", "mistyped"], 2),
    ] {
        scratch.run(arguments).expect(status, &[]);
        assert!(
            scratch.path("target/bundle/other.rs").exists(),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_file_in_the_bundles_place_is_kept_under_another_name() {
    let scratch = Scratch::new();
    let bundle = || scratch.run(&["bundle", "--no-check"]);
    bundle().expect(0, &[]);
    // As an older release leaves it.
    fs::remove_dir_all(scratch.path("target/judge")).unwrap();
    assert_eq!(bundle().expect(0, &[]).stderr, "");

    scratch.write("target/bundle/sum.rs", "edited");
    bundle().expect(0, &["kept as target/bundle/sum.rs.1"]);
    assert!(scratch.read("target/bundle/sum.rs").starts_with(SUM));
    scratch.write("target/bundle/sum.rs", "edited again");
    scratch.solution("sum", "fn main( {}", "");
    bundle().expect(1, &["kept as target/bundle/sum.rs.2"]);
    assert!(!scratch.path("target/bundle/sum.rs").exists());
    assert_eq!(scratch.read("target/bundle/sum.rs.1"), "edited");
    assert_eq!(scratch.read("target/bundle/sum.rs.2"), "edited again");
}

#[test]
fn what_cannot_be_read_is_kept_too() {
    let scratch = Scratch::new();
    let bundle = scratch.path("target/bundle/sum.rs");
    fs::create_dir_all(scratch.path("target/bundle")).unwrap();
    // Unlike a file without permissions, this link is unreadable for root as well.
    symlink("not-mounted/sum.rs", &bundle).unwrap();
    scratch
        .run(&["bundle", "--no-check"])
        .expect(0, &["kept as target/bundle/sum.rs.1"]);
    let kept = fs::read_link(bundle.with_extension("rs.1")).unwrap();
    assert_eq!(kept.as_os_str(), "not-mounted/sum.rs");
    assert!(scratch.read("target/bundle/sum.rs").starts_with(SUM));
}

#[test]
fn a_file_behind_a_link_is_not_even_moved() {
    let scratch = Scratch::new();
    scratch.write("mine/sum.rs", "mine");
    fs::create_dir(scratch.path("target")).unwrap();
    symlink(scratch.path("mine"), scratch.path("target/bundle")).unwrap();
    scratch
        .run(&["bundle", "--no-check"])
        .expect(2, &["a file of yours"]);
    assert_eq!(scratch.read("mine/sum.rs"), "mine");
}

#[test]
#[ignore = "slow: needs git, and compiles a solution"]
fn nothing_that_the_tool_writes_shows_in_git() {
    let scratch = Scratch::new();
    scratch.write(".cargo/config.toml", "build.target-dir = 'elsewhere'");
    scratch.write(".gitignore", "Cargo.lock");
    let git = |arguments: &[&str]| {
        let mut git = std::process::Command::new("git");
        Outcome::of(git.args(arguments).current_dir(scratch.path("")))
            .expect(0, &[])
            .stdout
    };
    git(&["init"]);
    let before = git(&["status", "--porcelain"]);
    let stress = [
        "stress",
        "sum",
        "--generator=echo 1; :",
        "--reference=echo 2",
    ];
    Outcome::of(scratch.tool(&stress).env_remove("CARGO_TARGET_DIR")).expect(1, &["saved: "]);
    assert!(scratch.path("elsewhere/bundler").exists());
    assert_eq!(git(&["status", "--porcelain"]), before);
}

#[test]
fn a_target_folder_that_the_tool_makes_has_cargos_tag() {
    let scratch = Scratch::new();
    scratch.check_command("echo 3").expect(0, &[]);
    let signature = "Signature: 8a477f597d28d172789f06886806bc55";
    assert!(scratch.read("target/CACHEDIR.TAG").starts_with(signature));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_slow_call_writes_each_bundle_when_it_is_ready_and_none_of_older_sources() {
    let scratch = Scratch::new();
    scratch.solution("slow", "fn main() {} // SLOW", "");
    // While `slow` is compiled, `sum` is written, edited, and bundled by another call.
    let compiler = format!(
        r#"for word; do case $word in *Main.rs) file=$word ;; esac; done
        if grep -qs SLOW "$file"; then
            for _ in $(seq 3000); do [ -e target/bundle/sum.rs ] || sleep 0.02; done
            [ -e target/bundle/sum.rs ] || exit 1
            echo '// newer' >> crates/sum/src/main.rs
            echo '# newer' >> crates/slow/Cargo.toml
            '{}' bundle sum
        fi
        exec rustc "$@""#,
        env!("CARGO_BIN_EXE_cargo-judge")
    );
    scratch.executable("compiler", &compiler);
    let outcome = Outcome::of(&mut scratch.tool(&["bundle", "--rustc=./compiler"]));
    outcome.expect(
        2,
        &["slow/Cargo.toml has changed while it was being bundled"],
    );
    assert!(scratch.read("target/bundle/sum.rs").contains("// newer"));
    assert!(!scratch.path("target/bundle/slow.rs").exists());
}
