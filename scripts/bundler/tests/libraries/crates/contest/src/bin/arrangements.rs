use itertools::Itertools;

fn main() {
    println!("{}", (1..=3).permutations(2).map(|it| it[0] * 10 + it[1]).join(" "));
    println!("{}", (0..5).combinations(2).count());
    println!("{}", [0..2, 0..3].into_iter().multi_cartesian_product().count());
}
