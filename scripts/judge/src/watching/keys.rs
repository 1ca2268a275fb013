//! The lines that are typed at a watch.

use std::io;

pub const KEYS: &str = "Enter runs it again, s and Enter hands it on, d and Enter switches --debug";

pub enum Key {
    Again,
    Send,
    Debug,
    Unknown,
}

/// Never waits, and reads nothing in the background, where that would stop the watch.
pub fn pressed_keys() -> Vec<Key> {
    let (fd, events, mut typed) = (libc::STDIN_FILENO, libc::POLLIN, [0u8; 1024]);
    // SAFETY: the pointers and the lengths are those of live values.
    let length = unsafe {
        let is_ours = [-1, libc::getpgrp()].contains(&libc::tcgetpgrp(fd));
        match is_ours
            && libc::poll(
                &mut libc::pollfd {
                    fd,
                    events,
                    revents: 0,
                },
                1,
                0,
            ) > 0
        {
            true => libc::read(fd, typed.as_mut_ptr().cast(), typed.len()),
            false => 0,
        }
    };
    let key = |line: io::Result<String>| match line.as_deref().map(str::trim) {
        Ok("") => Key::Again,
        Ok("s") => Key::Send,
        Ok("d") => Key::Debug,
        _ => Key::Unknown,
    };
    io::BufRead::lines(&typed[..length.max(0) as usize])
        .map(key)
        .collect()
}
