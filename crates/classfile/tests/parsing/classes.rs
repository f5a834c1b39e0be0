use std::path::Path;
use std::process::Command;

use motifs_classfile::code::{Code, InvokeKind, Operation};
use motifs_classfile::signature::{TypeSignature, parse_method, parse_type};
use motifs_classfile::{ClassFile, ClassPath, Constant, Error, MemberRef, Nesting, flags, read_header};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{build_class, build_class_with_code};

fn decode_class(bytes: &[u8]) -> Result<Vec<String>, Error> {
    let class = ClassFile::parse(bytes)?;
    let _ = (
        class.parse_header()?,
        class.parse_bootstrap_methods()?,
        class.parse_module()?,
        class.get_source_file(),
        class.get_enclosing_method(),
    );
    let code = class.methods.first().map(|method| class.parse_code(method)).transpose()?.flatten();
    let instructions = code.map(|code| code.decode_instructions()).transpose()?.unwrap_or_default();
    Ok(instructions.iter().map(|instruction| format!("{:?}", instruction.operation)).collect())
}

#[test]
fn parses_header_and_method_body() {
    let bytes = build_class("a/B");
    let file = ClassFile::parse(&bytes).unwrap();
    let header = file.parse_header().unwrap();
    assert_eq!(
        (header.name.as_str(), header.flags, header.nesting),
        ("a/B", flags::PUBLIC, Nesting::TopLevel)
    );
    assert_eq!(header.superclass.as_deref(), Some("java/lang/Object"));
    assert_eq!((header.methods[0].name.as_str(), header.methods[0].flags), ("run", flags::STATIC));

    let instructions = file.parse_code(&file.methods[0]).unwrap().unwrap().decode_instructions().unwrap();
    let method = MemberRef { owner: "a/B", name: "run", descriptor: "()I" };
    assert_eq!(instructions[0].operation, Operation::Invoke { method, kind: InvokeKind::Static });
    assert_eq!((instructions[1].offset, &instructions[1].operation), (3, &Operation::Return { size: 1 }));
}

#[test]
fn accepts_unknown_class_file_version() {
    let bytes = build_class_with_code("a/B", 999, &[0x03, 0xAC], ("Unheard", &[1, 2, 3]));
    assert_eq!(decode_class(&bytes).unwrap(), ["Push(Int(0))", "Return { size: 1 }"]);
}

#[test]
fn ignores_corrupt_optional_attributes() {
    for name in ["Signature", "SourceFile", "InnerClasses", "EnclosingMethod", "RuntimeVisibleAnnotations"] {
        let header = read_header(&build_class_with_code("a/B", 52, &[0xB1], (name, &[0xFF; 3]))).unwrap();
        assert_eq!((header.signature, header.nesting), (None, Nesting::TopLevel), "{name}");
    }
}

#[test]
fn converts_synthetic_attribute_to_flag() {
    let header = read_header(&build_class_with_code("a/B", 45, &[0xB1], ("Synthetic", &[]))).unwrap();
    assert_eq!(header.flags, flags::PUBLIC | flags::SYNTHETIC);
}

#[test]
fn decodes_wide_instructions_and_subroutines() {
    let code = [0xC4, 0x84, 1, 0, 0xFF, 0xFE, 0xA8, 0xFF, 0xFA, 0xC4, 0xA9, 1, 1];
    assert_eq!(
        decode_class(&build_class_with_code("a/B", 45, &code, ("Deprecated", &[]))).unwrap(),
        ["Increment { local: 256, by: -2 }", "CallSubroutine(0)", "ReturnFromSubroutine { local: 257 }"]
    );
}

#[test]
fn rejects_switch_with_four_billion_cases() {
    let code = [0xAA, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7F, 0xFF, 0xFF, 0xFF];
    assert_eq!(
        decode_class(&build_class_with_code("a/B", 52, &code, ("Deprecated", &[]))),
        Err(Error::Truncated)
    );
}

#[test]
fn rejects_every_truncation() {
    let bytes = build_class("a/B");
    for length in 0..bytes.len() {
        let expected = if length < 4 { Error::NotAClassFile } else { Error::Truncated };
        assert_eq!(read_header(&bytes[..length]), Err(expected));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn does_not_panic_on_corrupt_class(code: Vec<u8>, corrupt_index: prop::sample::Index, byte: u8) {
        let mut bytes = build_class_with_code("a/B", 52, &code, ("BootstrapMethods", &[0, 0]));
        *corrupt_index.get_mut(&mut bytes) = byte;
        let _ = decode_class(&bytes);
    }
}

/// Compares with javac's `max_stack`, which verifies the length, targets and stack effect of every
/// instruction.
#[test]
#[ignore = "needs a JDK"]
fn matches_javac_stack_depths_in_java_base() {
    let settings =
        Command::new("java").args(["-XshowSettings:properties", "-version"]).output().unwrap().stderr;
    let settings = String::from_utf8(settings).unwrap();
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap();
    let classes = ClassPath::open(&[Path::new(home).join("jmods/java.base.jmod")]).unwrap();
    let (mut methods, mut exact_count) = (0, 0);
    for index in 0..classes.len() {
        let bytes = classes.read_bytes(index).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        assert_eq!(class.parse_header().unwrap().name, classes.get_name(index));
        for code in class.methods.iter().filter_map(|method| class.parse_code(method).unwrap()) {
            let depth = compute_max_stack_depth(&code);
            assert!(depth <= code.max_stack.into(), "{}", classes.get_name(index));
            methods += 1;
            exact_count += usize::from(depth == code.max_stack.into());
        }
    }
    // javac overestimates `max_stack` for some methods.
    assert!(methods > 40_000 && exact_count * 100 > methods * 99, "{exact_count} of {methods}");
}

fn compute_max_stack_depth(code: &Code) -> i32 {
    let instructions = code.decode_instructions().unwrap();
    let find_index =
        |offset| instructions.binary_search_by_key(&offset, |instruction| instruction.offset).unwrap();
    let mut depths = vec![None; instructions.len()];
    let mut pending: Vec<_> =
        code.handlers.iter().map(|handler| (find_index(handler.target), 1)).chain([(0, 0)]).collect();
    while let Some((index, depth)) = pending.pop() {
        if let Some(known) = depths[index].replace(depth) {
            assert_eq!(known, depth);
            continue;
        }
        let operation = &instructions[index].operation;
        let depth = depth + compute_stack_effect(operation);
        assert!(depth >= 0);
        let next = match operation {
            Operation::Return { .. } | Operation::Throw => vec![],
            Operation::Goto(target) => vec![find_index(*target)],
            Operation::Branch { target, .. } => vec![find_index(*target), index + 1],
            Operation::Switch { cases, default } => {
                cases.iter().map(|case| case.1).chain([*default]).map(find_index).collect()
            }
            _ => vec![index + 1],
        };
        pending.extend(next.into_iter().map(|index| (index, depth)));
    }
    depths.into_iter().flatten().max().unwrap()
}

fn compute_stack_effect(operation: &Operation) -> i32 {
    use Operation::*;
    let count_slots = |ty: &TypeSignature| match ty {
        TypeSignature::Primitive(b'V') => 0,
        TypeSignature::Primitive(b'J' | b'D') => 2,
        _ => 1,
    };
    let compute_call_effect = |descriptor| {
        let method = parse_method(descriptor).unwrap();
        count_slots(&method.result) - method.parameters.iter().map(count_slots).sum::<i32>()
    };
    match *operation {
        Push(Constant::Long(_) | Constant::Double(_)) => 2,
        Push(_) | New(_) => 1,
        Load { size, .. } | Duplicate { size, .. } => size.into(),
        Store { size, .. } | Pop { size } | Return { size } | Branch { operands: size, .. } => {
            -i32::from(size)
        }
        ArrayLoad { size } => i32::from(size) - 2,
        ArrayStore { size } => -i32::from(size) - 2,
        Compute { pops, pushes } => i32::from(pushes) - i32::from(pops),
        Switch { .. } | Throw | MonitorEnter | MonitorExit => -1,
        GetField { field, is_static } => {
            count_slots(&parse_type(field.descriptor).unwrap()) - i32::from(!is_static)
        }
        PutField { field, is_static } => {
            -count_slots(&parse_type(field.descriptor).unwrap()) - i32::from(!is_static)
        }
        Invoke { method, kind } => {
            compute_call_effect(method.descriptor) - i32::from(kind != InvokeKind::Static)
        }
        InvokeDynamic(site) => compute_call_effect(site.descriptor),
        NewArray { dimensions, .. } => 1 - i32::from(dimensions),
        _ => 0,
    }
}
