//! `lib` stands for any library that Motifs has no entry for.

use motifs_obfuscate::{Document, Level, ProjectContext};

use crate::{assert_names, assert_names_in_context};

const CLASSES: &str = "import java.util.*; import lib.*;
    class Order { int total; Line line; public void ship() {} void audit() {} } class Line { int amount; }
    class Draft { int step; }";

/// Asserts that `members`, in a class beside `CLASSES`, expose `Order` and not `Draft`.
#[track_caller]
fn assert_exposes_order(members: &str) {
    let program = format!("{CLASSES} class Client {{ Mapper mapper; {members} }}");
    assert_names(&program, "total line amount", "audit step");
}

fn create_context(path: &str, text: &str) -> ProjectContext {
    ProjectContext {
        documents: vec![Document { path: path.into(), text: text.into() }],
        ..ProjectContext::default()
    }
}

#[test]
fn keeps_names_of_class_passed_to_unknown_library() {
    assert_names(
        &format!("{CLASSES} class Client {{ void run() {{ Mapper.bind(Order.class); }} }}"),
        "Order ship total",
        "audit Draft",
    );
    assert_exposes_order("void run(Order order) { mapper.write(order); }");
    assert_exposes_order("Object token = new Token<List<Order>>() {}.getType();");
    assert_exposes_order("Order read() { return (Order) mapper.read(); }");
    assert_exposes_order("void run() { mapper.route(request -> new Order()); }");
    assert_exposes_order("void run(List<Order> orders) { orders.forEach(mapper::write); }");
}

#[test]
fn traces_objects_through_untyped_containers() {
    assert_exposes_order(
        r#"void run(Order order, Draft draft) { Map<String, Object> body = new HashMap<>(), other = new HashMap<>();
           body.put("order", order); other.put("draft", draft); mapper.write(body); }"#,
    );
    assert_exposes_order(
        "void fill(List<Object> items) { items.add(new Order()); }
         void run() { List<Object> items = new ArrayList<>(); fill(items); mapper.write(items); }",
    );
    assert_exposes_order(
        "class Reply { Object data; } void run(Reply reply) { reply.data = new Order(); mapper.write(reply); }",
    );
    assert_exposes_order(
        "<T> T verify(T value) { return value; }
         void run(Object order, Object draft) { mapper.write(verify(order)); verify(draft); } { run(new Order(), new Draft()); }",
    );
    assert_exposes_order(
        "void run(Object value) { if (value instanceof Cloneable copy) mapper.write(copy); } { run(new Order()); }",
    );
    assert_exposes_order(
        "void run(Object value) { switch (value) { case Object other -> mapper.write(other); } } { run(new Order()); }",
    );
    assert_exposes_order(
        "interface Sender { void send(Object message); }
         void run() { Sender sender = message -> mapper.write(message); sender.send(new Order()); }",
    );
}

#[test]
fn renames_class_passed_to_library_that_ignores_names() {
    assert_names(
        &format!(
            "import org.slf4j.*; import com.google.common.collect.ImmutableList; import static org.junit.Assert.*; {}
             class Client {{ void run(Order order) {{
                 org.slf4j.LoggerFactory.getLogger(Order.class).info(\"total\", order); ImmutableList.of(order); assertEquals(order, order);
             }} }}",
            CLASSES.replace("import lib.*;", "")
        ),
        "",
        "Order total ship amount",
    );
}

#[test]
fn keeps_targets_of_unknown_annotation() {
    assert_names(
        "import lib.Key; import lib.Route; import lib.Nullable; class Order { @Key int total; int count; } class Reply { int code; }
         class Api { @Route Reply find(int page) { return null; } @Nullable Object cached; void helper() {} }",
        "total count code find page",
        "cached helper",
    );
}

#[test]
fn keeps_persistence_and_xml_conventions() {
    assert_names(
        r#"package shop; import javax.persistence.*; import javax.xml.bind.annotation.XmlRootElement;
           @javax.persistence.IdClass(Key.class) class Item { long shelf; } class Key { long slot; }
           class Summary { Summary(long count) {} } class Other {}
           @XmlRootElement class Page { private void afterUnmarshal(Object reader, Object parent) {} private void layOut() {} }
           class Queries { void run(javax.persistence.EntityManager manager) { manager.createQuery("select new shop.Summary(count(i)) from Item i"); } }"#,
        "shop Item Key slot Summary afterUnmarshal",
        "Other layOut Queries",
    );
}

#[test]
fn keeps_names_in_mapper_expression() {
    assert_names(
        r#"import org.mapstruct.*; class Order { int sumLines() { return 0; } int countLines() { return 0; } } class View { String label; }
           class Formats { static String toMoney(int cents) { return null; } static void reset() {} }
           @Mapper interface Views { @Mapping(target = "label", expression = "java(Formats.toMoney(source.sumLines()))") View toView(Order source); }"#,
        "sumLines Formats toMoney source label",
        "countLines reset",
    );
}

#[test]
fn keeps_repository_behind_wildcard_import() {
    assert_names(
        "import org.springframework.data.jpa.repository.*; class Book { String title; }
         interface Books extends JpaRepository<Book, Long> { int countByTitle(String text); }",
        "title countByTitle text",
        "Books",
    );
}

#[test]
fn keeps_bean_name_with_leading_acronym() {
    assert_names(
        r#"import org.springframework.stereotype.Component; @Component class SMSSender {} @Component class Ledger {}
           class App { Object find(org.springframework.context.ApplicationContext context) { return context.getBean("SMSSender"); } }"#,
        "SMSSender",
        "Ledger",
    );
}

#[test]
fn keeps_expression_member_supplied_by_placeholder() {
    assert_names_in_context(
        &create_context("application.properties", "check=allowsEntry"),
        Level::Runnable,
        r##"import org.springframework.stereotype.Component; import org.springframework.beans.factory.annotation.Value;
            @Component class Guard { boolean allowsEntry() { return true; } void rest() {} }
            @Component class Door { @Value("#{@guard.${check}()}") boolean isOpen; }"##,
        "Guard allowsEntry",
        "rest",
    );
}

#[test]
fn keeps_package_that_starts_configuration_key() {
    let context = create_context("logging.properties", "shop.storage.level=FINE");
    assert_names_in_context(
        &context,
        Level::Runnable,
        "package shop.storage; class Pool {}",
        "shop storage",
        "Pool",
    );
}

#[test]
fn keeps_type_name_that_missing_supertype_can_shadow() {
    assert_names(
        "class Entry {} class Other {} class Table extends lib.Base { Entry first; }",
        "Entry",
        "Other first",
    );
}

#[test]
fn keeps_override_of_unknown_method() {
    assert_names(
        "class Job extends Thread { @Override void removedInLaterJdk() {} void helper() {} }",
        "removedInLaterJdk",
        "helper",
    );
}

#[test]
fn keeps_serialized_form_of_kept_class() {
    let program = "package shop; import java.io.Serializable;
        class Cart implements Serializable { int total; Line line; transient int cache; } class Line implements Serializable { int amount; }
        class Draft implements Serializable { int step; }";
    let kept = "Cart total line Line amount";
    assert_names_in_context(
        &create_context("a.properties", "type=shop.Cart"),
        Level::Runnable,
        program,
        kept,
        "cache Draft step",
    );
    assert_names_in_context(
        &create_context("cart.ser", "\u{fffd}\0\u{5}sr\0\tshop.Cart\0"),
        Level::Runnable,
        program,
        kept,
        "Draft step",
    );
}

#[test]
fn applies_lombok_configuration() {
    let program = "interface Titled { String getTitle(); void shelve(); }
        @lombok.Getter @lombok.Builder abstract class Book implements Titled { String mTitle; static class BookDraft {} }";
    let configuration = "lombok.accessors.prefix += m\nlombok.builder.className = *Draft\n";
    assert_names_in_context(
        &create_context("lombok.config", configuration),
        Level::Runnable,
        program,
        "mTitle getTitle Book BookDraft",
        "shelve",
    );
    assert_names(program, "mTitle", "getTitle BookDraft");
}
