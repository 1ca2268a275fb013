use itertools::{iproduct, Itertools};

fn main() {
    let sums = (1..5).permutations(2).map(|pair| pair[0] * pair[1]).sorted().dedup();
    println!("{} {}", sums.tuple_windows().map(|(a, b)| b - a).join(" "), iproduct!(0..2, 0..3).count());
}
