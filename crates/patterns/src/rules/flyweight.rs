//! # Flyweight
//!
//! A factory shares one object among all who ask for the same key. The anchor is the factory.
//!
//! ## What is looked for
//!
//! A method looks its argument up in a container, creates and stores an object only if none is
//! there, and returns the stored one. Confidence rises when the key goes into the new object, and
//! when that object never changes.
//!
//! ## Variants
//!
//! - A map with `get` and `put`, `containsKey`, `putIfAbsent` or `computeIfAbsent`.
//! - An array or list that is filled on demand, or searched first.
//! - One field for each kind, filled on demand.
//! - A pool that is filled beforehand with immutable objects.
//!
//! ## Limits
//!
//! A cache of results that other code computes is a partial match. A map of lists, text or numbers
//! does not count.

use design::{Effect, Field, Method, Projection, Type, Value};
use itertools::Itertools;

use crate::Pattern::{FactoryMethod, Flyweight};
use crate::candidate::Candidate;
use crate::queries::{BoundedIterator, CreationSummary, iter_state_fields};

pub(super) fn find(factory: Type) -> impl Iterator<Item = Candidate> {
    let pools = factory.fields().filter(|field| field.is_multi_valued());
    pools
        .flat_map(|pool| {
            pool.insertions().take_all_if_bounded().filter_map(move |insertion| shared(pool, insertion))
        })
        .chain(factory.methods().filter_map(in_fields))
}

fn shared<'a>(pool: Field<'a>, insertion: Effect<'a>) -> Option<Candidate> {
    let is_from_pool = |source: design::Source| source.field() == Some(pool);
    let output = CreationSummary::from_value(insertion.value());
    let classes = output
        .classes()
        .filter(|ty| ty.is_collaborator() && ty.find_jdk_supertype("java.lang.ref.Reference").is_none());
    let classes = classes.unique().collect_vec();
    let is_prefilled = insertion.method().is_initializer();
    let hands_out = |result: &Effect| {
        !result.method().parameters().is_empty()
            && result
                .value()
                .has_source(|source| is_from_pool(source) && source.projection() == Projection::Element)
    };
    let result = if is_prefilled {
        pool.returns().find(hands_out)
    } else {
        insertion.method().returns().find(hands_out)
    }?;
    let flyweight = result.method().return_class().filter(|ty| !ty.is_container() && !ty.is_value_type())?;
    let is_looked_up = insertion.conditions().any(|test| test.operand().depends_on(is_from_pool));
    let is_fallback = |call: Effect| {
        insertion.is_deferred() && call.callee().and_then(Method::jdk_name) == Some("orElseGet")
    };
    // After a search that returns what it finds, the rest of the method runs only on a miss.
    let is_inserted = |value: Value| value.creations().any(|made| output.creations.contains(&made));
    let follows_search = result
        .branch_conditions()
        .any(|test| test.operand().depends_on(|source| source.root_field() == Some(pool)))
        && insertion.method().return_values().any(is_inserted);
    let is_on_miss = !is_prefilled
        && (insertion.is_insertion_if_absent()
            || is_looked_up
            || follows_search
            || insertion.method().calls().any(is_fallback));
    let is_created = !classes.is_empty();
    if !(is_on_miss || is_prefilled && is_created) || (!is_created && !output.creations.is_empty()) {
        return None;
    }
    let is_keyed = output
        .creations
        .iter()
        .any(|creation| creation.arguments().any(|argument| argument.depends_on_parameter()));
    // What is kept for each listener or other object belongs to that object, and is not shared.
    let is_per_object = insertion
        .key()
        .has_source(|key| key.class().is_some_and(|ty| ty.is_interface() && ty.is_collaborator()));
    let is_immutable = is_created && classes.iter().all(|&class| is_immutable(class));
    let is_dedicated = pool.owner().methods().nth(4).is_none() && pool.owner().fields().len() <= 3;
    let candidate = Candidate::new(Flyweight, pool.owner(), 30)
        .add_points(15, is_created && is_on_miss)
        .add_points(10, is_keyed && is_on_miss && (is_immutable || is_dedicated))
        .add_points(20, is_immutable)
        .add_points(5, is_dedicated && is_on_miss && is_created)
        .require(!is_per_object)
        .subtract_points(10, pool.owner().instance_fields().nth(8).is_some())
        .subtract_points(15, pool.removals().any(|removal| removal.value().parameter_index().is_some()))
        .require(
            is_on_miss
                || (classes.len() == 1
                    && pool.insertions().all(|other| other.method().is_initializer())
                    && pool.is_static()
                    && is_dedicated),
        )
        .add_roles("flyweight", Some(flyweight).filter(|ty| !ty.is_top_type()))
        .add_roles("concrete flyweight", classes.into_iter().filter(|&class| class != flyweight))
        .add_evidence(
            insertion,
            if is_on_miss { "{} adds to {} only when the key is new" } else { "{} fills {} beforehand" },
            &[&insertion, &pool],
        )
        .add_evidence(result, "{} returns the shared object from {}", &[&result, &pool])
        .add_competitors(
            &[FactoryMethod],
            result.method().overridden_methods().map(Method::owner).filter(|_| is_prefilled),
        );
    Some(candidate)
}

/// A method that picks one of several fields by its argument, and fills each on first use.
fn in_fields(method: Method) -> Option<Candidate> {
    let flyweight = method.return_class().filter(|ty| ty.is_input() && ty.is_collaborator())?;
    let is_shared = |store: &Effect| {
        store.stored_field().is_some_and(|field| {
            store.value().creations().next().is_some()
                && store.conditions().any(|test| test.is_null_check_of(field) && test.is_true_branch())
                && store.conditions().any(|test| test.operand().depends_on_parameter())
                && method.return_values().any(|result| result.is_field(field))
        })
    };
    let stores = method
        .stores()
        .take_all_if_bounded()
        .filter(is_shared)
        .unique_by(|store| store.stored_field())
        .collect_vec();
    let example = *stores.first().filter(|_| stores.len() >= 2)?;
    let classes = stores.iter().flat_map(|store| store.value().creations()).filter_map(Effect::created_class);
    let candidate = Candidate::new(Flyweight, method.owner(), 55)
        .require(method.owner().methods().nth(4).is_none())
        .add_role("flyweight", flyweight)
        .add_roles("concrete flyweight", classes.filter(|&class| class != flyweight))
        .add_evidence(
            example,
            "{} creates one {} of each kind on first use, and shares it",
            &[&method, &flyweight],
        );
    Some(candidate)
}

fn is_immutable(class: Type) -> bool {
    class.superclass_chain().all(Type::is_input)
        && iter_state_fields(class)
            .all(|field| field.mutations().all(|change| change.method().is_initializer()))
}
