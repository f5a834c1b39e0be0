//! An HTTP server on the loopback interface. The tests of `embed` and `cli` include this file too.
#![allow(dead_code, reason = "each test crate uses a subset")]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
}

impl Request {
    /// The first byte that the `Range` header requests, or 0 without one.
    pub(crate) fn get_offset(&self) -> usize {
        self.headers.get("range").map_or(0, |range| range["bytes=".len()..range.len() - 1].parse().unwrap())
    }
}

pub(crate) struct Response {
    status: u16,
    headers: BTreeMap<&'static str, String>,
    body: Vec<u8>,
}

impl Response {
    pub(crate) fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { status, headers: BTreeMap::from([("Content-Length", body.len().to_string())]), body }
    }

    /// Closes the connection without sending anything.
    pub(crate) fn disconnect() -> Self {
        Self::new(0, "")
    }

    /// The part of `contents` that `request` asks for.
    pub(crate) fn from_range(request: &Request, contents: &[u8]) -> Self {
        match (request.get_offset(), contents.len()) {
            (0, _) => Self::new(200, contents),
            (offset, length) if offset >= length => Self::new(416, ""),
            (offset, length) => Self::new(206, &contents[offset..])
                .with_header("Content-Range", format!("bytes {offset}-{}/{length}", length - 1)),
        }
    }

    pub(crate) fn with_header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.insert(name, value.into());
        self
    }

    /// Omits `Content-Length`, so that the body ends where the connection does.
    pub(crate) fn without_length(mut self) -> Self {
        self.headers.remove("Content-Length");
        self
    }

    /// Disconnects after `length` bytes of the body.
    pub(crate) fn with_disconnect_after(mut self, length: usize) -> Self {
        self.body.truncate(length);
        self
    }

    fn to_bytes(&self, includes_body: bool) -> Vec<u8> {
        if self.status == 0 {
            return Vec::new();
        }
        let mut head = format!("HTTP/1.1 {} Mock\r\nConnection: close\r\n", self.status);
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        [head.as_bytes(), b"\r\n", if includes_body { &self.body } else { &[] }].concat()
    }
}

pub(crate) struct MockServer {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockServer {
    pub(crate) fn start(mut handle_request: impl FnMut(&Request) -> Response + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = read_request(&stream) else { continue };
                requests.lock().unwrap().push(request.clone());
                _ = stream.write_all(&handle_request(&request).to_bytes(request.method != "HEAD"));
            }
        });
        server
    }

    /// Returns the requests received since the previous call.
    pub(crate) fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let request_line = lines.next()?;
    let mut fields = request_line.split(' ').map(str::to_owned);
    let headers = lines.filter_map(|line| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    });
    Some(Request { method: fields.next()?, path: fields.next()?, headers: headers.collect() })
}
