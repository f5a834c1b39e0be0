//! Converts source files between bytes and text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Names from javac and Python that are no label of the Encoding Standard, each with its label.
const ALIASES: [(&str, &str); 9] = [
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("euc-cn", "gbk"),
    ("latin-1", "iso-8859-1"),
    ("macroman", "macintosh"),
    ("utf-8-sig", "utf-8"),
];

/// The private-use code point that represents the invalid byte 0. Byte `n` is this plus `n`.
const FIRST_PLACEHOLDER: u32 = 0x10_FE00;

/// The encoding of source files, parsed from its standard name or javac's: `UTF-8`, `Cp1252`,
/// `ISO8859_1`. The default is UTF-8. A byte-order mark in a file takes precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self::UTF_8
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}

impl FromStr for Encoding {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let lowercase = name.trim().to_ascii_lowercase();
        let hyphenated = lowercase.replace('_', "-");
        // Java reads UTF-16 without a byte-order mark as big-endian, unlike the Encoding Standard.
        if matches!(hyphenated.as_str(), "utf-16" | "utf16") {
            return Ok(Self(UTF_16BE));
        }
        let code_page = hyphenated.replace("ms", "cp");
        let alias = ALIASES.iter().find(|(alias, _)| *alias == code_page).map(|(_, label)| *label);
        [lowercase.as_str(), &hyphenated, &code_page]
            .into_iter()
            .chain(alias)
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .with_context(|| {
                format!("unknown encoding `{name}`; examples are UTF-8, windows-1252, Shift_JIS and GBK")
            })
    }
}

/// The result of [`Encoding::decode`].
#[derive(Debug)]
pub struct DecodedText {
    /// The text without its byte-order mark, with U+FFFD for each invalid byte sequence.
    pub text: String,
    pub has_invalid_bytes: bool,
    /// The encoding that was applied: that of the byte-order mark, if there is one.
    pub encoding: Encoding,
}

impl Encoding {
    pub const UTF_8: Self = Self(UTF_8);

    pub fn decode(self, bytes: &[u8]) -> DecodedText {
        let (text, encoding, has_invalid_bytes) = self.0.decode(bytes);
        DecodedText { text: text.into_owned(), has_invalid_bytes, encoding: Self(encoding) }
    }

    /// Decodes `bytes` so that [`FileEncoding::encode`] restores them exactly. The text keeps its
    /// byte-order mark, and has a private-use placeholder for each byte that is invalid in UTF-8.
    pub fn decode_reversibly(self, bytes: &[u8]) -> Result<(String, FileEncoding), EncodingError> {
        let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(self, |(marked, _)| Self(marked));
        let (text, has_invalid_bytes) = encoding.0.decode_without_bom_handling(bytes);
        let has_placeholders = has_invalid_bytes && encoding == Self::UTF_8;
        let text = if has_placeholders { decode_with_placeholders(bytes) } else { text.into_owned() };
        let file_encoding = FileEncoding { encoding, has_placeholders };
        let is_valid_utf8 = encoding == Self::UTF_8 && !has_invalid_bytes;
        if is_valid_utf8 || file_encoding.encode(text.clone()) == bytes {
            Ok((text, file_encoding))
        } else {
            Err(EncodingError::NotReversible { encoding })
        }
    }

    /// Encodes `text` so that [`Self::decode`] restores it. Text with a character that this encoding
    /// lacks becomes UTF-8 with a byte-order mark.
    pub fn encode(self, text: String) -> Vec<u8> {
        if self.0 == UTF_8 {
            text.into_bytes()
        } else if self.0 == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            match self.0.encode(&text) {
                (bytes, _, false) => bytes.into_owned(),
                (_, _, true) => format!("\u{feff}{text}").into_bytes(),
            }
        }
    }
}

/// How the text from [`Encoding::decode_reversibly`] is converted back to bytes.
#[derive(Clone, Copy, Debug)]
pub struct FileEncoding {
    encoding: Encoding,
    has_placeholders: bool,
}

impl FileEncoding {
    pub fn encode(self, text: String) -> Vec<u8> {
        if !self.has_placeholders {
            return self.encoding.encode(text);
        }
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            match u8::try_from(u32::from(character).wrapping_sub(FIRST_PLACEHOLDER)) {
                Ok(invalid_byte) => bytes.push(invalid_byte),
                Err(_) => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        bytes
    }
}

fn decode_with_placeholders(bytes: &[u8]) -> String {
    let to_placeholder = |&byte: &u8| char::from_u32(FIRST_PLACEHOLDER + u32::from(byte));
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(to_placeholder)))
        .collect()
}

/// A source file is not in the encoding that it was decoded with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodingError {
    #[error(
        "line {line} has bytes that are not valid {encoding} and that affect the code; \
         give the file's encoding with the option `encoding`"
    )]
    InvalidCode { line: u32, encoding: Encoding },
    #[error(
        "the file has bytes that cannot be read and written back as {encoding}; \
         give the file's encoding with the option `encoding`"
    )]
    NotReversible { encoding: Encoding },
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_encoding(name: &str) -> Encoding {
        name.parse().unwrap()
    }

    #[test]
    fn restores_bytes_after_reversible_decoding() {
        let cases: [(&str, &[u8]); 9] = [
            ("UTF8", b"caf\xe9 \xc3\xa9 \x80"),
            ("ISO8859_1", b"caf\xe9\x81"),
            ("Cp1252", b"\x80"),
            ("Cp1252", b"\xef\xbb\xbf\xe8\xa1\xa8"),
            ("MS1251", b"\xc0"),
            ("SJIS", b"\x95\x5c"),
            ("UTF-8", b"\xff\xfea\0"),
            ("UTF-16", b"\xff\xfea\0"),
            ("UTF-16", b"\0a"),
        ];
        for (name, bytes) in cases {
            let (text, file_encoding) = parse_encoding(name).decode_reversibly(bytes).unwrap();
            assert_eq!(file_encoding.encode(text), bytes, "{name}");
        }
    }

    #[test]
    fn rejects_bytes_that_cannot_be_restored() {
        let encoding = parse_encoding("Shift_JIS");
        assert_eq!(
            encoding.decode_reversibly(b"\x81").unwrap_err(),
            EncodingError::NotReversible { encoding }
        );
    }

    #[test]
    fn parses_javac_and_python_names() {
        let names =
            ["MS932", "cp932", "MS936", "EUC_KR", "MS950", "latin_1", "MS1250", "utf-8-sig", "UTF-16"];
        let expected = [
            "Shift_JIS",
            "Shift_JIS",
            "GBK",
            "EUC-KR",
            "Big5",
            "windows-1252",
            "windows-1250",
            "UTF-8",
            "UTF-16BE",
        ];
        assert_eq!(names.map(|name| parse_encoding(name).to_string()), expected);
        assert!("EBCDIC".parse::<Encoding>().unwrap_err().to_string().contains("`EBCDIC`"));
    }

    #[test]
    fn decodes_encoded_text_unchanged() {
        for name in ["UTF-8", "UTF-16", "UTF-16LE", "GBK", "windows-1252"] {
            let encoding = parse_encoding(name);
            assert_eq!(encoding.decode(&encoding.encode("int 价格;".to_owned())).text, "int 价格;", "{name}");
        }
    }
}
