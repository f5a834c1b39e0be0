//! Corrects the entry count in the end record of a ZIP file (APPNOTE 4.3.12 to 4.3.16).
//!
//! The JVM reads every header in the central directory, but the `zip` crate reads only as many as the
//! end record declares. Obfuscators falsify that count, and archivers without ZIP64 wrap it at 65,536.

use std::ops::Range;

const HEADER_SIGNATURE: &[u8] = b"PK\x01\x02";
const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const ZIP64_END_SIGNATURE: &[u8] = b"PK\x06\x06";
const ZIP64_LOCATOR_SIGNATURE: &[u8] = b"PK\x06\x07";

// The record sizes without variable-length fields.
const HEADER_SIZE: usize = 46;
const END_SIZE: usize = 22;
const ZIP64_END_SIZE: usize = 56;
const ZIP64_LOCATOR_SIZE: usize = 20;

/// Returns a copy of `archive` with the actual entry count. Returns `None` if the declared count is
/// correct, or if `archive` has no valid central directory.
pub(crate) fn correct_entry_count(archive: &[u8]) -> Option<Vec<u8>> {
    let last_offset = archive.len().checked_sub(END_SIZE)?;
    let directory = (last_offset.saturating_sub(u16::MAX.into())..=last_offset)
        .rev()
        .find_map(|offset| CentralDirectory::from_end_record(archive, offset))?;
    let entry_count = count_headers(&archive[directory.range.clone()])?;
    (directory.declared_counts != [entry_count; 2])
        .then(|| [&archive[..directory.range.end], &directory.encode_end_records(entry_count)].concat())
}

struct CentralDirectory {
    range: Range<usize>,
    /// The start of `range`, excluding any data before the archive, such as a launch script.
    declared_offset: u64,
    /// The entry count of this disk and that of all disks.
    declared_counts: [u64; 2],
}

impl CentralDirectory {
    /// Returns `None` unless an end record is at `end_offset` and a central directory precedes it.
    fn from_end_record(archive: &[u8], end_offset: usize) -> Option<Self> {
        let has_signature = |offset: usize, signature| archive[offset..].starts_with(signature);
        if !has_signature(end_offset, END_SIGNATURE) {
            return None;
        }
        let zip64_offset = end_offset.checked_sub(ZIP64_END_SIZE + ZIP64_LOCATOR_SIZE).filter(|&offset| {
            has_signature(offset, ZIP64_END_SIGNATURE)
                && has_signature(offset + ZIP64_END_SIZE, ZIP64_LOCATOR_SIGNATURE)
        });
        let (record_offset, fields) = match zip64_offset {
            Some(offset) => (offset, [24..32, 32..40, 40..48, 48..56]),
            None => (end_offset, [8..10, 10..12, 12..16, 16..20]),
        };
        let [disk_count, total_count, size, declared_offset] =
            fields.map(|field| decode_integer(&archive[record_offset..][field]));
        let start = record_offset.checked_sub(size.try_into().ok()?)?;
        (has_signature(start, HEADER_SIGNATURE) && declared_offset <= start as u64).then_some(Self {
            range: start..record_offset,
            declared_offset,
            declared_counts: [disk_count, total_count],
        })
    }

    /// Uses ZIP64, because `entry_count` may not fit in 16 bits.
    fn encode_end_records(&self, entry_count: u64) -> Vec<u8> {
        const ZIP64_VERSION: u16 = 45;
        let size = self.range.len() as u64;
        [
            ZIP64_END_SIGNATURE,
            // The record's size excludes its signature and this field.
            &(ZIP64_END_SIZE as u64 - 12).to_le_bytes(),
            [ZIP64_VERSION; 2].map(u16::to_le_bytes).as_flattened(),
            // The two disk numbers.
            &[0; 8],
            [entry_count, entry_count, size, self.declared_offset].map(u64::to_le_bytes).as_flattened(),
            ZIP64_LOCATOR_SIGNATURE,
            // The disk number and offset of the ZIP64 end record, and the number of disks.
            &[0; 4],
            &(self.declared_offset + size).to_le_bytes(),
            &1_u32.to_le_bytes(),
            END_SIGNATURE,
            // The two disk numbers, the four fields that ZIP64 replaces, and the comment length.
            &[0; 4],
            &[0xff; 12],
            &[0; 2],
        ]
        .concat()
    }
}

/// Returns `None` unless `directory` consists of complete headers.
fn count_headers(mut directory: &[u8]) -> Option<u64> {
    let mut header_count = 0;
    while !directory.is_empty() {
        let header =
            directory.split_off(..HEADER_SIZE).filter(|header| header.starts_with(HEADER_SIGNATURE))?;
        // The lengths of the name, the extra field and the comment.
        let variable_size: u64 = header[28..34].chunks(2).map(decode_integer).sum();
        directory.split_off(..variable_size as usize)?;
        header_count += 1;
    }
    Some(header_count)
}

/// Decodes a little-endian integer of at most 8 bytes.
fn decode_integer(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
