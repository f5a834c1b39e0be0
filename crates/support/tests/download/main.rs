mod mock_server;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use motifs_support::download::{Checksum, Downloader, RetryPolicy, get_error_status};
use motifs_support::{Cancelled, Monitor, Silent};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::mock_server::{MockServer, Request, Response};

const CONTENTS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

struct Destination(TempDir);

impl Destination {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("file")
    }

    fn download(&self, server: &MockServer) -> Result<()> {
        create_downloader().download_file(&server.url, &self.path(), Some(&compute_checksum()), &Silent)
    }

    fn count_files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    #[track_caller]
    fn assert_complete(&self) {
        assert_eq!((fs::read(self.path()).unwrap().as_slice(), self.count_files()), (CONTENTS, 1));
    }
}

fn create_downloader() -> Downloader {
    Downloader::new(RetryPolicy { initial_delay: Duration::from_millis(1), ..RetryPolicy::default() })
}

fn compute_checksum() -> Checksum {
    Checksum::Sha256(hex::encode(Sha256::digest(CONTENTS)))
}

/// Sends `responses` in order, and then serves `CONTENTS`.
fn serve_after(responses: Vec<Response>) -> MockServer {
    let mut responses = responses.into_iter();
    MockServer::start(move |request| {
        responses.next().unwrap_or_else(|| Response::from_range(request, CONTENTS))
    })
}

fn take_offsets(server: &MockServer) -> Vec<usize> {
    server.take_requests().iter().map(Request::get_offset).collect()
}

#[test]
fn skips_request_for_verified_file() {
    let (server, destination) = (serve_after(vec![]), Destination::new());
    for expected_request_count in [1, 0] {
        destination.download(&server).unwrap();
        destination.assert_complete();
        assert_eq!(server.take_requests().len(), expected_request_count);
    }
}

#[test]
fn retries_transient_statuses_and_disconnects() {
    let server = serve_after(vec![
        Response::disconnect(),
        Response::new(429, ""),
        Response::new(500, ""),
        Response::new(503, "<html>").with_header("Content-Type", "text/html"),
        Response::new(200, &CONTENTS[..9]).without_length(),
    ]);
    let destination = Destination::new();
    destination.download(&server).unwrap();
    destination.assert_complete();
    assert_eq!(server.take_requests().len(), 6);
}

#[test]
fn waits_for_retry_after() {
    let server = serve_after(vec![Response::new(429, "").with_header("Retry-After", "1")]);
    let start = Instant::now();
    Destination::new().download(&server).unwrap();
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn limits_retry_count_and_delay() {
    for (retry_after, expected_message, expected_request_count) in
        [("0", "6 attempts failed", 6), ("86400", "Retry-After is 86400 s", 1)]
    {
        let server =
            MockServer::start(move |_| Response::new(503, "").with_header("Retry-After", retry_after));
        let error = Destination::new().download(&server).unwrap_err();
        assert!(format!("{error:#}").contains(expected_message), "{error:#}");
        assert_eq!(get_error_status(&error), Some(503));
        assert_eq!(server.take_requests().len(), expected_request_count);
    }
}

#[test]
fn cancels_during_retry_delay() {
    struct CancelOnNotice(AtomicBool);
    impl Monitor for CancelOnNotice {
        fn notice(&self, _message: &str) {
            self.0.store(true, Ordering::Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let server = serve_after(vec![Response::new(429, "").with_header("Retry-After", "200")]);
    let (destination, monitor, start) = (Destination::new(), CancelOnNotice(false.into()), Instant::now());
    let error =
        create_downloader().download_file(&server.url, &destination.path(), None, &monitor).unwrap_err();
    assert!(error.is::<Cancelled>() && start.elapsed() < Duration::from_secs(100));
}

#[test]
fn resumes_while_attempts_make_progress() {
    let server =
        MockServer::start(|request| Response::from_range(request, CONTENTS).with_disconnect_after(3));
    let destination = Destination::new();
    destination.download(&server).unwrap();
    destination.assert_complete();
    assert_eq!(take_offsets(&server), [0, 3, 6, 9, 12, 15, 18, 21, 24]);
}

#[test]
fn resumes_after_failed_run() {
    let server =
        serve_after(vec![Response::new(200, CONTENTS).with_disconnect_after(10), Response::new(403, "")]);
    let destination = Destination::new();
    destination.download(&server).unwrap_err();
    assert!(!destination.path().exists());
    destination.download(&server).unwrap();
    destination.assert_complete();
    assert_eq!(take_offsets(&server), [0, 10, 10]);
}

#[test]
fn verifies_existing_partial_file() {
    for (partial, expected_offsets) in
        [(CONTENTS, vec![26]), (b"stale", vec![5, 0]), (&[b'x'; 40], vec![40, 0])]
    {
        let (server, destination) = (serve_after(vec![]), Destination::new());
        fs::write(destination.0.path().join(".file.partial"), partial).unwrap();
        destination.download(&server).unwrap();
        destination.assert_complete();
        assert_eq!(take_offsets(&server), expected_offsets);
    }
}

#[test]
fn restarts_when_server_ignores_range() {
    let server = serve_after(vec![
        Response::new(200, CONTENTS).with_disconnect_after(10),
        Response::new(200, CONTENTS),
    ]);
    let destination = Destination::new();
    destination.download(&server).unwrap();
    destination.assert_complete();
    assert_eq!(take_offsets(&server), [0, 10]);
}

#[test]
fn stores_nothing_from_invalid_response() {
    let checksum = compute_checksum();
    let cases: [(fn() -> Response, _, _, _); 5] = [
        (|| Response::new(403, ""), None, "403", 1),
        (
            || Response::new(200, "<p>").with_header("Content-Type", "text/html; charset=utf-8"),
            None,
            "HTML",
            1,
        ),
        (|| Response::new(200, "other"), Some(&checksum), "SHA-256", 1),
        (|| Response::new(200, CONTENTS).with_disconnect_after(3), None, "disconnected", 6),
        (|| Response::new(302, "").with_header("Location", "/"), None, "10 redirects", 11),
    ];
    for (create_response, checksum, expected_message, expected_request_count) in cases {
        let (server, destination) = (MockServer::start(move |_| create_response()), Destination::new());
        let result = create_downloader().download_file(&server.url, &destination.path(), checksum, &Silent);
        let message = format!("{:#}", result.unwrap_err());
        assert!(message.contains(&server.url) && message.contains(expected_message), "{message}");
        assert_eq!((destination.count_files(), take_offsets(&server)), (0, vec![0; expected_request_count]));
    }
}

#[test]
fn sends_token_to_configured_origin_only() {
    let storage = serve_after(vec![]);
    let server = serve_after(vec![
        Response::new(307, "").with_header("Location", "/moved"),
        Response::new(302, "").with_header("Location", &storage.url),
    ]);
    let destination = Destination::new();
    let downloader = create_downloader().with_bearer_token(&server.url, Some("secret"));
    downloader.download_file(&server.url, &destination.path(), None, &Silent).unwrap();
    destination.assert_complete();
    let take_tokens = |server: &MockServer| -> Vec<_> {
        server.take_requests().iter().map(|request| request.headers.get("authorization").cloned()).collect()
    };
    assert_eq!(take_tokens(&server), vec![Some("Bearer secret".to_owned()); 2]);
    assert_eq!(take_tokens(&storage), [None]);
}

#[test]
fn serializes_concurrent_downloads_of_one_file() {
    let server = serve_after(vec![Response::new(200, CONTENTS).with_disconnect_after(10)]);
    let destination = Destination::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| destination.download(&server).unwrap());
        }
    });
    destination.assert_complete();
    assert_eq!(take_offsets(&server), [0, 10]);
}

#[test]
fn matches_git_blob_id() {
    let destination = Destination::new();
    // The output of `echo hello | git hash-object --stdin`.
    let checksum = Checksum::parse("ce013625030ba8dba906f756967f9e9ca394464a").unwrap();
    for (contents, expected) in [("hello\n", true), ("hallo\n", false)] {
        fs::write(destination.path(), contents).unwrap();
        assert_eq!(checksum.matches_file(&destination.path()), expected);
    }
}
