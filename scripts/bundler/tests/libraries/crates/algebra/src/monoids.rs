use crate::numbers::Zero;
use crate::residue::Residue;

macro_rules! each {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T>(pub T);
    )*};
}

each! {
    /// Adds its values.
    Sum;
    /// Takes the largest value, or zero.
    Max;
    /// The function `a * x + b`, as `(a, b)`.
    Affine;
}

crate::monoid!([T: Zero] Sum<T>, Sum(T::ZERO), |a, b| Sum(a.0 + b.0));
crate::monoid!([T: Zero + Ord] Max<T>, Max(T::ZERO), |a, b| Max(a.0.max(b.0)));
crate::monoid!(
    Affine<(Residue, Residue)>,
    Affine((Residue::new(1), Residue::ZERO)),
    |f, g| {
        let (Affine((a, b)), Affine((c, d))) = (*f, *g);
        Affine((c * a, c * b + d))
    }
);
