//! Design queries that several rules share.

use design::{Dispatch, Effect, Field, Method, Modifiers, Projection, Root, Source, Ty, Type, Value};
use itertools::Itertools;

/// The limit at which counts saturate. No rule distinguishes larger counts, and the cost of a count must not
/// grow with the size of a hierarchy.
pub(crate) const MAX_COUNT: usize = 32;

/// Bounds the cost of iterating over a list that is usually short.
pub(crate) trait BoundedIterator: Iterator + Clone {
    /// Yields all items, or none if there are more than `4 * MAX_COUNT`. A truncated result would depend on
    /// the item order.
    fn take_all_if_bounded(self) -> std::iter::Take<Self> {
        let is_bounded = self.clone().nth(4 * MAX_COUNT).is_none();
        self.take(if is_bounded { usize::MAX } else { 0 })
    }
}

impl<I: Iterator + Clone> BoundedIterator for I {}

/// Counts the concrete subtypes of `ty`, up to [`MAX_COUNT`], and its lambdas.
pub(crate) fn count_variants(ty: Type) -> usize {
    ty.implementations().take(MAX_COUNT).count() + ty.lambda_sites().len()
}

/// Collects the operations of `ty` that implementations can vary: the abstract ones, and the overridden ones
/// of an input type.
pub(crate) fn collect_varying_operations(ty: Type) -> Vec<Method> {
    // The default methods of an interface that also has abstract methods are not hooks.
    let has_helper_defaults = |ty: Type| ty.is_interface() && ty.operations().any(Method::is_abstract);
    let is_hook = |method: &Method| {
        method.owner().is_input() && method.overriders().len() > 0 && !has_helper_defaults(method.owner())
    };
    ty.all_operations().filter(|method| method.is_abstract() || is_hook(method)).take(MAX_COUNT).collect()
}

/// Whether `ty` is an abstract type with only `void` operations, all of whose supertypes are JDK listener
/// types or their subtypes.
pub(crate) fn is_event_listener(ty: Type) -> bool {
    let markers = ["java.util.EventListener", "java.util.Observer", "java.util.concurrent.Flow$Subscriber"];
    let is_marked = |ty: Type| markers.iter().any(|marker| ty.find_jdk_supertype(marker).is_some());
    ty.is_abstract()
        && is_marked(ty)
        && ty.ancestors().all(is_marked)
        && ty.all_operations().all(Method::is_void)
}

/// Whether `ty` is `AutoCloseable`, as streams and connections are.
pub(crate) fn is_resource(ty: Type) -> bool {
    ty.find_jdk_supertype("java.lang.AutoCloseable").is_some()
}

/// Whether `ty` is in a general-purpose JDK package, even if the input declares it.
pub(crate) fn is_general_purpose(ty: Type) -> bool {
    let package = ty.jdk_name().and_then(|name| name.rsplit_once('.')).map(|(package, _)| package);
    matches!(
        package,
        Some("java.lang" | "java.io" | "java.util" | "java.util.function" | "java.util.concurrent")
    )
}

/// Whether `class` has an instance field whose type or element type satisfies `predicate`.
pub(crate) fn has_field_of_type<'a>(class: Type<'a>, predicate: impl Fn(Type<'a>) -> bool) -> bool {
    let candidates = iter_state_fields(class)
        .take_all_if_bounded()
        .filter_map(|field| field.element_class().or(field.class()));
    candidates.filter(|ty| !ty.is_top_type()).any(predicate)
}

/// Whether `call` invokes application logic. Calls of getters, value types, containers, loggers and static
/// library methods do not.
pub(crate) fn is_logic_call(call: Effect) -> bool {
    let is_library = |ty: Type| !ty.is_input() || is_general_purpose(ty);
    let is_on_utility = call.receiver().direct_field().is_some_and(|field| {
        field.is_static() && field.class().is_none_or(is_library)
            || crate::association::is_initialized_by_library(field)
    });
    let is_logic = |callee: Method| {
        callee.owner().is_collaborator()
            && !callee.is_initializer()
            && !(callee.is_static() && is_library(callee.owner()))
    };
    call.is_call() && !call.is_getter_call() && !is_on_utility && call.callee().is_some_and(is_logic)
}

/// Whether a method only gets or sets a field.
pub(crate) fn is_accessor(method: Method) -> bool {
    method.is_getter() || method.is_setter()
}

/// Whether a method has the signature of an entry point.
pub(crate) fn is_main_method(method: Method) -> bool {
    method.is_static() && method.is_void() && matches!(method.parameters(), [Ty::Array(_)])
}

/// Whether `field` is assigned outside constructors and static initializers.
pub(crate) fn is_reassigned(field: Field) -> bool {
    field.stores().any(|store| !store.method().is_initializer())
}

/// Whether `count` is at least `percent` percent of `total`.
pub(crate) fn meets_percentage(count: usize, total: usize, percent: usize) -> bool {
    count * 100 >= total * percent
}

/// Returns the instance fields of `ty` and its superclasses, for up to [`MAX_COUNT`] classes.
pub(crate) fn iter_state_fields(ty: Type) -> impl Iterator<Item = Field> + Clone {
    ty.superclass_chain().take(MAX_COUNT).flat_map(Type::instance_fields)
}

/// Returns the instance field of `this` at which the access path of `source` starts.
pub(crate) fn get_root_instance_field(source: Source) -> Option<Field> {
    source.root_field().filter(|field| !field.is_static())
}

/// Whether `value` depends on `this` or on one of its instance fields.
pub(crate) fn depends_on_instance_state(value: Value) -> bool {
    value.depends_on(|source| source.is_this() || get_root_instance_field(source).is_some())
}

/// Finds the instance field whose object, or one of whose elements, is the receiver of `call`.
pub(crate) fn find_receiver_field(call: Effect) -> Option<Field> {
    let candidates = call
        .receiver()
        .sources()
        .filter(|source| matches!(source.projection(), Projection::Identity | Projection::Element));
    candidates.filter_map(Source::direct_field).find(|field| !field.is_static())
}

/// The object creations that produce a value or a method's result.
#[derive(Default)]
pub(crate) struct CreationSummary<'a> {
    pub creations: Vec<Effect<'a>>,
    /// Whether some path yields an existing object, or an object of unknown origin.
    pub has_other_source: bool,
}

impl<'a> CreationSummary<'a> {
    pub(crate) fn from_method(method: Method<'a>) -> Self {
        let mut summary = Self::default();
        method.return_values().for_each(|value| summary.add_value(value, 2));
        summary
    }

    pub(crate) fn from_value(value: Value<'a>) -> Self {
        let mut summary = Self::default();
        summary.add_value(value, 2);
        summary
    }

    /// Adds the creations of `value`, following up to `depth` calls that are not overridden: static
    /// factories, private methods and the final call of a builder chain.
    fn add_value(&mut self, value: Value<'a>, depth: u32) {
        for source in value.sources().filter(|source| source.root() != Root::Null) {
            let call = source.as_call().filter(|_| depth > 0 && self.creations.len() < MAX_COUNT);
            let ends_chain = |callee: &Method| {
                callee.overriders().len() == 0
                    && call.is_some_and(|call| {
                        call.receiver().has_source(|builder| builder.producing_effect().is_some())
                    })
                    && callee
                        .owner()
                        .operations()
                        .take_all_if_bounded()
                        .any(|step| step.return_values().any(Value::is_this))
            };
            let is_monomorphic =
                |callee: &Method| callee.is_static() || callee.is_private() || ends_chain(callee);
            match (source.as_creation(), call.and_then(Effect::callee).filter(is_monomorphic)) {
                (Some(creation), _) => self.creations.push(creation),
                (_, Some(callee)) if callee.effect_count() > 0 && callee.effect_count() <= MAX_COUNT => {
                    callee.return_values().for_each(|value| self.add_value(value, depth - 1));
                }
                _ => {
                    self.has_other_source |= call.is_none_or(|call| call.dispatch() != Some(Dispatch::Super));
                }
            }
        }
    }

    /// Whether every path yields a newly created object.
    pub(crate) fn is_always_new(&self) -> bool {
        !self.has_other_source && !self.creations.is_empty()
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Type<'a>> + '_ {
        self.creations.iter().filter_map(|creation| creation.created_class())
    }
}

/// The statically known implementation of an object: its class, or an enum constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Variant<'a> {
    Class(Type<'a>),
    EnumConstant(Field<'a>),
}

impl<'a> Variant<'a> {
    /// Collects the known variants of `value` from creations, enum constants, and fields that store a single
    /// class.
    pub(crate) fn collect_from_value(value: Value<'a>) -> Vec<Self> {
        let mut variants = CreationSummary::from_value(value).classes().map(Self::Class).collect_vec();
        for source in value.sources().filter(|source| source.projection() == Projection::Identity) {
            match source.field() {
                Some(field) if field.modifiers().contains(Modifiers::ENUM_CONSTANT) => {
                    variants.push(Self::EnumConstant(field));
                }
                Some(field) => {
                    let stored =
                        field.mutations().take_all_if_bounded().flat_map(|store| store.value().creations());
                    let class = stored.filter_map(Effect::created_class).all_equal_value().ok();
                    variants.extend(class.or(field.class().filter(|ty| !ty.is_abstract())).map(Self::Class));
                }
                None if source.is_this() => variants.extend(source.class().map(Self::Class)),
                None => {}
            }
        }
        variants
    }

    pub(crate) fn class(self) -> Type<'a> {
        match self {
            Self::Class(ty) => ty,
            Self::EnumConstant(constant) => constant.owner(),
        }
    }
}

/// Collects the input classes whose instances or lambdas are assigned to `field`.
pub(crate) fn collect_assigned_classes(field: Field) -> Vec<Type> {
    let mut classes = Vec::new();
    for (effect, value) in field.collect_assigned_values() {
        classes.extend(
            Variant::collect_from_value(value).into_iter().map(Variant::class).filter(|ty| ty.is_input()),
        );
        classes.extend(
            value
                .has_source(|source| matches!(source.root(), Root::Lambda(_)))
                .then(|| effect.declaring_type()),
        );
    }
    classes
}

/// Returns the inputs of the object that `producer` yields: its arguments, and those of the calls and stores
/// on that object.
pub(crate) fn iter_inputs(producer: Effect) -> impl Iterator<Item = Value> + Clone {
    let is_on_object = move |effect: &Effect| {
        effect.receiver().has_source(|source| source.producing_effect() == Some(producer))
    };
    producer.method().effects().filter(is_on_object).chain([producer]).flat_map(Effect::arguments)
}

/// Whether `method` clears the container in `field`, or removes its next element.
pub(crate) fn is_drained_by(method: Method, field: Field) -> bool {
    let mut removals = method.effects().filter(|effect| effect.is_removal() && effect.value().is_constant());
    removals.any(|removal| removal.receiver().has_source(|source| source.field() == Some(field)))
}
