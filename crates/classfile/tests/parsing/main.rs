mod archives;
mod classes;
mod jdk;
mod signatures;

/// Builds a class with one class-level `attribute` and one method, `static int run()`, whose body is `code`.
///
/// Constant 1 is the class, 5 and 6 are the method's name and descriptor, and 10 refers to the method.
fn build_class_with_code(name: &str, version: u16, code: &[u8], attribute: (&str, &[u8])) -> Vec<u8> {
    let text = |text: &str| [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat();
    let block = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let body = [&[0, 2, 0, 1], &block(code)[..], &[0, 0, 0, 0]].concat();
    [
        &[0xCA, 0xFE, 0xBA, 0xBE, 0, 0][..],
        &version.to_be_bytes(),
        &[0, 11],
        &[7, 0, 2],
        &text(name),
        &[7, 0, 4],
        &text("java/lang/Object"),
        &text("run"),
        &text("()I"),
        &text("Code"),
        &text(attribute.0),
        &[12, 0, 5, 0, 6],
        &[10, 0, 1, 0, 9],
        &[0, 0x21, 0, 1, 0, 3, 0, 0, 0, 0],
        &[0, 1, 0, 8, 0, 5, 0, 6, 0, 1, 0, 7],
        &block(&body),
        &[0, 1, 0, 8],
        &block(attribute.1),
    ]
    .concat()
}

fn build_class(name: &str) -> Vec<u8> {
    build_class_with_code(name, 52, &[0xB8, 0, 10, 0xAC], ("Deprecated", &[]))
}
