use ac_library::Dsu;
use itertools::Itertools;
use num_integer::gcd;
use proconio::{input, source::once::OnceSource};
use rand::{rngs::SmallRng, Rng, SeedableRng};
use superslice::Ext;

fn main() {
    input! { from OnceSource::from("4 6 10 15 49"), n: usize, values: [u64; n] }
    let mut groups = Dsu::new(n);
    for a in 0..n {
        for b in (0..a).filter(|&b| gcd(values[a], values[b]) > 1) {
            groups.merge(a, b);
        }
    }
    let at = values.lower_bound(&SmallRng::seed_from_u64(3).random_range(0..49));
    println!("{} {}", groups.size(at), groups.groups().iter().map(Vec::len).join(" "));
}
