use kit::testing::Binary;

const DRAGON: Binary = Binary(env!("CARGO_BIN_EXE_dragon15685"));

#[test]
fn answers_an_official_sample() {
    DRAGON.answers("3\n3 3 0 1\n4 2 1 3\n4 2 2 1\n", "4");
}

#[test]
fn answers_any_number_of_curves() {
    DRAGON.answers("0", "0");
    let ladder: String = (0..=100).map(|y| format!("0 {y} 0 0\n")).collect();
    DRAGON.answers(&format!("101\n{ladder}"), "100");
}

#[test]
fn refuses_the_rest_and_names_the_curve() {
    DRAGON.refuses("-1", "N: ");
    DRAGON.refuses(
        "1 5 5 4 0",
        r#"curve 1: d: expected an integer from 0 to 3, found "4""#,
    );
    DRAGON.refuses("1 5 101 0 0", "curve 1: y: ");
    DRAGON.refuses("1 5 5 0 -1", "curve 1: g: ");
    DRAGON.refuses("9223372036854775807 5 5 0 0", "curve 2: x: ");
    DRAGON.refuses("2 5 5 0 0 100 5 0 0", "curve 2: leaves the grid");
    DRAGON.refuses("1 50 50 0 63", "curve 1: leaves the grid");
}
