//! # Iterator
//!
//! Keeps a position in an aggregate and yields one element at a time. The anchor is the concrete iterator.
//!
//! ## What is looked for
//!
//! A class implements the JDK's `Iterator` or `Enumeration`. Or, with an interface of its own, it has
//! a position that one method advances, another tests, and by which elements are read.
//!
//! ## Variants
//!
//! - Named, inner and anonymous classes, and those that fill in an abstract iterator.
//! - `hasNext` and `next`, or the book's `first`, `next`, `isDone` and `currentItem`, under any names.
//! - An index into an array or list, a pointer into linked nodes, a stack of those still to visit, or
//!   an iterator of the JDK.
//!
//! ## Limits
//!
//! A class that also adds elements, as a stack does, is no iterator. One with a wide interface, such
//! as a parser, is a partial match, and so is an iterator that is always empty.

use design::{Effect, Field, Method, Projection, Type, Value};
use itertools::Itertools;

use crate::Pattern::Iterator as IteratorPattern;
use crate::candidate::Candidate;
use crate::queries::{BoundedIterator, MAX_COUNT};

pub(super) fn find(class: Type) -> Option<Candidate> {
    if class.is_interface() {
        return None;
    }
    let candidate = if class.is_cursor() { standard(class) } else { home_made(class) }?;
    let aggregates = class.creations().map(Effect::declaring_type).filter(|ty| !ty.is_subtype_of(class));
    Some(candidate.require(!class.is_abstract()).add_roles("aggregate", aggregates))
}

fn standard(class: Type) -> Option<Candidate> {
    let interface = class
        .find_jdk_supertype("java.util.Iterator")
        .or(class.find_jdk_supertype("java.util.Enumeration"))?;
    let is_next =
        |method: &Method| matches!(method.jdk_name(), Some("next" | "nextElement")) && method.is_override();
    let next = class
        .superclass_chain()
        .take(MAX_COUNT)
        .flat_map(Type::operations)
        .find(is_next)
        .filter(|next| !next.is_abstract())?;
    let step = if next.owner() == class {
        next
    } else {
        class.operations().find(|method| method.is_override() && !method.is_stub())?
    };
    let moves = class.operations().any(|method| method.stores().next().is_some());
    let candidate = Candidate::new(IteratorPattern, class, 65)
        .add_points(25, moves)
        .subtract_points(10, step != next)
        .require(!step.is_stub())
        .add_role("iterator", interface)
        .add_evidence(step, "{} yields the elements of {} one at a time", &[&step, &class]);
    Some(candidate)
}

fn home_made(class: Type) -> Option<Candidate> {
    let operations = class.operations().take_all_if_bounded().collect_vec();
    let queries = operations.iter().copied().filter(|method| method.parameters().is_empty());
    let (tests, others): (Vec<_>, Vec<_>) = queries.partition(|method| method.returns_boolean());
    let advances = others
        .iter()
        .filter(|_| !tests.is_empty())
        .flat_map(|method| method.effects())
        .filter_map(|effect| Some((effect, advanced(effect)?)));
    let candidates = advances.filter_map(|(advance, position)| {
        let reads = |value: Value| value.depends_on(|source| source.root_field() == Some(position));
        let test = tests.iter().find(|test| {
            test.return_values().any(reads) || test.conditions().any(|condition| reads(condition.operand()))
        })?;
        let result =
            others.iter().flat_map(|method| method.returns()).find(|&result| yields(result, position))?;
        let interfaces = advance.method().overridden_methods().map(Method::owner).collect_vec();
        let fills = operations.iter().any(|method| {
            !method.parameters().is_empty()
                && method
                    .effects()
                    .any(|effect| effect.is_insertion() || effect.stored_field() == Some(position))
        });
        let candidate = Candidate::new(IteratorPattern, class, 40)
            .add_points(25, !interfaces.is_empty() && test.is_override())
            .add_points(15, operations.len() <= 5)
            .require(!fills && operations.len() <= 8)
            .add_roles("iterator", interfaces)
            .add_evidence(advance, "{} advances {}", &[&advance, &position])
            .add_evidence(*test, "{} tells from {} whether elements remain", &[test, &position])
            .add_evidence(result, "{} returns the element at that position", &[&result]);
        Some(candidate)
    });
    candidates.max_by_key(Candidate::score)
}

/// The field that gets a value which follows from its old one, or whose next element is taken.
fn advanced(effect: Effect) -> Option<Field> {
    if effect.callee().is_some_and(|callee| matches!(callee.jdk_name(), Some("next" | "nextElement"))) {
        return effect
            .receiver()
            .direct_field()
            .filter(|_| effect.method().is_override() && effect.is_returned());
    }
    if effect.is_removal() {
        let is_step =
            effect.value().is_constant() && effect.method().is_override() && !effect.method().is_void();
        return effect.receiver().direct_field().filter(|_| is_step);
    }
    effect.stored_field().filter(|&position| effect.receiver().is_this() && follows_from(effect, position))
}

fn follows_from(store: Effect, position: Field) -> bool {
    let follows = |value: Value| value.depends_on(|source| source.root_field() == Some(position));
    follows(store.value())
        || store
            .value()
            .calls()
            .filter_map(Effect::callee)
            .any(|helper| helper.is_private() && helper.return_values().any(follows))
}

/// Whether a return gives an element of a container, or something that the position leads to.
fn yields(result: Effect, position: Field) -> bool {
    let is_position = |source: design::Source| source.root_field() == Some(position);
    result.value().has_source(|source| {
        let is_looked_up = source.as_call().is_some_and(|call| {
            call.arguments().any(|index| index.has_source(is_position))
                && call.receiver().has_source(|holder| {
                    holder.root_field().is_some() || matches!(holder.root(), design::Root::Outer(_))
                })
        });
        let is_node = is_position(source)
            && source.projection() == Projection::Identity
            && position.class().is_some_and(Type::is_collaborator);
        let is_pending = is_position(source) && position.is_multi_valued() && source.member().is_some();
        source.projection() == Projection::Element || is_looked_up || is_pending || is_node
    })
}
