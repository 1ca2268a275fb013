use proconio::marker::{Chars, Usize1};
use proconio::{input, source::once::OnceSource};

fn main() {
    input! { from OnceSource::from("2 1 2 2 3 abc"), n: usize, edges: [(Usize1, Usize1); n], text: Chars }
    println!("{edges:?} {text:?}");
}
