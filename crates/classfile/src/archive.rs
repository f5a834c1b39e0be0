//! The classes and Java sources in JARs, WARs, EARs, jmods and ZIP files, nested ones included.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use zip::result::ZipError;
use zip::{ZipArchive, ZipReadOptions};

use crate::central_directory::correct_entry_count;

const MIB: u64 = 1 << 20;
const EXTENSIONS: [&str; 7] = ["jar", "war", "ear", "aar", "zip", "jmod", "srcjar"];
/// Directories that are the package root in place of the archive root.
const CLASS_ROOTS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const LIBRARY_DIRECTORIES: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];

/// Whether `path` has the extension of a supported archive format.
pub fn is_archive(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Lists the entries of the archive at `path`. Only nested archives are decompressed here; see
/// [`Entry::read`].
///
/// Fails if the archive is corrupt or exceeds [`Limits::total_size`]. An unreadable nested archive is
/// reported in [`Listing::problems`].
pub fn open_archive(path: &Path) -> Result<Listing> {
    let map_and_open = || -> Result<Listing> {
        let file = File::open(path)?;
        // SAFETY: the bytes are only parsed as untrusted data. As with the JVM, the file must not be
        // truncated while it is mapped.
        let bytes = unsafe { memmap2::Mmap::map(&file)? };
        open_archive_bytes(&path.display().to_string(), bytes, Limits::default())
    };
    map_and_open().with_context(|| format!("cannot read {}", path.display()))
}

/// Like [`open_archive`], for an archive in memory. `name` identifies it in messages.
pub fn open_archive_bytes(
    name: &str,
    bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    limits: Limits,
) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut total_size = 0;
    let mut pending_archives =
        listing.add_archive(Archive::new(name.to_owned(), bytes, limits)?, false, &mut total_size)?;
    for depth in 2.. {
        if pending_archives.is_empty() {
            break;
        }
        let open_nested = |entry: &Entry| {
            ensure!(depth <= limits.depth, "archives are nested more than {} deep", limits.depth);
            Archive::new(entry.format_location(), entry.decompress(limits.nested_size)?, limits)
        };
        let opened: Vec<_> = pending_archives.par_iter().map(open_nested).collect();
        for (entry, archive) in std::mem::take(&mut pending_archives).into_iter().zip(opened) {
            match archive {
                Ok(archive) => pending_archives.extend(listing.add_archive(
                    archive,
                    entry.is_dependency,
                    &mut total_size,
                )?),
                Err(error) => listing
                    .problems
                    .push(Problem { location: entry.format_location(), cause: format!("{error:#}") }),
            }
        }
    }
    Ok(listing)
}

/// Resource limits for an archive. Sizes are in decompressed bytes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The maximum nesting depth. The outermost archive has depth 1.
    pub depth: usize,
    /// The maximum size of one class or source file.
    pub file_size: u64,
    /// The maximum size of one nested archive.
    pub nested_size: u64,
    /// The maximum total size of all classes, sources and nested archives.
    pub total_size: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 5, file_size: 64 * MIB, nested_size: 512 * MIB, total_size: 2048 * MIB }
    }
}

#[derive(Default)]
pub struct Listing {
    /// Sorted by nesting depth, then by path within each archive, regardless of the order in the file.
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// The names of the entries that are neither Java nor archives, except in bundled dependencies.
    pub other_names: Vec<String>,
    /// The number of entries that another entry with the same path replaces, or that are for a Java
    /// release in a JAR that is not multi-release.
    pub superseded_count: usize,
}

/// A nested archive that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub location: String,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Class,
    Source,
}

/// A class or source file that has not been decompressed yet.
#[derive(Clone)]
pub struct Entry {
    /// The path relative to the package root, without prefixes such as `BOOT-INF/classes/` and
    /// `META-INF/versions/N/`. It is untrusted input, so validate it before joining it to a directory.
    pub path: String,
    /// Whether the entry belongs to a library that is bundled with the application code.
    pub is_dependency: bool,
    archive: Arc<Archive>,
    index: usize,
    size: u64,
}

impl Entry {
    pub fn kind(&self) -> Kind {
        if self.path.ends_with(".class") { Kind::Class } else { Kind::Source }
    }

    /// Returns the full location, such as `app.jar!/BOOT-INF/lib/util.jar!/a/B.class`.
    pub fn format_location(&self) -> String {
        format!("{}!/{}", self.archive.location, self.archive.get_entry_name(self.index))
    }

    /// Decompresses the entry. Like the JVM, it ignores the CRC field. Entries can be read in
    /// parallel. The error gives only the cause, to go with [`Self::format_location`].
    pub fn read(&self) -> Result<Vec<u8>> {
        self.decompress(self.archive.limits.file_size)
    }

    fn decompress(&self, limit: u64) -> Result<Vec<u8>> {
        ensure!(self.size <= limit, "the decompressed entry exceeds the limit of {} MiB", limit / MIB);
        let mut zip = self.archive.zip.clone();
        // `size` is unverified, so the preallocation is capped.
        let mut bytes = Vec::with_capacity(self.size.min(MIB) as usize + 1);
        zip.by_index_with_options(self.index, create_read_options())?
            .take(self.size + 1)
            .read_to_end(&mut bytes)
            .context("the entry's data is corrupt")?;
        ensure!(
            bytes.len() as u64 == self.size,
            "the entry does not have its declared size of {} bytes",
            self.size
        );
        Ok(bytes)
    }
}

/// Obfuscators and patching tools write wrong CRC fields, which the JVM never checks.
fn create_read_options() -> ZipReadOptions<'static> {
    ZipReadOptions::new().ignore_crc32(true)
}

struct Archive {
    location: String,
    zip: ZipArchive<Cursor<SharedBytes>>,
    is_jmod: bool,
    limits: Limits,
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Archive {
    fn new(
        location: String,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        limits: Limits,
    ) -> Result<Self> {
        let is_jmod = bytes.as_ref().starts_with(b"JM");
        let bytes = match correct_entry_count(bytes.as_ref()) {
            Some(corrected) => SharedBytes(Arc::new(corrected)),
            None => SharedBytes(Arc::new(bytes)),
        };
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| match error {
            ZipError::InvalidArchive(_) | ZipError::Io(_) => {
                anyhow!("the archive is truncated, or is not a ZIP file")
            }
            other => other.into(),
        })?;
        Ok(Self { location, zip, is_jmod, limits })
    }

    fn get_entry_name(&self, index: usize) -> Cow<'_, str> {
        self.zip.name_for_index(index).and_then(Result::ok).unwrap_or_default()
    }

    fn is_multi_release(&self) -> bool {
        let (mut zip, mut manifest) = (self.zip.clone(), Vec::new());
        // The JVM compares the manifest's name case-insensitively, and uses the last match.
        let is_manifest =
            |&index: &usize| self.get_entry_name(index).eq_ignore_ascii_case("META-INF/MANIFEST.MF");
        let Some(index) = (0..zip.len()).rfind(is_manifest) else { return false };
        let Ok(file) = zip.by_index_with_options(index, create_read_options()) else { return false };
        file.take(self.limits.file_size).read_to_end(&mut manifest).is_ok()
            && manifest
                .split(|byte| matches!(byte, b'\r' | b'\n'))
                .any(|line| line.trim_ascii().eq_ignore_ascii_case(b"Multi-Release: true"))
    }
}

impl Listing {
    /// Adds the classes and sources of `archive`, adds their sizes to `total_size`, and returns its nested
    /// archives.
    fn add_archive(
        &mut self,
        archive: Archive,
        is_dependency: bool,
        total_size: &mut u64,
    ) -> Result<Vec<Entry>> {
        let archive = Arc::new(archive);
        let mut zip = archive.zip.clone();
        let is_multi_release = archive.is_multi_release();
        let is_application =
            zip.file_names().flatten().any(|name| CLASS_ROOTS.iter().any(|root| name.starts_with(root)));
        // The selected entry for each path, with the Java release that it targets.
        let mut selected: BTreeMap<String, (u32, Entry)> = BTreeMap::new();
        let mut candidate_count = 0;
        for index in 0..zip.len() {
            let name = archive.get_entry_name(index).replace('\\', "/");
            let Some((release, path)) = parse_entry_name(&name, archive.is_jmod) else {
                if !is_dependency {
                    self.other_names.push(name);
                }
                continue;
            };
            candidate_count += 1;
            let is_superseded = selected.get(path).is_some_and(|(newest, _)| *newest >= release);
            if (release > 0 && !is_multi_release) || is_superseded {
                continue;
            }
            // An entry with a corrupt header is kept, so that reading it reports the error.
            let size = zip.by_index_raw(index).map_or(0, |file| file.size());
            let is_launcher = is_application && name.starts_with("org/springframework/boot/loader/");
            let is_library = LIBRARY_DIRECTORIES.iter().any(|directory| name.starts_with(directory));
            let is_dependency = is_dependency || is_launcher || is_library;
            let entry = Entry { path: path.to_owned(), is_dependency, archive: archive.clone(), index, size };
            selected.insert(path.to_owned(), (release, entry));
        }

        self.superseded_count += candidate_count - selected.len();

        let limits = archive.limits;
        let (mut nested, code_entries): (Vec<_>, Vec<_>) = selected
            .into_values()
            .map(|(_, entry)| entry)
            .partition(|entry| is_archive(Path::new(&entry.path)));
        // An entry above its per-entry limit is never decompressed, so it does not count towards the total.
        let code_sizes = code_entries.iter().map(|entry| entry.size).filter(|&size| size <= limits.file_size);
        let nested_sizes = nested.iter().map(|entry| entry.size).filter(|&size| size <= limits.nested_size);
        *total_size += code_sizes.chain(nested_sizes).sum::<u64>();
        ensure!(
            *total_size <= limits.total_size,
            "the decompressed archive exceeds the limit of {} MiB",
            limits.total_size / MIB
        );

        // Nested archives are dependencies unless `archive` has no direct code, as in a distribution.
        let is_ear = archive.location.ends_with(".ear");
        for entry in &mut nested {
            entry.is_dependency |= !code_entries.is_empty() || (is_ear && entry.path.starts_with("lib/"));
        }
        self.entries.extend(code_entries);
        Ok(nested)
    }
}

/// Returns the Java release that the entry `name` targets (0 for any) and its path relative to the package
/// root. Returns `None` for an entry that is not code.
fn parse_entry_name(name: &str, is_jmod: bool) -> Option<(u32, &str)> {
    // The JVM loads `a/B.class/` as `a/B.class`, which obfuscators use to hide classes.
    let name = name.strip_suffix('/').filter(|name| name.ends_with(".class")).unwrap_or(name);
    let file_name = name.rsplit('/').next()?;
    let is_code = name.ends_with(".class") || name.ends_with(".java") || is_archive(Path::new(file_name));
    let is_mac_metadata = file_name.starts_with("._");
    if !is_code || is_mac_metadata || file_name == "module-info.class" {
        return None;
    }
    if is_jmod {
        return name.strip_prefix("classes/").map(|path| (0, path));
    }
    if let Some(versioned) = name.strip_prefix("META-INF/versions/") {
        let (release, path) = versioned.split_once('/')?;
        return Some((release.parse().ok()?, path));
    }
    Some((0, CLASS_ROOTS.iter().find_map(|root| name.strip_prefix(root)).unwrap_or(name)))
}
