//! # Builder
//!
//! Collects the parts of an object step by step, then hands it over. The anchor is the builder: the
//! topmost type of the input that declares most of the steps.
//!
//! ## What is looked for
//!
//! Steps change the builder's own state, and another method returns a product that is made from that
//! state, or that the steps have been filling in. Steps and results are most of what the class offers.
//!
//! ## Variants
//!
//! - Fluent builders, whose steps return the builder, and Lombok's `@Builder`.
//! - Step builders, whose steps return the next interface.
//! - Builders with `void` steps and a director that calls several of them.
//! - Builders of a tree, with a stack of the nodes that are still open.
//! - Plain setters, and one other method that makes the product from all of them.
//! - Fluent builders of text, such as a query.
//! - An abstract builder whose subclasses fill in the product that it keeps.
//!
//! ## Limits
//!
//! An immutable value whose methods return changed copies is no builder. Chained setters without a
//! product are a partial match, and so is a class that builds something in a single call.

use design::{Effect, Field, Method, Projection, Source, Type, Value};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::Pattern::{Builder, Memento};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, get_root_instance_field, iter_inputs, meets_percentage,
};

type Parts<'a> = FxHashSet<Field<'a>>;

pub(super) fn find(class: Type) -> Option<Candidate> {
    class.operations().next().filter(|_| !class.is_interface())?;
    let inherited =
        class.superclass_chain().take(4).take_while(|ty| ty.is_input()).flat_map(Type::operations);
    let is_self_type =
        |method: &Method| method.effect_count() == 1 && method.return_values().any(Value::is_this);
    let operations = inherited.filter(|method| !method.is_abstract() && !is_self_type(method));
    let operations =
        operations.unique_by(|method| method.root_declarations().map(Method::id).min()).collect_vec();
    let (steps, others): (Vec<Method>, Vec<Method>) = operations.iter().partition(|&&method| is_step(method));
    let first_step = *steps.first()?;
    let fluent = steps.iter().filter(|step| !step.is_void()).count();
    let parts: Parts = steps.iter().flat_map(|&step| changed_fields(step)).collect();
    let builder = anchor(class, &steps);
    let results = others
        .iter()
        .take_all_if_bounded()
        .filter_map(|&method| {
            Outcome::of(method, class, &parts)
                .or_else(|| Outcome::text(method, &parts).filter(|_| fluent == steps.len()))
        })
        .collect_vec();
    let Some(result) = results.iter().max_by_key(|result| (result.kept.is_none(), result.size)) else {
        let chained = Candidate::new(Builder, builder, 30);
        return (fluent >= 2).then(|| {
            chained.add_evidence(first_step, "{} changes the object and returns it", &[&first_step])
        });
    };

    let is_fluent = meets_percentage(fluent, steps.len(), 50);
    let is_polymorphic = builder != class && builder.implementations().nth(1).is_some();
    let directors = directors(steps.iter().copied().chain(is_polymorphic.then_some(result.method)), class);
    let is_published = steps.iter().all(|step| step.is_public());
    // Accessors for the product's constructor are not part of what a fluent builder offers.
    let is_offered =
        |method: &&Method| !is_fluent || (!method.is_getter() && (method.is_public() || !is_published));
    let unrelated = others
        .iter()
        .filter(is_offered)
        .filter(|&&method| results.iter().all(|result| result.method != method));
    let is_dedicated = meets_percentage(
        steps.len() + 1,
        steps.len() + 1 + unrelated.count(),
        if is_fluent { 66 } else { 80 },
    );
    let is_new = result.kept.is_none();
    let does_nothing_else =
        others.len() == 1 && result.size == parts.len() && steps.iter().all(|step| step.is_setter());
    let candidate = Candidate::new(Builder, builder, if is_fluent { 60 } else { 25 })
        .add_points(15, result.size >= 2)
        .add_points(10, is_new && (is_fluent || does_nothing_else))
        .add_points(15, !directors.is_empty() && !is_fluent)
        .add_points(10, is_polymorphic && !directors.is_empty())
        .require(is_dedicated && (result.size >= 2 || (is_fluent && is_new)))
        .require(
            is_fluent
                || is_polymorphic
                || results.iter().filter_map(|result| result.method.return_class()).all_equal(),
        )
        .require(
            is_fluent
                || (steps.len() >= 2 || is_polymorphic)
                    && !steps.iter().any(|step| step.is_override() && step.jdk_name().is_some()),
        )
        .require(is_fluent || builder != class || class.superclass().is_none())
        .add_roles("concrete builder", Some(class).filter(|&class| class != builder))
        .add_roles("product", results.iter().map(|result| result.product))
        .add_roles(
            "director",
            directors.iter().filter(|_| !is_fluent || is_polymorphic).map(|call| call.declaring_type()),
        )
        .add_evidence(
            first_step,
            if is_fluent { "{} records a part and returns the builder" } else { "{} records a part" },
            &[&first_step],
        )
        .add_evidence(
            result.effect,
            "{} returns the {} that the parts make up",
            &[&result.method, &result.product],
        )
        .add_optional_evidence(
            directors.first().copied(),
            "{} calls several steps of {} in turn",
            &[&builder],
        )
        .add_competitors(&[Memento], results.iter().map(|result| result.product).filter(|_| !is_fluent));
    Some(candidate)
}

/// Whether a method changes its object, and returns that object or nothing.
fn is_step(method: Method) -> bool {
    let is_own_type = || method.return_class().is_some_and(|ty| method.owner().is_related_to(ty));
    let is_self = |value: Value| {
        value.is_this()
            || value.direct_field().is_some_and(|field| field.getter().is_some())
            || value.calls().any(|call| {
                call.receiver().is_this()
                    && call
                        .callee()
                        .is_some_and(|callee| !CreationSummary::from_method(callee).is_always_new())
            })
    };
    let is_fluent =
        is_own_type() && method.return_values().next().is_some() && method.return_values().all(is_self);
    let continues =
        || is_fluent && method.calls().any(|call| call.receiver().is_this() && call.arguments().len() > 0);
    (method.is_void() || is_fluent) && (changed_fields(method).next().is_some() || continues())
}

/// The fields that a method stores, or whose object it changes.
fn changed_fields(method: Method) -> impl Iterator<Item = Field> {
    method.effects().filter_map(|effect| match effect.stored_field() {
        Some(field) if effect.receiver().is_this() => Some(field),
        _ if effect.is_getter_call() || (effect.is_call() && effect.arguments().len() == 0) => None,
        _ => effect
            .receiver()
            .sources()
            .find_map(get_root_instance_field)
            .filter(|field| field.getter().is_none()),
    })
}

/// A method that hands over the product.
struct Outcome<'a> {
    method: Method<'a>,
    effect: Effect<'a>,
    product: Type<'a>,
    /// The field in which the steps fill the product in, unless the method makes it.
    kept: Option<Field<'a>>,
    /// How many parts go into the product.
    size: usize,
}

impl<'a> Outcome<'a> {
    fn of(method: Method<'a>, builder: Type<'a>, parts: &Parts<'a>) -> Option<Self> {
        let declared = method.return_class().filter(|ty| !ty.is_cursor())?;
        if method.parameters().len() > 1
            || (method.is_override() && method.jdk_name().is_some() && declared.is_top_type())
        {
            return None;
        }
        let sources = method
            .returns()
            .take_all_if_bounded()
            .flat_map(|effect| effect.value().sources().map(move |source| (effect, source)));
        let outcomes = sources.filter_map(|(effect, source)| {
            let product = source.class().filter(|ty| !ty.is_top_type()).unwrap_or(declared);
            let kept = kept_product(source, parts);
            let size = match kept {
                Some(field) => {
                    field.calls().filter(|call| call.arguments().len() > 0).count()
                        + stores_into(field, builder)
                        + changes_of_open_parts(product, parts)
                }
                None => used_parts(source, product, parts)?,
            };
            let is_own_kind = builder
                .ancestors()
                .chain([builder])
                .any(|ty| ty.is_input() && ty.jdk_name().is_none() && product.is_subtype_of(ty));
            (size > 0 && !is_own_kind && !builder.is_subtype_of(product)).then_some(Self {
                method,
                effect,
                product,
                kept,
                size,
            })
        });
        outcomes.max_by_key(|outcome| outcome.size)
    }

    /// Text that a method puts together from all of the parts.
    fn text(method: Method<'a>, parts: &Parts<'a>) -> Option<Self> {
        let product = method.return_class().filter(|ty| ty.jdk_name() == Some("java.lang.String"))?;
        let (effect, size) = (method.returns().next()?, parts_read(method, parts));
        (size >= 2 && size == parts.len() && method.parameters().is_empty()).then_some(Self {
            method,
            effect,
            product,
            kept: None,
            size,
        })
    }
}

/// The field that holds the product, or the text, while the steps work on it.
fn kept_product<'a>(source: Source<'a>, parts: &Parts<'a>) -> Option<Field<'a>> {
    let to_text = source.as_call().filter(|call| call.callee().is_some_and(Method::is_top_type_method));
    let text = to_text
        .and_then(|call| call.receiver().direct_field())
        .filter(|field| field.class().is_some_and(Type::is_value_type));
    let is_product = |field: &Field| {
        field.class().is_some_and(|ty| ty.is_collaborator() && (ty.is_input() || ty.is_missing()))
    };
    let object = source
        .direct_field()
        .filter(|field| source.projection() == Projection::Identity && is_product(field));
    let is_own_work = |field: &Field| {
        let makers = field
            .collect_assigned_values()
            .into_iter()
            .filter(|(_, value)| value.parameter_index().is_none() && !value.is_constant());
        makers
            .map(|(effect, value)| {
                effect.declaring_type().is_subtype_of(field.owner()) && value.creations().next().is_some()
            })
            .all_equal_value()
            == Ok(true)
    };
    text.or(object).filter(|field| parts.contains(field) && is_own_work(field))
}

/// How many fields of the kept product a builder sets directly.
fn stores_into(field: Field, builder: Type) -> usize {
    let stores = builder
        .superclass_chain()
        .take(4)
        .flat_map(Type::operations)
        .take_all_if_bounded()
        .flat_map(Method::stores);
    stores.filter(|store| store.receiver().is_field(field)).count()
}

/// How often the builder of a tree opens or closes a node, on a stack beside the root.
fn changes_of_open_parts(product: Type, parts: &Parts) -> usize {
    let opens = |entry: Effect| {
        entry.value().creations().filter_map(Effect::created_class).any(|node| node.is_related_to(product))
    };
    let stacks = parts.iter().filter(|part| {
        part.insertions().any(opens) && part.removals().any(|removal| removal.value().is_constant())
    });
    stacks.map(|stack| stack.insertions().chain(stack.removals()).count()).sum()
}

/// How many parts a method reads on the way to making its product, or `None` if it makes none.
fn used_parts(source: Source, product: Type, parts: &Parts) -> Option<usize> {
    let is_plain = product.is_value_type() || (product.is_container() && !product.is_input());
    let maker = source
        .as_creation()
        .or(source.as_call().filter(|call| call.callee().is_some_and(Method::is_static)))
        .filter(|_| !is_plain)?;
    let method = maker.method();
    if iter_inputs(maker).any(Value::is_this) {
        // An inner class that is given `this` to call back is no product of it.
        let callee = maker.callee()?;
        let is_kept = callee.stores().any(|store| {
            store
                .value()
                .parameter_index()
                .and_then(|index| callee.get_parameter_class(index))
                .is_some_and(|ty| method.owner().is_subtype_of(ty))
        });
        return (!is_kept).then_some(parts.len().min(2));
    }
    Some(parts_read(method, parts)).filter(|&read| meets_percentage(read, parts.len(), 50))
}

fn parts_read(method: Method, parts: &Parts) -> usize {
    let tested = method.conditions().map(|condition| condition.operand());
    let values =
        method.effects().flat_map(|effect| effect.arguments().chain([effect.receiver()])).chain(tested);
    values
        .flat_map(Value::sources)
        .filter_map(get_root_instance_field)
        .filter(|field| parts.contains(field))
        .unique()
        .count()
}

/// The topmost type of the input that declares at least half of the steps.
fn anchor<'a>(class: Type<'a>, steps: &[Method<'a>]) -> Type<'a> {
    let declarations =
        steps.iter().flat_map(|&step| step.overridden_methods().chain([step])).map(Method::owner);
    let counts = declarations.filter(|ty| ty.is_input()).counts();
    let declaring = counts
        .iter()
        .filter(|&(_, &count)| meets_percentage(count, steps.len(), 50) && count >= steps.len().min(2));
    let declaring = declaring.map(|(&ty, _)| ty).collect_vec();
    let topmost =
        declaring.iter().filter(|ty| !declaring.iter().any(|other| other != *ty && ty.is_subtype_of(*other)));
    topmost.copied().exactly_one().unwrap_or(class)
}

/// One call from each method that runs at least two of `steps` on a builder other than itself.
fn directors<'a>(steps: impl Iterator<Item = Method<'a>>, class: Type<'a>) -> Vec<Effect<'a>> {
    let declarations = steps
        .flat_map(|step| step.overridden_methods().filter(|above| above.owner().is_input()).chain([step]));
    let calls = declarations.flat_map(|step| step.callers().take_all_if_bounded());
    let calls =
        calls.filter(|call| !call.declaring_type().is_subtype_of(class) && !call.receiver().is_this());
    calls.unique_by(|call| (call.method(), call.callee())).duplicates_by(|call| call.method()).collect()
}
