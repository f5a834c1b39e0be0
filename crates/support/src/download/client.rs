//! One HTTP request: TLS, redirects, the bearer token and the classification of errors.

use std::cell::{Cell, OnceCell};
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use ureq::http::{Method, Request, Response, StatusCode, Uri, header};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, Body, Timeout};

use super::retry::mark_transient;

const MAX_REDIRECTS: usize = 10;
const MAX_CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// A response with a 4xx or 5xx status.
#[derive(Debug, thiserror::Error)]
#[error("HTTP status {0}")]
struct StatusError(StatusCode);

/// Returns the HTTP status that caused `error`, if there is one.
pub fn get_error_status(error: &anyhow::Error) -> Option<u16> {
    error.downcast_ref().map(|StatusError(status)| status.as_u16())
}

pub(super) struct BearerToken {
    /// Only requests with the same scheme, host and port as this URL carry the token.
    pub server_url: String,
    pub value: String,
}

pub(super) struct Client {
    /// Created by the first request, because loading the root certificates takes milliseconds.
    agent: OnceCell<Agent>,
    read_timeout: Duration,
    pub token: Option<BearerToken>,
    has_received_response: Cell<bool>,
}

impl Client {
    pub(super) fn new(read_timeout: Duration) -> Self {
        Self { agent: OnceCell::new(), read_timeout, token: None, has_received_response: Cell::new(false) }
    }

    /// Follows redirects until one satisfies `is_final`, and fails on an error status or an HTML page.
    /// A non-zero `offset` requests the bytes from that offset on.
    ///
    /// `ureq`'s own redirect handling would hide the headers of a redirect, and would either drop the
    /// token on the same server or keep it for another port.
    pub(super) fn send_request(
        &self,
        method: &Method,
        url: &str,
        offset: u64,
        is_final: impl Fn(&Response<Body>) -> bool,
    ) -> Result<Response<Body>> {
        let agent = self.agent.get_or_init(|| create_agent(self.read_timeout));
        let mut uri: Uri = url.parse()?;
        for _ in 0..=MAX_REDIRECTS {
            let mut request = Request::builder().method(method).uri(&uri);
            if offset > 0 {
                request = request.header(header::RANGE, format!("bytes={offset}-"));
            }
            if let Some(token) = &self.token
                && token.server_url.parse().is_ok_and(|server| is_same_origin(&server, &uri))
            {
                request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.value));
            }
            let response = agent.run(request.body(())?).map_err(|error| self.classify_error(error))?;
            self.has_received_response.set(true);
            if !response.status().is_redirection() {
                check_response(&response)?;
                return Ok(response);
            }
            if is_final(&response) {
                return Ok(response);
            }
            let location = get_header(&response, "location")
                .with_context(|| format!("HTTP status {} without a Location header", response.status()))?;
            uri = resolve_location(&uri, location)?;
        }
        bail!("more than {MAX_REDIRECTS} redirects")
    }

    /// A failure to connect is transient only after an earlier response, so that a run without a
    /// network, or with a wrong URL, fails immediately.
    fn classify_error(&self, error: ureq::Error) -> anyhow::Error {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let was_connected = match &error {
            ureq::Error::Io(error) => {
                matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
            }
            ureq::Error::Timeout(timeout) => !matches!(timeout, Timeout::Resolve | Timeout::Connect),
            _ => false,
        };
        if was_connected || self.has_received_response.get() {
            mark_transient(error, None)
        } else {
            error.into()
        }
    }
}

pub(super) fn get_header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn check_response(response: &Response<Body>) -> Result<()> {
    let status = response.status();
    if matches!(status.as_u16(), 408 | 429 | 500 | 502..=599) {
        let retry_after = get_header(response, "retry-after").and_then(parse_retry_after);
        return Err(mark_transient(StatusError(status), retry_after));
    }
    ensure!(status.is_success(), StatusError(status));
    let is_html = response.body().mime_type().is_some_and(|mime| mime.eq_ignore_ascii_case("text/html"));
    ensure!(!is_html, "expected a file, received an HTML page, such as a proxy's login page");
    Ok(())
}

/// `value` is a number of seconds or an HTTP date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

fn is_same_origin(first: &Uri, second: &Uri) -> bool {
    first.scheme() == second.scheme() && first.authority() == second.authority()
}

/// Resolves the value of a `Location` header against the URI of the request.
fn resolve_location(base: &Uri, location: &str) -> Result<Uri> {
    let (scheme, authority) = base.scheme().zip(base.authority()).context("the URL has no scheme or host")?;
    let url = if location.starts_with("http://") || location.starts_with("https://") {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{authority}{location}")
    } else {
        let directory = base.path().rsplit_once('/').unwrap_or_default().0;
        format!("{scheme}://{authority}{directory}/{location}")
    };
    // The error omits `location`, which may be a signed URL.
    url.parse().context("invalid Location header")
}

#[allow(deprecated, reason = "`ring` builds in seconds, and the post-quantum provider in minutes")]
fn create_agent(read_timeout: Duration) -> Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
        .build();
    let connect_timeout = read_timeout.min(MAX_CONNECT_TIMEOUT);
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("motifs/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(connect_timeout))
        .timeout_connect(Some(connect_timeout))
        .timeout_per_read(Some(read_timeout))
        .build()
        .new_agent()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_absolute_and_relative_locations() {
        let base = Uri::from_static("https://hub.test/a/b?query");
        for (location, expected, has_same_origin) in [
            ("/c?d", "https://hub.test/c?d", true),
            ("c", "https://hub.test/a/c", true),
            ("https://hub.test/c", "https://hub.test/c", true),
            ("//cdn.test/c", "https://cdn.test/c", false),
            ("http://hub.test/c", "http://hub.test/c", false),
            ("https://hub.test:8443/c", "https://hub.test:8443/c", false),
            ("https://cdn.hub.test/c", "https://cdn.hub.test/c", false),
        ] {
            let actual = resolve_location(&base, location).unwrap();
            assert_eq!(actual, expected);
            assert_eq!(is_same_origin(&base, &actual), has_same_origin, "{location}");
        }
    }

    #[test]
    fn parses_retry_after_as_seconds_or_date() {
        assert_eq!(parse_retry_after("7"), Some(Duration::from_secs(7)));
        let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(100));
        assert!((90..=100).contains(&parse_retry_after(&date).unwrap().as_secs()));
        assert_eq!(parse_retry_after("soon"), None);
    }
}
