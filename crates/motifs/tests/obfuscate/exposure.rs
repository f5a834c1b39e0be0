//! The count of renamed names that are still readable in the output.

use motifs::obfuscate::ExposedName;

use crate::Fixture;

#[test]
fn counts_renamed_names_in_strings_and_copied_files() {
    let source = r#"package shop;
        class Cart { int total; int id; void checkOut() { throw new Error("no id:\nCart is empty"); } }
        class Invoice {} // Invoice
        class Shelf {}"#;
    let fixture = Fixture::with_files(&[
        ("src/shop/Cart.java", source),
        ("src/help.txt", "Invoices and subtotals\nPress checkOut on a Shelf."),
        ("README.md", "Invoice total"),
        ("LICENSE", "total"),
    ]);
    let exposure = fixture.obfuscate_project(&fixture.create_project()).unwrap().exposure;
    let format_names = |names: &[ExposedName]| -> Vec<String> {
        let format_name = |exposed: &ExposedName| {
            format!("{} {}:{}", exposed.name, exposed.path.file_name().unwrap().display(), exposed.line)
        };
        names.iter().map(format_name).collect()
    };
    assert_eq!(format_names(&exposure.types), ["Cart Cart.java:2", "Shelf help.txt:2"]);
    assert_eq!(format_names(&exposure.members), ["checkOut help.txt:2"]);
    assert_eq!((exposure.renamed_type_count, exposure.renamed_member_count), (3, 2));
}
