//! The bundler through its public interface. One executable, because each takes seconds to link.

mod builds;
mod credits;
mod editions;
mod fixture;
mod idioms;
mod imports;
mod itertools_examples;
mod leftovers;
mod macros;
mod names;
mod other_libraries;
mod policy;
mod random_libraries;
mod source_files;
mod support;
