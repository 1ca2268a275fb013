use ac_library::*;

struct AddToMax;

impl MapMonoid for AddToMax {
    type M = Max<i64>;
    type F = i64;

    fn identity_map() -> i64 {
        0
    }

    fn mapping(add: &i64, value: &i64) -> i64 {
        add + value
    }

    fn composition(outer: &i64, inner: &i64) -> i64 {
        outer + inner
    }
}

fn main() {
    let mut lazy: LazySegtree<AddToMax> = vec![3, 1, 4, 1, 5].into();
    lazy.apply_range(1..3, 10);
    let sums: Segtree<Additive<i32>> = vec![1, 2, 3].into();
    let mut fenwick = FenwickTree::new(4, 0);
    fenwick.add(2, 7);
    println!("{} {} {}", lazy.prod(..), sums.prod(1..), fenwick.sum(..3));
    println!("{:?} {:?} {}", suffix_array("banana"), z_algorithm("abab"), floor_sum(4, 10, 6, 3));
}
