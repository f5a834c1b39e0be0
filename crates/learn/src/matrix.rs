use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// A dense, row-major matrix of finite numbers with at least one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Matrix {
    #[serde(rename = "width")]
    column_count: usize,
    values: Vec<f64>,
}

validate_on_load!(Matrix);

impl Matrix {
    /// Splits `values` into rows of `column_count` numbers.
    pub fn new(column_count: usize, values: Vec<f64>) -> Result<Self> {
        let matrix = Self { column_count, values };
        matrix.validate()?;
        Ok(matrix)
    }

    /// Copies rows of `f32` or `f64`, which must all have the same length. `rows` must not be empty.
    pub fn from_rows<T: Copy + Into<f64>>(rows: impl IntoIterator<Item = impl AsRef<[T]>>) -> Result<Self> {
        let mut column_count = None;
        let mut values = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            let row = row.as_ref();
            let column_count = *column_count.get_or_insert(row.len());
            ensure!(
                row.len() == column_count,
                "row {}: expected {column_count} values, as in row 1, found {}",
                index + 1,
                row.len()
            );
            values.extend(row.iter().map(|&value| value.into()));
        }
        Self::new(column_count.unwrap_or(0), values)
    }

    pub fn row_count(&self) -> usize {
        self.values.len() / self.column_count
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    pub fn get_row(&self, index: usize) -> &[f64] {
        &self.values[index * self.column_count..][..self.column_count]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.column_count)
    }

    /// A copy of the rows at `row_indexes`, in that order.
    pub fn select_rows(&self, row_indexes: &[usize]) -> Self {
        let rows: Vec<_> = row_indexes.iter().map(|&row| self.get_row(row)).collect();
        Self { column_count: self.column_count, values: rows.concat() }
    }

    pub(crate) fn new_zeroed(row_count: usize, column_count: usize) -> Self {
        Self { column_count, values: vec![0.0; row_count * column_count] }
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    pub(crate) fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f64]> {
        self.values.chunks_exact_mut(self.column_count)
    }

    pub(crate) fn as_view(&self) -> MatrixView<'_> {
        MatrixView::new(&self.values, self.column_count)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        ensure!(self.column_count > 0, "expected at least 1 matrix column, found 0");
        ensure!(
            self.values.len().is_multiple_of(self.column_count),
            "the value count {} is not a multiple of the column count {}",
            self.values.len(),
            self.column_count
        );
        match self.values.iter().position(|value| !value.is_finite()) {
            Some(index) => anyhow::bail!(
                "row {}: expected a finite value, found {}",
                index / self.column_count + 1,
                self.values[index]
            ),
            None => Ok(()),
        }
    }
}

/// A borrowed matrix, possibly transposed.
#[derive(Clone, Copy)]
pub(crate) struct MatrixView<'a> {
    values: &'a [f64],
    row_count: usize,
    column_count: usize,
    row_stride: isize,
    column_stride: isize,
}

impl<'a> MatrixView<'a> {
    pub(crate) fn new(values: &'a [f64], column_count: usize) -> Self {
        Self {
            values,
            row_count: values.len() / column_count,
            column_count,
            row_stride: column_count as isize,
            column_stride: 1,
        }
    }

    pub(crate) fn to_transposed(self) -> Self {
        Self {
            values: self.values,
            row_count: self.column_count,
            column_count: self.row_count,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
        }
    }

    pub(crate) fn multiply_by(self, right: MatrixView) -> Matrix {
        let mut product = Matrix::new_zeroed(self.row_count, right.column_count);
        self.multiply_into(right, &mut product.values);
        product
    }

    /// Runs on one thread, so that the order of additions is fixed.
    pub(crate) fn multiply_into(self, right: MatrixView, product: &mut [f64]) {
        assert_eq!(self.column_count, right.row_count);
        assert_eq!(product.len(), self.row_count * right.column_count);
        // SAFETY: a view's shape and strides stay inside its slice, `product` has the product's
        // size, and as a unique borrow it overlaps neither factor.
        unsafe {
            gemm::gemm(
                self.row_count,
                right.column_count,
                self.column_count,
                product.as_mut_ptr(),
                1,
                right.column_count as isize,
                false,
                self.values.as_ptr(),
                self.column_stride,
                self.row_stride,
                right.values.as_ptr(),
                right.column_stride,
                right.row_stride,
                0.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

pub(crate) fn compute_dot_product(left: &[f64], right: &[f64]) -> f64 {
    // Independent sums let the compiler use vector instructions.
    let (left_blocks, left_remainder) = left.as_chunks::<8>();
    let (right_blocks, right_remainder) = right.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (left, right) in left_blocks.iter().zip(right_blocks) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f64>() + left_remainder.iter().zip(right_remainder).map(|(a, b)| a * b).sum::<f64>()
}

/// `target += factor * source`
pub(crate) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}
