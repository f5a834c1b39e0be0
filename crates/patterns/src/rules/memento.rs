//! # Memento
//!
//! Holds a snapshot of an object's state, from which it is restored. The anchor is the memento.
//!
//! ## What is looked for
//!
//! One method of an originator puts its fields into a new object, and another sets those same
//! fields from such an object. Confidence rises when nothing else creates the snapshot, and when the
//! snapshot does nothing but hold the values.
//!
//! ## Variants
//!
//! - Classes and records, filled by a constructor, setters, a builder or a static factory.
//! - A caretaker that fills the snapshots in its history itself, and restores from them.
//! - A narrow interface that hides the snapshot's contents from caretakers.
//! - A snapshot that restores its originator itself.
//! - An originator that keeps its own history.
//!
//! ## Limits
//!
//! A value type that is created all over the program, such as a point behind a getter and a setter,
//! is a partial match. Snapshots that are serialized to bytes or text are not seen.

use design::{Effect, Field, Method, Projection, Root, Source, Type, Value};
use itertools::Itertools;

use crate::Pattern::{Command, Memento};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, get_root_instance_field, has_field_of_type, is_accessor, iter_inputs, meets_percentage,
};

pub(super) fn find(memento: Type) -> Vec<Candidate> {
    let is_holder = !memento.is_abstract() && !memento.is_anonymous() && memento.is_collaborator();
    // An object that points to its like is a node of a list or tree.
    if !is_holder
        || memento.instance_fields().next().is_none()
        || has_field_of_type(memento, |ty| memento.is_subtype_of(ty))
    {
        return Vec::new();
    }
    // The last call on a builder, or that of a static factory, stands for the creation in it.
    let indirect = memento
        .creations()
        .take_all_if_bounded()
        .flat_map(|creation| creation.method().callers().take_all_if_bounded())
        .filter(|&call| {
            builder_of(call).is_some()
                || call.callee().is_some_and(|maker| maker.is_static() && maker.owner() == memento)
        });
    let saves = memento
        .creations()
        .take_all_if_bounded()
        .chain(indirect)
        .filter(|save| !save.method().is_initializer() && !save.method().is_static());
    let saves = saves.filter(|&save| !save.declaring_type().is_related_to(memento) && is_kept(save));
    saves.filter_map(|save| with_save(memento, save)).chain(asking_its_originator(memento)).collect()
}

/// Whether a new object is returned, stored or pushed.
fn is_kept(creation: Effect) -> bool {
    let keeps =
        |effect: &Effect| effect.is_return() || effect.is_insertion() || effect.stored_field().is_some();
    creation.method().effects().filter(keeps).any(|effect| {
        effect.value().has_source(|source| source.as_creation().or(source.as_call()) == Some(creation))
    })
}

/// The effect that makes the builder on which a call ends a chain of steps.
fn builder_of(call: Effect) -> Option<Effect> {
    let is_fluent = call
        .callee()?
        .owner()
        .operations()
        .take_all_if_bounded()
        .any(|step| step.return_values().any(Value::is_this));
    call.receiver().sources().find_map(Source::producing_effect).filter(|_| is_fluent)
}

/// The class whose fields a caretaker copies into a snapshot for its own history.
fn read_by_caretaker(save: Effect) -> Option<Type> {
    let is_recorded = save
        .method()
        .effects()
        .any(|effect| effect.is_insertion() && effect.value().creations().any(|made| made == save));
    let read = save.arguments().filter(|_| is_recorded).flat_map(Value::sources);
    read.map(|source| source.member().map(Field::owner)).all_equal_value().ok()?
}

fn with_save<'a>(memento: Type<'a>, save: Effect<'a>) -> Option<Candidate> {
    let other =
        read_by_caretaker(save).filter(|&ty| ty.is_input() && ty != memento && ty != save.declaring_type());
    let originator = other.unwrap_or(save.declaring_type());
    let inputs = iter_inputs(builder_of(save).unwrap_or(save)).collect_vec();
    let is_saved = |field: Field| {
        let is_read = |store: Effect| store.value().depends_on(|source| source.field() == Some(field));
        inputs.iter().any(|input| {
            input.depends_on(|source| {
                other.map_or(get_root_instance_field(source), |_| source.member()) == Some(field)
            })
        }) || save.callee().is_some_and(|constructor| constructor.stores().any(is_read))
    };
    let is_state = |field: &Field| {
        let keeps_snapshot = field
            .mutations()
            .take_all_if_bounded()
            .any(|change| change.value().creations().any(|made| made.created_class() == Some(memento)));
        !keeps_snapshot
            && !field
                .element_class()
                .or(field.class())
                .is_some_and(|ty| !ty.is_top_type() && memento.is_subtype_of(ty))
    };
    let fields =
        originator.instance_fields().take_all_if_bounded().filter(is_state).filter(|&field| is_saved(field));
    let restored =
        fields.filter_map(|field| Some((field, restoration(field, memento, save.method())?))).collect_vec();
    let &(field, restore) = restored.first()?;

    let is_only_caller = save.created_class().is_some()
        || save.callee()?.callers().all(|call| call.declaring_type() == save.declaring_type());
    let is_exclusive = is_only_caller
        && memento.creations().all(|creation| {
            creation.declaring_type().is_subtype_of(save.declaring_type())
                || Some(creation.method()) == save.callee()
                || creation.declaring_type().is_subtype_of(originator)
                || creation.declaring_type() == memento
                || creation
                    .callee()
                    .is_some_and(|constructor| constructor.get_parameter_class(0) == Some(originator))
        });
    let behaviour = memento.operations().filter(|method| !is_accessor(*method)).count();
    let narrow = save
        .method()
        .return_class()
        .filter(|&ty| ty != memento && ty.is_input() && !ty.is_top_type() && memento.is_subtype_of(ty));
    let caretakers = save.method().callers().map(Effect::declaring_type).filter(|&ty| ty != originator);
    let is_fluent =
        originator.operations().filter(|method| method.return_values().any(Value::is_this)).nth(1).is_some();
    let is_brief = |method: Method| {
        !method.is_private() && method.effect_count() <= 8 + 4 * restored.len()
            || method.effect_count() <= 2 * restored.len() + 2
    };
    let takes_input = inputs.iter().filter(|input| other.is_none() && input.depends_on_parameter()).count();
    let candidate = Candidate::new(Memento, narrow.unwrap_or(memento), 45)
        .add_points(25, is_exclusive)
        .add_points(10, behaviour <= 1)
        .subtract_points(25, behaviour > 3)
        .require(
            is_exclusive && !is_fluent && takes_input <= restored.len() / 2 + usize::from(behaviour == 0),
        )
        .require(is_brief(save.method()) && restored.iter().any(|(_, restore)| is_brief(restore.method())))
        .require(meets_percentage(restored.len(), memento.instance_fields().count(), 33))
        .add_roles("concrete memento", narrow.map(|_| memento))
        .add_role("originator", originator)
        .add_roles(
            "caretaker",
            caretakers.filter(|_| other.is_none()).chain(other.map(|_| save.declaring_type())),
        )
        .add_evidence(save, "{} saves {} in a new {}", &[&save, &field, &memento])
        .add_evidence(restore, "{} restores {} from it", &[&restore, &field])
        .add_competitors(&[Command], narrow);
    Some(candidate)
}

/// The effect that sets `field` from the contents of a memento: a store, or a call of its setter.
fn restoration<'a>(field: Field<'a>, memento: Type<'a>, saver: Method<'a>) -> Option<Effect<'a>> {
    let is_content = |source: Source| {
        let is_read = source.field().is_some_and(|read| !read.is_static() && read.owner() == memento);
        let callee = source.as_call().and_then(Effect::callee);
        let is_asked =
            callee.is_some_and(|callee| callee.owner() == memento && callee.parameters().is_empty());
        (is_read || is_asked)
            && source.projection() != Projection::Derived
            && !matches!(source.root(), Root::New(_))
    };
    let restores = |value: Value| {
        value.depends_on(is_content) && !value.depends_on(|source| source.field() == Some(field))
    };
    let is_later = |change: &Effect| {
        !change.method().is_initializer() && !change.is_removal() && change.method() != saver
    };
    let restorations = field.mutations().take_all_if_bounded().filter(is_later).filter_map(|change| {
        let through_setter = || {
            let index = change.value().parameter_index()?;
            change.method().callers().find(|call| {
                [memento, saver.owner()].contains(&call.declaring_type())
                    && restores(call.get_argument(index))
            })
        };
        Some(change).filter(|change| restores(change.value())).or_else(through_setter)
    });
    restorations.min_by_key(|restore| restore.method().effect_count())
}

/// A snapshot whose constructor asks the originator for its state, and whose only operation gives it back.
fn asking_its_originator(memento: Type) -> Option<Candidate> {
    let restorer = memento
        .operations()
        .exactly_one()
        .ok()
        .filter(|method| !method.is_override() && method.parameters().is_empty())?;
    let restore = restorer.calls().exactly_one().ok()?;
    let (holder, state) = (restore.receiver().direct_field()?, restore.value().direct_field()?);
    let originator = holder.class().filter(|ty| ty.is_input())?;
    let asks = |store: &Effect| store.value().calls().any(|call| call.receiver_class() == Some(originator));
    let save = state.stores().find(|store| store.method().is_constructor() && asks(store))?;
    let candidate = Candidate::new(Memento, memento, 65)
        .add_role("originator", originator)
        .add_roles("caretaker", restorer.callers().map(Effect::declaring_type))
        .add_evidence(save, "{} asks {} for its state and keeps it in {}", &[&save, &originator, &state])
        .add_evidence(restore, "{} gives that state back", &[&restore]);
    Some(candidate)
}
