use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use support::download::compute_sha256;
use tempfile::TempDir;

use super::*;
use crate::mock_server::{MockServer, Request, Response};
use crate::model_files::{SAFETENSORS_FILE, TOKENIZER_FILE};
use crate::test_fixtures::{RecordingMonitor, TinyModel, assert_error_contains};

const FILE_NAMES: [&str; 3] = [CONFIG_FILE, TOKENIZER_FILE, SAFETENSORS_FILE];
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// A mock hub that serves a [`TinyModel`] as `owner/model`, and empty caches.
struct Fixture {
    model: Arc<TinyModel>,
    hub: MockServer,
    storage: MockServer,
    /// Responses that `storage` sends, last first, before it serves the weights.
    storage_failures: Arc<Mutex<Vec<Response>>>,
    is_hub_unavailable: Arc<AtomicBool>,
    root: TempDir,
    cache: CacheDirectory,
    variables: BTreeMap<&'static str, OsString>,
    monitor: RecordingMonitor,
}

impl Fixture {
    /// Like Hugging Face, the hub redirects the weights to a storage server whose `ETag` is not a SHA-256.
    fn new() -> Self {
        let model = Arc::new(TinyModel::new());
        let storage_failures = Arc::new(Mutex::new(Vec::new()));
        let is_hub_unavailable = Arc::new(AtomicBool::new(false));
        let storage = MockServer::start({
            let (weights, failures) =
                (fs::read(model.path(SAFETENSORS_FILE)).unwrap(), Arc::clone(&storage_failures));
            move |request| {
                let response = Response::from_range(request, &weights).with_header("ETag", "f".repeat(64));
                failures.lock().unwrap().pop().unwrap_or(response)
            }
        });
        let hub = MockServer::start({
            let (model, storage_url) = (Arc::clone(&model), storage.url.clone());
            let is_unavailable = Arc::clone(&is_hub_unavailable);
            move |request| {
                let path = model.path(get_file_name(request));
                if is_unavailable.load(Ordering::Relaxed) {
                    return Response::disconnect();
                }
                let Ok(sha256) = compute_sha256(&path) else { return Response::new(404, "") };
                let response = if path.ends_with(SAFETENSORS_FILE) {
                    Response::new(302, "")
                        .with_header("Location", &storage_url)
                        .with_header("X-Linked-Etag", format!("\"{sha256}\""))
                } else {
                    Response::from_range(request, &fs::read(path).unwrap())
                        .with_header("ETag", format!("W/\"{sha256}\""))
                };
                response.with_header("X-Repo-Commit", COMMIT)
            }
        });
        let root = tempfile::tempdir().unwrap();
        let variables = BTreeMap::from([
            ("HF_ENDPOINT", hub.url.clone().into()),
            ("HF_HOME", root.path().join("hf").into()),
        ]);
        let cache = CacheDirectory { path: root.path().join("motifs"), is_configured: true };
        let monitor = RecordingMonitor::default();
        Self { model, hub, storage, storage_failures, is_hub_unavailable, root, cache, variables, monitor }
    }

    fn set_variable(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, value.into());
    }

    fn load(&self) -> Result<ModelFiles> {
        let settings = HubSettings::from_environment(|name| self.variables.get(name).cloned());
        load_hub_model("owner/model", &self.cache, &settings, &self.monitor)
    }

    #[track_caller]
    fn assert_loads_original_model(&self) {
        assert_eq!(self.load().unwrap().fingerprint, self.model.open().unwrap().fingerprint());
    }

    fn get_cached_path(&self, file_name: &str) -> PathBuf {
        self.root.path().join("motifs/models/owner--model").join(file_name)
    }

    /// Version 0.1.0 cached the three files without a manifest.
    fn create_cache_without_manifest(&self) {
        for file_name in FILE_NAMES {
            let contents = fs::read(self.model.path(file_name)).unwrap();
            support::write_atomically(&self.get_cached_path(file_name), contents).unwrap();
        }
    }

    /// Returns the names of the files requested with `GET` since the previous call.
    fn take_downloads(&self) -> Vec<String> {
        let requests = self.hub.take_requests().into_iter().filter(|request| request.method == "GET");
        requests.map(|request| get_file_name(&request).to_owned()).collect()
    }
}

fn get_file_name(request: &Request) -> &str {
    request.path.rsplit('/').next().unwrap()
}

/// Changes the lowest bit of the last weight, which leaves the file readable.
fn corrupt_weights(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let index = bytes.len() - 4;
    bytes[index] ^= 1;
    fs::write(path, bytes).unwrap();
}

#[test]
fn rejects_paths_as_hub_names() {
    for name in ["t5-small", "google/t5-v1_1-base", crate::DEFAULT_ENCODER] {
        assert!(is_hub_name(name), "{name}");
    }
    for path in ["", "..", "../t5", "a/..", "./t5", "/t5", "a/b/c", "a/", "C:\\t5", "a/b?c", "a--b"] {
        assert!(!is_hub_name(path), "{path}");
    }
}

#[test]
fn sends_no_request_for_verified_model() {
    let fixture = Fixture::new();
    fixture.assert_loads_original_model();
    assert_eq!(fixture.take_downloads(), FILE_NAMES);
    fixture.assert_loads_original_model();
    assert_eq!((fixture.hub.take_requests().len(), fixture.monitor.take_notices().len()), (0, 0));
}

#[test]
fn resumes_weights_and_keeps_other_files_after_failed_run() {
    let fixture = Fixture::new();
    let weights = fs::read(fixture.model.path(SAFETENSORS_FILE)).unwrap();
    *fixture.storage_failures.lock().unwrap() =
        vec![Response::new(403, ""), Response::new(200, weights).with_disconnect_after(1000)];
    assert_error_contains(fixture.load(), &[SAFETENSORS_FILE, "403"]);
    fixture.take_downloads();
    fixture.assert_loads_original_model();
    assert_eq!(fixture.take_downloads(), [SAFETENSORS_FILE]);
    let offsets: Vec<_> = fixture.storage.take_requests().iter().map(Request::get_offset).collect();
    assert_eq!(offsets, [0, 1000, 1000]);
}

#[test]
fn rejects_download_that_differs_from_hub_checksum() {
    let fixture = Fixture::new();
    corrupt_weights(&fixture.model.path(SAFETENSORS_FILE));
    assert_error_contains(fixture.load(), &[SAFETENSORS_FILE, "expected SHA-256"]);
    assert!(!fixture.get_cached_path(SAFETENSORS_FILE).exists());
}

#[test]
fn caches_no_html_page_or_truncated_body_from_server_without_checksums() {
    for (invalid_file, is_html) in FILE_NAMES.into_iter().flat_map(|name| [(name, true), (name, false)]) {
        let mut fixture = Fixture::new();
        let (model, mut is_first_download) = (Arc::clone(&fixture.model), true);
        let mirror = MockServer::start(move |request| {
            let contents = fs::read(model.path(get_file_name(request))).unwrap();
            if request.method == "HEAD" {
                Response::new(501, "")
            } else if get_file_name(request) == invalid_file && std::mem::take(&mut is_first_download) {
                Response::new(200, if is_html { b"<html>" } else { &contents[..contents.len() - 1] })
                    .without_length()
            } else {
                Response::new(200, contents)
            }
        });
        fixture.set_variable("HF_ENDPOINT", &mirror.url);
        assert_error_contains(fixture.load(), &[invalid_file]);
        assert!(!fixture.get_cached_path(invalid_file).exists());
        fixture.assert_loads_original_model();
    }
}

#[test]
fn downloads_corrupt_weights_again_or_fails_offline() {
    let mut fixture = Fixture::new();
    fixture.assert_loads_original_model();
    fixture.take_downloads();
    corrupt_weights(&fixture.get_cached_path(SAFETENSORS_FILE));

    fixture.set_variable("HF_HUB_OFFLINE", "1");
    for _ in 0..2 {
        assert_error_contains(fixture.load(), &[SAFETENSORS_FILE, "expected SHA-256", "HF_HUB_OFFLINE"]);
    }
    fixture.set_variable("HF_HUB_OFFLINE", "0");
    fixture.assert_loads_original_model();
    assert_eq!(fixture.take_downloads(), [SAFETENSORS_FILE]);
    assert!(fixture.monitor.take_notices()[0].contains("downloaded again"));
}

#[test]
fn verifies_cache_without_manifest_once_and_downloads_nothing() {
    let fixture = Fixture::new();
    fixture.create_cache_without_manifest();
    for expected_methods in [vec!["HEAD"; 3], vec![]] {
        fixture.assert_loads_original_model();
        let methods: Vec<_> = fixture.hub.take_requests().into_iter().map(|request| request.method).collect();
        assert_eq!(methods, expected_methods);
    }
}

#[test]
fn repairs_cache_without_manifest() {
    let fixture = Fixture::new();
    fixture.create_cache_without_manifest();
    corrupt_weights(&fixture.get_cached_path(SAFETENSORS_FILE));
    fs::write(fixture.get_cached_path(TOKENIZER_FILE), "<html>").unwrap();
    fixture.assert_loads_original_model();
    assert_eq!(fixture.take_downloads(), [TOKENIZER_FILE, SAFETENSORS_FILE]);
}

#[test]
fn defers_verification_while_hub_is_unavailable() {
    let fixture = Fixture::new();
    fixture.create_cache_without_manifest();
    corrupt_weights(&fixture.get_cached_path(SAFETENSORS_FILE));
    fixture.is_hub_unavailable.store(true, Ordering::Relaxed);
    fixture.load().unwrap();
    assert!(fixture.monitor.take_notices().last().unwrap().contains("not yet verified"));
    assert_eq!(fixture.hub.take_requests().len(), 3);

    fixture.is_hub_unavailable.store(false, Ordering::Relaxed);
    fixture.assert_loads_original_model();
}

#[test]
fn sends_no_request_in_offline_mode() {
    let mut fixture = Fixture::new();
    fixture.set_variable("HF_HUB_OFFLINE", "True");
    assert_error_contains(fixture.load(), &[CONFIG_FILE, "HF_HUB_OFFLINE"]);
    fixture.create_cache_without_manifest();
    fixture.assert_loads_original_model();
    corrupt_weights(&fixture.get_cached_path(SAFETENSORS_FILE));
    assert_error_contains(fixture.load(), &[SAFETENSORS_FILE, "expected SHA-256"]);
    assert_eq!(fixture.hub.take_requests().len(), 0);
}

#[test]
fn sends_token_to_hub_but_not_to_storage() {
    for (variable, expected) in [("", "Bearer from-file"), ("from-variable", "Bearer from-variable")] {
        let mut fixture = Fixture::new();
        support::write_atomically(&fixture.root.path().join("hf/token"), "from-file\n").unwrap();
        fixture.set_variable("HF_TOKEN", variable);
        fixture.assert_loads_original_model();
        assert!(
            fixture.hub.take_requests().iter().all(|request| request.headers["authorization"] == expected)
        );
        assert!(!fixture.storage.take_requests()[0].headers.contains_key("authorization"));
    }
}

#[test]
#[cfg(unix)]
fn reads_and_verifies_shared_cache_offline() {
    for (variable, cache_path) in [("HF_HOME", "custom/hub"), ("HF_HUB_CACHE", "custom")] {
        let mut fixture = Fixture::new();
        fixture.set_variable(variable, fixture.root.path().join("custom"));
        fixture.set_variable("HF_HUB_OFFLINE", "1");
        let directory = fixture.root.path().join(cache_path).join("models--owner--model");
        let snapshot = directory.join("snapshots").join(COMMIT);
        fs::create_dir_all(&snapshot).unwrap();
        support::write_atomically(&directory.join("refs/main"), COMMIT).unwrap();
        for file_name in FILE_NAMES {
            let source = fixture.model.path(file_name);
            let blob = Path::new("blobs").join(compute_sha256(&source).unwrap());
            support::write_atomically(&directory.join(&blob), fs::read(source).unwrap()).unwrap();
            std::os::unix::fs::symlink(Path::new("../..").join(blob), snapshot.join(file_name)).unwrap();
        }
        corrupt_weights(&snapshot.join(SAFETENSORS_FILE));
        assert_error_contains(fixture.load(), &[SAFETENSORS_FILE, "expected SHA-256"]);
        // A second change of the same bit restores the file.
        corrupt_weights(&snapshot.join(SAFETENSORS_FILE));
        fixture.assert_loads_original_model();
        assert_eq!(fixture.monitor.take_notices().len(), 0);
    }
}

#[test]
fn downloads_into_shared_cache_unless_motifs_cache_is_configured() {
    for is_configured in [false, true] {
        let mut fixture = Fixture::new();
        fixture.cache.is_configured = is_configured;
        fixture.assert_loads_original_model();
        let snapshot = fixture.root.path().join("hf/hub/models--owner--model/snapshots").join(COMMIT);
        assert_eq!(has_model_files(&snapshot), !is_configured);
        assert_eq!(has_model_files(&fixture.get_cached_path("")), is_configured);
        fixture.set_variable("HF_HUB_OFFLINE", "1");
        fixture.assert_loads_original_model();
    }
}

#[test]
fn reports_codet5p_weights_that_differ_from_authors_copy() {
    let (model, monitor) = (TinyModel::new(), RecordingMonitor::default());
    load_model_files(&model.create_options(), &monitor).unwrap();
    let notices = monitor.take_notices();
    assert!(notices.len() == 1 && notices[0].contains("SHA-256 097d1bd8"), "{notices:?}");

    let config = fs::read_to_string(model.path(CONFIG_FILE)).unwrap();
    fs::write(model.path(CONFIG_FILE), config.replace("codet5p_embedding", "t5")).unwrap();
    load_model_files(&model.create_options(), &monitor).unwrap();
    assert_eq!(monitor.take_notices().len(), 0);
}
