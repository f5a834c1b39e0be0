use std::fs;
use std::path::Path;
use std::process::Command;

use motifs_support::Silent;
use motifs_support::walk::{Entry, IgnoreRules, Listing, Options, list_files};
use tempfile::TempDir;

fn create_tree(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    root
}

fn list_tree(root: &Path, ignore_rules: IgnoreRules) -> anyhow::Result<Listing> {
    list_files(&[root], Options { ignore_rules, should_skip: &|_| false }, &Silent)
}

fn collect_names<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<String> {
    entries.into_iter().map(|entry| entry.relative_path.to_str().unwrap().replace('\\', "/")).collect()
}

fn list_ignored(root: &Path) -> Vec<String> {
    collect_names(list_tree(root, IgnoreRules::Search).unwrap().files.iter().filter(|file| file.is_ignored()))
}

/// Writes a version 2 index that lists `paths`.
fn write_index(git_directory: &Path, paths: &[&str]) {
    let mut bytes = [*b"DIRC", 2_u32.to_be_bytes(), (paths.len() as u32).to_be_bytes()].concat();
    for path in paths {
        bytes.extend([&[0; 60][..], &(path.len() as u16).to_be_bytes(), path.as_bytes()].concat());
        bytes.extend(vec![0; 8 - (62 + path.len()) % 8]);
    }
    bytes.extend([0; 20]);
    fs::create_dir_all(git_directory).unwrap();
    fs::write(git_directory.join("index"), bytes).unwrap();
}

const PROJECT: [(&str, &str); 5] = [
    (".gitignore", "build/\r\n*.env\r\n"),
    ("build/Generated.java", ""),
    ("src/shop/build/Tracked.java", ""),
    ("src/shop/build/Untracked.java", ""),
    ("src/shop/local.env", ""),
];
const UNTRACKED_FILES: [&str; 3] =
    ["build/Generated.java", "src/shop/build/Untracked.java", "src/shop/local.env"];

#[test]
fn flags_ignored_files_unless_tracked() {
    let root = create_tree(&PROJECT);
    assert_eq!(list_ignored(root.path()).len(), 4);
    write_index(&root.path().join(".git"), &["src/shop/build/Tracked.java"]);
    assert_eq!(list_ignored(root.path()), UNTRACKED_FILES);
    assert_eq!(list_ignored(&root.path().join("src")), ["shop/build/Untracked.java", "shop/local.env"]);
    fs::create_dir_all(root.path().join("build/shop/build")).unwrap();
    fs::write(root.path().join("build/shop/build/Tracked.class"), "").unwrap();
    assert!(list_ignored(&root.path().join("build")).is_empty());
    fs::remove_dir_all(root.path().join("build/shop")).unwrap();

    let listing = list_tree(root.path(), IgnoreRules::Git).unwrap();
    let depths: Vec<_> = listing.files.iter().map(|file| file.ignored_depth).collect();
    assert_eq!(depths, [None, Some(1), None, Some(3), Some(3)]);
    assert_eq!(collect_names(&listing.skipped), [".git"]);
    assert!(!list_tree(root.path(), IgnoreRules::None).unwrap().files.iter().any(Entry::is_ignored));
}

#[test]
fn applies_nearest_rule_and_stops_at_repository_boundary() {
    let root = create_tree(&[
        (".gitignore", "*.txt\nmodule\n"),
        (".ignore", "tracked.md\n"),
        (".git/info/exclude", "*.key\n"),
        ("a/.gitignore", "!kept.txt\n"),
        ("a/kept.txt", ""),
        ("a/other.txt", ""),
        ("module/.git", "gitdir: ../.git/modules/module\n"),
        ("module/.gitignore", "*.log\n"),
        ("module/notes.txt", ""),
        ("module/tracked.log", ""),
        ("module/untracked.log", ""),
        ("private.key", ""),
        ("tracked.md", ""),
    ]);
    write_index(&root.path().join(".git"), &["module", "tracked.md"]);
    write_index(&root.path().join(".git/modules/module"), &["tracked.log"]);
    assert_eq!(
        list_ignored(root.path()),
        ["a/other.txt", "module/untracked.log", "private.key", "tracked.md"]
    );
}

#[test]
fn reports_corrupt_index() {
    let root =
        create_tree(&[(".gitignore", "*.env"), (".git/index", "DIRC\0\0\0\x02\0\0\0\x01"), ("a.env", "")]);
    let error = list_tree(root.path(), IgnoreRules::Git).unwrap_err().to_string();
    assert!(error.contains("index is corrupt"), "{error}");
}

#[test]
fn does_not_read_skipped_directory() {
    let root = create_tree(&[(".cache/A.java", ""), ("B.java", "")]);
    let options = Options { ignore_rules: IgnoreRules::None, should_skip: &|entry| entry.is_hidden };
    let listing = list_files(&[root.path()], options, &Silent).unwrap();
    assert_eq!([collect_names(&listing.files), collect_names(&listing.skipped)], [["B.java"], [".cache"]]);
}

#[cfg(unix)]
#[test]
fn follows_links_last_and_without_cycles() {
    let root = create_tree(&[("in/src/A.java", ""), ("outside/B.java", "")]);
    let links = [("src", "alias"), ("src/A.java", "Link.java"), ("..", "src/cycle"), ("../outside", "extra")];
    for (target, link) in links.into_iter().chain([("missing", "Dangling.java")]) {
        std::os::unix::fs::symlink(target, root.path().join("in").join(link)).unwrap();
    }
    let listing = list_tree(&root.path().join("in"), IgnoreRules::None).unwrap();
    assert_eq!(collect_names(&listing.files), ["src/A.java", "Link.java", "extra/B.java"]);
    assert_eq!(collect_names(listing.files.iter().filter(|file| file.is_duplicate)), ["Link.java"]);
    assert_eq!(collect_names(listing.unreadable.iter().map(|link| &link.entry)), ["Dangling.java"]);
    assert_eq!(listing.link_targets.len(), 3);
}

#[test]
#[ignore = "needs Git"]
fn reads_every_index_format_written_by_git() {
    let long_name = format!("src/{}", "long".repeat(50));
    for object_format in ["--object-format=sha1", "--object-format=sha256"] {
        for index_format in ["--index-version=2", "--index-version=4", "--split-index"] {
            let root = create_tree(&[&PROJECT[..], &[(&long_name, ""), ("src/added", "")]].concat());
            for arguments in [
                &["init", "--quiet", object_format][..],
                &["add", "--force", &long_name, "src/shop/build/Tracked.java"],
                // This sets an extended flag, which requires version 3 or later.
                &["add", "--intent-to-add", "src/added"],
                &["update-index", index_format],
            ] {
                assert!(Command::new("git").current_dir(&root).args(arguments).status().unwrap().success());
            }
            assert_eq!(list_ignored(root.path()), UNTRACKED_FILES, "{object_format} {index_format}");
        }
    }
}
