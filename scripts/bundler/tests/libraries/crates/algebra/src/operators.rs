/// Implements `a + b` and the like from `a += b`.
macro_rules! from_assignment {
    ($type:ty: $($trait:ident $method:ident $assign:tt),*) => {$(
        impl std::ops::$trait for $type {
            type Output = Self;

            fn $method(mut self, other: Self) -> Self {
                self $assign other;
                self
            }
        }
    )*};
}
