#[macro_use]
extern crate maplit;

use rustc_hash::FxHashMap;

fn main() {
    let squares: FxHashMap<u32, u32> = (0..5).map(|n| (n, n * n)).collect();
    println!("{} {:?} {}", squares[&3], btreemap! { 1 => 'a' }, hashset! { 1, 2, 1 }.len());
}
