//! What passes between the judge and its supervisor: numbers, and frames of bytes.
//!
//! Down go a job and a frame of input. Back come frames of stdout up to an empty one, a frame
//! with the end of stderr, and the usage.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::Program;
use crate::limits::Limits;

pub struct Job {
    pub program: Program,
    pub limits: Limits,
    pub output_limit: usize,
}

impl Job {
    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        let Limits { seconds, megabytes } = self.limits;
        let words = &self.program.0;
        write_numbers(
            to,
            [
                seconds.to_bits(),
                megabytes.to_bits(),
                self.output_limit as u64,
                words.len() as u64,
            ],
        )?;
        words
            .iter()
            .try_for_each(|word| write_frame(to, word.as_encoded_bytes()))
    }

    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let [seconds, megabytes, output_limit, word_count] = read_numbers(from)?;
        let read_word = |_| {
            let mut word = Vec::new();
            read_frame(from, &mut word).map(|_| OsString::from_vec(word))
        };
        Ok(Self {
            program: Program((0..word_count).map(read_word).collect::<io::Result<_>>()?),
            limits: Limits {
                seconds: f64::from_bits(seconds),
                megabytes: f64::from_bits(megabytes),
            },
            output_limit: output_limit as usize,
        })
    }
}

/// How a program ended, and what it took.
pub struct Usage {
    pub status: ExitStatus,
    pub wall_time: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        write_numbers(
            to,
            [
                self.status.into_raw() as u64,
                self.wall_time.as_micros() as u64,
                self.peak_bytes,
            ],
        )
    }

    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let [status, microseconds, peak_bytes] = read_numbers(from)?;
        Ok(Self {
            status: ExitStatus::from_raw(status as i32),
            wall_time: Duration::from_micros(microseconds),
            peak_bytes,
        })
    }
}

pub fn write_frame(to: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    write_numbers(to, [bytes.len() as u64])?;
    to.write_all(bytes)
}

/// Streams one frame into `to`, and returns its length.
pub fn read_frame(from: &mut impl Read, to: &mut impl Write) -> io::Result<u64> {
    let [length] = read_numbers(from)?;
    let copied = io::copy(&mut from.take(length), to)?;
    (copied == length)
        .then_some(length)
        .ok_or(io::ErrorKind::UnexpectedEof.into())
}

fn write_numbers<const N: usize>(to: &mut impl Write, numbers: [u64; N]) -> io::Result<()> {
    to.write_all(numbers.map(u64::to_ne_bytes).as_flattened())
}

fn read_numbers<const N: usize>(from: &mut impl Read) -> io::Result<[u64; N]> {
    let mut numbers = [[0; 8]; N];
    from.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.map(u64::from_ne_bytes))
}
