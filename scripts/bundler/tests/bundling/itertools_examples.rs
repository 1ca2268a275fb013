//! Every runnable example in itertools' documentation, bundled as a solution.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{check_all, checked, is_thorough, Scratch};
use bundler::Workspace;

struct Example {
    program: String,
    should_panic: bool,
}

/// The examples under `folder`, each named for its file and line.
fn collect_examples(folder: &Path, examples: &mut BTreeMap<String, Example>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect_examples(&path, examples);
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let mut lines = (1..).zip(text.lines().map(doc_text));
        while let Some((number, fence)) = lines.find(|(_, doc)| doc.is_some_and(is_fence)) {
            // The end of the comment closes an example too.
            let code = lines
                .by_ref()
                .map_while(|(_, doc)| doc.filter(|line| !is_fence(line)));
            let program = as_program(code);
            let should_panic = fence == Some("```should_panic");
            if should_panic || matches!(fence, Some("```" | "```rust")) {
                let name = format!("{}_{number}", path.file_stem().unwrap().to_str().unwrap());
                let example = Example {
                    program,
                    should_panic,
                };
                assert!(examples.insert(name, example).is_none());
            }
        }
    }
}

fn doc_text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    Some(
        line.strip_prefix("///")
            .or(line.strip_prefix("//!"))?
            .trim_start(),
    )
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}

/// As rustdoc does it: hidden lines are shown, and `main` is added if there is none.
fn as_program<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let shown = lines
        .filter(|&line| line != "#")
        .map(|line| line.strip_prefix("# ").unwrap_or(line));
    let code = shown.collect::<Vec<_>>().join("\n");
    if code.contains("fn main") {
        code
    } else {
        format!("fn main() {{\n{code}\n}}\n")
    }
}

#[test]
#[ignore = "slow: compiles dozens of bundles"]
fn every_example_passes_fully_pruned_and_small_and_agrees_with_cargo() {
    let project = Workspace::open(".".as_ref()).unwrap();
    let metadata = project.metadata();
    let itertools = metadata
        .packages
        .iter()
        .find(|package| package.name == "itertools")
        .unwrap();
    let mut examples = BTreeMap::new();
    collect_examples(
        itertools.manifest_path.with_file_name("src").as_std_path(),
        &mut examples,
    );
    assert!(
        examples.len() >= 200,
        "found only {} examples",
        examples.len()
    );

    let step = if is_thorough() { 1 } else { 5 };
    let examples = BTreeMap::from_iter(examples.into_iter().step_by(step));

    let scratch = Scratch::new("fn main() {}", &[]);
    scratch.append(
        "crates/only/Cargo.toml",
        &format!("itertools = '={}'", itertools.version),
    );
    fs::copy(
        metadata.workspace_root.join("Cargo.lock"),
        scratch.path("Cargo.lock"),
    )
    .unwrap();
    for (name, example) in &examples {
        scratch.write(&format!("crates/only/src/bin/{name}.rs"), &example.program);
    }

    let workspace = scratch.workspace();
    let names: Vec<&str> = examples.keys().map(String::as_str).collect();
    let mut sizes = check_all(&names, |name| {
        let bundle = checked(&workspace, name)?;
        let output = Command::new(bundle.executable.unwrap()).output().unwrap();
        let status = if examples[name].should_panic { 101 } else { 0 };
        if output.status.code() != Some(status) {
            return Err(format!("{output:?}"));
        }
        Ok((bundle.source.len(), name.to_owned()))
    });
    sizes.sort();
    let (median, _) = sizes[sizes.len() / 2];
    let (largest, name) = &sizes[sizes.len() - 1];
    println!(
        "{} examples: median {median} bytes, largest {largest} ({name})",
        sizes.len()
    );
    assert!(median <= 6 << 10 && *largest <= 40 << 10);
}
