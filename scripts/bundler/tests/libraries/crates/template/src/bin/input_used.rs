#![allow(unused_imports)]
use itertools::Itertools;
use num::*;
use petgraph::prelude::*;
use proconio::{fastout, input, marker::*};
use rand::Rng;
use superslice::Ext;

fn main() {
    let source = proconio::source::once::OnceSource::from("-7 3");
    input! { from source, num: i8, rand: i8 }
    println!("{}", num.abs().max(rand));
}
