//! Reads the output of `torch.save`: a zip archive with a pickled index and one entry per storage.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};

use anyhow::{Context, Result, ensure};
use zip::{CompressionMethod, ZipArchive};

use super::pickle::{self, TensorView};
use super::{TOKEN_EMBEDDINGS_ALIAS, Tensor, Tensors, is_encoder_tensor};

const MAX_INDEX_BYTES: usize = 4 << 20;

pub(super) fn read_tensors(file: File) -> Result<Tensors> {
    const INVALID_FORMAT: &str =
        "the file is truncated, or was not written by `torch.save` in PyTorch 1.6 or later";
    let file_length = file.metadata()?.len() as usize;
    let mut archive = ZipArchive::new(BufReader::new(file)).context(INVALID_FORMAT)?;
    let root = archive
        .file_names()
        .find_map(|name| Some(name.ok()?.strip_suffix("data.pkl")?.to_owned()))
        .context(INVALID_FORMAT)?;
    // Entries and views may overlap, so a small file could otherwise allocate any amount of memory.
    let (mut remaining_bytes, mut remaining_values) = (file_length, file_length / 2);
    let mut read_entry = |name: &str, bytes: &mut Vec<u8>| -> Result<()> {
        let mut entry = archive.by_name(&format!("{root}{name}")).context(INVALID_FORMAT)?;
        ensure!(entry.compression() == CompressionMethod::Stored, INVALID_FORMAT);
        bytes.clear();
        let length =
            entry.read_to_end(bytes).with_context(|| format!("the archive entry {name} is corrupt"))?;
        remaining_bytes = remaining_bytes.checked_sub(length).context(INVALID_FORMAT)?;
        Ok(())
    };

    let (mut index, mut bytes) = (Vec::new(), Vec::new());
    read_entry("data.pkl", &mut index)?;
    ensure!(
        index.len() <= MAX_INDEX_BYTES,
        "data.pkl has {} bytes, above the limit of {MAX_INDEX_BYTES}",
        index.len()
    );
    let views = pickle::read_state_dict(&index)?;

    let has_embeddings_alias = views.contains_key(TOKEN_EMBEDDINGS_ALIAS);
    let mut views_by_storage = BTreeMap::<_, Vec<_>>::new();
    for (name, view) in views.into_iter().filter(|(name, _)| is_encoder_tensor(name, has_embeddings_alias)) {
        views_by_storage.entry(view.storage).or_default().push((name, view));
    }
    let mut tensors = Tensors::new();
    for (storage, views) in views_by_storage {
        read_entry(&format!("data/{storage}"), &mut bytes)?;
        for (name, view) in views {
            let values = gather_values(&view, view.element_type.decode_values(&bytes), &mut remaining_values)
                .with_context(|| format!("the tensor {name} does not fit its storage"))?;
            tensors.insert(name.to_owned(), Tensor { shape: view.shape, values });
        }
    }
    Ok(tensors)
}

/// Returns the values of `view` in row-major order, or `None` if it exceeds `storage` or
/// `remaining_values`. Checkpoints converted from TensorFlow contain transposed views.
fn gather_values(view: &TensorView<'_>, storage: Vec<f32>, remaining_values: &mut usize) -> Option<Vec<f32>> {
    let (row_count, row_stride, column_count, column_stride) =
        match (view.shape.as_slice(), view.strides.as_slice()) {
            (&[column_count], &[column_stride]) => (1, column_count, column_count, column_stride),
            (&[row_count, column_count], &[row_stride, column_stride]) => {
                (row_count, row_stride, column_count, column_stride)
            }
            _ => return None,
        };
    let count = row_count.checked_mul(column_count)?;
    *remaining_values = remaining_values.checked_sub(count)?;
    if (view.offset, row_stride, column_stride, count) == (0, column_count, 1, storage.len()) {
        return Some(storage);
    }
    let get_value = |index: usize| {
        let row_start = (index / column_count).checked_mul(row_stride)?.checked_add(view.offset)?;
        storage.get((index % column_count).checked_mul(column_stride)?.checked_add(row_start)?).copied()
    };
    (0..count).map(get_value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkpoint::ElementType;

    fn gather_from_test_storage(offset: usize, shape: [usize; 2], strides: [usize; 2]) -> Option<Vec<f32>> {
        let view = TensorView {
            storage: "0",
            element_type: ElementType::F32,
            offset,
            shape: shape.into(),
            strides: strides.into(),
        };
        gather_values(&view, vec![0., 1., 2., 3., 4., 5., 6.], &mut 100)
    }

    #[test]
    fn gathers_transposed_view_in_row_major_order() {
        assert_eq!(gather_from_test_storage(1, [2, 3], [1, 2]).unwrap(), [1., 3., 5., 2., 4., 6.]);
    }

    #[test]
    fn rejects_view_larger_than_storage_or_file() {
        assert_eq!(gather_from_test_storage(2, [2, 3], [3, 1]), None);
        assert_eq!(gather_from_test_storage(0, [2, 3], [usize::MAX, 1]), None);
        assert_eq!(gather_from_test_storage(0, [1 << 20, 1 << 10], [0, 0]), None);
    }
}
