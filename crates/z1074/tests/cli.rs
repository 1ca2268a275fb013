use kit::testing::Binary;

const Z1074: Binary = Binary(env!("CARGO_BIN_EXE_z1074"));

#[test]
fn answers_from_depth_0_to_63() {
    Z1074.answers("2 3 1\n", "11");
    Z1074.answers("0 0 0", "0");
    Z1074.answers("32 4294967295 4294967295", &u64::MAX.to_string());
    Z1074.answers(
        &format!("63 {0} {0}", i64::MAX),
        &(4u128.pow(63) - 1).to_string(),
    );
}

#[test]
fn refuses_the_rest() {
    Z1074.refuses("2 4 0", r#"r: expected an integer from 0 to 3, found "4""#);
    Z1074.refuses("2 0 -1", "c: ");
    Z1074.refuses("0 0 1", "c: ");
    Z1074.refuses("64 0 0", "N: ");
    Z1074.refuses("", "N: ");
}
