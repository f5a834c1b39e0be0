use std::collections::HashSet;

use corpus::{Corpus, SampleOptions, write_sample};
use obfuscate::Level;
use support::Silent;

use crate::helpers::{assert_fails, create_temp_directory};

const TABLE: &str = "Directory,File,DesignPattern\na,One,Builder\n";

#[test]
fn finds_files_in_subdirectory_and_ignores_other_tables() {
    let directory = create_temp_directory(&[
        ("Set.csv", TABLE),
        ("copy.csv", &TABLE.replace(',', ";")),
        ("vectors.csv", "Directory,File,DesignPattern,Feature_0\nb,Two,Proxy,1\n"),
        ("predictions.csv", "directory,file,label,predicted\n"),
        ("sources/a/One.java", "\u{feff}class One {\r\n}\r"),
    ]);
    assert_eq!(&*Corpus::read(directory.path()).unwrap().files[0].text, "class One {\n}\n");
}

#[test]
fn rejects_directory_with_conflicting_tables() {
    let other = TABLE.replace("Builder", "Proxy");
    let directory = create_temp_directory(&[("old.csv", TABLE), ("new.csv", &other), ("a/One.java", "")]);
    assert_fails(Corpus::read(directory.path()), &["old.csv", "new.csv", "differ"]);
    assert_eq!(Corpus::read(&directory.path().join("new.csv")).unwrap().collect_labels(), ["Proxy"]);
    assert_fails(Corpus::read(&directory.path().join("a")), &["no label table"]);
}

#[test]
fn rejects_row_outside_corpus() {
    let directory = create_temp_directory(&[("Secret.java", "class Secret {}"), ("corpus/a/One.java", "")]);
    let read = |header: &str, row: &str| {
        std::fs::write(
            directory.path().join("corpus/labels.csv"),
            format!("{header},DesignPattern\n{row},X\n"),
        )
        .unwrap();
        Corpus::read(&directory.path().join("corpus"))
    };
    let absolute = format!("{},Secret", directory.path().display());
    for row in ["..,Secret", "a,../../Secret", "a\\..\\..,Secret", &absolute] {
        assert_fails(read("Directory,File", row), &["line 2", "leads outside"]);
    }
    assert_fails(read("Directory,SourceFile,ObfDirectory", "a,One,.."), &["line 2", "leads outside"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../../Secret.java", directory.path().join("corpus/a/Link.java")).unwrap();
        assert_fails(read("Directory,File", "a,Link"), &["line 2", "link that leads outside"]);
    }
}

#[test]
fn reads_paths_in_order_and_rejects_paths_without_java() {
    let directory =
        create_temp_directory(&[("z/B.java", ""), ("z/A.java", ""), ("C.java", ""), ("notes/a.txt", "")]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", directory.path().join("z/loop")).unwrap();
    let corpus = Corpus::from_paths(&["z", "C.java"].map(|path| directory.path().join(path))).unwrap();
    assert_eq!(corpus.files.iter().map(|file| &*file.file).collect::<Vec<_>>(), ["A", "B", "C"]);
    assert_fails(Corpus::from_paths(&[directory.path().join("notes")]), &["notes", "no .java file"]);
    assert_fails(Corpus::from_paths(&[directory.path().join("D.java")]), &["D.java"]);
    assert_fails(Corpus::from_paths(&[directory.path().join("notes/a.txt")]), &["a.txt is not a .java file"]);
    assert_fails(corpus.ensure_not_replaced_by(&directory.path().join("z/../C.java")), &["overwrite"]);
}

#[test]
fn rejects_oversized_file() {
    let directory = create_temp_directory(&[("labels.csv", TABLE), ("a/One.java", "")]);
    let file = std::fs::File::create(directory.path().join("a/One.java")).unwrap();
    file.set_len(syntax::MAX_FILE_BYTES as u64 + 1).unwrap();
    assert_fails(Corpus::read(directory.path()), &["One.java", "larger than"]);
}

#[test]
fn embeds_at_least_six_files_for_each_of_14_labels() {
    let corpus = Corpus::load_built_in();
    assert_eq!(corpus.collect_labels().len(), 14);
    for label in corpus.collect_labels() {
        assert!(corpus.files.iter().filter(|file| file.label == label).count() >= 6, "{label}");
    }
}

#[test]
fn writes_seeded_sample_with_originals_and_mappings() {
    let (corpus, temp_directory) = (Corpus::load_built_in(), tempfile::tempdir().unwrap());
    let draw = |seed, name: &str| {
        let options = SampleOptions { files_per_label: 2, level: Level::Paper, seed };
        write_sample(&corpus, &options, &temp_directory.path().join(name), &Silent)?;
        Corpus::read(&temp_directory.path().join(name))
    };
    let names = |set: &Corpus| set.files.iter().map(|file| file.format_display_name()).collect::<Vec<_>>();
    let set = draw(1, "first").unwrap();
    assert_eq!(names(&set).iter().collect::<HashSet<_>>().len(), 28);
    assert_eq!(names(&set), names(&draw(1, "again").unwrap()));
    assert_ne!(names(&set), names(&draw(2, "other").unwrap()));
    for sample in &set.files {
        let directory = sample.path.parent().unwrap().parent().unwrap();
        let read = |path: &str| std::fs::read_to_string(directory.join(path)).unwrap();
        let source = corpus
            .files
            .iter()
            .find(|file| file.format_display_name() == sample.format_display_name())
            .unwrap();
        assert_eq!(
            (&source.label, &*source.text),
            (&sample.label, &*read(&format!("original/{}.java", sample.file)))
        );
        assert!(
            read("out.map").contains(&format!("{} -> ", sample.file)) && !sample.text.contains(&sample.file)
        );
    }
    assert_fails(draw(1, "first"), &["first", "not empty"]);
}
