use kit::testing::Binary;

const Q1: Binary = Binary(env!("CARGO_BIN_EXE_q1"));

#[test]
fn answers_the_official_sample_in_any_layout() {
    Q1.answers("3 341\n2 1\n", "424");
    Q1.answers("\u{feff}3\u{a0}341\r\r2\u{3000}\t1", "424");
}

#[test]
fn answers_past_the_statement() {
    let corner = |digit: &str| digit.repeat(63);
    Q1.answers(
        &format!("63 {} {1} {1}", corner("3"), i64::MAX),
        &corner("1"),
    );
    Q1.answers(&format!("1 1 {0} {0}", i64::MIN), "-1");
}

#[test]
fn refuses_the_rest() {
    Q1.refuses(
        "64 1 0 0",
        r#"d: expected an integer from 1 to 63, found "64""#,
    );
    Q1.refuses("0 0 0", "d: ");
    for path in ["34", "3411", "345", "041"] {
        let problem = format!("path: expected d = 3 digits, each from 1 to 4, found \"{path}\"");
        Q1.refuses(&format!("3 {path} 0 0"), &problem);
    }
    Q1.refuses("1 1 9223372036854775808 0", "x: ");
    Q1.refuses("1 1 0", "y: ");
}
