//! Runs the examples of the manual, block by block, as a reader would follow them.
//!
//! | block | what is done with it |
//! |---|---|
//! | `rust`, `toml` | It goes into the file that the text before it names. TOML is appended. |
//! | `sh` | Its lines are run. A last line that starts the watch keeps running. |
//! | `console` | Each line after `$` is run, and must print the lines that follow. |
//! | `text` | The watch must print these lines next. |
//!
//! Measured numbers may be others, and `...` stands for any text or any lines.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;

use crate::listener::{problem, Listener, JSON};
use crate::sites::rustup::{real_1_89, OwnRustup};
use crate::support::{Outcome, Scratch, REPOSITORY};

const CLICK: &str = "<!-- Here the tests send the problem. -->";

/// Somebody who follows a page, in a folder of their own. Their rustup has the real Rust 1.89.
struct Reader {
    watch: Option<Listener>,
    home: TempDir,
    rustup: OwnRustup,
    programs: Scratch,
}

impl Reader {
    fn new() -> Self {
        let reader = Self {
            watch: None,
            home: tempfile::tempdir().unwrap(),
            rustup: OwnRustup::new(),
            programs: Scratch::new(),
        };
        reader.rustup.link("1.89.0", &real_1_89());
        reader.programs.executable("pbcopy", "cat > ../clipboard");
        reader
    }

    /// Follows a page whose examples start in a fresh package.
    fn follows_in_a_package(page: &str) {
        let mut reader = Self::new();
        reader.run_script("cargo new round");
        reader.follow(&read_page(page));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("round").join(name)
    }

    /// A shell in the package, or else beside the place where the page is going to make it.
    fn shell(&self, script: &str) -> Command {
        let tools = Path::new(env!("CARGO_BIN_EXE_cargo-judge")).with_file_name("");
        let mut bash = Command::new("bash");
        bash.args(["-ec", &format!("PATH=$0:$1:$PATH\n{script}")]);
        bash.args([tools, self.programs.path("")]);
        for (name, value) in self.rustup.tool(&self.programs, &["check"]).get_envs() {
            match value {
                Some(value) => bash.env(name, value),
                None => bash.env_remove(name),
            };
        }
        bash.env_remove("CARGO_TARGET_DIR")
            .env_remove("RUST_BACKTRACE")
            .env("COLUMNS", "80");
        let mut folders = [self.path(""), self.home.path().to_owned()].into_iter();
        bash.current_dir(folders.find(|it| it.exists()).unwrap());
        bash
    }

    fn follow(&mut self, page: &str) {
        let pieces = Vec::from_iter(page.split("```"));
        assert!(pieces.len() > 1, "the page has no example");
        for pair in pieces.chunks_exact(2) {
            let text_before = pair[0];
            let (language, block) = pair[1].split_once('\n').unwrap();
            if text_before.contains(CLICK) {
                self.click();
            }
            match language {
                "rust" | "toml" => self.save(text_before, language, block),
                "sh" => self.run_script(block),
                "console" => self.run_session(block),
                "text" => self.expect_from_watch(block),
                _ => panic!("nothing runs a block of {language:?}"),
            }
        }
    }

    fn save(&self, text_before: &str, language: &str, block: &str) {
        let before_colon = text_before.trim_end().strip_suffix("`:");
        let name = before_colon
            .expect("the text names no file")
            .rsplit('`')
            .next();
        let path = self.path(name.unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if language == "toml" {
            let file = fs::File::options().create(true).append(true).open(path);
            write!(file.unwrap(), "\n{block}").unwrap();
        } else {
            fs::write(path, block).unwrap();
        }
    }

    fn run_script(&mut self, script: &str) {
        let (setup, watch) = match script.split_once("cargo judge watch") {
            Some((setup, flags)) => (setup, Some(flags)),
            None => (script, None),
        };
        Outcome::of(&mut self.shell(setup)).expect(0, &[]);
        if let Some(flags) = watch {
            // The extension's ports may be in use.
            let call = self.shell(&format!("exec cargo judge watch --port=0 {flags}"));
            let mut watch = Listener::of(call, Scratch::new());
            watch.until("v switches --verbose");
            self.watch = Some(watch);
        }
    }

    fn run_session(&self, session: &str) {
        for step in format!("\n{session}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let printed = Outcome::of(&mut self.shell(&format!("exec 2>&1; {command}"))).stdout;
            assert_fits(expected, &printed);
        }
    }

    fn click(&self) {
        let mut task = problem("A. Largest Product", "");
        task["url"] = "https://codeforces.com/contest/9999/problem/A".into();
        task["tests"] =
            json!([{"input": "3\n3\n2 5 4\n3\n-5 -4 1\n2\n7 7\n", "output": "20\n20\n49\n"}]);
        let body = task.to_string();
        let request = format!("{JSON}Content-Length: {}\r\n\r\n{body}", body.len());
        self.watch.as_ref().unwrap().connect(&request);
    }

    fn expect_from_watch(&mut self, expected: &str) {
        let watch = self.watch.as_mut().unwrap();
        // A run ends with a line about `on-pass`, or with that about the hand-on.
        let mut printed = String::new();
        while !["cargo judge check a\n", "all the same\n", " bytes)\n"]
            .iter()
            .any(|it| printed.ends_with(it))
        {
            printed += &watch.line();
        }
        assert_fits(expected, &printed);
    }
}

fn read_page(name: &str) -> String {
    fs::read_to_string(format!("{REPOSITORY}/{name}")).unwrap()
}

#[track_caller]
fn assert_fits(expected: &str, printed: &str) {
    let pattern = without_measurements(expected);
    let text = without_measurements(printed);
    let mut pieces = pattern.split("...");
    let mut rest = text.strip_prefix(pieces.next().unwrap());
    for piece in pieces {
        rest = rest.and_then(|it| Some(it.split_once(piece)?.1));
    }
    let has_open_end = pattern.ends_with("...");
    assert!(
        rest.is_some_and(|it| it.is_empty() || has_open_end),
        "the manual has:\n{expected}\nbut this was printed:\n{printed}"
    );
}

/// The words of `text`, with `N` for each figure that depends on the machine or on a crate's release.
fn without_measurements(text: &str) -> String {
    // A reader is slower than a test, and seldom waits for the watch's work in the background.
    let lines = text.lines().filter(|line| !line.starts_with("Blocking: "));
    let mut words = Vec::from_iter(lines.flat_map(str::split_whitespace));
    for index in 1..words.len() {
        if matches!(words[index], "ms" | "MB" | "bytes" | "bytes)") {
            words[index - 1] = "N";
        }
        if words[index - 1] == "Rust" && !words[index].starts_with("1.89.") {
            words[index] = "N";
        }
    }
    words
        .join(" ")
        .replace(" ...", "...")
        .replace("... ", "...")
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_readmes_contest_ends_on_the_clipboard() {
    let readme = read_page("README.md");
    let contest = readme.split("\n## ").find(|it| it.starts_with("A contest"));
    // The tool is built already, and the reader starts outside the project.
    let steps = contest
        .unwrap()
        .replace("cargo install --locked --path scripts/judge\ncd .. && ", "");
    let mut reader = Reader::new();
    reader.follow(&steps);
    reader.click();
    reader.expect_from_watch("A. Largest Product (src/bin/a.rs, 1 sample): cargo judge check a");
    let solution = "fn main() { println!(\"20 20 49\") }\n";
    fs::write(reader.path("src/bin/a.rs"), solution).unwrap();
    reader.expect_from_watch("... 1 of 1 passed ... handed on ...");
    assert_eq!(
        fs::read_to_string(reader.path("../clipboard")).unwrap(),
        solution
    );
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_contest_goes_as_it_is_told() {
    let mut reader = Reader::new();
    reader.follow(&read_page("scripts/docs/contest.md"));
    let [clipboard, bundle] = ["../clipboard", "target/bundle/a.rs"].map(|it| reader.path(it));
    assert_eq!(fs::read(clipboard).unwrap(), fs::read(bundle).unwrap());
}

#[test]
#[ignore = "slow: compiles solutions"]
fn the_examples_on_sites_and_settings_go_as_they_are_told() {
    Reader::follows_in_a_package("scripts/docs/sites.md");
    Reader::follows_in_a_package("scripts/docs/settings.md");
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_examples_on_samples_helpers_and_bundles_go_as_they_are_told() {
    Reader::follows_in_a_package("scripts/docs/samples.md");
    Reader::follows_in_a_package("scripts/docs/helpers.md");
    Reader::follows_in_a_package("scripts/docs/bundles.md");
}

#[test]
fn every_setting_is_in_the_manual_and_every_link_leads_somewhere() {
    let help = Scratch::new().run(&["watch", "--help"]).stdout;
    let (_, settings) = help.split_once("\nSettings").unwrap();
    let (settings, _) = settings.split_once("\nExample").unwrap();
    let page = read_page("scripts/docs/settings.md");
    for line in settings.lines().skip(1) {
        let flag = line.split("--").nth(1).unwrap();
        let key = flag.split([' ', '[']).next().unwrap();
        assert!(page.contains(&format!("`{key}`")), "{key}");
    }

    let root = Path::new(REPOSITORY);
    let topics = fs::read_dir(root.join("scripts/docs")).unwrap();
    let mut pages = Vec::from_iter(topics.map(|it| it.unwrap().path()));
    pages.extend(["README.md", "scripts/README.md"].map(|it| root.join(it)));
    for page in pages {
        for after in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = after.split(')').next().unwrap();
            if !link.starts_with("https://") {
                assert!(leads_somewhere(&page, link), "{link} in {page:?}");
            }
        }
    }
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    let Ok(text) = fs::read_to_string(file) else {
        return false;
    };
    let mut headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    let anchor_of = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
    };
    anchor.is_empty() || headings.any(|heading| anchor_of(heading) == anchor)
}
