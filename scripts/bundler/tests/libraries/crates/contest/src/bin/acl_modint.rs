use ac_library::{convolution, convolution_i64, ModInt, ModInt998244353 as Mint};

fn main() {
    let ones = vec![Mint::new(1); 100];
    let total: Mint = convolution(&ones, &ones).iter().sum();
    println!("{} {:?}", (total / 3 + 1).pow(10), convolution_i64(&[1, -2], &[3, 4]));
    ModInt::set_modulus(11);
    println!("{}", -"7".parse::<ModInt>().unwrap().inv());
}
