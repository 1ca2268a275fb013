use rand::{rngs::SmallRng, seq::SliceRandom, Rng, SeedableRng};

fn main() {
    let mut random = SmallRng::seed_from_u64(1);
    let mut values = [1, 2, 3, 4];
    values.shuffle(&mut random);
    println!("{values:?} {} {}", random.random_range(0..100), random.random::<f64>());
}
