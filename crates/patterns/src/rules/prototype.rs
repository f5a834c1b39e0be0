//! # Prototype
//!
//! New objects are made by copying an existing one. The anchor is the prototype: the topmost type of
//! the input that declares the copy method, or the type by which a client keeps its samples.
//!
//! ## What is looked for
//!
//! A method without parameters returns a copy of its object, and a client calls it without knowing
//! the exact class, or keeps samples in order to copy them.
//!
//! ## Variants
//!
//! - `clone()`, under that name or behind another method.
//! - A copy constructor, or a new object that is given the same fields.
//! - A builder that starts from the object, as with Lombok's `toBuilder`.
//! - A registry of prototypes, or a constant that is copied.
//!
//! ## Limits
//!
//! A class that can be cloned but is only copied defensively, as part of a larger copy, or never, is a
//! partial match. Copies of collections do not count.

use design::{Dispatch, Effect, Method, Projection, Type, Value};
use itertools::Itertools;

use crate::Pattern::Prototype;
use crate::candidate::Candidate;
use crate::queries::{
    CreationSummary, count_variants, depends_on_instance_state, iter_inputs, meets_percentage,
};

pub(super) fn find(prototype: Type) -> Vec<Candidate> {
    let methods = prototype.methods().filter(|method| {
        method.parameters().is_empty()
            && !method.is_static()
            && !method.is_private()
            && !prototype.is_top_type()
            && !prototype.is_container()
    });
    let methods = methods.filter(|method| {
        method
            .return_class()
            .is_some_and(|ty| prototype.is_subtype_of(ty) || ty.is_top_type() || ty.is_subtype_of(prototype))
    });
    methods
        .filter(|method| !method.overridden_methods().any(|above| above.owner().is_input()))
        .flat_map(with_copy_method)
        .collect()
}

fn with_copy_method(method: Method) -> Vec<Candidate> {
    let prototype = method.owner();
    let copiers = method.implementations().filter(|&method| copies(method)).collect_vec();
    let working = method.implementations().filter(|method| !method.is_stub()).count();
    if copiers.is_empty() || !meets_percentage(copiers.len(), working, 60) {
        return Vec::new();
    }
    let is_client = |call: &Effect| {
        call.dispatch() == Some(Dispatch::Virtual) && !call.receiver().is_this() && !copies(call.method())
    };
    let clients =
        method.overriders().chain([method]).flat_map(Method::callers).filter(is_client).collect_vec();
    let candidate = |anchor: Type, points| {
        Candidate::new(Prototype, anchor, points)
            .add_implementation_roles("concrete prototype", anchor)
            .add_optional_evidence(
                copiers.iter().copied().find(|copier| copier.owner().is_related_to(anchor)),
                "{} returns a copy of its object",
                &[],
            )
    };
    let is_blind = |call: &Effect| {
        call.receiver_class().is_some_and(|ty| count_variants(ty) >= 2 || (ty.is_abstract() && ty.is_input()))
    };
    let blind =
        clients.iter().copied().find(|call| is_blind(call) && !is_defensive(*call) && !call.is_in_loop());
    let is_constant = |call: &Effect| {
        call.receiver().direct_field().is_some_and(|field| field.is_static() && field.is_final())
            && call.method().return_class() == Some(prototype)
    };
    let of_sample = clients.iter().copied().find(|call| {
        (call.receiver().creations().next().is_some() || is_constant(call))
            && call.declaring_type() != prototype
    });
    let is_purpose_built =
        method.is_abstract() && (copiers.len() >= 2 || prototype.all_operations().nth(1).is_none());
    let general = candidate(prototype, 35)
        .add_points(20, blind.is_some() || of_sample.is_some() || is_purpose_built)
        .add_points(15, is_purpose_built && !clients.is_empty())
        .add_roles(
            "client",
            clients.iter().filter(|call| !is_defensive(**call)).map(|call| call.declaring_type()),
        )
        .add_optional_evidence(blind.or(of_sample), "{} gets a new object by calling {}", &[&method]);
    let keepers = clients.iter().filter(|call| !is_defensive(**call)).filter_map(|&call| {
        let source = call.receiver().sources().find(|source| source.direct_field().is_some())?;
        let (field, kept) = (source.direct_field()?, call.receiver_class().filter(|ty| ty.is_input())?);
        let is_registry = source.projection() == Projection::Element
            && field.class().is_some_and(Type::is_map)
            && !call.is_in_loop();
        let is_sample = matches!(source.projection(), Projection::Identity | Projection::Element)
            && is_blind(&call)
            && call.is_returned();
        (is_registry || is_sample).then(|| {
            let keeper = candidate(kept, 80).add_role("client", call.declaring_type());
            keeper.add_evidence(call, "{} makes new objects by copying the sample in {}", &[&call, &field])
        })
    });
    keepers.chain([general]).collect()
}

/// Whether a copy only shields a field: it is stored, or it is taken from a field that holds copies.
fn is_defensive(call: Effect) -> bool {
    let holds_copy = |store: Effect| {
        store.value().calls().any(|made| call.callee().is_some_and(|copy| made.is_call_to(copy)))
    };
    let is_stored = call.receiver().parameter_index().is_some() && call.method().stores().any(holds_copy);
    is_stored || call.receiver().direct_field().is_some_and(|field| field.stores().any(holds_copy))
}

fn copies(method: Method) -> bool {
    let class = method.owner();
    let is_clone = |method: Method| method.jdk_name() == Some("clone");
    let is_copy = |creation: Effect| {
        let has_state = class.instance_fields().next().is_some();
        creation.created_class() == Some(class)
            && creation.arguments().all(is_own_content)
            && (iter_inputs(creation).any(depends_on_instance_state) || (!has_state && method.is_override()))
    };
    let clones = |call: Effect| call.receiver().is_this() && call.callee().is_some_and(is_clone);
    // As in `toBuilder().build()`: a builder is started from this object, and nothing is changed.
    let rebuilds = |value: Value| {
        let mut own_calls = method.calls().filter(|call| !call.is_inlined());
        method.effect_count() == 3
            && own_calls.clone().filter(|call| call.arguments().len() == 0).count() == 2
            && own_calls.any(|call| call.receiver().is_this())
            && value.calls().filter_map(Effect::callee).any(|build| {
                build.owner() != class && CreationSummary::from_method(build).classes().eq([class])
            })
    };
    let returns_copy =
        |value: Value| value.calls().any(clones) || rebuilds(value) || value.creations().any(is_copy);
    let is_own_clone = is_clone(method) && !method.is_stub();
    method.parameters().is_empty()
        && (is_own_clone
            || (method.return_values().any(returns_copy) && !method.return_values().any(Value::is_this)))
}

/// Whether a value is this object, one of its fields as it stands, or a copy of one.
fn is_own_content(value: Value) -> bool {
    let is_deep_copy = |maker: Effect| {
        let is_copying = maker.callee().is_some_and(|callee| {
            callee.is_constructor()
                || callee.jdk_name() == Some("clone")
                || (callee.parameters().is_empty() && callee.jdk_name().is_none())
        });
        is_copying && maker.arguments().chain([maker.receiver()]).any(depends_on_instance_state)
    };
    value.sources().all(|source| {
        let is_field = source.direct_field().is_some() && source.projection() != Projection::Derived;
        source.is_this() || is_field || source.producing_effect().is_some_and(is_deep_copy)
    })
}
