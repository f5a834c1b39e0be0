use motifs_classfile::signature::*;

fn create_class_type<'a>(name: &'a str, arguments: Vec<TypeArgument<'a>>) -> TypeSignature<'a> {
    TypeSignature::Class(vec![ClassSegment { name, arguments }])
}

#[test]
fn parses_generic_method() {
    let method = parse_method("<T::La/I<-TT;>;:La/J;>([TT;J)La/L<*+TT;>;^TT;").unwrap();
    let variable = TypeSignature::Variable("T");
    let bounds = vec![
        create_class_type("a/I", vec![TypeArgument::Super(variable.clone())]),
        create_class_type("a/J", vec![]),
    ];
    assert_eq!(method.type_parameters, [TypeParameter { name: "T", bounds }]);
    assert_eq!(
        method.parameters,
        [TypeSignature::Array(variable.clone().into()), TypeSignature::Primitive(b'J')]
    );
    assert_eq!(
        method.result,
        create_class_type("a/L", vec![TypeArgument::Any, TypeArgument::Extends(variable)])
    );
}

#[test]
fn parses_inner_class_of_generic_class_as_segments() {
    let Some(TypeSignature::Class(segments)) = parse_type("La/Outer<TK;>.Inner;") else { panic!() };
    assert_eq!(
        Vec::from_iter(segments.iter().map(|part| (part.name, part.arguments.len()))),
        [("a/Outer", 1), ("Inner", 0)]
    );
}

#[test]
fn rejects_malformed_and_too_deeply_nested_signatures() {
    let (arrays, arguments) = ("[".repeat(60_000) + "I", "La<".repeat(20_000));
    for text in ["", "L;", "La/B", "La/B<TT;;", "II", "é", "Q", &arrays, &arguments] {
        assert_eq!(parse_type(text), None);
    }
    assert!(parse_type(&("[".repeat(255) + "I")).is_some());
    assert_eq!((parse_method("(I"), parse_method("()"), parse_class("<T:>")), (None, None, None));
}
