use crate::assert_names;

const TARGETS: &str = "import java.lang.reflect.*; import java.util.*;
    class Safe { int code; int spare; public void open() {} public void shut() {} public int getCode() { return 0; } static class Lock {} }
    class Door { public void slam() {} }";

/// `members` go into a class beside `TARGETS`.
#[track_caller]
fn assert_member_names(members: &str, kept: &str, renamed: &str) {
    assert_names(&format!("{TARGETS} class Probe {{ {members} }}"), kept, renamed);
}

#[track_caller]
fn assert_body_names(body: &str, kept: &str, renamed: &str) {
    assert_member_names(
        &format!("void probe(Object any, Method method, String input) throws Exception {{ {body} }}"),
        kept,
        renamed,
    );
}

#[test]
fn keeps_only_declaration_looked_up_by_literal() {
    assert_body_names(r#"Safe.class.getMethod("open"); System.out.println("shut");"#, "open", "shut Safe");
    assert_body_names(r#"Safe.class.getMethod("slam"); Safe.class.getMethod("code");"#, "", "slam code");
    assert_body_names(r#"any.getClass().getDeclaredField("code");"#, "code", "spare");
    assert_body_names(r#"Class.forName("Safe$Lock");"#, "Safe Lock", "Door");
    assert_body_names(r#"Class<?> type = Door.class; type.getMethod("open");"#, "", "open");
}

#[test]
fn traces_literals_through_variables_calls_and_containers() {
    assert_member_names(
        r#"static final String NAME = "op" + "en"; void call(Object on, String name) throws Exception { on.getClass().getMethod(name); }
           void probe() throws Exception { call(this, NAME); }"#,
        "open",
        "shut call",
    );
    assert_body_names(
        r#"for (String name : List.of("open", "slam")) any.getClass().getMethod(name);"#,
        "open slam",
        "shut",
    );
    assert_body_names(
        r#"for (String name : "open, slam".split(", ")) any.getClass().getMethod(name);"#,
        "open slam",
        "shut",
    );
    assert_body_names(
        r#"List<String> names = new ArrayList<>(); names.add("shut"); any.getClass().getMethod(names.get(0));"#,
        "shut",
        "open",
    );
    assert_member_names(
        r#"record Step(String name) {} void probe(Object any) throws Exception { any.getClass().getMethod(new Step("shut").name()); }"#,
        "shut",
        "open",
    );
    assert_member_names(
        r#"@interface Calls { String value(); } @Calls("slam") void probe(Calls calls, Object any) throws Exception { any.getClass().getMethod(calls.value()); }"#,
        "slam",
        "open",
    );
}

#[test]
fn distinguishes_callers_of_helper_method() {
    assert_member_names(
        r#"Class<?> verify(Class<?> type) { return type; }
           void probe() throws Exception { verify(Door.class).getMethod("open"); verify(Safe.class).getMethod("shut"); }"#,
        "shut",
        "Door Safe open",
    );
}

#[test]
fn keeps_all_names_matching_computed_name() {
    assert_body_names(r#"any.getClass().getMethod("get" + input);"#, "getCode code", "open spare");
    assert_body_names(r#"any.getClass().getMethod(String.format("s%sm", input));"#, "slam", "shut");
    assert_body_names(r#"Class.forName(Safe.class.getName() + "$Lock");"#, "Lock", "Safe");
    assert_body_names("Door.class.getMethod(input);", "slam", "open");
}

#[test]
fn keeps_class_from_which_name_is_computed() {
    assert_member_names(
        r#"void visitDoor() {} void visitAll() {} void probe(Object node) throws Exception { getClass().getDeclaredMethod("visit" + node.getClass().getSimpleName()); }"#,
        "visitDoor Door",
        "visitAll Safe",
    );
    assert_member_names(
        r#"class DoorImpl {} void probe(Class<?> api) throws Exception { Class.forName(api.getName() + "Impl"); }"#,
        "DoorImpl Door",
        "Safe",
    );
}

#[test]
fn filters_looked_up_methods_by_parameter_count() {
    assert_body_names(
        r#"Safe.class.getDeclaredMethod("open", int.class); Safe.class.getDeclaredMethod("shut", (Class[]) null);"#,
        "shut",
        "open",
    );
}

#[test]
fn keeps_qualified_name_in_string_unless_used_as_filter() {
    assert_names(
        r#"package shop; class Cart { boolean isOurs(String line) { System.setProperty("handler", "shop.Till"); return line.startsWith("shop.Cart."); } } class Till {}"#,
        "shop Till",
        "Cart",
    );
}

#[test]
fn keeps_names_compared_with_literals() {
    assert_body_names(
        r#"if (method.getName().equals("open") || "slam".equals(method.getName())) {}"#,
        "open slam",
        "shut",
    );
    assert_body_names(
        r#"String name = method.getName(); switch (name) { case "shut": break; }"#,
        "shut",
        "open",
    );
    assert_body_names(r#"if (method.getName().startsWith("sh")) {}"#, "shut", "slam");
    assert_body_names(r#"if (any.getClass().getSimpleName().equals("Door")) {}"#, "Door", "Safe");
    assert_body_names(
        r#"Map<String, Method> all = new HashMap<>(); all.put(method.getName(), method); all.get("open");"#,
        "open",
        "shut",
    );
    assert_body_names(
        r#"Arrays.stream(Safe.class.getMethods()).map(Method::getName).anyMatch(name -> name.equals("shut"));"#,
        "shut",
        "open",
    );
    assert_body_names(
        r#"new Throwable().getStackTrace()[0].getMethodName().equals("probe");"#,
        "probe",
        "open",
    );
}

#[test]
fn keeps_field_excluded_by_name() {
    assert_body_names(
        r#"String[] hidden = {"code"}; for (Field field : any.getClass().getFields()) Arrays.binarySearch(hidden, field.getName());"#,
        "code",
        "spare",
    );
    assert_body_names(
        r#"org.apache.commons.lang3.builder.ReflectionToStringBuilder.toStringExclude(new Safe(), "code");"#,
        "code",
        "slam",
    );
}

#[test]
fn keeps_properties_of_introspected_beans() {
    assert_body_names(
        "java.beans.Introspector.getBeanInfo(Bean.class); } public static class Bean { public int getAge() { return 0; }",
        "getAge",
        "Bean getCode",
    );
    assert_body_names(r#"new java.beans.PropertyDescriptor("code", Safe.class);"#, "getCode", "open");
    assert_names(
        "interface CacheMBean { int getHits(); } class Cache implements CacheMBean { public int getHits() { return 0; } }",
        "Cache CacheMBean getHits",
        "",
    );
}

#[test]
fn assigns_one_name_to_members_paired_by_reflection() {
    let program = "interface Duck { void quack(); } class Robot { public void quack() {} }
        class Bridge { void call(Object to, java.lang.reflect.Method like) throws Exception { to.getClass().getMethod(like.getName()); } }";
    let options = motifs_obfuscate::Options::new(motifs_obfuscate::Level::Runnable);
    let mapping = motifs_obfuscate::obfuscate_source(program, &options).unwrap().mapping;
    let methods = mapping.classes.iter().flat_map(|class| &class.methods);
    let quacks: Vec<_> =
        methods.filter(|method| method.original == "quack").map(|method| &method.obfuscated).collect();
    assert!(quacks.len() == 2 && quacks[0] == quacks[1] && quacks[0] != "quack", "{quacks:?}");
}

#[test]
fn keeps_fields_read_by_custom_binder() {
    assert_names(
        r#"import java.lang.reflect.*; import java.util.*;
           class Order { int total; List<Line> lines; void ship() {} } class Line { int amount; } class Draft { int step; }
           class Binder {
               void write(Object value, Map<String, Object> row) throws Exception {
                   for (Field field : value.getClass().getDeclaredFields()) System.out.println(field.getName() + field.get(value));
               }
               void run(Order order, Draft draft) throws Exception { write(order, null); }
           }"#,
        "total lines amount",
        "ship step Draft Binder",
    );
}

#[test]
fn keeps_reflected_name_compared_with_input() {
    assert_body_names(
        "for (Method each : Safe.class.getDeclaredMethods()) if (each.getName().equals(input)) each.invoke(any);",
        "open shut",
        "slam code",
    );
    assert_body_names(
        r#"Map<String, Object> commands = new HashMap<>(); Object door = new Door();
           commands.put(door.getClass().getSimpleName().toLowerCase(), door); commands.get(input);"#,
        "Door",
        "Safe",
    );
}

#[test]
fn keeps_class_name_used_as_key_and_renames_one_only_reported() {
    assert_body_names(
        r#"System.getProperty("limit." + new Door().getClass().getSimpleName());"#,
        "Door",
        "Safe",
    );
    assert_body_names(
        r#"System.out.println(Door.class.getName()); java.util.logging.Logger.getLogger(Door.class.getName());
           throw new IllegalStateException(Safe.class.getSimpleName());"#,
        "",
        "Door Safe",
    );
}

#[test]
fn keeps_methods_of_proxy_that_forwards_names() {
    assert_names(
        r#"import java.lang.reflect.*; interface Prices { int quote(); } interface Local { int guess(); }
           class Client { lib.Channel channel;
               Object connect() { return Proxy.newProxyInstance(null, new Class<?>[] {Prices.class}, (proxy, method, values) -> channel.call(method.getName())); }
           }"#,
        "quote",
        "guess connect",
    );
}
