//! The licences that ask for no notice.

/// A licence that asks for no notice, and how to tell its text.
struct Waiver {
    /// Its SPDX identifier.
    id: &'static str,
    /// Words that no licence with a condition has in this order, in lower case.
    phrase: &'static str,
    /// The length of its text, with room for a title and a copyright line. A longer file may hold
    /// another licence too.
    max_words: usize,
}

const WAIVERS: [Waiver; 4] = [
    Waiver {
        id: "CC0-1.0",
        phrase: "affirmer hereby overtly fully permanently irrevocably and unconditionally waives",
        max_words: 1100,
    },
    Waiver {
        id: "Unlicense",
        phrase: "this is free and unencumbered software released into the public domain",
        max_words: 230,
    },
    Waiver {
        id: "0BSD",
        phrase: "with or without fee is hereby granted the software is provided",
        max_words: 130,
    },
    Waiver {
        id: "MIT-0",
        phrase: "to whom the software is furnished to do so the software is provided",
        max_words: 170,
    },
];

/// Tells whether the licence with this SPDX identifier asks for no notice.
pub fn is_waiver(id: &str) -> bool {
    WAIVERS.iter().any(|waiver| waiver.id == id)
}

/// Returns the identifier of the waiver whose text this is, if it is one and nothing else.
pub fn waiver_in(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        if !word.is_empty() {
            words.push(word);
        }
    }
    let plain = words.join(" ");
    let fits = |it: &&Waiver| words.len() <= it.max_words && plain.contains(it.phrase);
    WAIVERS.iter().find(fits).map(|waiver| waiver.id)
}
