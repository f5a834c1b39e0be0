//! Each `lombok.config` that applies to the input also applies to the output.

use crate::Fixture;

const CART: &str = "package shop.cart; @lombok.Getter class Cart { int total; }";

#[test]
fn merges_outer_configs_up_to_stop_bubbling() {
    let fixture = Fixture::with_files(&[
        ("lombok.config", "lombok.accessors.chain = true\n"),
        ("app/lombok.config", "import shared.config\nconfig.stopBubbling = true"),
        ("app/shared.config", "lombok.accessors.prefix += m"),
        ("app/src/lombok.config", "lombok.accessors.prefix += f\n"),
        ("app/src/shop/cart/Cart.java", CART),
    ]);
    let mut project = fixture.create_project();
    project.paths = vec![fixture.resolve_path("in/app/src")];
    fixture.obfuscate_project(&project).unwrap();
    assert_eq!(
        std::fs::read_to_string(fixture.resolve_path("out/lombok.config")).unwrap(),
        "lombok.accessors.prefix += m\nconfig.stopBubbling = true\nlombok.accessors.prefix += f\n"
    );
}

#[test]
fn stops_bubbling_in_output_after_merging_outer_config() {
    let fixture = Fixture::with_files(&[("shop/cart/Cart.java", CART)]);
    fixture.write_file("lombok.config", "lombok.accessors.fluent = true");
    assert_eq!(
        fixture.obfuscate_files()["lombok.config"],
        b"lombok.accessors.fluent = true\nconfig.stopBubbling = true\n"
    );
}

#[test]
fn moves_config_with_renamed_parent_package() {
    let fixture = Fixture::with_files(&[
        ("src/shop/lombok.config", "lombok.accessors.fluent = true\n"),
        ("src/shop/cart/Cart.java", CART),
    ]);
    let files = fixture.obfuscate_files();
    let source_path = files.keys().find(|path| path.ends_with(".java")).unwrap();
    let parent_package = source_path.split('/').nth(1).unwrap();
    assert_ne!(parent_package, "shop");
    assert_eq!(files[&format!("src/{parent_package}/lombok.config")], b"lombok.accessors.fluent = true\n");
    assert_eq!(files.len(), 2);
}
