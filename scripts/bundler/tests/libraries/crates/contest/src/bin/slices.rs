use superslice::Ext;

fn main() {
    let mut values = [1, 2, 2, 3];
    println!("{} {}", values.lower_bound(&2), values.upper_bound(&2));
    values.next_permutation();
    println!("{values:?}");
}
