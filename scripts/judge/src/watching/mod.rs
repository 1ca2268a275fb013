//! Which files are saved, and which solution is then to be judged.

mod folders;
mod subject;

pub use folders::WatchedFolders;
pub use subject::{folders_to_watch, Subject};
