use motifs_obfuscate::{Document, Level, Options, ProjectContext, Reason};

use crate::{assert_names, assert_names_in_context, plan_program, render_files};

#[test]
fn keeps_names_called_by_jvm() {
    assert_names(
        "package shop; class Tool { long handle; native void poke(Buffer buffer); void helper() {} }
         class Buffer {} enum Size { SMALL } class App { void main() {} int main(int other) { return 0; } }",
        "shop Tool handle poke Buffer SMALL main",
        "helper buffer Size App other",
    );
    assert_names(
        "class Note { void readObject(int page) {} Object readResolve(int page) { return null; } }",
        "",
        "readObject readResolve",
    );
}

#[test]
fn renames_annotation_value_except_in_repeatable_container() {
    let after = render_files(&plan_program(
        "@interface Tag { int value(); } @Tag(1) class Cart {}",
        &Options::new(Level::Runnable),
        &ProjectContext::default(),
    ));
    assert!(after[0].contains("{ int a(); }") && after[0].contains("(a = 1)"), "{}", after[0]);
    assert_names(
        "@java.lang.annotation.Repeatable(Tags.class) @interface Tag {} @interface Tags { Tag[] value(); }",
        "value",
        "Tags",
    );
}

#[test]
fn keeps_inherited_method_implementing_library_interface() {
    assert_names(
        "class Base { public void run() {} public void walk() {} } class Job extends Base implements Runnable {}",
        "run",
        "walk",
    );
}

#[test]
fn keeps_possible_overrides_of_missing_supertype() {
    assert_names(
        "package shop; import lib.Servlet; class Base { public void init() {} }
         class Page extends Base implements Servlet { protected void serve() {} private void draw() {} void local() {} Cart cart; }
         class Cart { public void empty() {} }",
        "lib Servlet init serve Cart",
        "shop draw local Page cart empty",
    );
}

#[test]
fn keeps_possible_targets_of_unresolved_reference() {
    assert_names(
        "import lib.Box; class Cart { int total; void empty() {} void empty(int keep) {} void info() {}
         void use(Box box) { box.get().empty(); int sum = box.get().total; box.info(); } void spare() {} }",
        "empty total",
        "spare use keep",
    );
}

#[test]
fn keeps_package_and_model_of_generated_class() {
    assert_names(
        "package shop; abstract class Order { static Order make() { return new AutoValue_Order(); } } class Cart {}",
        "shop Order",
        "make Cart",
    );
    assert_names("package shop; class Screen { int view = R.id.main; }", "shop", "Screen view");
}

#[test]
fn keeps_mock_names_when_types_are_ambiguous() {
    assert_names(
        "import org.mockito.*; interface Store {} interface Clock {}
         class Mirror { Store source; Store target; Clock clock; }
         class Checks { @Mock Store source, target; @Mock Clock clock; @InjectMocks Mirror mirror; }",
        "source target",
        "clock mirror Mirror",
    );
}

#[test]
fn keeps_methods_named_by_test_annotations() {
    assert_names(
        "import org.junit.jupiter.api.Test; import org.junit.jupiter.params.provider.MethodSource;
         class CartTest { @Test void adds() {} @MethodSource(\"sizes\") void fits(int size) {} static int[] sizes() { return null; }
           @MethodSource void prices(int price) {} static int[] prices() { return null; } }
         class TestTube { void testAcid() {} }",
        "sizes prices",
        "CartTest adds fits TestTube testAcid",
    );
    assert_names(
        "package junit.framework; public class TestCase {}
         --- class CartTest extends junit.framework.TestCase { public void testAdds() {} public void fill() {} }",
        "",
        "CartTest testAdds fill",
    );
}

#[test]
fn keeps_sources_of_lombok_derived_names() {
    assert_names(
        "package shop; import lombok.*; interface Named { String getTitle(); }
         @Data class Book implements Named { String title; static int shelves; void lend() {} }
         class Shelf { @Getter int width; int depth; } @AllArgsConstructor class Lamp { int watts; }
         @Builder class Pen { int ink; Pen.PenBuilder copy; }",
        "title getTitle width Pen PenBuilder ink",
        "shop Book shelves lend depth watts",
    );
}

#[test]
fn keeps_properties_exposed_by_data_binding() {
    assert_names(
        "import com.fasterxml.jackson.annotation.JsonProperty; import jakarta.persistence.Entity;
         class Order { @JsonProperty int number; java.util.List<Line> lines; int getTotal() { return 0; } void ship() {} }
         class Line { int amount; } @Entity class Customer { long key; } class Other { int free; }",
        "Order Line number lines getTotal amount Customer key",
        "Other ship free",
    );
    assert_names(
        "import com.google.gson.Gson; class Reply { int code; }
         class Client { int retries; Object read(Gson gson) { return gson.fromJson(\"{}\", Reply.class); } }",
        "code",
        "Reply retries",
    );
}

#[test]
fn keeps_names_mentioned_in_other_files() {
    let document = |path: &str, text: &str| Document { path: path.into(), text: text.into() };
    let context = ProjectContext {
        documents: vec![
            document("pom.xml", "<groupId>shop.stock</groupId>"),
            document("build.gradle", "group = 'shop.stock'"),
            document(
                "META-INF/MANIFEST.MF",
                "Manifest-Version: 1.0\r\nMain-Class: shop.app.La\r\n uncher\r\n",
            ),
            document(
                "beans.xml",
                r#"<bean class="shop.app.Mailer" init-method="open"><property name="host"/></bean>"#,
            ),
        ],
        resources: vec!["shop/stock/Shelf_de.properties".into(), "shop/art/logo.png".into()],
        ..ProjectContext::default()
    };
    let program = r#"package shop.app; class Launcher { Object logo = getClass().getResource("/shop/art/logo.png"); }
        class Mailer { void open() {} void setHost(String to) {} void send() {} }
        --- package shop.stock; class Shelf {} class Crate { String message = "see shop.stock.Crate for details"; }
        --- package shop.art; class Painter {}"#;
    assert_names_in_context(
        &context,
        Level::Runnable,
        program,
        "app Launcher Mailer open setHost Shelf art",
        "stock send Crate Painter",
    );
}

#[test]
fn keeps_names_matched_by_globs() {
    let program = "package shop.api; public class Cart { public int total; private int cache; public static class Line {} }
        --- package shop.core; class Engine { void getPower() {} void start() {} }";
    let keep = |glob: &str, kept, renamed| {
        assert_names_in_context(
            &ProjectContext { keep_globs: vec![glob.into()], ..ProjectContext::default() },
            Level::Runnable,
            program,
            kept,
            renamed,
        );
    };
    keep("shop.api.Cart", "api Cart total Line", "cache core Engine");
    keep("Cart", "api Cart total", "cache Engine");
    keep("shop.api.**", "Cart total cache", "core Engine");
    keep("get*", "getPower", "Engine start shop");
    keep("Engine#start", "Engine start", "getPower");
    keep("File1.java", "core Engine start", "Cart");
}

#[test]
fn reports_reason_for_each_kept_name() {
    let program = "enum Size { SMALL; public String toString() { return null; } }";
    let kept = plan_program(program, &Options::new(Level::Runnable), &ProjectContext::default())
        .list_kept_declarations();
    let kept: Vec<_> = kept.iter().map(|kept| (kept.name.as_str(), kept.reason)).collect();
    assert_eq!(kept, [("Size.toString", Reason::Overrides), ("Size.SMALL", Reason::EnumConstant)]);
}

#[test]
fn repeats_import_of_members_with_different_new_names() {
    let program = "import static kit.Tools.main; class App { int size = main + main(1); }
        --- package kit; public class Tools { public static int main; public static int main(int x) { return x; } public static void main(String[] x) {} }";
    let after =
        render_files(&plan_program(program, &Options::new(Level::Runnable), &ProjectContext::default()));
    assert_eq!(after[0].matches("import static").count(), 3, "{}", after[0]);
}
