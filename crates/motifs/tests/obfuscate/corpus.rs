use std::path::PathBuf;

use motifs::Silent;
use motifs::bench::Corpus;
use motifs::obfuscate::{Level, Options, Output, obfuscate_corpus};

use crate::{Fixture, assert_fails, read_files};

#[test]
fn writes_corpus_with_neutral_paths() {
    let fixture = Fixture::with_files(&[
        (
            "labels.csv",
            "Directory,File,DesignPattern\nsingleton,Config,Singleton\nsingleton,Cache,Singleton\nviews,Dial,Observer\n",
        ),
        ("singleton/Config.java", "class Config { static Config only; }"),
        ("singleton/Cache.java", "class Cache { static Cache only; int size; }"),
        ("views/Dial.java", "class Dial implements Listener {}"),
    ]);
    let run = |out| {
        obfuscate_corpus(
            &fixture.resolve_path("in"),
            &Options::new(Level::Paper),
            &Output::new(fixture.resolve_path(out)),
            &Silent,
        )
    };
    let summary = run("out").unwrap();
    assert_eq!((summary.files, summary.changed), (3, 3));

    let files = Corpus::read(&fixture.resolve_path("out")).unwrap().files;
    assert_eq!(
        files.iter().map(|file| &*file.label).collect::<Vec<_>>(),
        ["Singleton", "Singleton", "Observer"]
    );
    assert!(files[0].directory == files[1].directory && files[1].directory != files[2].directory);
    let visible = format!(
        "{:?}",
        files.iter().map(|file| (file.format_display_name(), &file.text)).collect::<Vec<_>>()
    );
    assert!(
        !["singleton", "Config", "Dial", "Listener"].iter().any(|name| visible.contains(name)),
        "{visible}"
    );

    let mappings = read_files(&summary.mappings);
    assert!(mappings[&format!("{}.txt", files[0].format_display_name())].starts_with(b"Config -> A:"));
    let row = format!("{},{},views,Dial", files[2].directory, files[2].file);
    assert!(String::from_utf8_lossy(&mappings["originals.csv"]).contains(&row));

    run("out").unwrap();
    assert_fails(run("in/out"), "overlaps the input");
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn removes_pattern_names_from_dpd_att_without_syntax_errors() {
    let data = PathBuf::from(std::env::var_os("MOTIFS_DATA").expect("MOTIFS_DATA is set")).join("dpd-att");
    let fixture = Fixture::with_files(&[]);
    obfuscate_corpus(&data, &Options::new(Level::Paper), &Output::new(fixture.resolve_path("out")), &Silent)
        .unwrap();
    let (before, after) =
        (Corpus::read(&data).unwrap().files, Corpus::read(&fixture.resolve_path("out")).unwrap().files);
    assert_eq!(after.len(), 1554);
    let parses = |text: &str| syntax::parse(text).errors().is_empty();
    for (before, after) in before.iter().zip(&after) {
        assert!(parses(&after.text) || !parses(&before.text), "{}", before.format_display_name());
    }
    let patterns: Vec<_> = after.iter().filter(|file| file.label != "Unknown").collect();
    let get_keyword =
        |label: &str| if label.contains("Factory") { "factory".to_owned() } else { label.to_lowercase() };
    let revealing_count =
        patterns.iter().filter(|file| file.text.to_lowercase().contains(&get_keyword(&file.label))).count();
    assert!(revealing_count * 20 <= patterns.len(), "{revealing_count} of {}", patterns.len());
}
