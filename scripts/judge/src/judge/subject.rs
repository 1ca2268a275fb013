//! The program that is judged.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use bundler::Bundle;

use crate::run::{Program, Stderr};

type Builder<'a> = Box<dyn FnOnce() -> Option<PathBuf> + 'a>;

pub struct Subject<'a> {
    pub program: Program,
    /// The command, or the path of the bundle.
    pub name: String,
    /// Only a bundle has one, and it is built only when a panic has to be located.
    cargos_build: Option<LazyCell<Option<PathBuf>, Builder<'a>>>,
}

impl<'a> Subject<'a> {
    pub fn command(program: Program, text: &str) -> Self {
        Self {
            program,
            name: text.to_owned(),
            cargos_build: None,
        }
    }

    pub fn bundle(
        executable: &Path,
        file: &Path,
        build: impl FnOnce() -> Option<PathBuf> + 'a,
    ) -> Self {
        Self {
            program: Program::executable(executable),
            name: file.display().to_string(),
            cargos_build: Some(LazyCell::new(Box::new(build))),
        }
    }

    pub fn built_by_cargo(&self) -> Option<Program> {
        self.cargos_build
            .as_ref()?
            .as_deref()
            .map(Program::executable)
    }

    /// The user has no file of the name that a bundle is compiled under.
    pub fn name_the_file(&self, stderr: &mut Stderr) {
        let position = format!("{}:", Bundle::FILE_NAME);
        for bytes in [&mut stderr.end, &mut stderr.panic] {
            let text = String::from_utf8_lossy(bytes);
            if self.cargos_build.is_some() && text.contains(&position) {
                *bytes = text.replace(&position, &format!("{}:", self.name)).into();
            }
        }
    }
}
