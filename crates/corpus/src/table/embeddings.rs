use std::path::Path;

use anyhow::{Result, bail, ensure};
use learn::Matrix;
use support::{Monitor, OutputKind, Silent};

use super::{CsvWriter, DIRECTORY, FILE, LABEL, Row, Table};
use crate::labels::{LabelNormalizer, describe_blank_labels, normalize_name};

/// One vector for each file, in the DPD_Att authors' columns: `Directory,File,DesignPattern,Feature_0,…`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmbeddingTable {
    pub rows: Vec<EmbeddingRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EmbeddingRow {
    pub directory: String,
    /// The file's name without `.java`.
    pub file: String,
    /// Empty only if no row of the table has a label.
    pub label: String,
    pub vector: Vec<f32>,
}

impl EmbeddingTable {
    /// The files that [`Self::write`] may replace.
    pub const OUTPUT_KIND: OutputKind = OutputKind {
        description: "an embedding table",
        matches: |file| file.head.starts_with(&format!("{DIRECTORY},{FILE},{LABEL},Feature_0")),
    };

    /// Reads a table with at least one row and one feature. It need not have labels.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with_monitor(path, &Silent)
    }

    /// Like [`Self::read`], and sends `monitor` a notice if only some labels are blank.
    pub fn read_with_monitor(path: &Path, monitor: &dyn Monitor) -> Result<Self> {
        let table = &Table::read(path)?;
        let (directory, file) = (table.require_column(DIRECTORY)?, table.require_column(FILE)?);
        let label = table.find_column(LABEL);
        let features = find_feature_columns(table)?;
        let mut parser = NumberParser::default();
        let mut rows = Vec::new();
        for row in table.iter_rows() {
            let row = row?;
            rows.push(EmbeddingRow {
                directory: row.get_directory(directory)?,
                file: row.get_file_stem(file)?,
                label: label.map_or(Ok(""), |column| row.get_text(column))?.to_owned(),
                vector: features
                    .iter()
                    .map(|&column| parser.parse_cell(&row, column))
                    .collect::<Result<_>>()?,
            });
        }
        parser.finish()?;
        ensure!(!rows.is_empty(), "{} has no rows below its header", table.path.display());
        if rows.iter().any(|row| !row.label.is_empty()) {
            let blank_label_count = rows.iter().filter(|row| row.label.is_empty()).count();
            if let Some(notice) = describe_blank_labels(blank_label_count, path.display()) {
                monitor.notice(&notice);
            }
            let mut normalizer = LabelNormalizer::new();
            rows.iter_mut().for_each(|row| row.label = normalizer.normalize_label(&row.label));
        }
        Ok(Self { rows })
    }

    /// Returns the length of each vector.
    pub fn get_dimension(&self) -> usize {
        self.rows.first().map_or(0, |row| row.vector.len())
    }

    pub fn has_labels(&self) -> bool {
        self.rows.iter().any(|row| !row.label.is_empty())
    }

    pub fn to_matrix(&self) -> Result<Matrix> {
        Matrix::from_rows(self.rows.iter().map(|row| &row.vector))
    }

    pub fn to_csv(&self) -> String {
        let features = (0..self.get_dimension()).map(|index| format!("Feature_{index}"));
        let mut csv = CsvWriter::new([DIRECTORY, FILE, LABEL].map(String::from).into_iter().chain(features));
        for row in &self.rows {
            let names = [&row.directory, &row.file, &row.label].into_iter().cloned();
            csv.write_row(names.chain(row.vector.iter().map(f32::to_string)));
        }
        csv.finish()
    }

    /// Replaces `path` atomically. Fails if it is a file of another kind.
    pub fn write(&self, path: &Path) -> Result<()> {
        Self::OUTPUT_KIND.ensure_replaceable(path)?;
        support::write_atomically(path, self.to_csv())
    }
}

impl Table {
    pub(crate) fn has_features(&self) -> bool {
        self.iter_column_names().any(|name| parse_feature_index(name).is_some())
    }
}

fn parse_feature_index(column_name: &str) -> Option<usize> {
    normalize_name(column_name).strip_prefix("feature")?.parse().ok()
}

/// Returns the column indexes of `Feature_0`, `Feature_1` and so on, which may be in any order in
/// `table`.
fn find_feature_columns(table: &Table) -> Result<Vec<usize>> {
    let numbered = table.iter_column_names().enumerate();
    let mut found: Vec<_> =
        numbered.filter_map(|(column, name)| Some((parse_feature_index(name)?, column))).collect();
    found.sort_unstable();
    let first_gap = found.iter().enumerate().position(|(expected, &(number, _))| number != expected);
    if let Some(missing) = first_gap.or(found.is_empty().then_some(0)) {
        bail!("{} has no column Feature_{missing}", table.path.display());
    }
    Ok(found.into_iter().map(|(_, column)| column).collect())
}

/// Parses numbers with decimal points or with decimal commas, and rejects a mixture.
#[derive(Default)]
struct NumberParser {
    has_point: bool,
    has_comma: bool,
    has_clear_decimal_comma: bool,
    /// The error for the first ambiguous number, such as `1,234`. It is returned unless another number
    /// has an unambiguous decimal comma.
    ambiguity_error: Option<anyhow::Error>,
}

impl NumberParser {
    fn parse_cell(&mut self, row: &Row<'_>, column: usize) -> Result<f32> {
        let cell = row.get_text(column)?;
        let create_error =
            |cause: &str| row.create_error(format!("{} is {cell:?}, {cause}", &row.table.header[column]));
        let parsed = cell.parse::<f32>().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
        let Some(number) = parsed.ok().filter(|number| number.is_finite()) else {
            return Err(create_error("which is not a finite number"));
        };
        self.has_point |= cell.contains('.');
        if let Some((integer_part, fraction)) = cell.split_once(',') {
            self.has_comma = true;
            let digits = integer_part.trim_start_matches(['-', '+', '\u{2212}']);
            if fraction.len() != 3 || !(1..=3).contains(&digits.len()) || digits.starts_with('0') {
                self.has_clear_decimal_comma = true;
            } else if self.ambiguity_error.is_none() {
                self.ambiguity_error =
                    Some(create_error("whose comma may mark decimals or thousands; use decimal points"));
            }
        }
        ensure!(
            !(self.has_point && self.has_comma),
            create_error("and the table has numbers with points and numbers with commas; use only one")
        );
        Ok(number)
    }

    fn finish(self) -> Result<()> {
        self.ambiguity_error.filter(|_| !self.has_clear_decimal_comma).map_or(Ok(()), Err)
    }
}
