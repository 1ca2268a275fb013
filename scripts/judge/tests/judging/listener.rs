//! A running `cargo judge listen` or `watch`, and problems to send it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{json, Value};

use crate::support::{installed_in, Scratch};

pub const JSON: &str = "Content-Type: application/json\r\n";

pub struct Listener {
    pub scratch: Scratch,
    tool: Child,
    printed: Receiver<String>,
    port: u16,
}

impl Listener {
    pub fn start(scratch: Scratch) -> Self {
        let command = installed_in(scratch.path("crates/sum"), &["listen", "--port=0"]);
        Self::of(command, scratch)
    }

    /// Waits for the first line, which may name the port.
    pub fn of(mut command: Command, scratch: Scratch) -> Self {
        let (printed, end) = io::pipe().unwrap();
        let tool = command
            .stdin(Stdio::piped())
            .stdout(end.try_clone().unwrap())
            .stderr(end)
            .spawn()
            .unwrap();
        drop(command);
        let (sender, lines) = mpsc::channel();
        let mut printed = BufReader::new(printed).lines();
        thread::spawn(move || printed.try_for_each(|line| sender.send(line.unwrap() + "\n")));
        let mut listener = Self {
            scratch,
            tool,
            printed: lines,
            port: 0,
        };
        listener.port = listener
            .line()
            .split(' ')
            .find_map(|it| it.parse().ok())
            .unwrap_or(0);
        listener
    }

    pub fn line(&mut self) -> String {
        self.printed.recv_timeout(Duration::from_secs(300)).unwrap()
    }

    /// All that is printed up to the first line with `text`, and that line.
    #[cfg(feature = "watch")]
    pub fn until(&mut self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            let line = self.line();
            print!("{line}");
            printed += &line;
        }
        printed
    }

    #[cfg(feature = "watch")]
    pub fn press(&self, key: &str) {
        self.type_in(&format!("{key}\n"));
    }

    #[cfg(feature = "watch")]
    pub fn type_in(&self, text: &str) {
        write!(self.tool.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    pub fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\n{text}").unwrap();
        stream
    }

    /// The status of the reply, and the line that is printed.
    pub fn post(&mut self, headers: &str, body: &str) -> (String, String) {
        let mut reply = String::new();
        let mut stream = self.connect(&format!(
            "{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        stream.read_to_string(&mut reply).unwrap();
        (reply.split(' ').nth(1).unwrap().to_owned(), self.line())
    }

    pub fn send(&mut self, problem: &Value) -> String {
        let (status, line) = self.post(
            &format!("{JSON}Origin: moz-extension://1\r\n"),
            &problem.to_string(),
        );
        assert_eq!(status, "200", "{line}");
        line
    }

    /// The name that the problem gets.
    pub fn name_of(&mut self, problem: &Value) -> String {
        let line = self.send(problem);
        let (_, name) = line.rsplit_once(": cargo judge check ").expect(&line);
        name.trim_end().to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        self.scratch.write(&format!("crates/sum/{name}"), text);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path("crates/sum").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        self.scratch.read(&format!("crates/sum/{name}"))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.tool.kill().unwrap();
        self.tool.wait().unwrap();
    }
}

pub fn problem(title: &str, path: &str) -> Value {
    json!({
        "name": title, "group": "Practice", "url": format!("https://example.org/{path}"),
        "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{"input": "1 2\n", "output": "2\n"}, {"input": "é\n", "output": "1\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
    })
}
