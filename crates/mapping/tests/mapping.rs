use motifs_mapping::{ClassMapping, FieldMapping, Mapping, MethodMapping};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NO_PARAMETERS: &[&str] = &[];

const PROGUARD: &str = "\
shop.Price -> a.a:
    int cents -> a
    shop.Price[] history -> a
    3:4:void <init>() -> <init>
    7:9:void set(int) -> a
    12:12:void copy(shop.Price[][],int) -> a
    int get() -> b
    long total() -> b
shop.Price$Change -> a.a$a:
";

#[test]
fn distinguishes_same_named_members_by_type() {
    let mapping: Mapping = PROGUARD.parse().unwrap();
    let originals = mapping.index_original_names();
    assert_eq!(originals.find_class_name("a.a$a"), Some("shop.Price$Change"));
    assert_eq!(originals.find_class_name("shop.Price"), None);
    assert_eq!(originals.find_field_name("a.a", "a", Some("a.a[]")), Some("history"));
    assert_eq!(originals.find_field_name("a.a", "a", Some("int")), Some("cents"));
    assert_eq!(originals.find_field_name("a.a", "a", None), None);
    assert_eq!(originals.find_method_name("a.a", "a", &["a.a[][]", "int"], None), Some("copy"));
    assert_eq!(originals.find_method_name("a.a", "a", &["int"], None), Some("set"));
    assert_eq!(originals.find_method_name("a.a", "b", NO_PARAMETERS, Some("long")), Some("total"));
    assert_eq!(originals.find_method_name("a.a", "b", NO_PARAMETERS, None), None);
}

#[test]
fn ignores_line_endings_and_byte_order_mark() {
    let expected: Mapping = PROGUARD.parse().unwrap();
    for line_ending in ["\r\n", "\r", "\n\n"] {
        let text = format!("\u{feff}{}", PROGUARD.replace('\n', line_ending));
        assert_eq!(text.parse::<Mapping>().unwrap(), expected, "{line_ending:?}");
    }
}

#[test]
fn discards_r8_inlined_frames_and_repeated_ranges() {
    let r8 = r#"# compiler: R8
shop.Cart -> b:
# {"id":"sourceFile","fileName":"Cart.java"}
    1:1:int shop.Price.get():5:5 -> a
    1:1:int total():20 -> a
    2:4:int total():21:23 -> a
      # {"id":"com.android.tools.r8.synthesized"}
    1:3:void shop.Util.log(java.lang.String):8:10 -> b
"#;
    let formatted = r8.parse::<Mapping>().unwrap().to_string();
    assert_eq!(formatted, "shop.Cart -> b:\n    int total() -> a\n    void log(java.lang.String) -> b\n");
}

#[test]
fn reports_number_of_invalid_line() {
    let get_error = |text: &str| text.parse::<Mapping>().unwrap_err().to_string();
    assert!(
        get_error("A -> a:\nclass B {}")
            .starts_with("line 2 is not part of a ProGuard mapping: expected `->`")
    );
    assert!(get_error("    int x -> a").ends_with("expected a class line before the first member"));
    assert!(get_error("A -> a:\n    void run( -> a").ends_with("expected `)` after the parameter types"));
    assert!(get_error("A -> :").ends_with("expected a name, found an empty string"));
}

fn generate_mapping() -> impl Strategy<Value = Mapping> {
    let (name, ty) = ("[a-zé$_][a-z0-9]{0,3}", r"[a-z]{1,3}(\.[A-Z])?(\[\])?");
    let field =
        (ty, name, name).prop_map(|(ty, original, obfuscated)| FieldMapping { ty, original, obfuscated });
    let method = (ty, name, prop::collection::vec(ty, 0..3), name).prop_map(
        |(return_type, original, parameters, obfuscated)| MethodMapping {
            return_type,
            original,
            parameters,
            obfuscated,
        },
    );
    let class =
        (name, name, prop::collection::vec(field, 0..3), prop::collection::vec(method, 0..3)).prop_map(
            |(original, obfuscated, fields, methods)| ClassMapping { original, obfuscated, fields, methods },
        );
    prop::collection::vec(class, 0..4).prop_map(|classes| Mapping { classes })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn round_trips_through_text(mapping in generate_mapping()) {
        prop_assert_eq!(mapping.to_string().parse::<Mapping>().unwrap(), mapping);
    }

    #[test]
    fn parses_arbitrary_text_without_panic(text in r"(A -> a:\n)?([a-cé0-9 :(),.#\n]|->){0,40}") {
        if let Ok(mapping) = text.parse::<Mapping>() {
            mapping.index_original_names().find_method_name("a", "a", &["a[]"], None);
        }
    }
}
