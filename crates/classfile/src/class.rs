use crate::code::Code;
use crate::reader::Reader;
use crate::{Constant, ConstantPool, Error, MethodHandle};

/// A class file whose attributes, method bodies included, are decoded on demand.
#[derive(Debug)]
pub struct ClassFile<'a> {
    pub pool: ConstantPool<'a>,
    pub(crate) flags: u16,
    pub(crate) name: u16,
    pub(crate) superclass: u16,
    pub(crate) interfaces: Vec<u16>,
    /// In the order of [`ClassHeader::fields`](crate::ClassHeader::fields).
    pub fields: Vec<Member<'a>>,
    /// In the order of [`ClassHeader::methods`](crate::ClassHeader::methods).
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

/// A field or method. `name` and `descriptor` are for [`ConstantPool::get_text`].
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub flags: u16,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

/// An undecoded table of attributes.
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'a>(&'a [u8]);

/// An entry of `BootstrapMethods`: the method and arguments that link an `invokedynamic` call site.
#[derive(Clone, Debug, PartialEq)]
pub struct Bootstrap<'a> {
    pub method: MethodHandle<'a>,
    pub arguments: Vec<Constant<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub name: String,
    pub requires_transitively: Vec<String>,
    /// The internal names of the packages that the module exports without qualification.
    pub exports: Vec<String>,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let reader = &mut Reader(bytes);
        if reader.read_array() != Ok([0xCA, 0xFE, 0xBA, 0xBE]) {
            return Err(Error::NotAClassFile);
        }
        let _version = reader.read_i32()?;
        Ok(Self {
            pool: ConstantPool::read(reader)?,
            flags: reader.read_u16()?,
            name: reader.read_u16()?,
            superclass: reader.read_u16()?,
            interfaces: reader.read_list(Reader::read_u16)?,
            fields: reader.read_list(Member::read)?,
            methods: reader.read_list(Member::read)?,
            attributes: Attributes::read(reader)?,
        })
    }

    /// Parses the `Code` attribute of `method`. Returns `None` for an abstract or native method.
    pub fn parse_code(&self, method: &Member<'a>) -> Result<Option<Code<'_>>, Error> {
        self.find_attribute(method.attributes, "Code").map(|body| Code::read(body, &self.pool)).transpose()
    }

    /// Returns the `ConstantValue` attribute of `field`.
    pub fn get_constant_value(&self, field: &Member<'a>) -> Option<Constant<'_>> {
        self.pool.get_constant(self.find_attribute(field.attributes, "ConstantValue")?.read_u16().ok()?).ok()
    }

    /// Returns the `SourceFile` attribute: a file name without a directory.
    pub fn get_source_file(&self) -> Option<&str> {
        self.find_text_attribute(self.attributes, "SourceFile")
    }

    /// The name and descriptor of the method that declares this local or anonymous class.
    pub fn get_enclosing_method(&self) -> Option<(&str, &str)> {
        let mut body = self.find_attribute(self.attributes, "EnclosingMethod")?;
        let _class = body.read_u16().ok()?;
        self.pool.get_name_and_type(body.read_u16().ok()?).ok()
    }

    pub fn parse_bootstrap_methods(&self) -> Result<Vec<Bootstrap<'_>>, Error> {
        let Some(mut body) = self.find_attribute(self.attributes, "BootstrapMethods") else {
            return Ok(Vec::new());
        };
        body.read_list(|entry| {
            Ok(Bootstrap {
                method: self.pool.get_method_handle(entry.read_u16()?)?,
                arguments: entry.read_list(|argument| self.pool.get_constant(argument.read_u16()?))?,
            })
        })
    }

    /// The module that a `module-info` class declares.
    pub fn parse_module(&self) -> Result<Option<Module>, Error> {
        const TRANSITIVE: u16 = 0x0020;
        let Some(mut body) = self.find_attribute(self.attributes, "Module") else { return Ok(None) };
        let name = self.pool.get_name(body.read_u16()?)?.to_owned();
        let _flags_and_version = body.read_bytes(4)?;
        let requires = body.read_list(|entry| {
            let (module, flags, _version) =
                (self.pool.get_name(entry.read_u16()?)?, entry.read_u16()?, entry.read_u16()?);
            Ok((flags & TRANSITIVE != 0).then(|| module.to_owned()))
        })?;
        let exports = body.read_list(|entry| {
            let (package, _flags) = (self.pool.get_name(entry.read_u16()?)?, entry.read_u16()?);
            Ok(entry.read_list(Reader::read_u16)?.is_empty().then(|| package.to_owned()))
        })?;
        let flatten_names = |names: Vec<Option<String>>| names.into_iter().flatten().collect();
        Ok(Some(Module {
            name,
            requires_transitively: flatten_names(requires),
            exports: flatten_names(exports),
        }))
    }

    pub(crate) fn find_attribute(&self, attributes: Attributes<'a>, name: &str) -> Option<Reader<'a>> {
        attributes.filter_by_name(name, &self.pool).next().map(Reader)
    }

    pub(crate) fn find_text_attribute(&self, attributes: Attributes<'a>, name: &str) -> Option<&str> {
        self.pool.get_text(self.find_attribute(attributes, name)?.read_u16().ok()?).ok()
    }
}

impl<'a> Member<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        Ok(Self {
            flags: reader.read_u16()?,
            name: reader.read_u16()?,
            descriptor: reader.read_u16()?,
            attributes: Attributes::read(reader)?,
        })
    }
}

impl<'a> Attributes<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let count = reader.read_u16()?;
        let start = reader.0;
        for _ in 0..count {
            reader.read_u16()?;
            reader.read_block()?;
        }
        Ok(Self(&start[..start.len() - reader.0.len()]))
    }

    /// Returns the bytes of each attribute named `name`.
    pub fn filter_by_name(self, name: &str, pool: &ConstantPool) -> impl Iterator<Item = &'a [u8]> {
        let mut reader = Reader(self.0);
        std::iter::from_fn(move || Some((reader.read_u16().ok()?, reader.read_block().ok()?)))
            .filter_map(move |(index, body)| (pool.get_text(index) == Ok(name)).then_some(body))
    }
}
