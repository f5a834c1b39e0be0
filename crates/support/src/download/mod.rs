//! HTTP downloads with retries, resumption and checksums.
//!
//! Requests trust the system's certificates (or `SSL_CERT_FILE`) and use `HTTPS_PROXY`.

mod checksum;
mod client;
mod partial_file;
mod retry;

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use ureq::Body;
use ureq::http::{Method, Response, StatusCode};

pub use self::checksum::{Checksum, compute_sha256};
pub use self::client::get_error_status;
use self::client::{BearerToken, Client, get_header};
use self::partial_file::PartialFile;
pub use self::retry::RetryPolicy;
use self::retry::mark_transient;
use crate::Monitor;

const BUFFER_SIZE: usize = 1 << 18;

/// An HTTP client that reuses its connections.
pub struct Downloader {
    client: Client,
    retry_policy: RetryPolicy,
}

/// The headers of a response.
pub struct Headers<'a>(&'a Response<Body>);

impl Headers<'_> {
    pub fn get(&self, name: &str) -> Option<&str> {
        get_header(self.0, name)
    }
}

impl Downloader {
    pub fn new(retry_policy: RetryPolicy) -> Self {
        Self { client: Client::new(retry_policy.read_timeout), retry_policy }
    }

    /// Sends `token` with requests to the scheme, host and port of `server_url`, and with no others.
    pub fn with_bearer_token(mut self, server_url: &str, token: Option<&str>) -> Self {
        self.client.token =
            token.map(|value| BearerToken { server_url: server_url.to_owned(), value: value.to_owned() });
        self
    }

    /// Sends a `HEAD` request, and follows redirects until `parse_headers` returns a value. Returns `None`
    /// if it never does, or if the server does not implement `HEAD`.
    pub fn fetch_metadata<T>(
        &self,
        url: &str,
        parse_headers: impl Fn(Headers<'_>) -> Option<T>,
        monitor: &dyn Monitor,
    ) -> Result<Option<T>> {
        let is_final = |response: &Response<Body>| parse_headers(Headers(response)).is_some();
        let attempt = || self.client.send_request(&Method::HEAD, url, 0, is_final);
        match self.retry_policy.retry(url, monitor, || 0, attempt) {
            Ok(response) => Ok(parse_headers(Headers(&response))),
            Err(error) if matches!(get_error_status(&error), Some(405 | 501)) => Ok(None),
            Err(error) => Err(error.context(format!("cannot access {url}"))),
        }
    }

    /// Downloads `url` to `destination`, which is replaced only by a complete file with the `expected`
    /// checksum. If `destination` has that checksum already, no request is sent.
    ///
    /// An interrupted transfer resumes, in this call or a later one, if there is an `expected` checksum.
    /// Without one it restarts, because the two parts could belong to different versions of the file.
    pub fn download_file(
        &self,
        url: &str,
        destination: &Path,
        expected: Option<&Checksum>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let download = || -> Result<()> {
            let partial = PartialFile::open(destination, monitor)
                .with_context(|| format!("cannot write {}", destination.display()))?;
            if expected.is_some_and(|expected| expected.matches_file(destination)) {
                return Ok(partial.truncate(0)?);
            }
            let title = format!("Downloading {}", destination.file_name().unwrap_or_default().display());
            let attempt = || self.transfer_file(url, &partial, expected, &title, monitor);
            let result = self.retry_policy.retry(url, monitor, || partial.count_bytes(), attempt);
            if result.is_err() && expected.is_none() {
                partial.truncate(0)?;
            }
            result?;
            partial.commit(destination).with_context(|| format!("cannot write {}", destination.display()))
        };
        download().with_context(|| format!("cannot download {url}"))
    }

    /// Makes one attempt to complete `partial` and verify it.
    fn transfer_file(
        &self,
        url: &str,
        partial: &PartialFile,
        expected: Option<&Checksum>,
        stage_title: &str,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let mut offset = if expected.is_some() { partial.count_bytes() } else { 0 };
        let mut has_stated_end = true;
        match self.client.send_request(&Method::GET, url, offset, |_| false) {
            // Range Not Satisfiable: `partial` is at least as long as the file, so only the checksum is verified.
            Err(error) if offset > 0 && get_error_status(&error) == Some(416) => {}
            response => {
                let response = response?;
                // A server that ignores `Range` sends the whole file.
                if response.status() != StatusCode::PARTIAL_CONTENT {
                    offset = 0;
                }
                partial.truncate(offset)?;
                let length = response.body().content_length();
                has_stated_end = length.is_some() || get_header(&response, "transfer-encoding").is_some();
                monitor.stage(stage_title, length.map_or(0, |length| length.saturating_add(offset)));
                monitor.advance(offset);
                copy_body(response.into_body().into_reader(), &partial.file, monitor)?;
            }
        }
        let Some(expected) = expected else { return Ok(()) };
        let actual = expected.recompute(&partial.file)?;
        if actual == *expected {
            return Ok(());
        }
        partial.truncate(0)?;
        let error = anyhow!("expected {expected}, received {actual}");
        // The earlier bytes may be from another version, and a body without a length may be truncated.
        Err(if offset > 0 || !has_stated_end { mark_transient(error, None) } else { error })
    }
}

/// Read errors are transient. Write errors, such as a full disk, are not.
fn copy_body(mut body: impl Read, mut output: impl Write, monitor: &dyn Monitor) -> Result<()> {
    let mut buffer = vec![0; BUFFER_SIZE];
    loop {
        monitor.check()?;
        let length = body.read(&mut buffer).map_err(|error| mark_transient(error, None))?;
        if length == 0 {
            return Ok(());
        }
        output.write_all(&buffer[..length])?;
        monitor.advance(length as u64);
    }
}
