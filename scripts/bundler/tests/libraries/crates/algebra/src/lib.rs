#[macro_use]
mod operators;

pub mod matrix;
pub mod monoids;
pub mod numbers;
pub mod residue;
pub mod segment_tree;

/// A type with an associative operation and its identity.
pub trait Monoid: Clone {
    fn identity() -> Self;
    fn combine(&self, other: &Self) -> Self;
}

/// Implements [`Monoid`] for one type.
#[macro_export]
macro_rules! monoid {
    ([$($generics:tt)*] $type:ty, $identity:expr, |$a:ident, $b:ident| $combined:expr) => {
        impl<$($generics)*> $crate::Monoid for $type {
            fn identity() -> Self {
                $identity
            }

            fn combine(&self, other: &Self) -> Self {
                let ($a, $b) = (self, other);
                $combined
            }
        }
    };
    ($type:ty, $($rest:tt)*) => {
        $crate::monoid!([] $type, $($rest)*);
    };
}
