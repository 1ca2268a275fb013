//! The folder in which `run` starts a program, and the program's named files.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::judge::Runner;
use crate::plan::NamedFiles;
use crate::terminal;

/// The folder in which the program runs, and the source of its input. It runs in the caller's
/// folder, unless the problem has an `input-file` or an `output-file`.
pub struct Workplace<'a> {
    files: &'a NamedFiles,
    /// The fresh folder, and the runner whose supervisor removes it even after Ctrl-C.
    fresh: Option<(PathBuf, Runner)>,
    /// The position at which stdin stood at the start, if it is a file.
    start_of_stdin: Option<u64>,
}

impl<'a> Workplace<'a> {
    /// Makes the fresh folder if one is needed, and copies stdin to the input file if there is one.
    pub fn new(files: &'a NamedFiles) -> Result<Self> {
        let mut stdin = as_file(io::stdin())?;
        let is_file = stdin.metadata()?.is_file();
        let mut workplace = Self {
            files,
            fresh: None,
            start_of_stdin: stdin.stream_position().ok().filter(|_| is_file),
        };
        if files.are_used() {
            let runner = Runner::start()?;
            workplace.fresh = Some((runner.fresh_folder()?, runner));
        }
        if let Some(path) = workplace.path_of(&files.input) {
            let copied = File::create(path).and_then(|mut file| io::copy(&mut stdin, &mut file));
            copied.context("cannot copy stdin to the input file")?;
        }
        Ok(workplace)
    }

    /// Makes `command` run in the fresh folder if there is one, with an empty stdin if it has an
    /// input file.
    pub fn apply_to(&self, command: &mut Command) {
        if let Some(folder) = self.folder() {
            command.current_dir(folder);
        }
        if self.files.input.is_some() {
            command.stdin(Stdio::null());
        }
    }

    /// Copies the output file to stdout, if the program is to have one.
    pub fn print_output_file(&self) -> Result<()> {
        let Some(name) = &self.files.output else {
            return Ok(());
        };
        match self.path_of(&self.files.output).filter(|it| it.is_file()) {
            Some(path) => {
                io::copy(&mut File::open(path)?, &mut io::stdout())?;
                io::stdout().flush()?;
            }
            None => terminal::warning(&format!(
                "the program did not write {name:?}, its `output-file`"
            )),
        }
        Ok(())
    }

    /// Returns the program's input, unless that came straight from a terminal or a pipe.
    pub fn read_input_again(&self) -> Option<String> {
        if let Some(path) = self.path_of(&self.files.input) {
            return fs::read_to_string(path).ok();
        }
        let mut stdin = as_file(io::stdin()).ok()?;
        stdin.seek(SeekFrom::Start(self.start_of_stdin?)).ok()?;
        io::read_to_string(stdin).ok()
    }

    fn folder(&self) -> Option<&Path> {
        self.fresh.as_ref().map(|(folder, _)| folder.as_path())
    }

    /// Returns the path of the input or output file `name`, or `None` if the problem has no such
    /// file.
    fn path_of(&self, name: &Option<String>) -> Option<PathBuf> {
        Some(self.folder()?.join(name.as_ref()?))
    }
}

/// Returns a second handle to one of our standard streams.
pub fn as_file(stream: impl AsFd) -> io::Result<File> {
    Ok(File::from(stream.as_fd().try_clone_to_owned()?))
}
