//! Tests label and embedding tables in the dialects that spreadsheets export.

use anyhow::Result;
use corpus::{Corpus, EmbeddingRow, EmbeddingTable};

use crate::helpers::{assert_fails, create_temp_directory};

fn read_labels(table: impl AsRef<[u8]>) -> Result<Vec<[String; 3]>> {
    let class = b"class A {}".as_slice();
    let directory = create_temp_directory(&[
        ("table.csv", table.as_ref()),
        ("a/One.java", class),
        ("b é/c/Two.java", class),
    ]);
    let files = Corpus::read(directory.path())?.files;
    Ok(files.into_iter().map(|file| [file.directory, file.file, file.label]).collect())
}

fn read_embeddings(table: &str) -> Result<EmbeddingTable> {
    EmbeddingTable::read(&create_temp_directory(&[("table.csv", table)]).path().join("table.csv"))
}

const CLEAN_LABELS: &str = "Directory,File,DesignPattern\na,One,AbstractFactory\nb é/c,Two,Unknown\n";

#[test]
fn reads_every_label_table_dialect() {
    let expected = [["a", "One", "AbstractFactory"], ["b é/c", "Two", "Unknown"]];
    let variants = [
        CLEAN_LABELS.to_owned(),
        CLEAN_LABELS.replace(',', ";"),
        CLEAN_LABELS.replace(',', "\t"),
        CLEAN_LABELS.replace(',', " , "),
        CLEAN_LABELS.replace('\n', "\r\n"),
        CLEAN_LABELS.replace('\n', "\r"),
        CLEAN_LABELS.replace('\n', ",,\n"),
        CLEAN_LABELS.replace('\n', "\n\n,,\n"),
        CLEAN_LABELS.replace("Unknown", ""),
        CLEAN_LABELS.replace("AbstractFactory", "\"Abstract Factory\""),
        CLEAN_LABELS.replace("One", "One.java").replace("é/c", "é\\c\\"),
        CLEAN_LABELS.replace("Directory,File,DesignPattern", "DIRECTORY,file,Design Pattern"),
        CLEAN_LABELS.trim_end().to_owned(),
        CLEAN_LABELS.repeat(2),
        format!("\u{feff}{CLEAN_LABELS}").repeat(2),
        CLEAN_LABELS.replace("AbstractFactory", " \"AbstractFactory\""),
        CLEAN_LABELS.replace("AbstractFactory", "AbstractFactory\u{200b}"),
        "Directory,File,DesignPattern,Note\na,One,AbstractFactory,\"a \"\"b\"\"\nc, d \"\nb é/c,Two,,\n"
            .to_owned(),
        format!("\u{feff}{CLEAN_LABELS}"),
        format!("Our labels, second draft,\n,,\n{CLEAN_LABELS}"),
        format!("sep=;\n{}", CLEAN_LABELS.replace(',', ";")),
        "Note,design_pattern,File,Directory\n\"x, y\",abstract_factory,One,a\n,unknown,Two,b é/c\n"
            .to_owned(),
    ];
    for variant in variants {
        assert_eq!(
            read_labels(&variant).unwrap_or_else(|error| panic!("{variant:?}: {error:#}")),
            expected,
            "{variant:?}"
        );
    }
    let utf16: Vec<_> = format!("\u{feff}{CLEAN_LABELS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_labels(utf16).unwrap(), expected);
}

#[test]
fn reports_line_and_cause_for_invalid_label_table() {
    let read_with_row = |row: &str| read_labels(format!("{CLEAN_LABELS}\n{row}\n"));
    assert_fails(
        read_with_row("a,One,Builder"),
        &["table.csv, line 5", "line 2 has conflicting values for a/One"],
    );
    assert_fails(read_with_row("a,Three,Builder"), &["line 5", "Three.java does not exist"]);
    assert_fails(read_with_row("a,One"), &["line 5", "this row has 2"]);
    assert_fails(read_with_row("a,One,Builder,Proxy"), &["line 5", "this row has 4"]);
    for last_note in ["sure", "\"unsure"] {
        let table = format!("Directory,File,DesignPattern,Note\na,One,X,\"maybe\nb é/c,Two,Y,{last_note}\n");
        assert_fails(read_labels(table), &["line 2", "quote that is not closed"]);
    }
    assert_fails(read_with_row("Total,,2"), &["line 5", "File cell is empty"]);
    assert_fails(read_labels(b"Directory,File,DesignPattern\na,One,Fa\xe7ade\n"), &["line 2", "UTF-8"]);
    assert_fails(
        read_labels("Directory,File,Kind\na,One,X\n"),
        &["table.csv", "no column DesignPattern", "Kind"],
    );
    assert_fails(read_labels("Directory,File,file,DesignPattern\n"), &["column file twice"]);
    assert_fails(read_labels("Directory,File,DesignPattern\n"), &["no rows"]);
    assert_fails(read_labels("a,One,Builder\n"), &["table.csv", "no header row"]);
    assert_fails(read_labels("Directory,File,DesignPattern,Split\na,One,X,\n"), &["line 2", "Split", "test"]);
}

const CLEAN_EMBEDDINGS: &str =
    "Directory,File,DesignPattern,Feature_0,Feature_1\na,One,AbstractFactory,0.5,-1.25\nb,Two,,1.5e-3,2\n";

#[test]
fn reads_every_embedding_table_dialect() {
    let clean = read_embeddings(CLEAN_EMBEDDINGS).unwrap();
    assert_eq!((&*clean.rows[1].label, &*clean.rows[1].vector), ("Unknown", &[0.0015, 2.0][..]));
    let variants = [
        CLEAN_EMBEDDINGS.replace(',', ";").replace('.', ","),
        CLEAN_EMBEDDINGS.replace("-1", "\u{2212}1").replace("e-3", "E-03"),
        format!("Embeddings\n\n{CLEAN_EMBEDDINGS}\n,,,,\n"),
        ",feature 1,FEATURE_0,File,Directory,DesignPattern\n0,\"-1,25\",\"0,5\",One.java,a,Abstract Factory\n\
         1,2,\"0,0015\",Two,b,\n"
            .to_owned(),
    ];
    for variant in variants {
        assert_eq!(read_embeddings(&variant).unwrap(), clean, "{variant:?}");
    }
}

#[test]
fn reports_line_and_cause_for_invalid_number() {
    let read_with_replacement = |from, to| read_embeddings(&CLEAN_EMBEDDINGS.replace(from, to));
    assert_fails(read_with_replacement("0.5", "NaN"), &["line 2", "Feature_0", "not a finite number"]);
    assert_fails(read_with_replacement("-1.25", ""), &["line 2", "Feature_1"]);
    assert_fails(read_with_replacement("-1.25", "-1,25"), &["line 2", "this row has 6"]);
    assert_fails(read_with_replacement("-1.25", "\"-1,25\""), &["line 2", "points", "commas"]);
    assert_fails(read_with_replacement("Feature_1", "Feature_2"), &["no column Feature_1"]);
    assert_fails(
        read_embeddings("Directory;File;Feature_0\na;One;1,234\n"),
        &["line 2", "decimals or thousands"],
    );
}

#[test]
fn escapes_formulas_and_round_trips_names() {
    let row = |name: &str| EmbeddingRow {
        directory: name.to_owned(),
        file: name.to_owned(),
        label: String::new(),
        vector: vec![-0.1, 3e-20],
    };
    let table = EmbeddingTable { rows: ["=1+1", "@A", "-x", "+1", "'=B", "a,\"b\""].map(row).to_vec() };
    let csv = table.to_csv();
    assert!(csv.contains("\n'=1+1,'=1+1,,-0.1,"), "{csv}");
    assert!(!csv.lines().any(|line| line.starts_with(['=', '@', '-', '+'])), "{csv}");
    assert_eq!(read_embeddings(&csv).unwrap(), table);
}
