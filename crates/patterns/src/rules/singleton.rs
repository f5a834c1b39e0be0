//! # Singleton
//!
//! A class has one instance, which it keeps and hands out. The anchor is the singleton.
//!
//! ## What is looked for
//!
//! Exactly one static field receives an instance of the class, others can reach that field, and no
//! other code creates the class. Private constructors, lazy creation and a static accessor add confidence.
//!
//! ## Variants
//!
//! - Eager, lazy and double-checked creation, directly or in a helper.
//! - A holder class that keeps the instance.
//! - An enum with one constant.
//! - An abstract class that keeps the one instance of a subclass.
//! - A constructor, or a framework's callback, that registers `this` in the static field.
//! - An instance that is looked up, or made by reflection, on first use.
//! - A class of static methods that all work on the one instance, of another class, that it keeps.
//!
//! ## Limits
//!
//! A class with a constant of its own type and other instances besides is a partial match, and so
//! is a class of static utilities. An instance that a framework keeps single is not seen.

use design::{Effect, Field, Method, Modifiers, Type, TypeKind};
use itertools::Itertools;

use crate::Pattern::Singleton;
use crate::candidate::Candidate;
use crate::queries::{BoundedIterator, CreationSummary, is_main_method};

pub(super) fn find(ty: Type) -> Option<Candidate> {
    match ty.kind() {
        TypeKind::Enum => single_constant(ty),
        TypeKind::Class if !ty.is_anonymous() => kept_instance(ty).or_else(|| access_point(ty)),
        _ => None,
    }
}

fn single_constant(ty: Type) -> Option<Candidate> {
    let constants = ty.fields().filter(|field| field.modifiers().contains(Modifiers::ENUM_CONSTANT));
    let constant = constants.exactly_one().ok()?;
    let has_behaviour =
        ty.methods().any(|method| if method.is_static() { method.is_void() } else { !method.is_getter() });
    let candidate = Candidate::new(Singleton, ty, 85)
        .require(has_behaviour || ty.instance_fields().any(|field| !field.is_final()));
    Some(candidate.add_evidence(constant, "{} is the only constant of {}", &[&constant, &ty]))
}

fn kept_instance(ty: Type) -> Option<Candidate> {
    let is_closed = ty.constructors().all(|constructor| constructor.is_private());
    let creators = ty
        .creations()
        .take_all_if_bounded()
        .map(Effect::declaring_type)
        .filter(|&other| other != ty && is_holder(other, ty));
    let fields =
        ty.fields().chain(creators.unique().flat_map(Type::fields)).filter(|field| field.is_static());
    let (field, store) =
        fields.filter_map(|field| Some((field, instance_store(field, ty)?))).exactly_one().ok()?;

    let kept = field.mutations().flat_map(|store| CreationSummary::from_value(store.value()).creations);
    let kept = kept.map(|creation| (creation.site(), creation.line())).collect_vec();
    let is_stray = |creation: &Effect| {
        !kept.contains(&(creation.site(), creation.line())) && !is_main_method(creation.method())
    };
    let strays = ty.creations().filter(is_stray).count();
    let other_kinds = ty
        .descendants()
        .filter(|class| class.creations().any(|creation| is_stray(&creation)))
        .take(3)
        .count();
    // Each entry point of a program may create the one that then registers itself.
    let registers_itself = field.stores().any(|store| store.value().is_this());
    let is_only = strays <= if registers_itself { 3 } else { 0 }
        && (is_closed || ty.is_abstract() || ty.descendants().len() <= 1);
    let accessor = field
        .returns()
        .find(|result| result.method().is_static() && (is_closed || result.declaring_type() == ty));
    let is_lazy = field.stores().any(|store| store.conditions().any(|test| test.is_null_check_of(field)));
    let has_instance_side = ty.instance_fields().next().is_some() || ty.operations().next().is_some();
    let candidate = Candidate::new(Singleton, ty, 40)
        .add_points(30, is_closed)
        .add_points(15, accessor.is_some())
        .add_points(10, is_lazy)
        .add_points(10, ty.constructors().all(|constructor| !constructor.is_public()) && !is_closed)
        .subtract_points(15, !is_only)
        .require(is_only)
        // A default among several kinds, or a constant that is one value among possible others, is not alone.
        .require(is_closed || other_kinds <= if is_lazy { 2 } else { 0 })
        .require(
            is_closed
                || accessor.is_some()
                || store.value().creations().all(|creation| creation.arguments().len() == 0),
        )
        .require(
            accessor.is_some()
                || !field.is_private()
                || field.owner() != ty
                || (is_closed && has_instance_side),
        )
        .add_evidence(
            store,
            if is_lazy {
                "{} creates the instance in {} on first use"
            } else {
                "{} keeps one instance in {}"
            },
            &[&store, &field],
        )
        .add_optional_evidence(accessor, "{} hands out {}", &[&field])
        .add_optional_evidence(is_closed.then_some(ty), "every constructor of {} is private", &[]);
    Some(candidate)
}

/// A class without instances that is the program's way to one object, which it creates late or is given.
fn access_point(ty: Type) -> Option<Candidate> {
    let is_static = ty.instance_fields().next().is_none()
        && ty.methods().all(|method| method.is_static())
        && ty.creations().len() == 0
        && ty.ancestors().next().is_none()
        && ty.descendants().len() == 0;
    let objects = ty.fields().filter(|field| {
        is_static && field.class().is_some_and(|class| class.is_input() && class.is_collaborator())
    });
    let field = objects.exactly_one().ok().filter(|field| field.is_private())?;
    let (class, store) = (field.class()?, field.stores().find(|store| !store.method().is_initializer())?);
    let is_read = |effect: Effect| {
        effect.receiver().is_field(field) || (effect.is_return() && effect.value().is_field(field))
    };
    let uses = |method: &Method| {
        method.effects().any(|effect| is_read(effect) || effect.stored_field() == Some(field))
    };
    let access = ty.methods().flat_map(Method::effects).find(|&effect| is_read(effect))?;
    let candidate = Candidate::new(Singleton, ty, 55)
        .require(ty.methods().filter(|method| !method.is_private()).all(|method| uses(&method)))
        .add_role("instance", class)
        .add_evidence(store, "{} keeps one instance in {}", &[&store, &field])
        .add_evidence(access, "{} gives the whole program access to {}", &[&access, &field])
        .add_competitors(&[Singleton], [class]);
    Some(candidate)
}

/// Whether `holder` keeps an instance on behalf of `ty`, rather than for its own use.
fn is_holder(holder: Type, ty: Type) -> bool {
    let is_handed_out = |field: Field| {
        field.returns().any(|result| result.declaring_type() == ty && result.method().is_static())
    };
    let is_bare = holder.fields().len() == 1 && holder.methods().next().is_none();
    is_bare || holder.fields().take_all_if_bounded().any(|field| field.is_static() && is_handed_out(field))
}

/// The store by which a static field gets a new instance of `ty`, or the one under construction.
fn instance_store<'a>(field: Field<'a>, ty: Type<'a>) -> Option<Effect<'a>> {
    let is_own_type = field.class() == Some(ty) || field.element_class() == Some(ty);
    let is_instance = |created: Type| created == ty || (is_own_type && created.is_subtype_of(ty));
    field.mutations().filter(|change| !field.is_multi_valued() && !change.is_removal()).find(|store| {
        // A framework creates the object, and then tells it to start.
        let is_start = is_own_type
            && (store.method().is_override() || ty.ancestors().any(Type::is_missing))
            && ty.creations().len() == 0
            && field.returns().len() > 0;
        let is_registration = store.value().is_this()
            && (store.method().is_constructor() || is_start)
            && store.declaring_type() == ty;
        let is_looked_up = field.class() == Some(ty)
            && store.value().calls().next().is_some()
            && store.conditions().any(|test| test.is_null_check_of(field) && test.is_true_branch());
        is_registration
            || is_looked_up
            || CreationSummary::from_value(store.value()).classes().any(is_instance)
    })
}
