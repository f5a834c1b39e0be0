//! Class files, archives and the embedded JDK index.
//!
//! The parser is lazy and lenient: it decodes an attribute only on demand, and checks no version number.
//! Obfuscators corrupt the attributes that the JVM ignores, and such a class must still be readable. No input
//! causes a panic or unbounded recursion.

pub mod archive;
mod central_directory;
mod class;
mod class_path;
pub mod code;
pub mod flags;
mod header;
pub mod jdk;
mod pool;
mod reader;
pub mod signature;

pub use class::{Attributes, Bootstrap, ClassFile, Member, Module};
pub use class_path::ClassPath;
pub use header::{ClassHeader, MemberHeader, Nesting, read_header};
pub use pool::{Constant, ConstantPool, DynamicRef, MemberRef, MethodHandle};

/// Why a class could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not a class file")]
    NotAClassFile,
    #[error("the class file is truncated")]
    Truncated,
    #[error("the class file's constant {0} is missing or of the wrong kind")]
    BadConstant(u16),
    #[error("the class file has a constant of the unknown kind {0}")]
    UnknownConstantKind(u8),
    #[error("the class file has an invalid instruction with opcode {0}")]
    BadInstruction(u8),
    #[error("the class file has a method of more than 65535 bytes")]
    MethodTooLong,
    /// Reading the bytes from the directory or archive failed.
    #[error("{0}")]
    Unreadable(String),
}
