//! Bare rustc on one file, as a judge runs it, behind a cache.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{anyhow, Context, Result};

use crate::cli::CompilerOptions;
use crate::project::Project;
use crate::toolchain::output_of;

/// An executable is several MB, and each edit makes another.
const KEPT_UNUSED: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Compiler {
    program: PathBuf,
    flags: Vec<String>,
    cache: PathBuf,
    /// Has been fed all that matters but the source.
    key: DefaultHasher,
}

/// The executable, or rustc's message.
pub type Compilation = Result<PathBuf, String>;

impl Compiler {
    pub fn new(
        project: &Project,
        options: &CompilerOptions,
        has_debug_checks: bool,
    ) -> Result<Self> {
        let program = match &options.rustc {
            Some(path) if path.components().count() > 1 => path::absolute(path)?,
            Some(name) => name.clone(),
            None => "rustc".into(),
        };
        let edition = options.edition.as_deref().unwrap_or("2021");
        let mut flags = vec!["--edition", edition, "-O"];
        if has_debug_checks {
            flags.extend(["-Coverflow-checks=on", "-Cdebug-assertions=on"]);
        }
        let cache = project.output_folder("compiled")?;
        let version = output_of(Command::new(&program).arg("-vV").current_dir(&cache))?
            .map_err(|complaint| anyhow!("`{} -vV` failed: {complaint}", program.display()))?;

        let mut key = DefaultHasher::new();
        // A wrapper script can change while its version does not.
        let modified = fs::metadata(&program).and_then(|file| file.modified()).ok();
        (&program, modified, version, &flags).hash(&mut key);
        Ok(Self {
            program,
            flags: flags.into_iter().map(str::to_owned).collect(),
            cache,
            key,
        })
    }

    pub fn compile(&self, source: &str) -> Result<Compilation> {
        let executable = self.cache.join(self.key_for(source));
        if let Ok(cached) = File::open(&executable) {
            cached.set_modified(SystemTime::now())?;
            return Ok(Ok(executable));
        }
        self.remove_unused()?;
        // Alone in a folder, and then moved into place: another run sees all of it or nothing.
        let folder = tempfile::tempdir_in(&self.cache)?;
        fs::write(folder.path().join("Main.rs"), source)?;
        let mut rustc = Command::new(&self.program);
        rustc
            .args(&self.flags)
            .arg("Main.rs")
            .current_dir(&folder)
            .stdin(Stdio::null());
        if let Err(message) = output_of(&mut rustc)? {
            return Ok(Err(message));
        }
        fs::rename(folder.path().join("Main"), &executable)
            .context("the compiler wrote no executable")?;
        Ok(Ok(executable))
    }

    fn key_for(&self, source: &str) -> String {
        let mut key = self.key.clone();
        source.hash(&mut key);
        if source.contains("env!") {
            env::vars_os().for_each(|variable| variable.hash(&mut key));
        }
        format!("{:016x}", key.finish())
    }

    fn remove_unused(&self) -> Result<()> {
        let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
        for entry in fs::read_dir(&self.cache)? {
            let path = entry?.path();
            if age(&path) > Some(KEPT_UNUSED) {
                // Another run may get there first. A folder is what Ctrl-C left.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
        Ok(())
    }
}
