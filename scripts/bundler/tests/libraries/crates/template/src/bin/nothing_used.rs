#![allow(unused_imports)]
use itertools::Itertools;
use num::*;
use petgraph::prelude::*;
use proconio::{fastout, input, marker::*};
use rand::Rng;
use superslice::Ext;

fn main() {
    println!("{}", [-7i8].into_iter().max().unwrap().abs());
}
