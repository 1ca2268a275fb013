use ac_library::ModInt1000000007;
use proconio::{input, source::once::OnceSource};

fn main() {
    input! { from OnceSource::from("2 1000000006 5"), n: usize, values: [ModInt1000000007; n] }
    println!("{}", values[0] + values[1]);
}
