//! # Factory Method
//!
//! Subtypes decide which class a method creates. The anchor is the creator: the topmost type of the
//! input that declares the method.
//!
//! ## What is looked for
//!
//! A method's implementations return new objects of different classes, behind one product type.
//! Confidence rises when the creator calls the method itself.
//!
//! ## Variants
//!
//! - An abstract or interface method, or a default that subclasses override.
//! - A protected method that creates a default product for its own class, and invites overriding.
//! - Creators that keep the products that they have made.
//! - A parameterised method that chooses among several classes of product, or their `Supplier`s.
//! - A class that overrides a protected factory method of a library's class, and is then the anchor.
//! - A creator whose supertype and product type are both missing.
//!
//! ## Limits
//!
//! Getters, copies, and methods that return text, collections or the creator's own kind do not
//! count. A static method that chooses a class is a partial match, unless its class does nothing else.
//! A type with several such methods is reported as an Abstract Factory instead. Overriding a public
//! method of a library's class is a partial match.

use design::{Effect, Method, Modifiers, Projection, Ty, Type, Value};
use itertools::Itertools;

use crate::Pattern::{AbstractFactory, Builder, FactoryMethod, Visitor};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, get_root_instance_field, iter_state_fields, meets_percentage,
};

pub(super) fn find(creator: Type) -> impl Iterator<Item = Candidate> {
    let methods = creator.methods().filter(|method| !method.is_private() && !method.is_top_type_method());
    methods.filter(|method| !method.overridden_methods().any(|above| above.owner().is_input())).filter_map(
        move |method| {
            let product = method.return_class().filter(|ty| !ty.is_container() && !ty.is_value_type())?;
            let is_own_kind = !product.is_top_type() && creator.is_related_to(product);
            if is_own_kind
                && (method.overriders().len() > 0 || product.is_subtype_of(creator) || method.is_public())
            {
                return None;
            }
            let candidate = if method.overriders().len() > 0 {
                overridden(method, product)
            } else {
                alone(method, product).or_else(|| by_supplier(method, product))
            };
            Some(
                candidate?
                    .add_role("product", product)
                    .add_competitors(&[AbstractFactory, Builder, Visitor], [creator]),
            )
        },
    )
}

/// The implementations of a method that create what they return, each with its creations.
pub(super) fn makers(method: Method) -> Vec<(Method, CreationSummary)> {
    let outputs = method.implementations().map(|maker| (maker, CreationSummary::from_method(maker)));
    outputs
        .filter(|(_, output)| output.is_always_new() && output.classes().all(Type::is_collaborator))
        .collect()
}

fn overridden<'a>(method: Method<'a>, product: Type<'a>) -> Option<Candidate> {
    let mut makers = makers(method);
    let are_kept = makers.is_empty();
    if are_kept {
        makers = keepers(method);
    }
    // Beside a creator that always makes a new product, one that may also hand back an old one counts.
    let always = makers.len();
    let sometimes = method
        .implementations()
        .map(|maker| (maker, CreationSummary::from_method(maker)))
        .filter(|(_, made)| {
            !are_kept
                && made.has_other_source
                && !made.creations.is_empty()
                && made.classes().all(|class| class.is_input() && class != product && class.is_collaborator())
        });
    makers.extend(sometimes.filter(|_| always == 1 && product.is_abstract()));
    let (example, made) = makers.iter().find(|(maker, _)| *maker != method)?;
    let example_product = made.classes().next()?;
    let products = makers.iter().flat_map(|(_, output)| output.classes()).unique().collect_vec();
    let working = method.implementations().filter(|method| !method.is_stub()).count();
    let own_use = own_use(method);
    let are_values = makers
        .iter()
        .all(|(maker, made)| made.creations.iter().all(|&creation| is_measurement(creation, *maker)));
    let varies = products.len() >= 2 && makers.len() >= 2;
    let is_generic_factory = varies
        && makers.len() == working
        && method.owner().all_operations().nth(1).is_none()
        && method.owner().lambda_sites().len() == 0;
    let candidate = Candidate::new(FactoryMethod, method.owner(), 40)
        .add_points(20, varies)
        .add_points(10, own_use.is_some())
        .add_points(10, varies && makers.len() == working)
        .add_points(5, product.is_abstract())
        .subtract_points(15, are_kept || makers.len() > always)
        .require(
            meets_percentage(makers.len(), working, 50)
                && (own_use.is_some() || products.iter().any(|ty| ty.is_input())),
        )
        .require(products != [product] && !method.is_override() && !are_values)
        .require(
            !product.is_top_type()
                || (own_use.is_some() && method.parameters().is_empty())
                || is_generic_factory,
        )
        .add_roles("concrete creator", makers.iter().map(|(maker, _)| maker.owner()))
        .add_roles("concrete product", products)
        .add_evidence(
            made.creations[0],
            "{} implements {} by creating {}",
            &[&example.owner(), &method, &example_product],
        )
        .add_optional_evidence(own_use, "{} works with what {} returns", &[&method]);
    Some(candidate)
}

/// Whether a new object only wraps numbers that `maker` has computed, as a point or a hash code does.
fn is_measurement(creation: Effect, maker: Method) -> bool {
    let is_number = |ty: &Ty| matches!(ty, Ty::Primitive(_));
    let is_computed = |value: Value| {
        !value.is_constant() && (creation.method() != maker || value.parameter_index().is_none())
    };
    creation.created_class().is_some_and(|class| {
        class.is_input()
            && iter_state_fields(class).next().is_some()
            && iter_state_fields(class).all(|field| is_number(field.ty()))
    }) && creation.arguments().any(is_computed)
}

/// The implementations of a method that keep what they have created, and return that.
pub(super) fn keepers(method: Method) -> Vec<(Method, CreationSummary)> {
    let kept = method.implementations().filter_map(|maker| Some((maker, kept_products(maker)?)));
    kept.filter(|(_, output)| output.classes().all(Type::is_collaborator)).collect()
}

/// The new objects in the field that a method fills and returns, or in the container where it looks them up.
fn kept_products(method: Method) -> Option<CreationSummary> {
    let sources = method.return_values().flat_map(|value| value.sources());
    let pool = sources
        .filter(|source| source.projection() == Projection::Element)
        .find_map(|source| source.direct_field());
    let field = pool.or_else(|| method.return_values().find_map(Value::direct_field))?;
    let entries = field.mutations().take_all_if_bounded().filter(|change| {
        if pool.is_some() {
            change.is_insertion()
        } else {
            change.method() == method && change.stored_field().is_some()
        }
    });
    let mut output = CreationSummary::default();
    for entry in entries {
        let made = CreationSummary::from_value(entry.value());
        output.has_other_source |= made.has_other_source;
        output.creations.extend(made.creations);
    }
    Some(output).filter(|output| output.is_always_new() && field.owner() == method.owner())
}

/// A factory method that nothing overrides yet.
fn alone<'a>(method: Method<'a>, product: Type<'a>) -> Option<Candidate> {
    let (creator, output) = (method.owner(), CreationSummary::from_method(method));
    let products = output.classes().unique().collect_vec();
    if !output.is_always_new() || product.is_top_type() || products.contains(&product) {
        return None;
    }
    let modifiers = method.modifiers() | creator.modifiers() & Modifiers::FINAL;
    let can_be_overridden = !modifiers.intersects(Modifiers::STATIC | Modifiers::FINAL);
    let only_creates = method.stores().next().is_none() && method.calls().count() <= products.len();
    let own_use = own_use(method);
    let is_hook =
        can_be_overridden && modifiers.contains(Modifiers::PROTECTED) && own_use.is_some() && only_creates;
    let is_chosen =
        |creation: &Effect| creation.conditions().any(|test| test.operand().depends_on_parameter());
    let is_calculated = |value: Value| {
        value.has_source(|source| {
            source.projection() == Projection::Derived && get_root_instance_field(source).is_some()
        })
    };
    let chooses = products.len() >= 2
        && output.creations.iter().any(is_chosen)
        && !output.creations.iter().flat_map(|creation| creation.arguments()).any(is_calculated)
        && creator.operations().nth(2).is_none();
    let serves_framework = product.is_missing()
        && creator.ancestors().any(Type::is_missing)
        && method.is_public()
        && method.callers().len() == 0;
    let fills_library_hook = modifiers.contains(Modifiers::PROTECTED)
        && can_be_overridden
        && (method.is_override()
            || (creator.ancestors().any(Type::is_missing) && method.callers().len() == 0));
    let is_factory_class = chooses
        && creator.fields().all(|field| field.is_static())
        && creator.methods().nth(1).is_none()
        && !product.is_subtype_of(creator);
    let candidate = Candidate::new(FactoryMethod, creator, 30)
        .add_points(20, is_hook || fills_library_hook || serves_framework || chooses)
        .add_points(5, chooses && only_creates)
        .require(
            (!method.is_static() || is_factory_class)
                && !creator.is_anonymous()
                && products.iter().all(|ty| ty.is_input() && !ty.is_subtype_of(creator)),
        )
        .require(
            !method.is_override()
                || fills_library_hook
                || method.root_declarations().all(|root| root.owner().is_missing()),
        )
        .add_roles("concrete product", products.iter().copied())
        .add_competitors(
            &[AbstractFactory, FactoryMethod],
            chooses.then_some(product).filter(|&ty| ty != creator),
        )
        .add_evidence(output.creations[0], "{} returns a new {} as a {}", &[&method, &products[0], &product])
        .add_optional_evidence(chooses.then_some(method), "{} chooses the class by its argument", &[])
        .add_optional_evidence(
            own_use.filter(|_| is_hook),
            "{} calls it, and a subclass can override {}",
            &[&method],
        );
    Some(candidate)
}

/// A method of a small factory, which picks one of several constructor references by its argument.
fn by_supplier<'a>(method: Method<'a>, product: Type<'a>) -> Option<Candidate> {
    let supplies = |call: &Effect| {
        call.receiver_class().and_then(Type::jdk_name) == Some("java.util.function.Supplier")
            && !method.parameters().is_empty()
    };
    let call = method.return_values().flat_map(Value::calls).find(supplies)?;
    let products = product
        .implementations()
        .take_all_if_bounded()
        .filter(|class| class.creations().any(Effect::is_deferred));
    products.clone().nth(1)?;
    let candidate = Candidate::new(FactoryMethod, method.owner(), 50)
        .require(product.is_input() && method.owner().methods().nth(2).is_none())
        .add_roles("concrete product", products)
        .add_evidence(call, "{} picks the constructor of a {} by its argument", &[&method, &product]);
    Some(candidate)
}

fn own_use(method: Method) -> Option<Effect> {
    method.callers().find(|call| call.receiver().is_this() && !call.is_call_to(call.method()))
}
