use std::fs;
use std::io::{Cursor, Write};

use motifs_classfile::ClassPath;
use motifs_classfile::archive::{self, Kind, Limits, Listing};
use zip::write::SimpleFileOptions;

use crate::build_class;

fn build_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn open_jar(bytes: Vec<u8>) -> Listing {
    archive::open_archive_bytes("app.jar", bytes, Limits::default()).unwrap()
}

/// Formats each entry as `path=content`, followed by `*` for a dependency.
fn describe_entries(listing: &Listing) -> Vec<String> {
    let describe = |entry: &archive::Entry| {
        let content = String::from_utf8(entry.read().unwrap()).unwrap();
        format!("{}={content}{}", entry.path, if entry.is_dependency { "*" } else { "" })
    };
    listing.entries.iter().map(describe).collect()
}

#[test]
fn lists_code_by_case_sensitive_path() {
    let listing = open_jar(build_zip(&[
        ("a/b.class", b"lower"),
        ("a/B.class", b"upper"),
        ("a\\C.java", b"source"),
        ("a/Hidden.class/", b"hidden"),
        ("a/notes.txt", b""),
        ("module-info.class", b""),
        ("__MACOSX/a/._C.java", b""),
    ]));
    assert_eq!(
        describe_entries(&listing),
        ["a/B.class=upper", "a/C.java=source", "a/Hidden.class=hidden", "a/b.class=lower"]
    );
    assert_eq!((listing.entries[0].kind(), listing.entries[1].kind()), (Kind::Class, Kind::Source));
}

#[test]
fn selects_newest_class_version_in_multi_release_jar() {
    let with_manifest = |manifest: &[u8]| {
        describe_entries(&open_jar(build_zip(&[
            ("META-INF/MANIFEST.MF", manifest),
            ("META-INF/versions/11/A.class", b"11"),
            ("A.class", b"8"),
            ("META-INF/versions/9/A.class", b"9"),
            ("META-INF/versions/9/B.class", b"9"),
        ])))
    };
    assert_eq!(
        with_manifest(b"Manifest-Version: 1.0\r\nMulti-Release: true\r\n"),
        ["A.class=11", "B.class=9"]
    );
    // Shaded JARs can have versioned directories without `Multi-Release`, and the JVM then ignores them.
    assert_eq!(with_manifest(b"Manifest-Version: 1.0\r\n"), ["A.class=8"]);
}

#[test]
fn separates_application_classes_from_dependencies_in_spring_boot_jar() {
    let jar = build_zip(&[
        ("org/springframework/boot/loader/JarLauncher.class", b"launcher"),
        ("BOOT-INF/classes/app/Main.class", b"own"),
        ("BOOT-INF/lib/util.jar", &build_zip(&[("util/Text.class", b"library")])),
    ]);
    let listing = open_jar([b"#!/bin/sh\nexec java -jar \"$0\"\n", &jar[..]].concat());
    assert_eq!(
        describe_entries(&listing),
        [
            "app/Main.class=own",
            "org/springframework/boot/loader/JarLauncher.class=launcher*",
            "util/Text.class=library*"
        ]
    );
    assert_eq!(listing.entries[2].format_location(), "app.jar!/BOOT-INF/lib/util.jar!/util/Text.class");
}

#[test]
fn treats_nested_archives_as_input_when_archive_has_no_code() {
    let war = build_zip(&[
        ("WEB-INF/classes/Web.class", b"web"),
        ("WEB-INF/lib/b.jar", &build_zip(&[("B.class", b"b")])),
    ]);
    let ear = build_zip(&[("shop.war", &war), ("lib/a.jar", &build_zip(&[("A.class", b"a")]))]);
    let listing = archive::open_archive_bytes("shop.ear", ear, Limits::default()).unwrap();
    assert_eq!(describe_entries(&listing), ["A.class=a*", "Web.class=web", "B.class=b*"]);
}

#[test]
fn lists_classes_of_jmod() {
    let jmod = [b"JM\x01\0", &build_zip(&[("classes/a/B.class", b"b"), ("lib/tool.jar", b"")])[..]].concat();
    assert_eq!(describe_entries(&open_jar(jmod)), ["a/B.class=b"]);
}

#[test]
fn rejects_truncated_archive_and_reports_truncated_nested_archive() {
    let complete_jar = build_zip(&[("A.class", b"a")]);
    for length in [0, 10, complete_jar.len() / 2, complete_jar.len() - 1] {
        let error = archive::open_archive_bytes("a.jar", complete_jar[..length].to_vec(), Limits::default())
            .err()
            .unwrap();
        assert!(error.to_string().contains("truncated"), "{error}");
    }
    let listing = open_jar(build_zip(&[("B.class", b"b"), ("lib/cut.jar", &complete_jar[..40])]));
    assert_eq!(describe_entries(&listing), ["B.class=b"]);
    assert_eq!(listing.problems[0].location, "app.jar!/lib/cut.jar");
}

#[test]
fn isolates_error_of_corrupt_entry() {
    let mut bytes = build_zip(&[("A.class", b"first entry"), ("B.class", b"b")]);
    // The first byte of the deflate stream, set to the reserved block type.
    bytes[30 + "A.class".len()] = 0b111;
    let listing = open_jar(bytes);
    assert!(listing.entries[0].read().is_err());
    assert_eq!(listing.entries[1].read().unwrap(), b"b");
}

#[test]
fn reads_jar_with_wrong_crc_fields_and_lower_case_manifest() {
    let mut bytes = build_zip(&[
        ("meta-inf/manifest.mf", b"Multi-Release: true\n"),
        ("A.class", b"8"),
        ("META-INF/versions/11/A.class", b"11"),
    ]);
    for (signature, crc_offset) in [(b"PK\x03\x04", 14), (b"PK\x01\x02", 16)] {
        let headers: Vec<_> =
            (0..bytes.len()).filter(|&start| bytes[start..].starts_with(signature)).collect();
        assert_eq!(headers.len(), 3);
        headers.into_iter().for_each(|start| bytes[start + crc_offset] ^= 0xff);
    }
    let listing = open_jar(bytes);
    assert_eq!((describe_entries(&listing), listing.superseded_count), (vec!["A.class=11".to_owned()], 1));
}

#[test]
fn rejects_entry_larger_than_declared_size() {
    let mut bytes = build_zip(&[("A.class", &[0; 1 << 20])]);
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&10u32.to_le_bytes());
    let error = format!("{:#}", open_jar(bytes).entries[0].read().unwrap_err());
    assert!(error.contains("size"), "{error}");
}

#[test]
fn enforces_depth_and_size_limits() {
    let nest = |depth| {
        (1..depth).fold(build_zip(&[("A.class", b"a")]), |inner, _| build_zip(&[("inner.jar", &inner)]))
    };
    assert_eq!(describe_entries(&open_jar(nest(5))), ["A.class=a"]);
    assert_eq!(open_jar(nest(6)).problems[0].cause, "archives are nested more than 5 deep");

    let limits = Limits { file_size: 1 << 20, nested_size: 10, total_size: 2 << 20, ..Limits::default() };
    let (at_limit, large) = (&vec![0; 1 << 20][..], &vec![0; 3 << 20][..]);
    let listing =
        archive::open_archive_bytes("a.jar", build_zip(&[("A.class", large), ("b.jar", at_limit)]), limits)
            .unwrap();
    assert_eq!(
        listing.entries[0].read().unwrap_err().to_string(),
        "the decompressed entry exceeds the limit of 1 MiB"
    );
    assert!(listing.problems[0].cause.contains("limit"));
    let oversized_jar = build_zip(&[("A.class", at_limit), ("B.class", at_limit), ("C.class", at_limit)]);
    let error = archive::open_archive_bytes("a.jar", oversized_jar, limits).err().unwrap();
    assert_eq!(error.to_string(), "the decompressed archive exceeds the limit of 2 MiB");
}

#[test]
fn prefers_first_class_path_entry() {
    let temp_directory = tempfile::tempdir().unwrap();
    let (class_directory, jars) = (temp_directory.path().join("classes"), temp_directory.path().join("lib"));
    fs::create_dir_all(class_directory.join("a")).unwrap();
    fs::create_dir_all(&jars).unwrap();
    fs::write(class_directory.join("a/B.class"), build_class("a/B")).unwrap();
    fs::write(jars.join("x.JAR"), build_zip(&[("a/B.class", b"hidden"), ("a/C.class", &build_class("a/C"))]))
        .unwrap();
    fs::write(jars.join("notes.txt"), "").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&class_directory, class_directory.join("a/loop")).unwrap();

    let classes = ClassPath::open(&[class_directory, jars.join("*")]).unwrap();
    let names: Vec<_> = (0..classes.len()).map(|index| classes.read_header(index).unwrap().name).collect();
    assert_eq!(names, ["a/B", "a/C"]);
    let error = ClassPath::open(&[jars.join("missing.jar")]).err().unwrap();
    assert!(error.to_string().contains("missing.jar"));
}

#[test]
fn reads_all_entries_despite_wrong_entry_count() {
    let jar = build_zip(&[("A.class", b"a"), ("B.class", b"b"), ("C.class", b"c")]);
    for prefix in [&b""[..], b"#!/bin/sh\n"] {
        for declared_counts in [[2, 2], [0, 0], [3, 1], [9, 9_u16]] {
            let mut bytes = [prefix, &jar].concat();
            let end_record = bytes.len() - 22;
            bytes[end_record + 8..][..4]
                .copy_from_slice(declared_counts.map(u16::to_le_bytes).as_flattened());
            let actual = describe_entries(&open_jar(bytes));
            assert_eq!(actual, ["A.class=a", "B.class=b", "C.class=c"], "{declared_counts:?}");
        }
    }
}

#[test]
fn reads_all_entries_despite_wrong_zip64_or_wrapped_entry_count() {
    const ENTRY_COUNT: usize = 65_538;
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..ENTRY_COUNT).for_each(|index| writer.start_file(format!("{index}.class"), options).unwrap());
    let mut zip64 = writer.finish().unwrap().into_inner();
    let (zip64_record, end_record) = (zip64.len() - 98, zip64.len() - 22);
    assert!(zip64[zip64_record..].starts_with(b"PK\x06\x06"));

    let mut wrapped = [&zip64[..zip64_record], &zip64[end_record..]].concat();
    // The two entry counts modulo 65,536, and the 32-bit size and offset of the central directory.
    let fields = [24..26, 32..34, 40..44, 48..52].map(|field| &zip64[zip64_record..][field]);
    wrapped[zip64_record + 8..][..12].copy_from_slice(&fields.concat());
    zip64[zip64_record + 24..][..16].copy_from_slice([2_u64.to_le_bytes(); 2].as_flattened());
    assert_eq!([zip64, wrapped].map(|bytes| open_jar(bytes).entries.len()), [ENTRY_COUNT; 2]);
}
