use ac_library::{FenwickTree, ModInt1000000007 as Mint};
use itertools::Itertools;
use proconio::{input, source::once::OnceSource};

fn main() {
    input! { from OnceSource::from("4 30 10 40 10"), n: usize, values: [u32; n] }
    let order = (0..n).sorted_by_key(|&at| values[at]).collect_vec();
    let (mut seen, mut inversions) = (FenwickTree::new(n, 0u64), 0);
    for &at in &order {
        inversions += seen.sum(at..);
        seen.add(at, 1);
    }
    println!("{} {}", order.iter().join(" "), Mint::new(3).pow(inversions));
}
