use crate::Error;

/// A cursor over big-endian bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn read_bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or(Error::Truncated)
    }

    pub(crate) fn read_array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Error::Truncated)?;
        self.0 = rest;
        Ok(*first)
    }

    pub(crate) fn read_u8(&mut self) -> Result<u8, Error> {
        self.read_array().map(u8::from_be_bytes)
    }

    pub(crate) fn read_u16(&mut self) -> Result<u16, Error> {
        self.read_array().map(u16::from_be_bytes)
    }

    pub(crate) fn read_i32(&mut self) -> Result<i32, Error> {
        self.read_array().map(i32::from_be_bytes)
    }

    /// Reads a `u32` length followed by that many bytes.
    pub(crate) fn read_block(&mut self) -> Result<&'a [u8], Error> {
        let length = self.read_array().map(u32::from_be_bytes)?;
        self.read_bytes(length as usize)
    }

    /// Reads a `u16` count followed by that many items, each with `read_item`.
    pub(crate) fn read_list<T>(
        &mut self,
        mut read_item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let count = self.read_u16()?;
        let mut items = Vec::with_capacity(self.0.len().min(count.into()));
        for _ in 0..count {
            items.push(read_item(self)?);
        }
        Ok(items)
    }
}
