//! One package through several contests.

use std::fs;

use serde_json::{json, Value};

use crate::listener::{problem, Listener};
use crate::support::{installed_in, Outcome, Scratch};

fn of_contest(contest: &str, title: &str) -> Value {
    let mut problem = problem(title, &format!("contests/{contest}/tasks/{}", &title[..1]));
    problem["group"] = json!(format!("Judge - {contest}"));
    problem
}

fn check(listener: &Listener, name: &str) -> Outcome {
    listener.scratch.run(&["check", name, "--command=wc -w"])
}

#[test]
fn all_letters_of_a_further_contest_get_one_prefix_and_a_bare_letter_is_never_an_old_problem() {
    let mut listener = Listener::start(Scratch::new());
    for (contest, title, name) in [
        ("abc350", "A - One", "a"),
        ("abc350", "B - Two", "b"),
        ("abc351", "A - One", "abc351_a"),
        ("abc351", "D - Four", "abc351_d"),
        ("abc350", "D - Six", "d"),
        ("abc351", "E - Nine", "abc351_e"),
        ("118", "A. Five", "c118_a"),
    ] {
        assert_eq!(listener.name_of(&of_contest(contest, title)), name);
    }
    let mut same_number = of_contest("118", "E. Seven");
    (same_number["group"], same_number["url"]) =
        (json!("Gym"), json!("https://example.org/gym/118/E"));
    assert_eq!(listener.name_of(&same_number), "c118_2_e");
    assert_eq!(listener.name_of(&problem("Eight", "problem/1891")), "p1891");

    let both = [
        "`c118_a` for a later contest's \"A. Five\"",
        "`crates/sum/src/bin/a.rs`",
    ];
    for call in [
        &["check", "a"][..],
        &["run", "a"],
        &["bundle", "a", "--stdout"],
    ] {
        assert_eq!(listener.scratch.run(call).expect(2, &both).stdout, "");
    }
    check(&listener, "d").expect(2, &["`abc351_d`"]);
    for name in ["b", "abc351_a", "c118_a", "crates/sum/src/bin/a.rs"] {
        check(&listener, name).expect(0, &[]);
    }
    let failure = listener.scratch.run(&["check", "sum/a", "--command=echo"]);
    failure.expect(1, &["check.sh crates/sum/src/bin/a.rs --command"]);
    assert_eq!(listener.name_of(&of_contest("abc350", "A - One")), "a");
}

#[test]
fn the_latest_contest_is_that_of_the_problem_that_arrived_last() {
    let mut listener = Listener::start(Scratch::new());
    for (contest, title) in [
        ("abc1", "Z - First"),
        ("abc430", "A - One"),
        ("abc430", "B - Two"),
        ("abc300", "B - Old"),
        ("abc430", "C - Three"),
    ] {
        listener.send(&of_contest(contest, title));
    }
    check(&listener, "c").expect(0, &["abc430_c: "]);
    check(&listener, "b").expect(0, &["abc430_b: "]);

    listener.send(&of_contest("abc300", "B - Old"));
    check(&listener, "b").expect(0, &["abc300_b: "]);
    check(&listener, "c").expect(2, &["no solution is named"]);
}

#[test]
fn the_contests_of_format_version_5_keep_their_order_until_a_problem_arrives() {
    let mut listener = Listener::start(Scratch::new());
    for (name, contest, arrival) in [("x_b", "x", 3), ("y_b", "y", 2)] {
        let page = format!(
            "title = 'B. Old'\nurl = 'https://example.org/contests/{contest}/tasks/B'\n\
             contest = 'Judge - {contest}'\narrival = {arrival}\n"
        );
        listener.write(&format!("samples/{name}/judge.toml"), &page);
        listener.write(&format!("samples/{name}/1.in"), "");
        listener.write(&format!("samples/{name}/1.out"), "0");
        listener.write(&format!("src/bin/{name}.rs"), "");
    }
    check(&listener, "b").expect(0, &["x_b: "]);
    assert_eq!(listener.name_of(&of_contest("y", "C. New")), "y_c");
    check(&listener, "b").expect(0, &["y_b: "]);
}

#[test]
fn a_letter_that_is_no_name_means_the_latest_contests_problem() {
    let mut listener = Listener::start(Scratch::new());
    for (contest, title) in [
        ("1", "A. One"),
        ("2", "B. Two"),
        ("2", "C. Three"),
        ("3", "B. Four"),
    ] {
        listener.send(&of_contest(contest, title));
    }
    check(&listener, "b").expect(0, &["c3_b: ", "B. Four"]);
    check(&listener, "c").expect(2, &[" are: c2_c"]);
}

#[test]
fn one_address_is_one_problem_in_any_language_unless_a_contest_shares_it() {
    let mut listener = Listener::start(Scratch::new());
    let mut other = problem("Differences", "all");
    other["tests"] = json!([{"input": "7\n", "output": "8\n"}]);
    let mut in_a_batch = problem("Products", "all");
    in_a_batch["batch"] = json!({"size": 3});
    for (problem, name) in [
        (problem("A. Count", "contest/1/problem/A?locale=en"), "a"),
        (problem("A. Счёт", "contest/1/problem/A?locale=ru"), "a"),
        (problem("B. Count", "contest/1/problem/A"), "b"),
        (problem("Sums", "all"), "all"),
        (problem("和", "all"), "all"),
        (other, "all_2"),
        (in_a_batch, "all_3"),
    ] {
        assert_eq!(listener.name_of(&problem), name);
    }
}

#[test]
fn after_clearing_up_the_next_a_inherits_nothing() {
    let mut listener = Listener::start(Scratch::new());
    listener.send(&of_contest("1", "A. One"));
    let settings = listener.read("samples/a/judge.toml") + "tolerance = 0.9";
    listener.write("samples/a/judge.toml", &settings);
    for folder in ["src/bin", "samples"] {
        fs::remove_dir_all(listener.path(folder)).unwrap();
    }
    let mut next = of_contest("2", "A. Two");
    next["timeLimit"] = json!(4000);
    assert_eq!(listener.name_of(&next), "a");
    let outcome = listener.scratch.run(&["check", "a", "--command=echo 1.5"]);
    outcome.expect(1, &["4 s, 64 MB) for A. Two\n", "0 of 2"]);
}

#[test]
fn a_problem_is_the_same_at_any_address_but_a_title_alone_is_not_enough() {
    let mut listener = Listener::start(Scratch::new());
    for (title, path, name) in [
        ("A. Count", "contest/118/problem/A", "a"),
        ("A. Count", "contest/118/problem/A?locale=en", "a"),
        ("A. Count", "problemset/problem/118/A", "a"),
        ("Sums", "problem/1000", "p1000"),
        ("Sums", "problem/1000?lang=en", "p1000"),
        ("Sums", "problem/2000", "p2000"),
    ] {
        assert_eq!(listener.name_of(&problem(title, path)), name);
    }
    assert_eq!(fs::read_dir(listener.path("samples")).unwrap().count(), 3);
}

#[test]
fn what_format_version_3_stored_keeps_its_meaning() {
    let mut listener = Listener::start(Scratch::new());
    let table = "\n[package.metadata.judge.bin.a]\ntime-limit = 7\nmemory-limit = 64\n";
    listener.write("Cargo.toml", &(listener.read("Cargo.toml") + table));
    listener.write("src/bin/a.rs", "mine");
    listener.write("samples/a/1.in", "1 2\n");
    listener.write("samples/a/1.out", "2\n");
    let origin = "[\"https://example.org/contests/1/tasks/A\",\"A. One\"]\n";
    listener.write("samples/a/.origin", origin);
    check(&listener, "a").expect(0, &["7 s, 64 MB) for A. One"]);
    assert_eq!(listener.name_of(&of_contest("1", "B. Two")), "b");
    assert_eq!(listener.name_of(&of_contest("1", "A. One")), "a");
    assert_eq!(listener.name_of(&of_contest("2", "A. Three")), "c2_a");
    check(&listener, "a").expect(2, &["`c2_a`"]);
    check(&listener, "sum/a").expect(0, &["7 s, 64 MB"]);

    for folder in ["src/bin", "samples"] {
        fs::remove_dir_all(listener.path(folder)).unwrap();
    }
    let line = listener.send(&of_contest("3", "A. Four"));
    assert!(line.contains("not `a`, for which Cargo.toml has [package.metadata.judge.bin.a]"));
    assert_eq!(listener.name_of(&of_contest("3", "B. Five")), "c3_b");
    check(&listener, "c3_a").expect(0, &["1.5 s"]);
    let new = Outcome::of(&mut installed_in(listener.path(""), &["new", "a"]));
    new.expect(0, &["[package.metadata.judge.bin.a] in Cargo.toml applies"]);
}
