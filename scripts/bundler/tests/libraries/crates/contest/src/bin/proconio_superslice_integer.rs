use num_integer::gcd;
use proconio::{input, source::once::OnceSource};
use superslice::Ext;

fn main() {
    input! { from OnceSource::from("3 12 18 30"), n: usize, values: [u64; n] }
    println!("{} {}", values.iter().fold(0, |a, &b| gcd(a, b)), values.lower_bound(&18));
}
