use anyhow::{Result, ensure};

/// The `(column, value)` pairs of a row's nonzero values, by ascending column.
pub type SparseRow = [(u32, f32)];

/// A matrix in compressed sparse row format.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    column_count: usize,
    entries: Vec<(u32, f32)>,
    row_starts: Vec<usize>,
}

impl SparseMatrix {
    /// Copies the rows. Their columns must ascend and be below `column_count`, and their values be finite.
    pub fn from_rows(
        column_count: usize,
        rows: impl IntoIterator<Item = impl AsRef<SparseRow>>,
    ) -> Result<Self> {
        let mut matrix = Self { column_count, entries: Vec::new(), row_starts: vec![0] };
        for row in rows {
            let row = row.as_ref();
            let row_number = matrix.row_starts.len();
            ensure!(
                row.is_sorted_by(|a, b| a.0 < b.0),
                "row {row_number}: column indexes are not strictly ascending"
            );
            for &(column, value) in row {
                ensure!(
                    (column as usize) < column_count,
                    "row {row_number}: column {column} is out of range for column_count {column_count}"
                );
                ensure!(value.is_finite(), "row {row_number}: expected a finite value, found {value}");
            }
            matrix.entries.extend(row.iter().filter(|entry| entry.1 != 0.0));
            matrix.row_starts.push(matrix.entries.len());
        }
        Ok(matrix)
    }

    pub fn row_count(&self) -> usize {
        self.row_starts.len() - 1
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    pub fn get_row(&self, index: usize) -> &SparseRow {
        &self.entries[self.row_starts[index]..self.row_starts[index + 1]]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &SparseRow> {
        (0..self.row_count()).map(|index| self.get_row(index))
    }
}

pub(crate) fn get_value(row: &SparseRow, column: u32) -> f32 {
    row.binary_search_by_key(&column, |entry| entry.0).map_or(0.0, |index| row[index].1)
}
