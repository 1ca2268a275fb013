#![allow(unused_imports)]
use itertools::Itertools;
use num::*;
use petgraph::prelude::*;
use proconio::{fastout, input, marker::*};
use rand::Rng;
use superslice::Ext;

fn main() {
    println!("{}", 14i64.gcd(&21).abs());
}
