//! Reads the pickle of a PyTorch state dict as plain data.
//!
//! A pickle is a program for a stack machine that can call any Python function. This reader calls
//! nothing: it recognizes the few constructors that a state dict refers to, and rejects all others.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail};

use super::ElementType;

const CORRUPT_PICKLE: &str = "data.pkl is corrupt";

/// The location and layout of a tensor's values in a storage.
#[derive(Debug, PartialEq)]
pub(super) struct TensorView<'a> {
    pub storage: &'a str,
    pub element_type: ElementType,
    pub offset: usize,
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
}

/// Returns the floating-point tensors of the pickled dictionary, by name.
pub(super) fn read_state_dict(pickle: &[u8]) -> Result<BTreeMap<&str, TensorView<'_>>> {
    let mut unpickler = Unpickler { input: pickle, ..Unpickler::default() };
    let result = unpickler.run_to_stop()?;
    let Value::Dict(items) = &unpickler.values[result] else {
        bail!("data.pkl: expected a state dict at the top level")
    };
    let entries = items.as_chunks().0.iter();
    Ok(entries
        .filter_map(|&[name, tensor]| Some((unpickler.get_text(name)?, unpickler.get_view(tensor)?)))
        .collect())
}

/// An index into [`Unpickler::values`]. Sharing by index keeps memory in proportion to the input.
type ValueId = usize;

enum Value<'a> {
    Size(usize),
    Text(&'a str),
    Tuple(Vec<ValueId>),
    /// Alternating keys and values.
    Dict(Vec<ValueId>),
    Constructor(Constructor),
    StorageType(ElementType),
    /// The tuple of arguments to `_rebuild_tensor_v2`.
    Tensor(ValueId),
    Ignored,
}

#[derive(Clone, Copy)]
enum Constructor {
    Dict,
    Tensor,
    Parameter,
}

#[derive(Default)]
struct Unpickler<'a> {
    input: &'a [u8],
    values: Vec<Value<'a>>,
    stack: Vec<ValueId>,
    marks: Vec<usize>,
    memo: HashMap<usize, ValueId>,
}

impl<'a> Unpickler<'a> {
    fn run_to_stop(&mut self) -> Result<ValueId> {
        loop {
            match self.read_integer(1)? as u8 {
                b'.' => return self.peek_value(),
                opcode => self.execute_opcode(opcode)?,
            }
        }
    }

    /// The comments give the opcodes' names in Python's `pickletools`.
    fn execute_opcode(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            0x80 => _ = self.read_bytes(1)?,                       // PROTO
            0x95 => _ = self.read_bytes(8)?,                       // FRAME
            b'(' => self.marks.push(self.stack.len()),             // MARK
            b'N' | 0x88 | 0x89 => self.push_value(Value::Ignored), // NONE, NEWTRUE, NEWFALSE
            b'K' => self.push_size(1)?,                            // BININT1
            b'M' => self.push_size(2)?,                            // BININT2
            b'J' => self.push_size(4)?,                            // BININT
            0x8a => self.read_integer(1).and_then(|length| self.push_size(length))?, // LONG1
            0x8c => self.push_text(1)?,                            // SHORT_BINUNICODE
            b'X' => self.push_text(4)?,                            // BINUNICODE
            b')' => self.push_value(Value::Tuple(Vec::new())),     // EMPTY_TUPLE
            b'}' => self.push_value(Value::Dict(Vec::new())),      // EMPTY_DICT
            b't' => self.pop_to_mark().map(|items| self.push_value(Value::Tuple(items)))?, // TUPLE
            // TUPLE1, TUPLE2, TUPLE3
            0x85..=0x87 => self
                .pop_values(usize::from(opcode - 0x84))
                .map(|items| self.push_value(Value::Tuple(items)))?,
            b's' => self.pop_values(2).and_then(|items| self.extend_dict(items))?, // SETITEM
            b'u' => self.pop_to_mark().and_then(|items| self.extend_dict(items))?, // SETITEMS
            b'q' => self.read_integer(1).and_then(|slot| self.store_memo(slot))?,  // BINPUT
            b'r' => self.read_integer(4).and_then(|slot| self.store_memo(slot))?,  // LONG_BINPUT
            0x94 => self.store_memo(self.memo.len())?,                             // MEMOIZE
            b'h' => self.read_integer(1).and_then(|slot| self.load_memo(slot))?,   // BINGET
            b'j' => self.read_integer(4).and_then(|slot| self.load_memo(slot))?,   // LONG_BINGET
            b'Q' => {} // BINPERSID: the tuple that identifies a storage represents it.
            b'b' => _ = self.pop_values(1)?, // BUILD: sets a state dict's `_metadata`, which is unused.
            b'R' => self.pop_values(2).and_then(|call| self.apply_constructor(call[0], call[1]))?, // REDUCE
            // GLOBAL
            b'c' => {
                let (module, name) = (self.read_line()?, self.read_line()?);
                self.push_value(resolve_global(module, name)?);
            }
            // STACK_GLOBAL
            0x93 => {
                let path = self.pop_values(2)?;
                let (module, name) =
                    self.get_text(path[0]).zip(self.get_text(path[1])).context(CORRUPT_PICKLE)?;
                self.push_value(resolve_global(module, name)?);
            }
            _ => bail!("data.pkl: expected a state dict, found the pickle opcode {opcode:#04x}"),
        }
        Ok(())
    }

    fn apply_constructor(&mut self, constructor: ValueId, arguments: ValueId) -> Result<()> {
        match (&self.values[constructor], self.get_tuple(arguments)) {
            (Value::Constructor(Constructor::Dict), Some([])) => self.push_value(Value::Dict(Vec::new())),
            (Value::Constructor(Constructor::Tensor), _) => self.push_value(Value::Tensor(arguments)),
            (Value::Constructor(Constructor::Parameter), Some(&[tensor, ..])) => self.stack.push(tensor),
            _ => bail!(CORRUPT_PICKLE),
        }
        Ok(())
    }

    fn extend_dict(&mut self, items: Vec<ValueId>) -> Result<()> {
        let top = self.peek_value()?;
        let Value::Dict(dict) = &mut self.values[top] else { bail!(CORRUPT_PICKLE) };
        dict.extend(items);
        Ok(())
    }

    fn store_memo(&mut self, slot: usize) -> Result<()> {
        self.memo.insert(slot, self.peek_value()?);
        Ok(())
    }

    fn load_memo(&mut self, slot: usize) -> Result<()> {
        self.stack.push(*self.memo.get(&slot).context(CORRUPT_PICKLE)?);
        Ok(())
    }

    fn push_value(&mut self, value: Value<'a>) {
        self.stack.push(self.values.len());
        self.values.push(value);
    }

    fn push_size(&mut self, byte_count: usize) -> Result<()> {
        self.read_integer(byte_count).map(|size| self.push_value(Value::Size(size)))
    }

    fn push_text(&mut self, length_byte_count: usize) -> Result<()> {
        let length = self.read_integer(length_byte_count)?;
        let text = str::from_utf8(self.read_bytes(length)?).context(CORRUPT_PICKLE)?;
        self.push_value(Value::Text(text));
        Ok(())
    }

    fn peek_value(&self) -> Result<ValueId> {
        self.stack.last().copied().context(CORRUPT_PICKLE)
    }

    fn pop_values(&mut self, count: usize) -> Result<Vec<ValueId>> {
        let start = self.stack.len().checked_sub(count).context(CORRUPT_PICKLE)?;
        Ok(self.stack.split_off(start))
    }

    fn pop_to_mark(&mut self) -> Result<Vec<ValueId>> {
        let count = self.marks.pop().and_then(|mark| self.stack.len().checked_sub(mark));
        self.pop_values(count.context(CORRUPT_PICKLE)?)
    }

    fn read_bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.input.split_off(..count).context(CORRUPT_PICKLE)
    }

    fn read_integer(&mut self, byte_count: usize) -> Result<usize> {
        Ok(self.read_bytes(byte_count)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn read_line(&mut self) -> Result<&'a str> {
        let length = self.input.iter().position(|&byte| byte == b'\n').context(CORRUPT_PICKLE)?;
        str::from_utf8(&self.read_bytes(length + 1)?[..length]).context(CORRUPT_PICKLE)
    }

    fn get_view(&self, tensor: ValueId) -> Option<TensorView<'a>> {
        let Value::Tensor(arguments) = self.values[tensor] else { return None };
        let &[storage, offset, shape, strides, ..] = self.get_tuple(arguments)? else { return None };
        let &[_, storage_type, key, ..] = self.get_tuple(storage)? else { return None };
        let Value::StorageType(element_type) = self.values[storage_type] else { return None };
        let size = |id: ValueId| if let Value::Size(size) = self.values[id] { Some(size) } else { None };
        // T5 has vectors and matrices only.
        let sizes = |id| {
            self.get_tuple(id)
                .filter(|sizes| sizes.len() <= 2)?
                .iter()
                .copied()
                .map(size)
                .collect::<Option<_>>()
        };
        Some(TensorView {
            storage: self.get_text(key)?,
            element_type,
            offset: size(offset)?,
            shape: sizes(shape)?,
            strides: sizes(strides)?,
        })
    }

    fn get_text(&self, id: ValueId) -> Option<&'a str> {
        if let Value::Text(text) = self.values[id] { Some(text) } else { None }
    }

    fn get_tuple(&self, id: ValueId) -> Option<&[ValueId]> {
        if let Value::Tuple(items) = &self.values[id] { Some(items) } else { None }
    }
}

fn resolve_global(module: &str, name: &str) -> Result<Value<'static>> {
    Ok(match (module, name) {
        ("collections", "OrderedDict") => Value::Constructor(Constructor::Dict),
        ("torch._utils", "_rebuild_tensor_v2") => Value::Constructor(Constructor::Tensor),
        ("torch._utils", "_rebuild_parameter") => Value::Constructor(Constructor::Parameter),
        ("torch", "FloatStorage") => Value::StorageType(ElementType::F32),
        ("torch", "HalfStorage") => Value::StorageType(ElementType::F16),
        ("torch", "BFloat16Storage") => Value::StorageType(ElementType::Bf16),
        ("torch", "LongStorage") => Value::Ignored,
        _ => bail!(
            "data.pkl refers to {:?}, which is not allowed in a state dict of f32, f16 or bf16 tensors",
            format!("{module}.{name}")
        ),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `{"w": <a transposed 2 by 300 view, 7 values into storage "0">}`
    const STATE_DICT: &[u8] = b"\x80\x02ccollections\nOrderedDict\nq\x00)R\x8c\x01w\
        ctorch._utils\n_rebuild_tensor_v2\n((\x8c\x07storagectorch\nFloatStorage\n\x8c\x010\x8c\x03cpuM_\x02tQ\
        K\x07K\x02M,\x01\x86K\x01K\x02\x86\x89h\x00)RtRs}b.";

    #[test]
    fn reads_state_dict() {
        let view = TensorView {
            storage: "0",
            element_type: ElementType::F32,
            offset: 7,
            shape: vec![2, 300],
            strides: vec![1, 2],
        };
        assert_eq!(read_state_dict(STATE_DICT).unwrap(), BTreeMap::from([("w", view)]));
    }

    #[test]
    fn rejects_other_callable_by_name() {
        for pickle in [b"cbuiltins\nprint\n)R.".as_slice(), b"\x8c\x08builtins\x8c\x05print\x93)R."] {
            assert!(read_state_dict(pickle).unwrap_err().to_string().contains("builtins.print"));
        }
    }

    #[test]
    fn rejects_truncated_pickle() {
        for length in 0..STATE_DICT.len() {
            assert!(read_state_dict(&STATE_DICT[..length]).is_err());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn reads_at_most_one_tensor_from_mutated_pickle(
            changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
        ) {
            let mut pickle = STATE_DICT.to_vec();
            for (position, byte) in changes {
                *position.get_mut(&mut pickle) = byte;
            }
            prop_assert!(read_state_dict(&pickle).map_or(true, |tensors| tensors.len() <= 1));
        }
    }
}
