use motifs_classfile::signature::{parse_class, parse_method, parse_type};
use motifs_classfile::{Nesting, flags, jdk};

#[test]
fn contains_public_api_and_its_supertypes() {
    let entry = jdk::decode_header(jdk::find_class("java/util/Map$Entry").unwrap());
    assert_eq!(entry.nesting, Nesting::Member { outer: "java/util/Map".into(), simple_name: "Entry".into() });
    assert_ne!(entry.flags & flags::STATIC, 0);
    assert!(entry.methods.iter().any(|method| method.signature.as_deref() == Some("()TK;")));

    for present in
        ["java/lang/AbstractStringBuilder", "java/lang/IO", "java/lang/Compiler", "sun/misc/Unsafe"]
    {
        assert!(jdk::find_class(present).is_some(), "{present}");
    }
    for absent in ["jdk/internal/misc/Unsafe", "java/util/TreeMap$Entry", "java/util", ""] {
        assert_eq!(jdk::find_class(absent), None);
    }
}

#[test]
fn finds_package_member_and_class_names() {
    assert!(["java", "java/util", "org/w3c"].into_iter().all(jdk::has_package));
    assert!(!["jav", "java/util/List", "zzz", ""].into_iter().any(jdk::has_package));
    assert!(jdk::is_member_name("modCount") && !jdk::is_member_name("elementDataOf"));
    assert!(jdk::is_simple_class_name("Entry") && !jdk::is_simple_class_name("Map$Entry"));
}

#[test]
fn includes_packages_of_transitively_required_modules() {
    let packages = jdk::list_module_packages("java.sql");
    assert!(packages.contains(&"java/sql") && packages.contains(&"java/util/logging"));
    assert!(!packages.contains(&"java/util") && jdk::list_module_packages("shop").is_empty());
}

#[test]
fn decodes_every_class_with_supertypes_and_valid_signatures() {
    for index in 0..jdk::count_classes() {
        let class = jdk::decode_header(index);
        assert_eq!(
            (jdk::find_class(&class.name), jdk::get_class_name(index)),
            (Some(index), class.name.as_str())
        );
        assert!(class.superclass.iter().chain(&class.interfaces).all(|name| jdk::find_class(name).is_some()));
        assert!(class.signature.iter().all(|text| parse_class(text).is_some()), "{}", class.name);
        for member in class.fields.iter().chain(&class.methods) {
            let text = member.signature.as_ref().unwrap_or(&member.descriptor);
            assert!(parse_method(text).is_some() || parse_type(text).is_some(), "{text}");
        }
    }
}
