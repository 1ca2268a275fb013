//! The reader on text as people save it, and on text that it must refuse.

use std::io::{self, BufRead, BufReader, Read};

use grid::input::Reader;

const NOT_UTF8: &str = "unreadable input: stream did not contain valid UTF-8";

fn word(reader: &mut Reader<impl BufRead>) -> Result<String, String> {
    let word = reader.value("w", "a word", |token| Some(token.to_owned()));
    word.map_err(|error| error.to_string())
}

fn refusal(source: impl Read) -> String {
    let mut reader = Reader::new(BufReader::new(source));
    reader.integer("n", -5..=5).unwrap_err().to_string()
}

fn found(what: &str) -> String {
    format!("n: expected an integer from -5 to 5, found {what}")
}

#[test]
fn any_white_space_separates_tokens() {
    for space in [
        " ", "\t", "\n", "\r\n", "\r", "\n\n \n", "\u{a0}", "\u{3000}", "\x0c",
    ] {
        for (before, after) in [("", ""), ("\u{feff}", space), (space, "")] {
            let text = format!("{before}-12{space}사분면{space}🐉{after}");
            // A one-byte buffer splits every character.
            let mut reader = Reader::new(BufReader::with_capacity(1, text.as_bytes()));
            assert_eq!(reader.integer("n", -99..=99).unwrap(), -12, "{text:?}");
            assert_eq!(word(&mut reader).unwrap(), "사분면");
            assert_eq!(word(&mut reader).unwrap(), "🐉");
            assert!(word(&mut reader)
                .unwrap_err()
                .ends_with("the end of the input"));
        }
    }
}

#[test]
fn integers_may_touch_their_limits_and_carry_a_sign() {
    let mut reader = Reader::new("+7 007 -0 18446744073709551615".as_bytes());
    for expected in [7, 7, 0, u64::MAX] {
        assert_eq!(reader.integer("n", 0..=u64::MAX).unwrap(), expected);
    }
}

#[test]
fn a_refusal_names_the_value_the_range_and_the_token() {
    for token in [
        "6",
        "-6",
        "1.0",
        "x",
        "-",
        "1e0",
        "4294967296",
        &"9".repeat(64),
    ] {
        assert_eq!(refusal(token.as_bytes()), found(&format!("\"{token}\"")));
    }
    assert_eq!(refusal(" \n".as_bytes()), found("the end of the input"));
}

#[test]
fn a_refused_token_is_escaped_and_clipped() {
    assert_eq!(refusal("\x1b[2J".as_bytes()), found(r#""\u{1b}[2J""#));
    let clipped = format!("\"{}\"...", "9".repeat(64));
    assert_eq!(refusal("9".repeat(65).as_bytes()), found(&clipped));
    // The limit is on the bytes shown, and splits neither a character nor an escape.
    for (character, shown, count) in [("가", "가", 21), ("\x1b", r"\u{1b}", 10)] {
        let clipped = format!("\"{}\"...", shown.repeat(count));
        assert_eq!(refusal(character.repeat(30).as_bytes()), found(&clipped));
    }
}

#[test]
fn text_must_be_utf8() {
    let texts: [&[u8]; 5] = [
        b"\xff\xfe1\0",
        b"1\xc2",
        b"\xe3\x80 1",
        b"\xc0\xa0",
        b"\x80",
    ];
    for text in texts {
        assert_eq!(refusal(text), found(NOT_UTF8), "{text:?}");
    }
}

#[test]
fn a_line_is_limited_to_16_mib() {
    let token = |length| io::repeat(b'a').take(length);
    let mut reader = Reader::new(BufReader::new(token(16 << 20)));
    assert_eq!(word(&mut reader).unwrap().len(), 16 << 20);
    assert_eq!(
        refusal(token((16 << 20) + 1)),
        found("a line longer than 16 MiB")
    );
    let cut_in_a_character = "가".repeat(6 << 20);
    assert_eq!(
        refusal(cut_in_a_character.as_bytes()),
        found("a line longer than 16 MiB")
    );
}

#[test]
fn a_million_integers_stream_past_the_line_limit() {
    let text: String = (0..1_000_000).map(|n| format!("{n:17}\n")).collect();
    let mut reader = Reader::new(text.as_bytes());
    for n in 0..1_000_000 {
        assert_eq!(reader.integer("n", 0..=n).unwrap(), n);
    }
}

struct Unplugged;

impl Read for Unplugged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(io::ErrorKind::BrokenPipe, "unplugged"))
    }
}

#[test]
fn reading_stops_as_soon_as_the_result_is_known() {
    let mut reader = Reader::new(BufReader::new("last\n".as_bytes().chain(Unplugged)));
    assert_eq!(word(&mut reader).unwrap(), "last");
    assert_eq!(refusal(b"\xe3\n".chain(Unplugged)), found(NOT_UTF8));
}

#[test]
fn a_read_error_is_not_the_end_of_the_input() {
    assert_eq!(
        refusal(b"1".chain(Unplugged)),
        found("unreadable input: unplugged")
    );
}

#[test]
fn any_type_can_be_read_until_the_end() {
    let mut reader = Reader::new("0.5 word\n7 x \u{3000}\n".as_bytes());
    assert_eq!(reader.read::<f64>("p").unwrap(), 0.5);
    assert!(!reader.is_at_end().unwrap() && !reader.is_at_end().unwrap());
    assert_eq!(reader.read::<String>("s").unwrap(), "word");
    assert_eq!(reader.integer("n", 0..=9).unwrap(), 7);
    let error = reader.read::<u8>("m").unwrap_err();
    assert_eq!(error.to_string(), r#"m: expected a valid value, found "x""#);
    assert!(reader.is_at_end().unwrap());
    assert!(reader.read::<String>("s").is_err());
    assert!(Reader::new(&b" \xff"[..]).is_at_end().is_err());
}
