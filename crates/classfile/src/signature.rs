//! Parses generic signatures (JVMS 4.7.9.1) and descriptors, whose grammar is a subset.

/// The maximum nesting depth of array dimensions and type arguments. The JVM allows 255 dimensions.
const MAX_DEPTH: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeSignature<'a> {
    /// One of `BCDFIJSZV`.
    Primitive(u8),
    /// Outermost first. The first name is a full internal name and the others are simple names.
    Class(Vec<ClassSegment<'a>>),
    Variable(&'a str),
    Array(Box<TypeSignature<'a>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSegment<'a> {
    pub name: &'a str,
    pub arguments: Vec<TypeArgument<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeArgument<'a> {
    Any,
    Exact(TypeSignature<'a>),
    Extends(TypeSignature<'a>),
    Super(TypeSignature<'a>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeParameter<'a> {
    pub name: &'a str,
    pub bounds: Vec<TypeSignature<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    /// The superclass, then the interfaces.
    pub supertypes: Vec<TypeSignature<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub parameters: Vec<TypeSignature<'a>>,
    pub result: TypeSignature<'a>,
}

pub fn parse_type(text: &str) -> Option<TypeSignature<'_>> {
    let mut parser = Parser(text);
    parser.parse_type(0).filter(|_| parser.0.is_empty())
}

pub fn parse_class(text: &str) -> Option<ClassSignature<'_>> {
    let mut parser = Parser(text);
    let type_parameters = parser.parse_type_parameters()?;
    let mut supertypes = vec![parser.parse_type(0)?];
    while !parser.0.is_empty() {
        supertypes.push(parser.parse_type(0)?);
    }
    Some(ClassSignature { type_parameters, supertypes })
}

pub fn parse_method(text: &str) -> Option<MethodSignature<'_>> {
    let mut parser = Parser(text);
    let type_parameters = parser.parse_type_parameters()?;
    parser.consume_char('(').then_some(())?;
    let parameters = parser.parse_list_until(')', |parser| parser.parse_type(0))?;
    let result = parser.parse_type(0)?;
    while parser.consume_char('^') {
        let _thrown = parser.parse_type(0)?;
    }
    parser.0.is_empty().then_some(MethodSignature { type_parameters, parameters, result })
}

struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn consume_char(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn parse_name(&mut self) -> Option<&'a str> {
        let end = self.0.bytes().position(|byte| matches!(byte, b';' | b'<' | b'.' | b':'))?;
        let name;
        (name, self.0) = self.0.split_at(end);
        (end > 0).then_some(name)
    }

    fn parse_list_until<T>(
        &mut self,
        end: char,
        parse_item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.consume_char(end) {
            items.push(parse_item(self)?);
        }
        Some(items)
    }

    fn parse_angle_list<T>(&mut self, parse_item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        if self.consume_char('<') { self.parse_list_until('>', parse_item) } else { Some(Vec::new()) }
    }

    fn parse_type_parameters(&mut self) -> Option<Vec<TypeParameter<'a>>> {
        self.parse_angle_list(|parser| {
            let name = parser.parse_name()?;
            let mut bounds = Vec::new();
            while parser.consume_char(':') {
                // The class bound is empty when the first bound is an interface.
                if !parser.0.starts_with([':', '>']) {
                    bounds.push(parser.parse_type(0)?);
                }
            }
            Some(TypeParameter { name, bounds })
        })
    }

    fn parse_type(&mut self, depth: u32) -> Option<TypeSignature<'a>> {
        let (tag, rest) = self.0.split_at_checked(1).filter(|_| depth < MAX_DEPTH)?;
        self.0 = rest;
        let ty = match tag.as_bytes()[0] {
            tag @ (b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b'V') => {
                return Some(TypeSignature::Primitive(tag));
            }
            b'[' => return Some(TypeSignature::Array(Box::new(self.parse_type(depth + 1)?))),
            b'T' => TypeSignature::Variable(self.parse_name()?),
            b'L' => {
                let mut segments = vec![self.parse_segment(depth)?];
                while self.consume_char('.') {
                    segments.push(self.parse_segment(depth)?);
                }
                TypeSignature::Class(segments)
            }
            _ => return None,
        };
        self.consume_char(';').then_some(ty)
    }

    fn parse_segment(&mut self, depth: u32) -> Option<ClassSegment<'a>> {
        Some(ClassSegment {
            name: self.parse_name()?,
            arguments: self.parse_angle_list(|parser| parser.parse_argument(depth + 1))?,
        })
    }

    fn parse_argument(&mut self, depth: u32) -> Option<TypeArgument<'a>> {
        if self.consume_char('*') {
            Some(TypeArgument::Any)
        } else if self.consume_char('+') {
            self.parse_type(depth).map(TypeArgument::Extends)
        } else if self.consume_char('-') {
            self.parse_type(depth).map(TypeArgument::Super)
        } else {
            self.parse_type(depth).map(TypeArgument::Exact)
        }
    }
}
