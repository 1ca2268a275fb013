use algebra::monoids::Sum;
use algebra::segment_tree::SegmentTree;

fn main() {
    let mut tree = SegmentTree::<Sum<u64>>::new(8);
    for at in 0..8 {
        tree.set(at, Sum(at as u64));
    }
    println!("{}", tree.fold(3..5).0);
}
