use motifs_obfuscate::{Document, Level, ProjectContext};

use crate::{assert_names, assert_names_in_context};

#[test]
fn keeps_properties_in_endpoint_signature() {
    assert_names(
        "import org.springframework.web.bind.annotation.PostMapping; import org.springframework.http.ResponseEntity;
         record Order(int count) {} record Receipt(int total) {} record Refusal(String cause) {} record Draft(int step) {}
         class Till {
             @PostMapping java.util.List<Receipt> pay(Order order, int tip) { Draft draft; return null; }
             @PostMapping Object refuse() { return ResponseEntity.badRequest().body(new Refusal(null)); }
         }",
        "count total cause tip",
        "Draft Till pay step draft",
    );
}

#[test]
fn traces_bound_classes_through_helper_methods() {
    assert_names(
        "import com.google.gson.Gson; record Reply(int code) {} record Query(int page) {} record Cursor(int offset) {}
         class Client {
             Gson gson;
             <T> T parse(Class<T> type) { return gson.fromJson(null, type); }
             void send(Object message) { write(message); } void write(Object any) { gson.toJson(any); }
             void run(Query query, Cursor cursor) { send(query); parse(Reply.class); }
         }",
        "code page",
        "offset Reply message",
    );
}

#[test]
fn keeps_bean_name_referenced_by_string_or_variable() {
    assert_names(
        r#"import org.springframework.stereotype.Service; import org.springframework.context.annotation.Bean;
           interface Courier {} @Service class Bike implements Courier {} @Service class Van implements Courier {}
           @Service class Ledger {} @Service class Guard {} class Pool { void open() {} void drain() {} }
           @Service class Shop {
               Shop(Courier bike, Ledger ledger, Pool mainPool) { String expected = "guard"; }
               @Bean(initMethod = "open") Pool mainPool() { return null; }
           }"#,
        "Bike bike Guard mainPool open",
        "Van Ledger ledger Shop drain",
    );
}

#[test]
fn keeps_names_in_annotation_expressions() {
    assert_names(
        r##"import org.springframework.cache.annotation.Cacheable;
           class Order { int getNumber() { return 0; } int getTotal() { return 0; } }
           class Prices { @Cacheable(key = "#order.number") int quote(Order order, int margin) { return 0; } }"##,
        "order getNumber",
        "margin getTotal quote",
    );
}

#[test]
fn keeps_sources_of_derived_repository_queries() {
    assert_names(
        "import org.springframework.data.repository.CrudRepository;
         class Book { String title; Book(String title, int spare) {} } interface Search {} class SearchImpl implements Search {}
         interface Books extends CrudRepository<Book, Long>, Search { int countByTitle(String expected); }",
        "title countByTitle expected Search SearchImpl",
        "Books spare",
    );
}

#[test]
fn keeps_names_in_templates_and_log_levels() {
    let document = |path: &str, text: &str| Document { path: path.into(), text: text.into() };
    let documents = vec![
        document("cart.html", r#"<p th:text="${cart.total}">weight</p> {{count}} costs $ size"#),
        document("application.properties", "logging.level.shop.web=DEBUG"),
    ];
    assert_names_in_context(
        &ProjectContext { documents, ..ProjectContext::default() },
        Level::Runnable,
        "package shop.web; class Cart { int weight, count, size; int getTotal() { return 0; } }",
        "web getTotal count",
        "Cart weight size",
    );
}
