//! Receives problems over HTTP. The extension waits only 500 ms and never tries again, so a request
//! is just read here, and its files are written elsewhere.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};

use super::Task;

/// The extension sends every problem to all of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
/// The limit on the headers is high, because a browser sends the cookies of every port of
/// localhost.
const MAX_HEADER_KILOBYTES: usize = 64;
/// The request line and the browser's other headers may take this many bytes more.
const HEADER_ALLOWANCE: usize = 2 << 10;
const MAX_BODY_MEGABYTES: u64 = 16;
const MAX_BODY_BYTES: u64 = MAX_BODY_MEGABYTES << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// Listens in the background, on `port` or else on a free one of the extension's, and returns the
/// port. Each request goes to `arrived`, as a problem or as the reason for refusing it.
pub fn serve(
    port: Option<u16>,
    arrived: impl Fn(Result<Task>) + Clone + Send + 'static,
) -> Result<u16> {
    let listeners = match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => bind_first_free()?,
    };
    let port = listeners[0].local_addr()?.port();
    for listener in listeners {
        let arrived = arrived.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let arrived = arrived.clone();
                thread::spawn(move || answer(&stream, arrived));
            }
        });
    }
    Ok(port)
}

fn bind_first_free() -> Result<Vec<TcpListener>> {
    for port in PORTS {
        if let Ok(listeners) = bind(port) {
            return Ok(listeners);
        }
    }
    bail!("ports {PORTS:?} are taken: add another to the extension, and give it as --port")
}

/// Binds `port` for IPv4 and IPv6. `localhost` can mean either, and a machine may lack the second.
fn bind(port: u16) -> Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(error),
        Err(_) => Ok(vec![first]),
    }
}

/// Reads one request, gives it to `arrived`, and replies.
fn answer(mut stream: &TcpStream, arrived: impl Fn(Result<Task>)) -> io::Result<()> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut request = BufReader::new(stream);
    // A browser may open a connection and close it without sending a request.
    if request.fill_buf()?.is_empty() {
        return Ok(());
    }
    let task = task_in(&mut request);
    let status = if task.is_ok() {
        "200 OK"
    } else {
        "400 Bad Request"
    };
    arrived(task.context("a request was refused"));
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    stream.write_all(reply.as_bytes())?;
    // If the socket were closed with bytes unread, the other side could lose the reply.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut request.take(MAX_BODY_BYTES), &mut io::sink())?;
    Ok(())
}

/// Reads a request. It is an error unless that is a problem from a browser extension.
fn task_in(request: &mut impl BufRead) -> Result<Task> {
    let head = head_of(request)?;
    let mut headers = vec![httparse::EMPTY_HEADER; head.len() / 4];
    httparse::Request::new(&mut headers)
        .parse(&head)
        .context("it is not HTTP")?;
    let header = |name| {
        let header = headers
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    // Any web page that the user has open can post here, but the browser then names it in `Origin`.
    if let Some(origin) = header("origin") {
        let scheme = origin.split(':').next().unwrap_or_default();
        ensure!(
            scheme.ends_with("-extension"),
            "it comes from the web page {origin:?}"
        );
    }
    let is_json = header("content-type").is_some_and(|it| it.starts_with("application/json"));
    ensure!(is_json, "it is not JSON");

    let length = header("content-length").map_or(Ok(0), |it| it.parse());
    let length = length.context("its Content-Length is no number")?;
    let body = body_of(request, length, header("transfer-encoding").is_some())?;
    serde_json::from_slice(&body).context("it is not a problem in JSON")
}

/// Reads a body that is sent in chunks, or else has this `length`.
fn body_of(request: &mut impl BufRead, length: u64, is_in_chunks: bool) -> Result<Vec<u8>> {
    let too_large = format!("it is over {MAX_BODY_MEGABYTES} MB");
    ensure!(length <= MAX_BODY_BYTES, too_large);
    let mut body = Vec::new();
    let reading = if is_in_chunks {
        let chunks = chunked_transfer::Decoder::new(request);
        chunks.take(MAX_BODY_BYTES + 1).read_to_end(&mut body)
    } else {
        request.take(length).read_to_end(&mut body)
    };
    reading.context("its body did not arrive")?;
    ensure!(body.len() as u64 <= MAX_BODY_BYTES, too_large);
    Ok(body)
}

/// Reads the request line and the headers, up to the empty line.
fn head_of(request: &mut impl BufRead) -> Result<Vec<u8>> {
    let limit = (MAX_HEADER_KILOBYTES << 10) + HEADER_ALLOWANCE;
    let mut request = request.take(limit as u64);
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if request.read_until(b'\n', &mut head).unwrap_or(0) == 0 {
            ensure!(
                head.len() < limit,
                "its headers are over {MAX_HEADER_KILOBYTES} KB: clear the cookies of localhost"
            );
            bail!("its headers did not arrive");
        }
    }
    Ok(head)
}
