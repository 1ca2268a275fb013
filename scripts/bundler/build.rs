//! Tells the library its platform, which would otherwise cost a call of `rustc` on every run.

fn main() {
    let platform = std::env::var("TARGET").expect("Cargo sets TARGET");
    println!("cargo:rustc-env=PLATFORM={platform}");
    println!("cargo:rerun-if-changed=build.rs");
}
