//! Validates, stages and commits the output directory together with its mapping.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use support::{StagedOutput, to_slash_path};
use walkdir::WalkDir;

/// The file that lists what a run wrote, so that a later run can tell that it may replace the directory.
pub(super) const MANIFEST_NAME: &str = ".motifs-output.json";
const MANIFEST_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// The SHA-256 of each file, by relative path.
    files: BTreeMap<String, String>,
    /// The [`hash_mapping`] result of the mapping that was written with this output. Motifs 0.1.0
    /// did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mapping: Option<String>,
}

/// The resolved path of a directory that overlaps no input and is absent, empty, or the unmodified
/// output of an earlier run.
pub(super) struct OutputDirectory(PathBuf);

impl OutputDirectory {
    pub(super) fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let resolved = resolve_path(path)?;
        ensure_outside_inputs(path, inputs)?;
        let contains_current = std::env::current_dir().is_ok_and(|current| current.starts_with(&resolved));
        ensure!(
            !contains_current,
            "{} is or contains the current directory: name a new directory inside it",
            path.display()
        );
        verify_replaceable(&resolved)?;
        Ok(Self(resolved))
    }

    /// Appends `suffix` to the directory's name. The result is based on `argument`, the path that
    /// the user provided, unless that ends in a symbolic link or `..`.
    pub(super) fn get_sibling_path(&self, argument: &Path, suffix: &str) -> PathBuf {
        let directory = if argument.file_name() == self.0.file_name() { argument } else { &self.0 };
        let mut name = directory.file_name().unwrap_or_default().to_owned();
        name.push(suffix);
        directory.with_file_name(name)
    }

    /// A mapping reveals the original names, so it must not be distributed with the output.
    pub(super) fn ensure_excludes_mapping(&self, mapping_path: &Path) -> Result<()> {
        ensure!(
            !paths_overlap(&resolve_path(mapping_path)?, &self.0),
            "the mapping {} reveals the original names, so it must be outside the output directory {}",
            mapping_path.display(),
            self.0.display()
        );
        Ok(())
    }

    pub(super) fn stage_tree(self) -> Result<StagedTree> {
        Ok(StagedTree { staged: StagedOutput::for_replacement_directory(&self.0)?, hashes: Mutex::default() })
    }
}

/// A staged directory that records the SHA-256 of each file for its manifest.
pub(super) struct StagedTree {
    staged: StagedOutput,
    hashes: Mutex<BTreeMap<String, String>>,
}

/// The mapping of a project, or the directory of mappings of a corpus.
pub(super) enum MappingOutput {
    File(String),
    Directory(StagedTree),
}

impl StagedTree {
    pub(super) fn write_file(&self, relative_path: &Path, contents: &[u8]) -> Result<()> {
        self.staged.write(relative_path, contents)?;
        self.record_hash(relative_path, hex::encode(Sha256::digest(contents)));
        Ok(())
    }

    /// Also copies the permissions of `source`, so that `gradlew` remains executable.
    pub(super) fn copy_file(&self, relative_path: &Path, source: &Path) -> Result<()> {
        let mut target = self.staged.create_file(relative_path)?;
        let mut copy_and_hash = || {
            let mut original = fs::File::open(source)?;
            io::copy(&mut original, &mut target)?;
            target.set_permissions(original.metadata()?.permissions())?;
            hash_file(source)
        };
        let hash = copy_and_hash().with_context(|| {
            format!("cannot copy {} to {}", source.display(), self.staged.destination().display())
        })?;
        self.record_hash(relative_path, hash);
        Ok(())
    }

    fn record_hash(&self, relative_path: &Path, hash: String) {
        self.hashes
            .lock()
            .expect("no thread panics with the lock")
            .insert(to_slash_path(relative_path), hash);
    }

    fn write_manifest(self, mapping: Option<String>) -> Result<StagedOutput> {
        let files = self.hashes.into_inner().expect("no thread panics with the lock");
        let manifest = Manifest { version: MANIFEST_VERSION, files, mapping };
        self.staged.write(MANIFEST_NAME, serde_json::to_vec_pretty(&manifest)?)?;
        Ok(self.staged)
    }

    /// Commits the directory and `mapping` together. An existing mapping at `mapping_path` is deleted
    /// only if it belongs to the output that is replaced. Otherwise it gets a numbered path, which
    /// is returned.
    pub(super) fn commit(self, mapping_path: &Path, mapping: MappingOutput) -> Result<Option<PathBuf>> {
        let mut staged_mapping = match mapping {
            MappingOutput::File(text) if support::is_stream(mapping_path) => {
                support::write_atomically(mapping_path, text)?;
                None
            }
            MappingOutput::File(text) => Some(StagedOutput::for_bytes(mapping_path, text.as_bytes())?),
            MappingOutput::Directory(tree) => Some(tree.write_manifest(None)?),
        };
        let mapping_hash = staged_mapping.as_ref().map(|staged| hash_mapping(&staged.path())).transpose()?;
        let staged_tree = self.write_manifest(mapping_hash.flatten())?;

        let destination = staged_tree.destination();
        let _directory_lock = destination.parent().and_then(support::lock_directory);
        let replaced_mapping_hash = verify_replaceable(destination)?.and_then(|manifest| manifest.mapping);
        let mut backup_path = None;
        if let Some(staged) = &mut staged_mapping
            && let Some(existing_hash) = hash_mapping(staged.destination())?
            && Some(&existing_hash) != replaced_mapping_hash.as_ref()
        {
            let path = find_backup_path(mapping_path, &existing_hash);
            if !path.exists() {
                staged.set_backup_path(path.clone());
            }
            backup_path = Some(path);
        }
        StagedOutput::commit_all(&[staged_tree].into_iter().chain(staged_mapping).collect::<Vec<_>>())?;
        Ok(backup_path)
    }
}

/// Identifies a mapping file by its SHA-256, and a directory of mappings by that of its manifest.
/// Returns `None` if `path` is absent or empty, and fails for a directory that was modified.
fn hash_mapping(path: &Path) -> Result<Option<String>> {
    let file = if path.is_dir() {
        verify_replaceable(path)?;
        path.join(MANIFEST_NAME)
    } else {
        path.to_owned()
    };
    if !fs::metadata(&file).is_ok_and(|metadata| metadata.len() > 0) {
        return Ok(None);
    }
    hash_file(&file).map(Some).with_context(|| format!("cannot read {}", file.display()))
}

/// Returns the first of `out.mapping.1.txt`, `out.mapping.2.txt` and so on (`out.mappings.1` for a
/// directory) that is unused or already contains the mapping with `mapping_hash`.
fn find_backup_path(mapping_path: &Path, mapping_hash: &str) -> PathBuf {
    // The backup is made by a rename, so it must be on the file system of a link's target.
    let is_direct = !mapping_path.is_symlink() && mapping_path.file_name().is_some();
    let path =
        if is_direct { mapping_path.to_owned() } else { resolve_path(mapping_path).unwrap_or_default() };
    let extension = path.extension().filter(|_| !path.is_dir());
    let stem = if extension.is_some() { path.file_stem() } else { path.file_name() };
    let mut candidates = (1_u64..).map(|number| {
        let mut name = OsString::from(stem.unwrap_or_default());
        name.push(format!(".{number}"));
        path.with_file_name(name).with_added_extension(extension.unwrap_or_default())
    });
    let is_usable = |candidate: &PathBuf| {
        fs::symlink_metadata(candidate).is_err()
            || !candidate.is_symlink()
                && hash_mapping(candidate).is_ok_and(|hash| hash.as_deref() == Some(mapping_hash))
    };
    candidates.find(is_usable).expect("the range of numbers is unbounded")
}

/// Fails if writing to `path` could change one of `inputs`.
pub(super) fn ensure_outside_inputs(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let resolved = resolve_path(path)?;
    for input in inputs {
        let resolved_input =
            fs::canonicalize(input).with_context(|| format!("cannot read {}", input.display()))?;
        ensure!(
            !paths_overlap(&resolved, &resolved_input),
            "{} overlaps the input {}, which is never written to",
            path.display(),
            input.display()
        );
    }
    Ok(())
}

fn paths_overlap(first: &Path, second: &Path) -> bool {
    first.starts_with(second) || second.starts_with(first)
}

/// Resolves the symbolic links and `..` components of `path`, which need not exist.
fn resolve_path(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).with_context(|| format!("invalid path `{}`", path.display()))?;
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

/// Fails if `directory` contains a file that its manifest does not list with the same SHA-256.
/// Returns the manifest if every file that it lists is still present.
fn verify_replaceable(directory: &Path) -> Result<Option<Manifest>> {
    let Ok(metadata) = fs::symlink_metadata(directory) else { return Ok(None) };
    ensure!(metadata.is_dir(), "{} is not a directory", directory.display());
    let manifest = fs::read(directory.join(MANIFEST_NAME))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok())
        .filter(|manifest| manifest.version == MANIFEST_VERSION);
    let mut files = Vec::new();
    for entry in WalkDir::new(directory).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.push((
                to_slash_path(entry.path().strip_prefix(directory)?),
                entry.file_type().is_file(),
                entry.into_path(),
            ));
        }
    }
    let is_unmodified = |(relative_path, is_regular_file, path): &(String, bool, PathBuf)| {
        let Some(manifest) = &manifest else { return false };
        let has_hash = |expected: &String| hash_file(path).is_ok_and(|actual| actual == *expected);
        *is_regular_file
            && (relative_path == MANIFEST_NAME || manifest.files.get(relative_path).is_some_and(has_hash))
    };
    if let Some((relative_path, ..)) = files.par_iter().find_first(|file| !is_unmodified(file)) {
        bail!(
            "{} contains {relative_path}, which Motifs did not write or which has changed since: \
             name another directory, or empty this one",
            directory.display(),
        );
    }
    Ok(manifest.filter(|manifest| files.len() == manifest.files.len() + 1))
}

fn hash_file(path: &Path) -> io::Result<String> {
    let mut hasher = digest_io::IoWrapper(Sha256::new());
    io::copy(&mut fs::File::open(path)?, &mut hasher)?;
    Ok(hex::encode(hasher.0.finalize()))
}
