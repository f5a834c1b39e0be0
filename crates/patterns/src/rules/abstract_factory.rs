//! # Abstract Factory
//!
//! Each implementation creates its own family of related products. The anchor is the abstract factory.
//!
//! ## What is looked for
//!
//! A type has at least two methods that return different product types, they are at least half of
//! what it offers, and its implementations answer them with new objects. Confidence rises when two
//! implementations create different families.
//!
//! ## Variants
//!
//! - An interface, an abstract class or an enum with constant bodies.
//! - A concrete factory whose subclasses override its creation methods.
//! - Products that are made through static factories or builders.
//! - Products that are created on first use and kept.
//! - Products of one type, with a class of its own for each method of each factory.
//!
//! ## Limits
//!
//! A factory without implementations in the input, or one without a supertype, is a partial match.
//! Products that are made by reflection or by a `Supplier` are not seen.

use design::{Method, Type};
use itertools::Itertools;

use super::factory_method::{keepers, makers};
use crate::Pattern::{AbstractFactory, Visitor};
use crate::candidate::Candidate;
use crate::queries::{iter_state_fields, meets_percentage};

pub(super) fn find(factory: Type) -> Option<Candidate> {
    let is_declared_here =
        |method: &Method| !method.overridden_methods().any(|above| above.owner().is_input());
    let operations = factory.operations().filter(is_declared_here);
    let offered = operations
        .filter(|method| method.is_abstract() || !factory.is_abstract() || method.overriders().len() > 0);
    let product_of = |method: Method| {
        method.return_class().filter(|ty| ty.is_collaborator() && !ty.is_related_to(factory)).map(Type::id)
    };
    let producing = offered.clone().filter(|&method| product_of(method).is_some());
    producing.clone().nth(1)?;
    let creating = producing
        .clone()
        .map(|method| {
            (
                method,
                Some(makers(method)).filter(|makers| !makers.is_empty()).unwrap_or_else(|| keepers(method)),
            )
        })
        .filter(|(_, makers)| !makers.is_empty() && !makers.iter().any(|&(maker, _)| changes_itself(maker)));
    let creating = creating.collect_vec();
    let products = creating.iter().filter_map(|(method, _)| method.return_class()).unique().collect_vec();
    let all_makers = creating.iter().flat_map(|(_, makers)| makers);
    // Products of one type, such as a small and a large car, are a family if each has a class of its own.
    let is_one_range = creating.len() >= 2
        && creating.len() == offered.clone().count()
        && creating
            .iter()
            .all(|(method, makers)| makers.len() >= 2 && method.parameters() == creating[0].0.parameters())
        && all_makers.clone().flat_map(|(_, made)| made.classes()).all_unique();
    if products.len() < 2 && !is_one_range {
        let is_bare = factory.is_abstract()
            && factory.descendants().len() == 0
            && !producing.clone().filter_map(product_of).all_equal()
            && producing.count() == offered.count();
        return is_bare.then(|| {
            Candidate::new(AbstractFactory, factory, 25).add_evidence(
                factory,
                "every method of {} returns an object",
                &[&factory],
            )
        });
    }
    let families = all_makers.clone().map(|(maker, _)| maker.owner()).duplicates().collect_vec();
    let varying =
        creating.iter().filter(|(_, makers)| !makers.iter().flat_map(|(_, made)| made.classes()).all_equal());
    let are_hidden = creating.iter().all(|(method, makers)| {
        makers.iter().all(|(_, made)| made.classes().all(|class| Some(class) != method.return_class()))
    });
    let mut candidate = Candidate::new(AbstractFactory, factory, 35)
        .add_points(10, factory.is_abstract())
        .add_points(10, are_hidden || (families.len() >= 2 && creating.len() == offered.clone().count()))
        .add_points(30, families.len() >= 2 && varying.count() >= 2)
        .subtract_points(
            10,
            matches!(*families, [only] if !meets_percentage(creating.len(), only.operations().count(), 66)),
        )
        .require(
            meets_percentage(creating.len(), offered.clone().count(), 50)
                && iter_state_fields(factory).nth(3).is_none(),
        )
        .require(
            !families.is_empty()
                || (creating.len() == offered.count() && factory.implementations().nth(1).is_some()),
        )
        .require(factory.descendants().len() > 0)
        // Many ways to get one kind of result are computations.
        .require(is_one_range || meets_percentage(products.len(), creating.len(), 40))
        .add_roles(
            "concrete factory",
            all_makers.clone().map(|(maker, _)| maker.owner()).filter(|&ty| ty != factory),
        )
        .add_roles("abstract product", products)
        .add_roles("concrete product", all_makers.flat_map(|(_, made)| made.classes()))
        .add_competitors(&[Visitor], [factory]);
    for (method, makers) in &creating {
        let (maker, made) = &makers[0];
        let product = made.classes().next()?;
        candidate = candidate.add_evidence(
            made.creations[0],
            "{} implements {} by creating {}",
            &[&maker.owner(), method, &product],
        );
    }
    Some(candidate)
}

/// Whether a method changes its own object, so that what it returns is a by-product.
fn changes_itself(method: Method) -> bool {
    method.stores().any(|store| store.receiver().is_this() && store.value().creations().next().is_none())
}
