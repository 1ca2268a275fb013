use num_integer::{Integer, Roots};

fn main() {
    println!("{} {} {:?}", 12u64.gcd(&18), 99u32.sqrt(), (-7i32).div_mod_floor(&2));
}
