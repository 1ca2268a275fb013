//! What a watch notices: saved files and keys.
//!
//! It compares the state of files, and does not listen for events. A state cannot be missed or
//! overflow a queue, and it follows links and folders that are put back.

mod change;
mod keys;
mod saves;
mod snapshot;
mod subject;

pub use change::Change;
pub use keys::{pressed_keys, Key, KEYS};
pub use saves::Saves;
pub use subject::Subject;
