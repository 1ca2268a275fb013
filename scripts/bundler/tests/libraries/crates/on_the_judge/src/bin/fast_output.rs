use itertools::Itertools;
use proconio::{fastout, input, marker::Chars, source::once::OnceSource};

#[fastout]
fn main() {
    input! { from OnceSource::from("bab"), text: Chars }
    println!("{}", text.iter().sorted().dedup().join(""));
}
