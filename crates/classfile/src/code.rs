//! Decodes method bodies, and groups the JVM's 202 opcodes by operation.

use crate::reader::Reader;
use crate::{Attributes, Constant, ConstantPool, DynamicRef, Error, MemberRef};

/// A method's `Code` attribute. Offsets are in bytes from the start of the bytecode.
#[derive(Debug)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub handlers: Vec<Handler<'a>>,
    bytes: &'a [u8],
    attributes: Attributes<'a>,
    pool: &'a ConstantPool<'a>,
}

/// An exception table entry: an exception thrown in `start..end` transfers control to `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler<'a> {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    /// The internal name of the caught class. `None` for `finally`.
    pub catches: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction<'a> {
    pub offset: u32,
    /// The JVM opcode, which distinguishes instructions with the same [`Operation`]. Never `wide`.
    pub opcode: u8,
    pub operation: Operation<'a>,
}

/// Sizes are in stack slots; `long` and `double` take two. Jump targets are byte offsets, which in a corrupt
/// class may not be at an instruction boundary.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation<'a> {
    Nop,
    Push(Constant<'a>),
    Load {
        local: u16,
        size: u8,
    },
    Store {
        local: u16,
        size: u8,
    },
    Increment {
        local: u16,
        by: i16,
    },
    ArrayLoad {
        size: u8,
    },
    ArrayStore {
        size: u8,
    },
    ArrayLength,
    Pop {
        size: u8,
    },
    /// Copies the top `size` slots, and puts the copy `below` slots under them.
    Duplicate {
        size: u8,
        below: u8,
    },
    Swap,
    /// Arithmetic, a conversion or a three-way comparison.
    Compute {
        pops: u8,
        pushes: u8,
    },
    /// A conditional jump that pops one or two one-slot operands.
    Branch {
        operands: u8,
        target: u32,
    },
    Goto(u32),
    CallSubroutine(u32),
    ReturnFromSubroutine {
        local: u16,
    },
    Switch {
        cases: Vec<(i32, u32)>,
        default: u32,
    },
    Return {
        size: u8,
    },
    GetField {
        field: MemberRef<'a>,
        is_static: bool,
    },
    PutField {
        field: MemberRef<'a>,
        is_static: bool,
    },
    Invoke {
        method: MemberRef<'a>,
        kind: InvokeKind,
    },
    InvokeDynamic(DynamicRef<'a>),
    New(&'a str),
    /// Pops `dimensions` lengths. `class` is the element's name for `anewarray`, and otherwise the
    /// array's descriptor.
    NewArray {
        class: &'a str,
        dimensions: u8,
    },
    Throw,
    Cast(&'a str),
    InstanceOf(&'a str),
    MonitorEnter,
    MonitorExit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
}

impl<'a> Code<'a> {
    pub(crate) fn read(mut reader: Reader<'a>, pool: &'a ConstantPool<'a>) -> Result<Self, Error> {
        Ok(Self {
            max_stack: reader.read_u16()?,
            max_locals: reader.read_u16()?,
            bytes: reader.read_block()?,
            handlers: reader.read_list(|row| {
                Ok(Handler {
                    start: row.read_u16()?.into(),
                    end: row.read_u16()?.into(),
                    target: row.read_u16()?.into(),
                    catches: pool.get_optional_name(row.read_u16()?)?,
                })
            })?,
            attributes: Attributes::read(&mut reader)?,
            pool,
        })
    }

    pub fn decode_instructions(&self) -> Result<Vec<Instruction<'a>>, Error> {
        if self.bytes.len() > usize::from(u16::MAX) {
            return Err(Error::MethodTooLong);
        }
        let mut reader = Reader(self.bytes);
        let mut instructions = Vec::with_capacity(self.bytes.len() / 2);
        while !reader.0.is_empty() {
            let offset = (self.bytes.len() - reader.0.len()) as u32;
            instructions.push(decode_instruction(&mut reader, offset, self.pool)?);
        }
        Ok(instructions)
    }

    /// Returns `(start offset, line number)` pairs, sorted by offset. Empty without a `LineNumberTable`.
    pub fn collect_line_numbers(&self) -> Vec<(u32, u32)> {
        let tables = self.attributes.filter_by_name("LineNumberTable", self.pool);
        let rows = tables.flat_map(|table| {
            Reader(table).read_list(|row| Ok((row.read_u16()?.into(), row.read_u16()?.into())))
        });
        let mut lines: Vec<_> = rows.flatten().collect();
        lines.sort_unstable();
        lines
    }
}

fn decode_instruction<'a>(
    reader: &mut Reader,
    offset: u32,
    pool: &'a ConstantPool,
) -> Result<Instruction<'a>, Error> {
    use Operation::*;
    const WIDE: u8 = 196;
    const PRIMITIVE_ARRAYS: [&str; 8] = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];

    let first = reader.read_u8()?;
    let is_wide = first == WIDE;
    let opcode = if is_wide { reader.read_u8()? } else { first };
    let local =
        |reader: &mut Reader| if is_wide { reader.read_u16() } else { reader.read_u8().map(u16::from) };
    let read_short_target = |reader: &mut Reader| {
        reader.read_u16().map(|delta| offset.wrapping_add_signed((delta as i16).into()))
    };
    let read_wide_target =
        |reader: &mut Reader| reader.read_i32().map(|delta| offset.wrapping_add_signed(delta));
    // Typed opcodes come in the order int, long, float, double, reference, byte, char, short.
    let size = |kind: u8| if kind == 1 || kind == 3 { 2 } else { 1 };

    let operation = match opcode {
        0 => Nop,
        1 => Push(Constant::Null),
        2..=8 => Push(Constant::Int(i32::from(opcode) - 3)),
        9..=10 => Push(Constant::Long((opcode - 9).into())),
        11..=13 => Push(Constant::Float((opcode - 11).into())),
        14..=15 => Push(Constant::Double((opcode - 14).into())),
        16 => Push(Constant::Int((reader.read_u8()? as i8).into())),
        17 => Push(Constant::Int((reader.read_u16()? as i16).into())),
        18 => Push(pool.get_constant(reader.read_u8()?.into())?),
        19..=20 => Push(pool.get_constant(reader.read_u16()?)?),
        21..=25 => Load { local: local(reader)?, size: size(opcode - 21) },
        26..=45 => Load { local: ((opcode - 26) % 4).into(), size: size((opcode - 26) / 4) },
        46..=53 => ArrayLoad { size: size(opcode - 46) },
        54..=58 => Store { local: local(reader)?, size: size(opcode - 54) },
        59..=78 => Store { local: ((opcode - 59) % 4).into(), size: size((opcode - 59) / 4) },
        79..=86 => ArrayStore { size: size(opcode - 79) },
        87..=88 => Pop { size: opcode - 86 },
        89..=94 => Duplicate { size: (opcode - 89) / 3 + 1, below: (opcode - 89) % 3 },
        95 => Swap,
        96..=115 => Compute { pops: 2 * size(opcode % 4), pushes: size(opcode % 4) },
        116..=119 => Compute { pops: size(opcode % 4), pushes: size(opcode % 4) },
        120..=125 => Compute { pops: size(opcode % 2) + 1, pushes: size(opcode % 2) },
        126..=131 => Compute { pops: 2 * size(opcode % 2), pushes: size(opcode % 2) },
        132 => Increment {
            local: local(reader)?,
            by: if is_wide { reader.read_u16()? as i16 } else { (reader.read_u8()? as i8).into() },
        },
        133..=144 => {
            // Each of the four numeric types converts to the other three, in order.
            let (from, other) = ((opcode - 133) / 3, (opcode - 133) % 3);
            Compute { pops: size(from), pushes: size(other + u8::from(other >= from)) }
        }
        145..=147 => Compute { pops: 1, pushes: 1 },
        148 | 151 | 152 => Compute { pops: 4, pushes: 1 },
        149..=150 => Compute { pops: 2, pushes: 1 },
        153..=158 | 198..=199 => Branch { operands: 1, target: read_short_target(reader)? },
        159..=166 => Branch { operands: 2, target: read_short_target(reader)? },
        167 => Goto(read_short_target(reader)?),
        168 => CallSubroutine(read_short_target(reader)?),
        169 => ReturnFromSubroutine { local: local(reader)? },
        170..=171 => {
            let _padding = reader.read_bytes(3 - offset as usize % 4)?;
            let default = read_wide_target(reader)?;
            let cases: Result<_, Error> = if opcode == 170 {
                (reader.read_i32()?..=reader.read_i32()?)
                    .map(|key| Ok((key, read_wide_target(reader)?)))
                    .collect()
            } else {
                (0..reader.read_i32()?).map(|_| Ok((reader.read_i32()?, read_wide_target(reader)?))).collect()
            };
            Switch { cases: cases?, default }
        }
        172..=176 => Return { size: size(opcode - 172) },
        177 => Return { size: 0 },
        178 | 180 => GetField { field: pool.get_member(reader.read_u16()?)?, is_static: opcode == 178 },
        179 | 181 => PutField { field: pool.get_member(reader.read_u16()?)?, is_static: opcode == 179 },
        182 => Invoke { method: pool.get_member(reader.read_u16()?)?, kind: InvokeKind::Virtual },
        183 => Invoke { method: pool.get_member(reader.read_u16()?)?, kind: InvokeKind::Special },
        184 => Invoke { method: pool.get_member(reader.read_u16()?)?, kind: InvokeKind::Static },
        185..=186 => {
            let (index, _unused) = (reader.read_u16()?, reader.read_u16()?);
            match opcode {
                185 => Invoke { method: pool.get_member(index)?, kind: InvokeKind::Interface },
                _ => InvokeDynamic(pool.get_dynamic(index)?),
            }
        }
        187 => New(pool.get_name(reader.read_u16()?)?),
        188 => {
            let class = PRIMITIVE_ARRAYS.get(usize::from(reader.read_u8()?.wrapping_sub(4)));
            NewArray { class: class.ok_or(Error::BadInstruction(opcode))?, dimensions: 1 }
        }
        189 => NewArray { class: pool.get_name(reader.read_u16()?)?, dimensions: 1 },
        190 => ArrayLength,
        191 => Throw,
        192 => Cast(pool.get_name(reader.read_u16()?)?),
        193 => InstanceOf(pool.get_name(reader.read_u16()?)?),
        194 => MonitorEnter,
        195 => MonitorExit,
        197 => NewArray { class: pool.get_name(reader.read_u16()?)?, dimensions: reader.read_u8()? },
        200 => Goto(read_wide_target(reader)?),
        201 => CallSubroutine(read_wide_target(reader)?),
        _ => return Err(Error::BadInstruction(opcode)),
    };
    Ok(Instruction { offset, opcode, operation })
}
