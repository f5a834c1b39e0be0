//! The roles and evidence of findings, and detection with Lombok or missing dependencies.

use design::Design;
use itertools::Itertools;
use motifs_patterns::{Entity, Pattern};

use crate::{find_reported_instances, lower_with_lombok};

const SHOP: &str = "
interface Listener { void changed(int price); }
class Price {
    private final java.util.List<Listener> listeners = new java.util.ArrayList<>();
    void add(Listener listener) { listeners.add(listener); }
    void set(int value) { for (Listener listener : listeners) listener.changed(value); }
}
class Label implements Listener { public void changed(int price) {} }
class Main { void run(Price price) { price.add(value -> {}); } }
";

fn detect_patterns(text: &str) -> Vec<Pattern> {
    find_reported_instances(lower_with_lombok(&[text])).0.iter().map(|instance| instance.pattern).collect()
}

#[test]
fn reports_every_participant_and_evidence_line() {
    let (instances, names) = find_reported_instances(lower_with_lombok(&[SHOP]));
    let observer = instances.iter().exactly_one().unwrap();
    let roles = observer.roles.iter().map(|role| (role.role, names.types[role.ty].binary_name));
    let expected = [
        ("observer", "Listener"),
        ("subject", "Price"),
        ("concrete observer", "Label"),
        ("concrete observer", "Main"),
    ];
    assert_eq!(roles.collect_vec(), expected);

    let name = |entity| match entity {
        Entity::Type(ty) => names.types[ty].binary_name.to_owned(),
        Entity::Field(field) => names.fields[field].name.to_owned(),
        Entity::Method(method) => format!("{}()", names.methods[method].name),
    };
    let evidence =
        observer.evidence.iter().map(|item| format!("{}: {}", item.line.unwrap(), item.format_text(name)));
    let expected = [
        "5: add() registers its argument in listeners",
        "6: set() calls changed() on every element of listeners",
    ];
    assert_eq!(evidence.collect_vec(), expected);
}

#[test]
fn detects_patterns_in_lombok_members() {
    let text = "@lombok.Builder class User { String name; int age; }
        interface Tax { int on(int price); }
        class Flat implements Tax { public int on(int price) { return 1; } }
        class Tenth implements Tax { public int on(int price) { return price / 10; } }
        @lombok.extern.slf4j.Slf4j @lombok.RequiredArgsConstructor
        class Till { final Tax tax; int total(int price) { log.info(\"total\"); return price + tax.on(price); } }";
    let (instances, names) = find_reported_instances(lower_with_lombok(&[text]));
    let found = instances.iter().map(|instance| (instance.pattern, names.types[instance.anchor].binary_name));
    assert_eq!(found.collect_vec(), [(Pattern::Builder, "User$UserBuilder"), (Pattern::Strategy, "Tax")]);
}

#[test]
fn detects_decorator_with_missing_supertype() {
    let text = "class Frame implements Shape {
        private final Shape shape;
        Frame(Shape shape) { this.shape = shape; }
        public void draw() { shape.draw(); System.out.println(1); }
    }";
    assert_eq!(detect_patterns(text), [Pattern::Decorator]);
}

#[test]
fn detects_memento_and_prototype_through_lombok_builder() {
    let snapshot = "@lombok.Builder @lombok.Getter class Draft { String text; }
        class Editor {
            String text;
            Draft save() { return Draft.builder().text(text).build(); }
            void load(Draft draft) { text = draft.getText(); }
        }";
    assert_eq!(detect_patterns(snapshot), [Pattern::Builder, Pattern::Memento]);
    let copy = "interface Unit { Unit copy(); }
        @lombok.Builder(toBuilder = true)
        class Orc implements Unit { int health; public Unit copy() { return toBuilder().build(); } }";
    assert_eq!(detect_patterns(copy), [Pattern::Builder, Pattern::Prototype]);
}

#[test]
fn detects_observer_with_missing_library() {
    let missing_list = "interface Listener { void changed(Object source); }
        class Model {
            lib.ListenerList listeners = new lib.ListenerList();
            void add(Listener listener) { listeners.add(listener); }
            void fire() { for (Object listener : listeners.all()) ((Listener) listener).changed(this); }
        }";
    assert_eq!(detect_patterns(missing_list), [Pattern::Observer]);
    let missing_listener = "class Model {
            java.util.List<lib.Listener> listeners = new java.util.ArrayList<>();
            void add(lib.Listener listener) { listeners.add(listener); }
            void remove(lib.Listener listener) { listeners.remove(listener); }
            void fire() { for (lib.Listener listener : listeners) listener.changed(this); }
        }";
    assert_eq!(detect_patterns(missing_listener), [Pattern::Observer]);
    let result_used =
        missing_listener.replace("listener.changed(this);", "if (listener.changed(this)) return;");
    assert_eq!(detect_patterns(&result_used), []);
}

#[test]
fn detects_self_registering_plugin_as_singleton() {
    let text = "class Tools extends lib.Plugin {
        private static Tools instance;
        public void start() { instance = this; }
        public static Tools get() { return instance; }
    }";
    assert_eq!(detect_patterns(text), [Pattern::Singleton]);
}

#[test]
fn excludes_superseded_candidate_from_findings() {
    let text = "interface Mood { void act(Cat cat); }
        class Calm implements Mood { public void act(Cat cat) { cat.set(new Angry()); } }
        class Angry implements Mood { public void act(Cat cat) { cat.set(new Calm()); } }
        class Cat { Mood mood; void set(Mood mood) { this.mood = mood; } void poke() { mood.act(this); } }";
    let design = Design::new(lower_with_lombok(&[text]).program);
    let patterns =
        |instances: Vec<motifs_patterns::Instance>| instances.iter().map(|found| found.pattern).collect_vec();
    assert!(patterns(motifs_patterns::find_candidates(&design)).contains(&Pattern::Strategy));
    assert!(!patterns(motifs_patterns::find_instances(&design)).contains(&Pattern::Strategy));
    assert!(patterns(motifs_patterns::find_instances(&design)).contains(&Pattern::State));
}

#[test]
fn parses_pattern_names_ignoring_case_and_separators() {
    assert_eq!("abstract-factory".parse(), Ok(Pattern::AbstractFactory));
    assert_eq!("Chain of Responsibility".parse(), Ok(Pattern::ChainOfResponsibility));
    assert!("Factory".parse::<Pattern>().unwrap_err().to_string().contains("FactoryMethod"));
}
