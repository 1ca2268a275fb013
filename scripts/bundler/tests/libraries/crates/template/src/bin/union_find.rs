fn main() {
    let mut sets = petgraph::unionfind::UnionFind::<u8>::new(8);
    sets.union(7, 0);
    println!("{}", sets.find(0));
}
