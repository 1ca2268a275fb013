//! The HTTP side. The extension waits 500 ms and never retries, so a request is only read here.

use std::io::{ErrorKind, Read};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};
use oxhttp::model::header::{CONNECTION, CONTENT_TYPE, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Request, Response, StatusCode};
use oxhttp::Server;

use super::Task;

/// The extension sends every problem to all of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const MAX_MEGABYTES: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);

/// Returns the port, and each request in turn as a problem or as the reason for refusing it.
pub fn serve(port: Option<u16>) -> Result<(u16, Receiver<Result<Task>>)> {
    let addresses = match port {
        Some(port) => free_addresses(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => (PORTS.into_iter().find_map(|port| free_addresses(port).ok())).with_context(|| {
            format!("ports {PORTS:?} are taken: add another to the extension, and give it as --port")
        })?,
    };
    let (arrived, arrivals) = mpsc::channel();
    let server = Server::new(move |request| {
        let (task, mut response) = (task_in(request), Response::new(Body::empty()));
        if task.is_err() {
            *response.status_mut() = StatusCode::BAD_REQUEST;
        }
        // Or a browser's idle connection would end as an error.
        for headers in [request.headers_mut(), response.headers_mut()] {
            headers.insert(CONNECTION, HeaderValue::from_static("close"));
        }
        let _ = arrived.send(task.context("a request was refused"));
        response
    });
    let server = addresses.iter().copied().fold(server, Server::bind);
    server
        .with_global_timeout(PATIENCE)
        .spawn()
        .context("cannot listen")?;
    Ok((addresses[0].port(), arrivals))
}

/// `localhost` can be either address, and a machine may lack the second.
fn free_addresses(port: u16) -> Result<Vec<SocketAddr>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
    let second = SocketAddr::new(IpAddr::V6(Ipv6Addr::LOCALHOST), first.port());
    match TcpListener::bind(second) {
        Ok(_) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(error),
        Err(_) => Ok(vec![first]),
    }
}

fn task_in(request: &mut Request<Body>) -> Result<Task> {
    let header = |name| {
        Some(String::from_utf8_lossy(
            request.headers().get(name)?.as_bytes(),
        ))
    };
    // Any page that the user has open can post here, but its browser says who did.
    if let Some(origin) = header(ORIGIN) {
        let scheme = origin.split(':').next().unwrap_or_default();
        ensure!(
            scheme.ends_with("-extension"),
            "it comes from the web page {origin:?}"
        );
    }
    let content_type = header(CONTENT_TYPE)
        .unwrap_or_default()
        .to_ascii_lowercase();
    ensure!(
        content_type.starts_with("application/json"),
        "it is not JSON"
    );

    let (limit, mut body) = (MAX_MEGABYTES << 20, Vec::new());
    let announced = request.body().len().unwrap_or(0) as usize;
    if announced <= limit {
        request
            .body_mut()
            .take(limit as u64 + 1)
            .read_to_end(&mut body)?;
    }
    ensure!(
        announced.max(body.len()) <= limit,
        "it is over {MAX_MEGABYTES} MB"
    );
    serde_json::from_slice(&body).context("it is not a problem in JSON")
}
