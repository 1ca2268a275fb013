//! The rule by which files pair up: their paths differ only by `in` or `input` against `out`,
//! `output` or `ans`.
//!
//! | input | answer |
//! |---|---|
//! | `1.in` | `1.out` |
//! | `in1.txt` | `ans1.txt` |
//! | `input/input00.txt` | `output/output00.txt` |
//!
//! A case may have such a word in its own name, as `zoom-in.in` and `zoom-out.in` do. So a file's
//! extension or folder can fix its role, and an answer goes to the input that differs least from
//! it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::CaseFiles;

/// The words that mark an input. In this list and the next, a word comes before its own prefix,
/// because the first match is taken.
const INPUT_WORDS: [&str; 2] = ["input", "in"];
const ANSWER_WORDS: [&str; 3] = ["output", "out", "ans"];

/// What is known about a file before it is paired.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Answer,
    /// Its name is a bare number. It is an input, unless it turns out to be an answer.
    LikelyInput,
    /// Only another file can tell what it is.
    Unknown,
}

/// A file that may be a part of a case.
pub struct Candidate {
    pub path: PathBuf,
    /// The name that its case has if this file is the input.
    pub case_name: String,
    pub role: Role,
    pub spelling: Spelling,
}

/// A path below the folder of samples, split into the words for roles and the text around them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    /// The path, with a NUL in place of each word.
    frame: String,
    words: Vec<&'static str>,
}

/// The result of pairing.
#[derive(Default)]
pub struct Pairing<'a> {
    /// The name and the files of each case. A case need not have an answer.
    pub cases: Vec<(String, CaseFiles)>,
    /// The files that are in no case.
    pub left_over: Vec<&'a Candidate>,
}

impl Role {
    /// The role that `word` names, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        if INPUT_WORDS.contains(&&*word) {
            Some(Self::Input)
        } else if ANSWER_WORDS.contains(&&*word) {
            Some(Self::Answer)
        } else {
            None
        }
    }
}

impl Spelling {
    pub fn of(path: &str) -> Self {
        let mut frame = String::new();
        let mut words = Vec::new();
        let mut rest = path;
        while let Some(character) = rest.chars().next() {
            if let Some(word) = word_at_start_of(rest) {
                frame.push('\0');
                words.push(word);
                rest = &rest[word.len()..];
            } else {
                frame.push(character);
                rest = &rest[character.len_utf8()..];
            }
        }
        Self { frame, words }
    }

    /// Counts the words in which this input differs from an `answer` of the same frame. `None`
    /// means that the two are no pair.
    fn distance_to(&self, answer: &Self) -> Option<usize> {
        let mut distance = 0;
        for (own, other) in self.words.iter().zip(&answer.words) {
            if INPUT_WORDS.contains(own) && ANSWER_WORDS.contains(other) {
                distance += 1;
            } else if own != other {
                return None;
            }
        }
        (distance > 0).then_some(distance)
    }

    /// Returns the spelling without its digits, which files such as `in1.txt` and `in2.txt` share.
    fn series(&self) -> (String, &[&'static str]) {
        let frame = self.frame.replace(|c: char| c.is_ascii_digit(), "");
        (frame, &self.words)
    }

    fn count_of_ans(&self) -> usize {
        self.words.iter().filter(|&&word| word == "ans").count()
    }
}

fn word_at_start_of(text: &str) -> Option<&'static str> {
    let mut words = INPUT_WORDS.into_iter().chain(ANSWER_WORDS);
    words.find(|word| {
        let start = text.get(..word.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

/// Groups `files` into cases.
pub fn pair_up(files: &[Candidate]) -> Pairing<'_> {
    let mut by_frame = BTreeMap::<&str, Vec<&Candidate>>::new();
    for file in files {
        by_frame.entry(&file.spelling.frame).or_default().push(file);
    }
    // `answers` holds the answers to each input, and `unpaired` the files that answer no input,
    // which includes the inputs. The keys are spellings, so two copies of an input share an entry.
    let mut answers = BTreeMap::<&Spelling, Vec<&Candidate>>::new();
    let mut unpaired = BTreeMap::<&Spelling, Vec<&Candidate>>::new();
    for file in files {
        let inputs = nearest_inputs(file, &by_frame[&*file.spelling.frame]);
        if inputs.is_empty() {
            unpaired.entry(&file.spelling).or_default().push(file);
        }
        for input in inputs {
            answers.entry(&input.spelling).or_default().push(file);
        }
    }

    let paired_series = HashSet::<_>::from_iter(answers.keys().map(|input| input.series()));
    let mut pairing = Pairing::default();
    for (spelling, copies) in unpaired {
        let is_input = match copies[0].role {
            Role::Input | Role::LikelyInput => true,
            Role::Answer => false,
            Role::Unknown => paired_series.contains(&spelling.series()),
        };
        if !is_input {
            pairing.left_over.extend(copies);
            continue;
        }
        let files = CaseFiles {
            inputs: copies.iter().map(|file| file.path.clone()).collect(),
            answers: preferred(&answers.remove(spelling).unwrap_or_default()),
        };
        pairing.cases.push((copies[0].case_name.clone(), files));
    }
    // These are answers to a file that is an answer itself.
    pairing.left_over.extend(answers.into_values().flatten());
    pairing
}

/// Returns those of `others` to which `file` is the answer. There are none if it is no answer.
fn nearest_inputs<'a>(file: &Candidate, others: &[&'a Candidate]) -> Vec<&'a Candidate> {
    if file.role == Role::Input {
        return Vec::new();
    }
    let distance = |other: &Candidate| other.spelling.distance_to(&file.spelling);
    let mut inputs = others.to_vec();
    inputs.retain(|other| other.role != Role::Answer && distance(other).is_some());
    let least = inputs.iter().filter_map(|input| distance(input)).min();
    inputs.retain(|input| distance(input) == least);
    inputs
}

/// Returns the paths of the `answers` to use, preferring `ans` to `out`. Beside an `ans`, an `out`
/// is some program's output, or on Kattis only what the statement shows.
fn preferred(answers: &[&Candidate]) -> Vec<PathBuf> {
    let most = answers.iter().map(|it| it.spelling.count_of_ans()).max();
    let mut paths = Vec::new();
    for answer in answers {
        if Some(answer.spelling.count_of_ans()) == most {
            paths.push(answer.path.clone());
        }
    }
    paths
}
