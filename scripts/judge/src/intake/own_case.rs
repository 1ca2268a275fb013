//! Saving a case that the user has typed in.

use std::path::PathBuf;

use anyhow::{ensure, Result};

use super::additions::Additions;
use crate::files::is_taken;
use crate::plan::{Places, Problem, Project, Samples, OWN_CASE_PREFIX};

/// Saves a case in the folder from which the cases of `problem` are read. Returns its input file.
pub fn add_case(
    project: &Project,
    problem: &Problem,
    input: &str,
    answer: Option<&str>,
) -> Result<PathBuf> {
    ensure!(
        problem.name().is_some(),
        "a case can be added only to a problem that has a NAME"
    );
    add_case_to(&Places::of(project, problem).samples()?, input, answer)
}

/// Saves a case beside `samples`, under a name that none of them has. Returns its input file.
pub fn add_case_to(samples: &Samples, input: &str, answer: Option<&str>) -> Result<PathBuf> {
    let mut number = 1;
    let (input_file, answer_file) = loop {
        let name = format!("{OWN_CASE_PREFIX}{number}");
        let file = |role: &str| samples.path_for(&name, role);
        let is_in_use = samples.list.iter().any(|sample| sample.name == name)
            || ["in", "out", "ans"].iter().any(|it| is_taken(&file(it)));
        if !is_in_use {
            break (file("in"), file("out"));
        }
        number += 1;
    };

    let mut additions = Additions::default();
    additions.file(&input_file, input)?;
    if let Some(answer) = answer {
        additions.file(&answer_file, answer)?;
    }
    additions.keep();
    Ok(input_file)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    /// The name, input and answer of each case in `folder`, by name.
    fn cases_in(folder: &Path) -> Vec<(String, String, Option<String>)> {
        let mut cases = Vec::new();
        for sample in Samples::in_folder(folder).unwrap().list {
            let case = sample.read().unwrap();
            cases.push((sample.name, case.input, case.answer));
        }
        cases.sort();
        cases
    }

    #[test]
    fn a_new_case_is_read_with_the_others_in_every_layout() {
        let layouts: [&[&str]; 8] = [
            &[],
            &["1.in", "1.out", "old/2.in"],
            &["01", "01.a", "02"],
            &["in1.txt", "ans1.txt"],
            &["in/1.txt", "out/1.txt"],
            &["input/input00.txt", "output/output00.txt"],
            &["sample/1.in", "sample/1.ans", "secret/g/1.in"],
            &["input.txt", "output.txt", "secret/1.in"],
        ];
        for files in layouts {
            let scratch = tempfile::tempdir().unwrap();
            let folder = scratch.path().join("samples");
            for file in files {
                fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
                fs::write(folder.join(file), file).unwrap();
            }
            let mut expected = cases_in(&folder);
            for (name, input, answer) in [("mine-1", "1\n", None), ("mine-2", "2\n", Some("3\n"))] {
                let samples = Samples::in_folder(&folder).unwrap();
                let saved = add_case_to(&samples, input, answer).unwrap();
                assert_eq!(fs::read_to_string(saved).unwrap(), input);
                expected.push((name.into(), input.into(), answer.map(String::from)));
            }
            expected.sort();
            assert_eq!(cases_in(&folder), expected, "{files:?}");
        }
    }

    #[test]
    fn a_new_case_inherits_no_old_answer() {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("mine-1.ans"), "old").unwrap();
        let samples = Samples::in_folder(scratch.path()).unwrap();
        let saved = add_case_to(&samples, "", None).unwrap();
        assert_eq!(saved, scratch.path().join("mine-2.in"));
    }
}
