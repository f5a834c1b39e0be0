use rand::RngExt;
use syntax::{Kind, Node};

use super::Writer;

const DEAD_STATEMENT_PROBABILITY: f64 = 0.15;
const DEAD_MEMBER_PROBABILITY: f64 = 0.15;

impl Writer<'_> {
    /// Randomly writes a statement or member without side effects before `next`. It uses only primitive and
    /// fully qualified types, which no declaration can shadow.
    pub(super) fn maybe_add_dead_code(&mut self, parent: Node, next: Node) {
        let dead_code = match parent.kind() {
            // Before Java 25, no statement may precede `super(...)`.
            Kind::ConstructorBody if next.kind() == Kind::ExplicitConstructorInvocation => return,
            Kind::Block | Kind::ConstructorBody if self.rng.random_bool(DEAD_STATEMENT_PROBABILITY) => {
                self.generate_dead_statements()
            }
            Kind::ClassBody | Kind::EnumBodyDeclarations if self.rng.random_bool(DEAD_MEMBER_PROBABILITY) => {
                self.generate_dead_member(parent)
            }
            _ => return,
        };
        let indentation = &self.output[self.output.trim_end().len()..];
        let separator = indentation.rfind('\n').map_or(" ", |line| &indentation[line..]).to_owned();
        self.output.push_str(&dead_code);
        self.output.push_str(&separator);
    }

    fn generate_dead_statements(&mut self) -> String {
        let (name, number) = (self.generate_unique_name(), self.rng.random_range(2..100));
        let rest = match self.rng.random_range(0..4) {
            0 => format!("{name} = {name} * {name} + 1;"),
            1 => format!("while ({name} < 0) {{ {name}++; }}"),
            2 => format!(
                "if ({name} * ({name} + 1) % 2 != 0) {{ throw new java.lang.IllegalStateException(); }}"
            ),
            _ => format!("if ({name} == 0) {{ new java.lang.StringBuilder().append({name}).reverse(); }}"),
        };
        format!("int {name} = {number}; {rest}")
    }

    fn generate_dead_member(&mut self, body: Node) -> String {
        let (name, parameter) = (self.generate_unique_name(), self.generate_unique_name());
        let is_record = body.parent().is_some_and(|owner| owner.kind() == Kind::RecordDeclaration);
        match self.rng.random_range(0..3) {
            // Transient, so that it is not serialized.
            0 if !is_record => format!("private transient int {name};"),
            1 => format!("private void {name}() {{ {} }}", self.generate_dead_statements()),
            _ => format!("private int {name}(int {parameter}) {{ return {parameter} * 31 + 7; }}"),
        }
    }
}
