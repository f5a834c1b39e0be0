//! Selects the non-source files that are needed to build and run a project.
//!
//! A file is copied because of the directory that it is in (`zones`), or because the code or another
//! copied file refers to it (`references`). Its kind (`kinds`) can rule out either.

mod kinds;
mod references;
mod zones;

use rayon::prelude::*;
use semantic::SourceFile;

use self::kinds::{FileKind, SourceNames, get_lowercase_name};
use self::references::{PathIndex, PathMatch};
use self::zones::{Zone, Zones};
use super::inputs::{InputFile, Inputs};
use super::layout::Layout;
use super::omission::{Omission, OmissionReason};

/// A larger build or configuration file is data, and is not searched for paths.
const MAX_REFERRING_FILE_BYTES: u64 = 4 << 20;

/// A non-source file that is written to the output.
pub(super) struct CopiedFile<'a> {
    pub(super) file: &'a InputFile,
    pub(super) usage: Usage,
}

/// How a copied file can depend on the names in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    /// Its path and its text can both refer to declarations.
    Configuration,
    /// The program may load it by path, but its text keeps no name.
    Data,
    /// A document, report or backup that keeps no name.
    Attachment,
    /// As `Data`, but it is not searched for renamed names.
    Licence,
}

#[derive(Default)]
pub(super) struct Selection<'a> {
    pub(super) copied: Vec<CopiedFile<'a>>,
    pub(super) omitted: Vec<Omission>,
}

/// What refers to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Referrer {
    StringLiteral,
    /// A build file, or an XML file such as an assembly descriptor outside the class path.
    BuildFile,
    /// A launch script or run-time configuration.
    Configuration,
}

struct Candidate<'a> {
    file: &'a InputFile,
    zone: Zone,
    kind: FileKind,
    is_on_class_path: bool,
    /// `Some` once the file is selected.
    usage: Option<Usage>,
}

/// Selects from [`Inputs::other_files`]. `sources` and `packages` are parallel to [`Inputs::sources`].
pub(super) fn select_files<'a>(
    inputs: &'a Inputs,
    layout: &Layout,
    sources: &[SourceFile],
    packages: &[String],
) -> Selection<'a> {
    let zones = Zones::new(inputs, layout);
    let source_names = SourceNames::new(&inputs.sources, packages);
    let mut candidates: Vec<_> =
        inputs.other_files.par_iter().map(|file| Candidate::new(file, &zones, &source_names)).collect();

    let unselected = (0..candidates.len()).filter(|&index| candidates[index].usage.is_none());
    let path_index = PathIndex::new(&inputs.other_files, unselected, &zones);
    if !path_index.is_empty() {
        let literal_matches: Vec<_> = (sources.par_iter().zip(&inputs.sources))
            .flat_map_iter(|(source, file)| path_index.search_literals(&source.tree, file.directory()))
            .collect();
        for (index, path_match) in literal_matches {
            candidates[index].select_if_required(Referrer::StringLiteral, path_match);
        }
        select_transitive_references(&mut candidates, &path_index);
    }

    let mut selection = Selection::default();
    for candidate in candidates {
        let file = candidate.file;
        match candidate.usage.or(file.is_requested.then(|| candidate.get_default_usage())) {
            Some(usage) => selection.copied.push(CopiedFile { file, usage }),
            None => selection.omitted.push(file.to_omission(candidate.get_omission_reason())),
        }
    }
    selection
}

/// Selects only the files that match a copy glob, for the levels that write no other file.
pub(super) fn select_requested_files(inputs: &Inputs) -> Selection<'_> {
    let mut selection = Selection::default();
    for file in &inputs.other_files {
        if file.is_requested {
            selection.copied.push(CopiedFile { file, usage: Usage::Attachment });
        } else {
            selection.omitted.push(file.to_omission(OmissionReason::NotJava));
        }
    }
    selection
}

/// Selects the files that selected files refer to, until no more are found.
fn select_transitive_references(candidates: &mut [Candidate], path_index: &PathIndex) {
    let mut pending: Vec<_> =
        (0..candidates.len()).filter(|&index| candidates[index].usage.is_some()).collect();
    while !pending.is_empty() {
        let matches: Vec<_> =
            pending.par_iter().filter_map(|&index| candidates[index].find_references(path_index)).collect();
        pending.clear();
        for (referrer, path_matches) in matches {
            for (index, path_match) in path_matches {
                if candidates[index].select_if_required(referrer, path_match) {
                    pending.push(index);
                }
            }
        }
    }
}

impl<'a> Candidate<'a> {
    fn new(file: &'a InputFile, zones: &Zones, source_names: &SourceNames) -> Self {
        let zone = zones.get_zone(file.directory());
        let kind = source_names.classify_file(file, zone);
        let is_selected = match kind {
            FileKind::Regular => kinds::is_copied_by_convention(file, zone),
            FileKind::Licence => true,
            FileKind::Report | FileKind::BuildOutput => zone == Zone::TestData,
            FileKind::Documentation | FileKind::Secret | FileKind::Backup => false,
        };
        let is_on_class_path = zones.is_on_class_path(file.directory());
        let mut candidate = Self { file, zone, kind, is_on_class_path, usage: None };
        if is_selected {
            candidate.usage = Some(candidate.get_default_usage());
        }
        candidate
    }

    fn get_default_usage(&self) -> Usage {
        match self.kind {
            FileKind::Regular | FileKind::Secret => Usage::Configuration,
            FileKind::Licence => Usage::Licence,
            FileKind::Report | FileKind::BuildOutput if self.zone == Zone::TestData => Usage::Data,
            _ => Usage::Attachment,
        }
    }

    fn get_omission_reason(&self) -> OmissionReason {
        match self.kind {
            FileKind::Regular | FileKind::Licence => OmissionReason::Unreferenced,
            FileKind::Documentation => OmissionReason::Documentation,
            FileKind::Secret => OmissionReason::Secret,
            FileKind::Report => OmissionReason::Report,
            FileKind::Backup => OmissionReason::Backup,
            FileKind::BuildOutput => OmissionReason::BuildOutput,
        }
    }

    /// Selects the file if the reference is enough evidence for its kind. Returns whether the file
    /// was newly selected.
    fn select_if_required(&mut self, referrer: Referrer, path_match: PathMatch) -> bool {
        if self.usage.is_some() || !self.is_required_by(referrer, path_match) {
            return false;
        }
        self.usage = Some(match self.get_default_usage() {
            Usage::Attachment if referrer == Referrer::StringLiteral => Usage::Data,
            usage => usage,
        });
        true
    }

    fn is_required_by(&self, referrer: Referrer, path_match: PathMatch) -> bool {
        let name = get_lowercase_name(&self.file.relative_path);
        let is_literal = referrer == Referrer::StringLiteral;
        let is_named =
            path_match == PathMatch::Exact || path_match == PathMatch::Suffix && self.is_on_class_path;
        match self.kind {
            FileKind::Regular | FileKind::Licence => {
                path_match != PathMatch::Extension
                    || matches!(self.zone, Zone::FlatModule | Zone::FlatModuleSubdirectory)
            }
            FileKind::Documentation => match referrer {
                Referrer::StringLiteral => {
                    is_named
                        || path_match == PathMatch::NestedDirectory
                        || self.is_on_class_path && !name.starts_with("readme")
                }
                Referrer::BuildFile => path_match == PathMatch::Exact,
                Referrer::Configuration => is_named && self.is_on_class_path,
            },
            // A build file names the signing key, and the mappings and archives that it writes.
            FileKind::Secret => {
                is_named
                    && self.is_on_class_path
                    && referrer != Referrer::BuildFile
                    && !name.starts_with(".env")
            }
            FileKind::Report | FileKind::Backup | FileKind::BuildOutput => {
                is_literal && is_named && self.is_on_class_path
            }
        }
    }

    /// Returns `None` if the file is not of a type that refers to other files.
    fn find_references(&self, path_index: &PathIndex) -> Option<(Referrer, Vec<(usize, PathMatch)>)> {
        let name = get_lowercase_name(&self.file.relative_path);
        let is_build_logic = super::inputs::is_build_logic(&self.file.relative_path)
            && [".java", ".kt", ".groovy"].iter().any(|extension| name.ends_with(extension));
        let referrer = if self.usage != Some(Usage::Configuration) || self.zone == Zone::TestData {
            return None;
        } else if kinds::is_build_file(&name)
            || is_build_logic
            || name.ends_with(".xml") && !self.is_on_class_path
        {
            Referrer::BuildFile
        } else if kinds::is_configuration_file(&name) || kinds::is_script(&self.file.path, &name) {
            Referrer::Configuration
        } else {
            return None;
        };
        // An unreadable file is reported when it is copied.
        let bytes = support::read_file_with_limit(&self.file.path, MAX_REFERRING_FILE_BYTES).ok()?;
        Some((
            referrer,
            path_index.search_text(&support::Encoding::UTF_8.decode(&bytes).text, self.file.directory()),
        ))
    }
}
