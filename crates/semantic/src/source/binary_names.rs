//! Assigns the binary names that javac assigns, so that mappings and findings match the class files.

use rustc_hash::FxHashMap;
use syntax::{Field, Kind, Node, Tree};

use super::get_class_body;
use crate::{Class, Nesting};

/// `classes` are the classes of one file, outer before inner. Their ids are still file-local indexes.
pub(super) fn assign_binary_names(classes: &mut [Class], tree: &Tree) {
    let is_numbered =
        |&class_index: &usize| matches!(classes[class_index].nesting, Nesting::Local | Nesting::Anonymous);
    let mut numbered: Vec<usize> = (0..classes.len()).filter(is_numbered).collect();
    numbered.sort_by_cached_key(|&class_index| {
        classes[class_index]
            .source()
            .map(|(_, node)| compute_attribution_order(get_class_body(tree.get_node(node))))
    });
    let mut numbers = vec![String::new(); classes.len()];
    let mut counts = FxHashMap::default();
    for class_index in numbered {
        let count =
            counts.entry((classes[class_index].outer, classes[class_index].simple_name)).or_insert(0_u32);
        *count += 1;
        numbers[class_index] = count.to_string();
    }
    for (class_index, number) in numbers.into_iter().enumerate() {
        let Class { package, simple_name, outer, .. } = classes[class_index];
        let name = match outer {
            Some(outer) => format!("{}${number}{simple_name}", classes[outer.index()].binary_name),
            None if package.is_empty() => format!("{number}{simple_name}"),
            None => format!("{package}.{number}{simple_name}"),
        };
        classes[class_index].binary_name = name.into();
    }
}

/// javac numbers classes in attribution order. In a call it attributes standalone arguments first, then
/// the receiver or the anonymous class body, and poly expression arguments last.
fn compute_attribution_order(body: Node) -> Vec<(u8, u32)> {
    let path = std::iter::once(body).chain(body.ancestors().take_while(|outer| !outer.kind().is_type_body()));
    let mut order: Vec<_> = path
        .filter(|node| node.kind() != Kind::ArgumentList)
        .map(|node| (get_attribution_phase(node), node.span().start))
        .collect();
    order.reverse();
    order
}

fn get_attribution_phase(node: Node) -> u8 {
    use Kind::*;
    if node.parent().is_none_or(|parent| parent.kind() != ArgumentList) {
        return u8::from(node.field() == Some(Field::Object) || node.kind() == ClassBody);
    }
    let is_deferred = match node.kind() {
        LambdaExpression | ParenthesizedExpression | TernaryExpression | SwitchExpression => true,
        MethodInvocation => node.find_child(Field::TypeArguments).is_none(),
        ObjectCreationExpression => node.find_child(Field::Type).is_some_and(super::is_diamond),
        _ => false,
    };
    if is_deferred { 2 } else { 0 }
}
