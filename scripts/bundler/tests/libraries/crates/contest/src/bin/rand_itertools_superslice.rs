use itertools::Itertools;
use rand::{rngs::SmallRng, Rng, SeedableRng};
use superslice::Ext;

fn main() {
    let mut random = SmallRng::seed_from_u64(2);
    let values = (0..9).map(|_| random.random_range(0..50)).sorted().collect_vec();
    println!("{} {}", values.iter().join(" "), values.upper_bound(&25));
}
