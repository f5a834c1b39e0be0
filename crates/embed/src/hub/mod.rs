//! Locates a model's files: in a directory, in Motifs' cache, in the cache that is shared with Hugging
//! Face's clients, or on the hub.

mod cached_model;
mod manifest;
mod published;
mod repository;
mod settings;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use support::Monitor;

use self::cached_model::CachedModel;
use self::repository::{MAIN_REVISION, Repository, is_commit_id};
use self::settings::HubSettings;
use crate::EncoderOptions;
use crate::cache::CacheDirectory;
use crate::model_files::{CONFIG_FILE, ModelFiles, has_model_files};

/// Loads the model `options.name`. An existing directory takes precedence over a model on the hub.
pub(crate) fn load_model_files(options: &EncoderOptions, monitor: &dyn Monitor) -> Result<ModelFiles> {
    let (name, path) = (&options.name, Path::new(&options.name));
    let files = if path.is_dir() {
        ModelFiles::read(path)?
    } else {
        let result = if is_hub_name(name) && !path.exists() {
            let settings = HubSettings::from_environment(|name| std::env::var_os(name));
            load_hub_model(name, &CacheDirectory::resolve(options.cache.as_deref())?, &settings, monitor)
        } else {
            Err(anyhow!("expected a directory or a Hugging Face model name"))
        };
        result.with_context(|| format!("cannot get the encoder {name:?} (to use a directory or another model, set the option `encoder`)"))?
    };
    if files.config.is_codet5p() {
        published::compare_with_authors_weights(&files.weights_path, files.weights_sha256.clone(), monitor)?;
    }
    Ok(files)
}

fn load_hub_model(
    name: &str,
    cache: &CacheDirectory,
    settings: &HubSettings,
    monitor: &dyn Monitor,
) -> Result<ModelFiles> {
    let repository = Repository::new(name, settings);
    let directory_name = name.replace('/', "--");
    let private_directory = cache.path.join("models").join(&directory_name);
    // Manifests stay in Motifs' cache, because the shared cache may be read-only.
    let load = |directory: PathBuf, revision: &str, manifest_key: &str| {
        let manifest_path = private_directory.join(format!("manifest-{manifest_key}.json"));
        let revision = revision.to_owned();
        CachedModel { name, repository: &repository, directory, revision, manifest_path, monitor }
            .load_files()
    };

    if !has_model_files(&private_directory)
        && let Some(shared_cache) = &settings.shared_cache
    {
        let shared_directory = shared_cache.join(format!("models--{directory_name}"));
        let reference_path = shared_directory.join("refs").join(MAIN_REVISION);
        let snapshots = shared_directory.join("snapshots");
        if let Ok(commit) = fs::read_to_string(&reference_path).as_deref().map(str::trim)
            && is_commit_id(commit)
            && has_model_files(&snapshots.join(commit))
        {
            return load(snapshots.join(commit), commit, commit);
        }
        if settings.is_shared_cache_configured
            && !cache.is_configured
            && let Some(commit) = repository.fetch_metadata(MAIN_REVISION, CONFIG_FILE, monitor)?.commit
            && fs::create_dir_all(snapshots.join(&commit)).is_ok()
        {
            let files = load(snapshots.join(&commit), MAIN_REVISION, &commit)?;
            support::write_atomically(&reference_path, commit)?;
            return Ok(files);
        }
    }
    load(private_directory.clone(), MAIN_REVISION, MAIN_REVISION)
}

/// Whether `name` is `model` or `owner/model` by the hub's rules, which also exclude path traversal.
fn is_hub_name(name: &str) -> bool {
    let is_valid_segment = |segment: &str| {
        segment.starts_with(|first: char| first.is_ascii_alphanumeric())
            && segment.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
    };
    !name.contains("--") && name.splitn(2, '/').all(is_valid_segment)
}
