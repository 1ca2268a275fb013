//! `grid::console` needs a real process around it. This solution stands for all of them.

use std::fs::File;
use std::io::Write;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::ptr::null_mut;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kit::testing::{ending, Binary};

const Z1074: Binary = Binary(env!("CARGO_BIN_EXE_z1074"));

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A socket that refuses every write.
fn closed_stream() -> OwnedFd {
    let (stream, _) = UnixStream::pair().unwrap();
    stream.shutdown(std::net::Shutdown::Write).unwrap();
    stream.into()
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, Z1074.0]);
    command
}

fn ending_on(stdin: OwnedFd) -> (Option<i32>, String, String) {
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(Command::new(Z1074.0).stdin(stdin).output()));
    ending(ended.recv_timeout(PATIENCE).unwrap().unwrap())
}

#[test]
fn extra_input_is_ignored() {
    for input in [&b"2 3 1 7"[..], b"2 3 1\n\xff"] {
        assert_eq!(
            ending(Z1074.run(input)),
            (Some(0), "11\n".into(), String::new())
        );
    }
}

#[test]
fn it_exits_while_the_input_is_still_open() {
    for input in ["2 3 1\n \n", "2 3 1\n7"] {
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        ours.write_all(input.as_bytes()).unwrap();
        assert_eq!(
            ending_on(theirs.into()),
            (Some(0), "11\n".into(), String::new())
        );
    }
    let endless = shell(r#"(echo 2 3 1; yes ' ') | "$0""#).output().unwrap();
    assert_eq!(ending(endless).1, "11\n");
}

#[test]
fn a_terminal_needs_no_ctrl_d() {
    let (mut keyboard, mut terminal) = (0, 0);
    // SAFETY: on success `openpty` stores two new descriptors, and each gets one owner.
    let (mut keyboard, terminal) = unsafe {
        let status = libc::openpty(
            &mut keyboard,
            &mut terminal,
            null_mut(),
            null_mut(),
            null_mut(),
        );
        assert_eq!(status, 0);
        (File::from_raw_fd(keyboard), File::from_raw_fd(terminal))
    };
    keyboard.write_all(b"2 3\n1\n").unwrap();
    assert_eq!(
        ending_on(terminal.into()),
        (Some(0), "11\n".into(), String::new())
    );
}

#[test]
fn closed_output_is_an_error_and_no_panic() {
    let mut command = shell(r#"echo 2 3 1 | "$0""#);
    let (status, _, stderr) = ending(command.stdout(closed_stream()).output().unwrap());
    assert_eq!(status, Some(1));
    assert!(
        stderr.starts_with("error: cannot write the answer: "),
        "{stderr}"
    );
    assert_eq!(
        command.stderr(closed_stream()).status().unwrap().code(),
        Some(1)
    );
}

#[test]
fn an_endless_line_is_refused_in_bounded_memory() {
    let mut command = shell(r#"ulimit -v 262144; exec "$0" </dev/zero"#);
    let (status, stdout, stderr) = ending(command.stdin(Stdio::null()).output().unwrap());
    assert_eq!((status, &*stdout), (Some(1), ""));
    assert!(
        stderr.ends_with("found a line longer than 16 MiB\n"),
        "{stderr}"
    );
}
