use fixedbitset::FixedBitSet;

fn main() {
    let mut bits = FixedBitSet::with_capacity(200);
    bits.insert_range(60..70);
    bits.toggle(64);
    println!("{} {:?}", bits.count_ones(..), bits.ones().collect::<Vec<_>>());
}
