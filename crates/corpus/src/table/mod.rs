//! Reads CSV files in the dialects that spreadsheets export, and writes them with formulas escaped.

mod embeddings;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;
use itertools::Itertools;
use support::{Encoding, escape_control_characters};

pub use self::embeddings::{EmbeddingRow, EmbeddingTable};
use crate::labels::normalize_name;

pub(crate) const DIRECTORY: &str = "Directory";
pub(crate) const FILE: &str = "File";
pub const LABEL: &str = "DesignPattern";

const MAX_TABLE_BYTES: u64 = 2 << 30;
/// The maximum number of rows, such as titles and notes, that are searched for the header.
const MAX_ROWS_ABOVE_HEADER: usize = 100;

/// A decoded table whose header has been found.
pub(crate) struct Table {
    pub path: PathBuf,
    text: String,
    delimiter: u8,
    header: StringRecord,
    /// The number of records up to and including the header.
    header_record_count: usize,
}

impl Table {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = support::read_file_with_limit(path, MAX_TABLE_BYTES)
            .with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(path, &bytes)
    }

    /// Detects the delimiter and the header, which is the first row with a cell `Directory` and at least
    /// one other cell.
    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = decode_utf8(bytes);
        let expected = normalize_name(DIRECTORY);
        let is_header = |record: &StringRecord| {
            record.len() > 1 && record.iter().any(|cell| normalize_name(cell) == expected)
        };
        let header_match = b",;\t|".iter().find_map(|&delimiter| {
            let mut leading_records = parse_records(&text, delimiter).take(MAX_ROWS_ABOVE_HEADER).enumerate();
            leading_records
                .find(|(_, record)| is_header(record))
                .map(|(index, header)| (delimiter, header, index + 1))
        });
        let Some((delimiter, header, header_record_count)) = header_match else {
            bail!(
                "{} has no header row with the columns {DIRECTORY}, {FILE} and {LABEL}; it must be a CSV file",
                path.display()
            );
        };
        if let Some(name) =
            header.iter().filter(|name| !name.is_empty()).duplicates_by(|name| normalize_name(name)).next()
        {
            bail!("{} has the column {name} twice", path.display());
        }
        Ok(Self { path: path.to_owned(), text, delimiter, header, header_record_count })
    }

    pub(crate) fn iter_column_names(&self) -> impl Iterator<Item = &str> {
        self.header.iter()
    }

    pub(crate) fn find_column(&self, name: &str) -> Option<usize> {
        let expected = normalize_name(name);
        self.header.iter().position(|cell| normalize_name(cell) == expected)
    }

    pub(crate) fn require_column(&self, name: &str) -> Result<usize> {
        self.find_column(name).with_context(|| {
            let more = if self.header.len() > 8 { ", ..." } else { "" };
            let header_match = self.header.iter().take(8).join(", ");
            format!("{} has no column {name}; its columns are {header_match}{more}", self.path.display())
        })
    }

    fn is_repeated_header(&self, cells: &StringRecord) -> bool {
        cells.iter().map(normalize_name).eq(self.header.iter().map(normalize_name))
    }

    /// Yields the rows after the header, except blank rows and repeated headers.
    pub(crate) fn iter_rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let column_count = count_cells_to_last_value(&self.header);
        parse_records(&self.text, self.delimiter)
            .skip(self.header_record_count)
            .filter(|cells| count_cells_to_last_value(cells) > 0 && !self.is_repeated_header(cells))
            .map(move |cells| {
                let row = Row { table: self, cells };
                ensure!(
                    !row.has_unclosed_quote(),
                    row.create_error("a cell starts with a quote that is not closed")
                );
                let has_valid_length = row.cells.len() >= column_count
                    && count_cells_to_last_value(&row.cells) <= self.header.len();
                ensure!(
                    has_valid_length,
                    row.create_error(format!(
                        "the header has {column_count} cells, and this row has {}",
                        row.cells.len()
                    ))
                );
                Ok(row)
            })
    }
}

/// One row of a [`Table`], with a cell for every named column.
pub(crate) struct Row<'a> {
    table: &'a Table,
    cells: StringRecord,
}

impl Row<'_> {
    pub(crate) fn get_line_number(&self) -> usize {
        let Some(position) = self.cells.position() else { return 0 };
        // The position of a record precedes any blank lines before it, so they are added.
        let from_position = &self.table.text.as_bytes()[position.byte() as usize..];
        position.line() as usize + from_position.iter().take_while(|&&byte| byte == b'\n').count()
    }

    /// Whether a cell spans several lines without a closing quote. The CSV parser accepts that, and
    /// the rows on those lines would be lost.
    fn has_unclosed_quote(&self) -> bool {
        let source = &self.table.text[self.cells.position().map_or(0, |position| position.byte() as usize)..];
        self.cells.iter().filter(|cell| cell.contains('\n')).any(|cell| {
            let after_cell = source.split_once(&cell.replace('"', "\"\"")).map(|(_, rest)| rest.trim_start());
            !after_cell.is_some_and(|rest| rest.starts_with('"'))
        })
    }

    pub(crate) fn create_error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}, line {}: {cause}", self.table.path.display(), self.get_line_number())
    }

    pub(crate) fn get_text(&self, column: usize) -> Result<&str> {
        let cell = &self.cells[column];
        ensure!(
            !cell.contains(char::REPLACEMENT_CHARACTER),
            self.create_error(format!("{cell:?} is not UTF-8; save the table as \"CSV UTF-8\""))
        );
        Ok(cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell))
    }

    /// Returns the cell in `column` as a directory path with forward slashes.
    pub(crate) fn get_directory(&self, column: usize) -> Result<String> {
        let directory = self.get_text(column)?.replace('\\', "/");
        let directory = directory.strip_prefix("./").unwrap_or(&directory);
        Ok(directory.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(directory).to_owned())
    }

    /// Returns the cell in `column` as a file name without `.java`.
    pub(crate) fn get_file_stem(&self, column: usize) -> Result<String> {
        let name = self.get_text(column)?;
        ensure!(
            !name.is_empty(),
            self.create_error(format!("the {} cell is empty", &self.table.header[column]))
        );
        let stem = name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("java"));
        Ok(stem.map_or(name, |(stem, _)| stem).to_owned())
    }
}

pub fn decode_utf8(bytes: &[u8]) -> String {
    normalize_line_endings(&Encoding::UTF_8.decode(bytes).text)
}

/// Converts CRLF and CR to LF, as in the input of the DPD_Att authors' encoder.
pub(crate) fn normalize_line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn parse_records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Flexible reading of valid UTF-8 from memory cannot fail.
    reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

fn count_cells_to_last_value(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count()
}

fn is_formula(cell: &str) -> bool {
    let unquoted = cell.trim_start_matches('\'');
    let is_number = || unquoted.starts_with('-') && unquoted.parse().is_ok_and(f64::is_finite);
    (unquoted.starts_with(['\t', '\r']) || unquoted.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
}

/// Builds a CSV file. A cell that a spreadsheet would evaluate as a formula gets a leading apostrophe,
/// which the table reader removes.
pub struct CsvWriter(csv::Writer<Vec<u8>>);

impl CsvWriter {
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut writer = Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()));
        writer.write_row(header);
        writer
    }

    pub fn write_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        for cell in cells {
            let cell = cell.as_ref();
            let cell = if is_formula(cell) { Cow::Owned(format!("'{cell}")) } else { cell.into() };
            self.0.write_field(cell.as_bytes()).expect("writing to memory succeeds");
        }
        self.0.write_record(None::<&[u8]>).expect("writing to memory succeeds");
    }

    /// Like [`Self::write_row`] with control characters escaped, for a table that is displayed and not read back.
    pub fn write_printable_row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        self.write_row(cells.into_iter().map(escape_control_characters));
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("writing to memory succeeds"))
            .expect("every cell is valid UTF-8")
    }
}
