use serde::{Deserialize, Serialize};

use crate::{Attributes, ClassFile, Error, Member, flags};

/// Reads the declarations of the class file `bytes`, without its method bodies.
pub fn read_header(bytes: &[u8]) -> Result<ClassHeader, Error> {
    ClassFile::parse(bytes)?.parse_header()
}

/// The declarations of a class. All class names are internal names, such as `a/b/C$D`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassHeader {
    pub name: String,
    /// The source-level access flags. For a nested class they come from `InnerClasses`.
    pub flags: u16,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub signature: Option<String>,
    pub nesting: Nesting,
    /// The simple and the internal name of each member class.
    pub member_classes: Vec<(String, String)>,
    pub fields: Vec<MemberHeader>,
    /// In class-file order, with constructors, the static initialiser and synthetic methods.
    pub methods: Vec<MemberHeader>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nesting {
    TopLevel,
    Member { outer: String, simple_name: String },
    Local { outer: Option<String>, simple_name: String },
    Anonymous { outer: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberHeader {
    pub name: String,
    pub descriptor: String,
    pub signature: Option<String>,
    pub flags: u16,
}

/// A row of the `InnerClasses` attribute.
struct InnerClass<'a> {
    name: &'a str,
    outer: Option<&'a str>,
    simple_name: Option<&'a str>,
    flags: u16,
}

impl<'a> ClassFile<'a> {
    pub fn parse_header(&self) -> Result<ClassHeader, Error> {
        const SUPER: u16 = 0x0020;
        let name = self.pool.get_name(self.name)?;
        let inner_classes = self.parse_inner_classes().unwrap_or_default();
        let declaring_row = inner_classes.iter().find(|row| row.name == name);
        let declared_flags = declaring_row.map_or(self.flags & !SUPER, |row| row.flags);
        let members = |members: &[Member<'a>]| -> Result<Vec<_>, Error> {
            members.iter().map(|member| self.parse_member_header(member)).collect()
        };
        let interfaces = self.interfaces.iter().map(|&index| self.pool.get_name(index).map(str::to_owned));
        Ok(ClassHeader {
            name: name.to_owned(),
            flags: declared_flags
                | (self.flags & flags::SYNTHETIC)
                | self.get_synthetic_flag(self.attributes),
            superclass: self.pool.get_optional_name(self.superclass)?.map(str::to_owned),
            interfaces: interfaces.collect::<Result<_, _>>()?,
            signature: self.find_text_attribute(self.attributes, "Signature").map(str::to_owned),
            nesting: declaring_row.map_or(Nesting::TopLevel, |row| self.compute_nesting(row)),
            member_classes: inner_classes
                .iter()
                .filter(|row| row.outer == Some(name) && row.name != name)
                .filter_map(|row| Some((row.simple_name?.to_owned(), row.name.to_owned())))
                .collect(),
            fields: members(&self.fields)?,
            methods: members(&self.methods)?,
        })
    }

    /// Returns the nested classes that this class declares or references, in class-file order.
    pub fn list_nested_class_names(&self) -> Vec<&str> {
        self.parse_inner_classes().into_iter().flatten().map(|row| row.name).collect()
    }

    fn parse_member_header(&self, member: &Member<'a>) -> Result<MemberHeader, Error> {
        Ok(MemberHeader {
            name: self.pool.get_text(member.name)?.to_owned(),
            descriptor: self.pool.get_text(member.descriptor)?.to_owned(),
            signature: self.find_text_attribute(member.attributes, "Signature").map(str::to_owned),
            flags: member.flags | self.get_synthetic_flag(member.attributes),
        })
    }

    /// Before Java 5, the `Synthetic` attribute marked what `ACC_SYNTHETIC` marks now.
    fn get_synthetic_flag(&self, attributes: Attributes<'a>) -> u16 {
        self.find_attribute(attributes, "Synthetic").map_or(0, |_| flags::SYNTHETIC)
    }

    fn parse_inner_classes(&self) -> Option<Vec<InnerClass<'_>>> {
        let rows = self.find_attribute(self.attributes, "InnerClasses")?.read_list(|row| {
            Ok(InnerClass {
                name: self.pool.get_name(row.read_u16()?)?,
                outer: self.pool.get_optional_name(row.read_u16()?)?,
                simple_name: self.pool.get_text(row.read_u16()?).ok().filter(|name| !name.is_empty()),
                flags: row.read_u16()?,
            })
        });
        rows.ok()
    }

    fn compute_nesting(&self, row: &InnerClass) -> Nesting {
        let enclosing_class = || {
            let index = self.find_attribute(self.attributes, "EnclosingMethod")?.read_u16().ok()?;
            self.pool.get_name(index).ok()
        };
        let outer = row.outer.or_else(enclosing_class).map(str::to_owned);
        match (outer, row.simple_name.map(str::to_owned)) {
            (Some(outer), Some(simple_name)) if row.outer.is_some() => Nesting::Member { outer, simple_name },
            (outer, Some(simple_name)) => Nesting::Local { outer, simple_name },
            (outer, None) => Nesting::Anonymous { outer },
        }
    }
}
