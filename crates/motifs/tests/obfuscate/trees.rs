use std::path::Path;

use motifs::Silent;
use motifs::obfuscate::{Level, Mapping, Options, Output, Project, obfuscate_project};

use crate::{Fixture, assert_fails, list_paths, read_files};

#[test]
fn preserves_maven_layout_and_moves_resources_with_packages() {
    let fixture = Fixture::with_files(&[]);
    let bakery = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/bakery");
    let summary = fixture.obfuscate_project(&Project { paths: vec![bakery], ..Project::default() }).unwrap();
    let mapping: Mapping = std::fs::read_to_string(summary.mapping).unwrap().parse().unwrap();
    let get_new_name = |class: &str| {
        &mapping.classes.iter().find(|it| it.original == format!("org.bakery.{class}")).unwrap().obfuscated
    };
    let files = read_files(&fixture.resolve_path("out"));

    let shelf = get_new_name("stock.Shelf").replace('.', "/");
    let stock = shelf.rsplit_once('/').unwrap().0;
    for path in [
        "app/pom.xml".to_owned(),
        "app/src/main/java/org/bakery/till/Till.java".to_owned(),
        "app/src/main/resources/wiring.xml".to_owned(),
        format!("core/src/main/java/{shelf}.java"),
        format!("core/src/main/resources/{stock}/labels/rye.txt"),
        format!("core/src/test/java/{}.java", get_new_name("stock.FlourTest").replace('.', "/")),
    ] {
        assert!(files.contains_key(&path), "{path} is not in {:?}", list_paths(&files));
    }
    let service =
        &files[&format!("core/src/main/resources/META-INF/services/{}", get_new_name("pricing.Discount"))];
    assert_eq!(
        *service,
        format!("\n{}\n{}\n", get_new_name("pricing.Evening"), get_new_name("pricing.Discount$Rounding"))
            .as_bytes()
    );
    let code = files
        .iter()
        .filter(|(path, _)| path.ends_with(".java"))
        .map(|(_, text)| String::from_utf8_lossy(text))
        .collect::<String>();
    for name in [
        "stock",
        "pricing",
        "Discount",
        "Loaf",
        "Shelf",
        "dozen",
        "milling",
        "isWholemeal",
        "render",
        "lastLine",
    ] {
        assert!(!code.contains(name), "{name} is still in {code}");
    }
}

#[test]
fn writes_files_to_directory_of_new_package() {
    let mismatched = Fixture::with_files(&[
        ("src/shop/Cart.java", "package shop; class Cart {}"),
        ("src/élse where/Empty.java", "package shop;"),
    ]);
    assert_eq!(list_paths(&mismatched.obfuscate_files()), ["src/a/B.java", "src/a/C.java"]);

    let twice = Fixture::with_files(&[
        ("one/shop/Cart.java", "package shop; class Cart {}"),
        ("two/shop/Cart.java", "package shop; class Cart {}"),
    ]);
    assert_eq!(list_paths(&twice.obfuscate_files()), ["one/a/B.java", "two/a/B.java"]);

    let in_one_root = Fixture::with_files(&[
        ("one/Cart.java", "package shop; class Cart {}"),
        ("two/Cart.java", "package shop; class Cart {}"),
    ]);
    assert_eq!(list_paths(&in_one_root.obfuscate_files()), ["a/B.java", "copy2/a/B.java"]);

    let inside =
        Fixture::with_files(&[("shop/Cart.java", "package shop; class Cart {}"), ("shop/logo.png", "")]);
    inside
        .obfuscate_project(&Project { paths: vec![inside.resolve_path("in/shop")], ..Project::default() })
        .unwrap();
    assert_eq!(list_paths(&read_files(&inside.resolve_path("out"))), ["a/B.java", "a/logo.png"]);
}

#[test]
fn omits_files_derived_from_sources() {
    let fixture = Fixture::with_files(&[
        ("pom.xml", ""),
        (".git/HEAD", ""),
        ("target/Generated.java", "class Generated {}"),
        ("src/Cart.java", "class Cart {}"),
        ("src/Cart.java~", ""),
        ("src/Cart.class", ""),
        ("names.txt", "Cart -> A:\n"),
        ("earlier/.motifs-output.json", ""),
        ("earlier/A.java", "class A {}"),
    ]);
    assert_eq!(list_paths(&fixture.obfuscate_files()), ["pom.xml", "src/A.java"]);
    obfuscate_project(
        &fixture.create_project(),
        &Options::new(Level::Paper),
        &Output::new(fixture.resolve_path("out")),
        &Silent,
    )
    .unwrap();
    assert_eq!(list_paths(&read_files(&fixture.resolve_path("out"))), ["A.java"]);
}

#[test]
fn preserves_unedited_bytes() {
    let fixture = Fixture::with_files(&[]);
    fixture.write_file(
        "in/Menu.java",
        b"\xef\xbb\xbfclass Menu { // caf\xe9\r\n\tString dish = \"caf\xe9 \x80\";\r}",
    );
    assert_eq!(
        fixture.obfuscate_files()["A.java"],
        b"\xef\xbb\xbfclass A {\r\n\tString a = \"caf\xe9 \x80\";\r}"
    );

    fixture.write_file("in/Menu.java", b"class Menu { String caf\xe9 = \"\xe9\"; }");
    assert_fails(fixture.obfuscate_project(&fixture.create_project()), "the option `encoding`");
    fixture
        .obfuscate_project(&Project { encoding: "ISO-8859-1".parse().unwrap(), ..fixture.create_project() })
        .unwrap();
    assert_eq!(read_files(&fixture.resolve_path("out"))["A.java"], b"class A { String a = \"\xe9\"; }");
}

#[cfg(unix)]
#[test]
fn skips_cyclic_dangling_and_external_links() {
    use std::os::unix::fs::symlink;
    let fixture = Fixture::with_files(&[("src/Cart.java", "class Cart {}")]);
    fixture.write_file("private/key.txt", "secret");
    symlink(fixture.resolve_path("in"), fixture.resolve_path("in/src/loop")).unwrap();
    symlink(fixture.resolve_path("in/src"), fixture.resolve_path("in/alias")).unwrap();
    symlink(fixture.resolve_path("private"), fixture.resolve_path("in/outside")).unwrap();
    symlink(fixture.resolve_path("nowhere"), fixture.resolve_path("in/dangling")).unwrap();
    assert_eq!(list_paths(&fixture.obfuscate_files()), ["src/A.java"]);
}

#[test]
fn names_cause_of_invalid_input() {
    let fixture = Fixture::with_files(&[("notes.txt", "")]);
    assert_fails(fixture.obfuscate_project(&fixture.create_project()), "found no .java file");
    fixture.write_file("in/Cart.java", "class Cart {\n  int total = ;\n}");
    assert_fails(fixture.obfuscate_project(&fixture.create_project()), "Cart.java:2:");
    fixture.write_file("in/Cart.java", "class Cart {}");
    assert_fails(
        fixture.obfuscate_project(&Project {
            class_path: vec!["absent.jar".into()],
            ..fixture.create_project()
        }),
        "absent.jar does not exist",
    );
    assert_fails(
        fixture.obfuscate_project(&Project { keep: vec!["[".into()], ..fixture.create_project() }),
        "invalid keep glob `[`",
    );
    assert!(!fixture.resolve_path("out").exists());
}
