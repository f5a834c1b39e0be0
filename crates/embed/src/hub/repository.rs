//! Requests for the files of one model on the hub.

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use support::Monitor;
use support::download::{Checksum, Downloader, Headers, RetryPolicy};

use super::settings::HubSettings;

pub(super) const MAIN_REVISION: &str = "main";

/// For requests whose failure does not stop the run, and which therefore must not delay it for long.
const OPTIONAL_REQUEST_POLICY: RetryPolicy = RetryPolicy {
    max_retries: 2,
    initial_delay: Duration::from_millis(250),
    max_delay: Duration::from_secs(5),
    read_timeout: Duration::from_secs(5),
};

pub(super) struct Repository {
    url: String,
    is_offline: bool,
    downloader: Downloader,
    optional_downloader: Downloader,
    has_optional_request_failed: Cell<bool>,
}

/// What the hub's response headers state about a file. A plain file server states neither field.
#[derive(Default)]
pub(super) struct FileMetadata {
    pub checksum: Option<Checksum>,
    pub commit: Option<String>,
}

impl FileMetadata {
    /// The hub redirects a large file to a storage server, and states its SHA-256 in `X-Linked-Etag`.
    /// `ETag` is a checksum only in the hub's own responses, which have `X-Repo-Commit`.
    fn from_headers(headers: Headers<'_>) -> Option<Self> {
        let commit = headers.get("x-repo-commit");
        let etag = headers.get("x-linked-etag").or_else(|| commit.and(headers.get("etag")))?;
        Some(Self {
            checksum: Checksum::parse(etag.trim_start_matches("W/").trim_matches('"')),
            commit: commit.filter(|commit| is_commit_id(commit)).map(str::to_owned),
        })
    }
}

/// Whether `text` is safe to use as the name of a snapshot directory.
pub(super) fn is_commit_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repository {
    pub(super) fn new(name: &str, settings: &HubSettings) -> Self {
        let create_downloader =
            |policy| Downloader::new(policy).with_bearer_token(&settings.endpoint, settings.token.as_deref());
        Self {
            url: format!("{}/{name}", settings.endpoint),
            is_offline: settings.is_offline,
            downloader: create_downloader(RetryPolicy::default()),
            optional_downloader: create_downloader(OPTIONAL_REQUEST_POLICY),
            has_optional_request_failed: Cell::new(false),
        }
    }

    pub(super) fn fetch_metadata(
        &self,
        revision: &str,
        file_name: &str,
        monitor: &dyn Monitor,
    ) -> Result<FileMetadata> {
        let url = self.get_file_url(revision, file_name)?;
        Ok(self.downloader.fetch_metadata(&url, FileMetadata::from_headers, monitor)?.unwrap_or_default())
    }

    /// Returns `None` if the hub is unavailable, and then sends no further request of this kind.
    pub(super) fn try_fetch_metadata(
        &self,
        revision: &str,
        file_name: &str,
        monitor: &dyn Monitor,
    ) -> Option<FileMetadata> {
        if self.has_optional_request_failed.get() {
            return None;
        }
        let url = self.get_file_url(revision, file_name).ok()?;
        let result = self.optional_downloader.fetch_metadata(&url, FileMetadata::from_headers, monitor);
        self.has_optional_request_failed.set(result.is_err());
        result.ok().map(Option::unwrap_or_default)
    }

    pub(super) fn download_file(
        &self,
        revision: &str,
        file_name: &str,
        directory: &Path,
        expected: Option<&Checksum>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let url = self.get_file_url(revision, file_name)?;
        self.downloader.download_file(&url, &directory.join(file_name), expected, monitor)
    }

    /// Every request takes its URL from here, so none is sent in offline mode.
    fn get_file_url(&self, revision: &str, file_name: &str) -> Result<String> {
        ensure!(!self.is_offline, "the cache has no valid {file_name}, and HF_HUB_OFFLINE is set");
        Ok(format!("{}/resolve/{revision}/{file_name}", self.url))
    }
}
