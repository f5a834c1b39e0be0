use std::fmt::Write;

use rustc_hash::FxHashMap;
use syntax::{Field, Kind, Name, Node, Tree};

use super::{Rewrite, Writer, create_rewrite};

const COLLECTIONS: [&str; 8] =
    ["Iterable", "Collection", "List", "ArrayList", "LinkedList", "Vector", "Set", "HashSet"];

/// The declared type of each variable name, where all the file's declarations of it agree.
pub(super) type VariableTypes<'t> = FxHashMap<Name, Option<Node<'t>>>;

pub(super) fn collect_variable_types(tree: &Tree) -> VariableTypes<'_> {
    use Kind::*;
    let mut types = VariableTypes::default();
    for name in tree.nodes().filter(|node| node.kind() == Identifier) {
        let Some(parent) = name.parent() else { continue };
        let ty = match (parent.kind(), name.field()) {
            (_, Some(Field::Name)) if parent.find_child(Field::Dimensions).is_some() => None,
            (VariableDeclarator, Some(Field::Name)) => parent
                .parent()
                .filter(|owner| owner.kind() != SpreadParameter)
                .and_then(|owner| owner.find_child(Field::Type)),
            (FormalParameter | EnhancedForStatement | Resource, Some(Field::Name)) => {
                parent.find_child(Field::Type)
            }
            (InstanceofExpression | CatchFormalParameter, Some(Field::Name))
            | (LambdaExpression, Some(Field::Parameters))
            | (InferredParameters | TypePattern | RecordPatternComponent, _) => None,
            _ => continue,
        };
        let recorded_type = types.entry(name.word()).or_insert(ty);
        *recorded_type =
            recorded_type.filter(|recorded_type| Some(recorded_type.text()) == ty.map(Node::text));
    }
    types
}

pub(super) fn rewrite_while_as_for(node: Node) -> Option<Rewrite> {
    let (condition, body) =
        (node.find_child(Field::Condition)?.first_child()?, node.find_child(Field::Body)?);
    // javac 17 does not treat a pattern variable as definitely assigned after a `for`.
    (!may_bind_pattern_variable(condition)).then(|| create_rewrite("for (; $0; ) $1", [condition, body]))?
}

pub(super) fn rewrite_for_as_while(node: Node) -> Option<Rewrite> {
    let (condition, body) = (node.find_child(Field::Condition)?, node.find_child(Field::Body)?);
    // The updates move to the end of the body, so every iteration must reach it.
    let last = if body.kind() == Kind::Block { body.children().last()? } else { body };
    let completes_normally =
        matches!(last.kind(), Kind::ExpressionStatement | Kind::LocalVariableDeclaration)
            || (last.kind() == Kind::IfStatement && last.find_child(Field::Alternative).is_none());
    let has_continue = body.descendants().any(|descendant| descendant.kind() == Kind::ContinueStatement);
    // A pattern's variable may be in scope after the loop, or after the updates that now follow it.
    let binds_variable = node.children().any(|part| part != body && may_bind_pattern_variable(part));
    if !completes_normally || has_continue || binds_variable || is_labeled(node) {
        return None;
    }
    let mut nodes = vec![condition, body];
    let [init, updates] = [Field::Init, Field::Update].map(|field| {
        let mut statements = String::new();
        for part in node.find_children(field) {
            let end = if part.kind() == Kind::LocalVariableDeclaration { "" } else { ";" };
            write!(statements, "${}{end} ", nodes.len()).expect("writing to a string cannot fail");
            nodes.push(part);
        }
        statements
    });
    create_rewrite(format!("{{ {init}while ($0) {{ #1 {updates}}} }}"), nodes)
}

impl<'t> Writer<'t> {
    /// Rewrites an enhanced `for` with an index or an iterator, if the file declares the type of the iterated
    /// variable.
    pub(super) fn desugar_enhanced_for(&mut self, node: Node<'t>) -> Option<Rewrite<'t>> {
        let parts = [Field::Type, Field::Name, Field::Value, Field::Body].map(|field| node.find_child(field));
        let [Some(element), Some(name), Some(source), Some(body)] = parts else { return None };
        if source.kind() != Kind::Identifier || node.find_child(Field::Dimensions).is_some() {
            return None;
        }
        let declared = (*self.variable_types.get(&source.word())?)?.text();
        let modifier = if node.has_modifier("final") { "final " } else { "" };
        let is_declared_type = |collection: &&str| declared == format!("{collection}<{}>", element.text());
        let template = if declared.strip_suffix("[]") == Some(element.text()) && !is_labeled(node) {
            let (array, index) = (self.generate_unique_name(), self.generate_unique_name());
            let header = format!("for (int {index} = 0; {index} < {array}.length; {index}++)");
            format!("{{ $0[] {array} = $2; {header} {{ {modifier}$0 $1 = {array}[{index}]; #3 }} }}")
        } else if COLLECTIONS.iter().any(is_declared_type) {
            let iterator = self.generate_unique_name();
            let header =
                format!("for (java.util.Iterator<$0> {iterator} = $2.iterator(); {iterator}.hasNext(); )");
            format!("{header} {{ {modifier}$0 $1 = {iterator}.next(); #3 }}")
        } else {
            return None;
        };
        create_rewrite(template, [element, name, source, body])
    }
}

fn is_labeled(statement: Node) -> bool {
    statement.parent().is_some_and(|parent| parent.kind() == Kind::LabeledStatement)
}

fn may_bind_pattern_variable(expression: Node) -> bool {
    expression
        .descendants()
        .chain([expression])
        .any(|descendant| descendant.kind() == Kind::InstanceofExpression)
}
