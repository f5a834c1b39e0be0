//! The corpus that is embedded in the binary.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use support::Encoding;

use super::{Corpus, LABEL_TABLE, rows};
use crate::table::{Table, decode_utf8};

static BUILT_IN_DIRECTORY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

impl Corpus {
    /// Returns the built-in corpus, named `starter`: a model-written, model-labelled demonstration that
    /// supports no accuracy claim.
    pub fn load_built_in() -> Self {
        let get_contents = |path: &Path| {
            BUILT_IN_DIRECTORY
                .get_file(path)
                .expect("the built-in corpus contains every listed file")
                .contents()
        };
        let table = Path::new(LABEL_TABLE);
        let rows = Table::parse(table, get_contents(table)).and_then(|table| rows::parse_rows(&table));
        let read = |row: rows::LabelRow| {
            let path = PathBuf::from(format!("{}/{}.java", row.directory, row.file));
            row.into_file(decode_utf8(get_contents(&path)).into(), path)
        };
        let files = rows.expect("the built-in label table is valid").into_iter().map(read).collect();
        Self {
            name: "starter".to_owned(),
            table: None,
            is_built_in: true,
            files,
            encoding: Encoding::UTF_8,
            blank_label_count: 0,
        }
    }

    /// Reads the corpus at `path` with Java files in `encoding`, or the built-in corpus if `path` is
    /// `None`.
    pub fn read_or_built_in(path: Option<&Path>, encoding: Encoding) -> anyhow::Result<Self> {
        path.map_or_else(|| Ok(Self::load_built_in()), |path| Self::read_with_encoding(path, encoding))
    }
}
