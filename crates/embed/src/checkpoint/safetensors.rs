//! Reads a safetensors file one tensor at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use safetensors::tensor::{Dtype, Metadata};

use super::{ElementType, TOKEN_EMBEDDINGS_ALIAS, Tensor, Tensors, is_encoder_tensor};

pub(super) fn read_tensors(mut file: File) -> Result<Tensors> {
    const INVALID_FORMAT: &str = "the file is truncated, or not in the safetensors format";
    let file_length = file.metadata()?.len();
    let mut header_length = [0; 8];
    file.read_exact(&mut header_length).context(INVALID_FORMAT)?;
    let header_length = u64::from_le_bytes(header_length);
    ensure!(header_length < file_length, INVALID_FORMAT);
    let mut bytes = vec![0; header_length as usize];
    file.read_exact(&mut bytes).context(INVALID_FORMAT)?;
    let header: Metadata = serde_json::from_slice(&bytes).context(INVALID_FORMAT)?;
    let data_start = 8 + header_length;
    ensure!(file_length - data_start == header.data_len() as u64, INVALID_FORMAT);

    let has_embeddings_alias = header.info(TOKEN_EMBEDDINGS_ALIAS).is_some();
    let mut tensors = Tensors::new();
    for name in header.offset_keys() {
        let Some(info) = header.info(&name).filter(|_| is_encoder_tensor(&name, has_embeddings_alias)) else {
            continue;
        };
        let element_type = match info.dtype {
            Dtype::F32 => ElementType::F32,
            Dtype::F16 => ElementType::F16,
            Dtype::BF16 => ElementType::Bf16,
            other => bail!("the tensor {name} has the data type {other:?}, expected F32, F16 or BF16"),
        };
        let (start, end) = info.data_offsets;
        bytes.resize(end - start, 0);
        file.seek(SeekFrom::Start(data_start + start as u64))?;
        file.read_exact(&mut bytes)?;
        tensors
            .insert(name, Tensor { shape: info.shape.clone(), values: element_type.decode_values(&bytes) });
    }
    Ok(tensors)
}
