use std::borrow::Cow;

use crate::Error;
use crate::reader::Reader;

/// A class file's constants, looked up by index.
#[derive(Debug)]
pub struct ConstantPool<'a>(Vec<Entry<'a>>);

/// A symbolic reference to a field or method. `owner` may inherit the member instead of declaring it, and is
/// an array descriptor for a call on an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// An `invokedynamic` call site or a dynamic constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    /// An index into [`ClassFile::parse_bootstrap_methods`](crate::ClassFile::parse_bootstrap_methods), not checked.
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodHandle<'a> {
    /// The reference kind: 1 to 4 field access, 5 virtual, 6 static, 7 special, 8 constructor, 9 interface.
    pub kind: u8,
    pub member: MemberRef<'a>,
}

/// A value that code or a bootstrap method can load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    Null,
    Int(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    String(&'a str),
    /// An internal name, or an array's descriptor.
    Class(&'a str),
    MethodType(&'a str),
    MethodHandle(MethodHandle<'a>),
    Dynamic(DynamicRef<'a>),
}

#[derive(Debug)]
enum Entry<'a> {
    Unusable,
    Text(Cow<'a, str>),
    Int(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    /// A class, module or package.
    Named(u16),
    String(u16),
    Member(u16, u16),
    NameAndType(u16, u16),
    MethodHandle(u8, u16),
    MethodType(u16),
    Dynamic(u16, u16),
}

impl<'a> ConstantPool<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let count = usize::from(reader.read_u16()?);
        let mut entries = Vec::with_capacity(count.min(reader.0.len()));
        entries.push(Entry::Unusable);
        while entries.len() < count {
            let tag = reader.read_u8()?;
            entries.push(match tag {
                1 => {
                    let length = reader.read_u16()?;
                    let bytes = reader.read_bytes(length.into())?;
                    // Java strings may contain unpaired surrogates, which a Rust string cannot represent.
                    Entry::Text(
                        cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)),
                    )
                }
                3 => Entry::Int(reader.read_i32()?),
                4 => Entry::Float(f32::from_be_bytes(reader.read_array()?)),
                5 => Entry::Long(i64::from_be_bytes(reader.read_array()?)),
                6 => Entry::Double(f64::from_be_bytes(reader.read_array()?)),
                7 | 19 | 20 => Entry::Named(reader.read_u16()?),
                8 => Entry::String(reader.read_u16()?),
                9..=11 => Entry::Member(reader.read_u16()?, reader.read_u16()?),
                12 => Entry::NameAndType(reader.read_u16()?, reader.read_u16()?),
                15 => Entry::MethodHandle(reader.read_u8()?, reader.read_u16()?),
                16 => Entry::MethodType(reader.read_u16()?),
                17 | 18 => Entry::Dynamic(reader.read_u16()?, reader.read_u16()?),
                _ => return Err(Error::UnknownConstantKind(tag)),
            });
            if matches!(tag, 5 | 6) {
                entries.push(Entry::Unusable);
            }
        }
        Ok(Self(entries))
    }

    fn get_entry(&self, index: u16) -> &Entry<'a> {
        self.0.get(usize::from(index)).unwrap_or(&Entry::Unusable)
    }

    pub fn get_text(&self, index: u16) -> Result<&str, Error> {
        match self.get_entry(index) {
            Entry::Text(text) => Ok(text),
            _ => Err(Error::BadConstant(index)),
        }
    }

    /// The internal name of a class, module or package.
    pub fn get_name(&self, index: u16) -> Result<&str, Error> {
        match *self.get_entry(index) {
            Entry::Named(name) => self.get_text(name),
            _ => Err(Error::BadConstant(index)),
        }
    }

    /// Like [`Self::get_name`], but returns `None` for index 0.
    pub fn get_optional_name(&self, index: u16) -> Result<Option<&str>, Error> {
        (index != 0).then(|| self.get_name(index)).transpose()
    }

    pub(crate) fn get_name_and_type(&self, index: u16) -> Result<(&str, &str), Error> {
        match *self.get_entry(index) {
            Entry::NameAndType(name, descriptor) => Ok((self.get_text(name)?, self.get_text(descriptor)?)),
            _ => Err(Error::BadConstant(index)),
        }
    }

    pub fn get_member(&self, index: u16) -> Result<MemberRef<'_>, Error> {
        let Entry::Member(owner, member) = *self.get_entry(index) else {
            return Err(Error::BadConstant(index));
        };
        let (name, descriptor) = self.get_name_and_type(member)?;
        Ok(MemberRef { owner: self.get_name(owner)?, name, descriptor })
    }

    pub fn get_dynamic(&self, index: u16) -> Result<DynamicRef<'_>, Error> {
        let Entry::Dynamic(bootstrap, site) = *self.get_entry(index) else {
            return Err(Error::BadConstant(index));
        };
        let (name, descriptor) = self.get_name_and_type(site)?;
        Ok(DynamicRef { bootstrap, name, descriptor })
    }

    pub fn get_method_handle(&self, index: u16) -> Result<MethodHandle<'_>, Error> {
        match *self.get_entry(index) {
            Entry::MethodHandle(kind, member) => Ok(MethodHandle { kind, member: self.get_member(member)? }),
            _ => Err(Error::BadConstant(index)),
        }
    }

    pub fn get_constant(&self, index: u16) -> Result<Constant<'_>, Error> {
        Ok(match *self.get_entry(index) {
            Entry::Int(value) => Constant::Int(value),
            Entry::Float(value) => Constant::Float(value),
            Entry::Long(value) => Constant::Long(value),
            Entry::Double(value) => Constant::Double(value),
            Entry::String(text) => Constant::String(self.get_text(text)?),
            Entry::Named(name) => Constant::Class(self.get_text(name)?),
            Entry::MethodType(descriptor) => Constant::MethodType(self.get_text(descriptor)?),
            Entry::MethodHandle(..) => Constant::MethodHandle(self.get_method_handle(index)?),
            Entry::Dynamic(..) => Constant::Dynamic(self.get_dynamic(index)?),
            _ => return Err(Error::BadConstant(index)),
        })
    }
}
