//! Values, represented by their possible sources.

use crate::facts::{Operand, Projection, Root, Trace};
use crate::{Effect, Field, Method, Type};

/// A receiver, an argument or any other value in a method. It has one source per control-flow path.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    method: Method<'a>,
    operand: Operand,
}

impl<'a> Value<'a> {
    pub(crate) fn new(method: Method<'a>, operand: Operand) -> Self {
        Self { method, operand }
    }

    pub fn sources(self) -> impl ExactSizeIterator<Item = Source<'a>> + Clone {
        self.method
            .facts()
            .get_traces(self.operand)
            .iter()
            .map(move |&trace| Source { method: self.method, trace })
    }

    pub fn has_source(self, predicate: impl FnMut(Source<'a>) -> bool) -> bool {
        self.sources().any(predicate)
    }

    pub fn is_this(self) -> bool {
        self.has_source(Source::is_this)
    }

    /// Whether this is always `null` or a constant.
    pub fn is_constant(self) -> bool {
        self.sources().all(|source| matches!(source.root(), Root::Null | Root::Constant))
    }

    /// The index of the parameter that this value may be, or share its elements with.
    pub fn parameter_index(self) -> Option<usize> {
        self.sources().find_map(Source::parameter_index)
    }

    /// The field of `this`, or the static field, that this value may be read from.
    pub fn direct_field(self) -> Option<Field<'a>> {
        self.sources()
            .filter(|source| source.projection() == Projection::Identity)
            .find_map(Source::direct_field)
    }

    /// Whether this value may be read from `field`, of any object.
    pub fn is_field(self, field: Field) -> bool {
        self.has_source(|source| {
            source.projection() == Projection::Identity
                && source.field().is_some_and(|source_field| source_field.id == field.id)
        })
    }

    /// The creations whose object this may be.
    pub fn creations(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.sources().filter_map(Source::as_creation)
    }

    /// The calls whose result this may be.
    pub fn calls(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.sources().filter_map(Source::as_call)
    }

    /// Whether `predicate` is true for a source of this value, or for an input of a call or creation that
    /// produced it.
    pub fn depends_on(self, predicate: impl Fn(Source<'a>) -> bool) -> bool {
        self.depends_on_within_depth(3, &predicate)
    }

    fn depends_on_within_depth(self, depth: u32, predicate: &impl Fn(Source<'a>) -> bool) -> bool {
        self.has_source(|source| {
            predicate(source)
                || source.producing_effect().filter(|_| depth > 0).is_some_and(|producer| {
                    let mut inputs = producer.arguments().chain([producer.receiver()]);
                    inputs.any(|input| input.depends_on_within_depth(depth - 1, predicate))
                })
        })
    }

    /// Whether this value depends on a parameter.
    pub fn depends_on_parameter(self) -> bool {
        self.depends_on(|source| matches!(source.root(), Root::Parameter(_)))
    }
}

/// One possible source of a value.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    method: Method<'a>,
    trace: Trace,
}

impl<'a> Source<'a> {
    pub fn root(self) -> Root {
        self.trace.root
    }

    pub fn projection(self) -> Projection {
        self.trace.projection
    }

    /// The last field read on the access path from the root.
    pub fn member(self) -> Option<Field<'a>> {
        self.trace.member.map(|id| self.method.design.field(id))
    }

    /// The field, of any object, whose value this source is, or is a projection of.
    pub fn field(self) -> Option<Field<'a>> {
        self.trace.field().map(|id| self.method.design.field(id))
    }

    /// Like [`field`](Self::field), but only for a field of `this` or of an enclosing instance, or a static
    /// field.
    pub fn direct_field(self) -> Option<Field<'a>> {
        self.root_field().filter(|_| self.trace.member.is_none())
    }

    /// The instance or static field at which the access path starts.
    pub fn root_field(self) -> Option<Field<'a>> {
        match self.root() {
            Root::Field(id) => Some(self.method.design.field(id)),
            _ => None,
        }
    }

    fn get_unprojected_root(self) -> Option<Root> {
        (self.trace == Trace::from_root(self.root())).then_some(self.root())
    }

    pub fn is_this(self) -> bool {
        self.get_unprojected_root() == Some(Root::This)
    }

    /// The index of the parameter that this source is, or shares its elements with.
    pub fn parameter_index(self) -> Option<usize> {
        match self.trace {
            Trace { projection: Projection::Derived, .. } => None,
            Trace { root: Root::Parameter(index), member: None, .. } => Some(index.into()),
            _ => None,
        }
    }

    /// The call or creation at which the access path starts.
    pub fn producing_effect(self) -> Option<Effect<'a>> {
        match self.root() {
            Root::New(index) | Root::Result(index) => Some(Effect::new(self.method, index)),
            _ => None,
        }
    }

    /// The creation whose object this is.
    pub fn as_creation(self) -> Option<Effect<'a>> {
        self.producing_effect().filter(|_| matches!(self.get_unprojected_root(), Some(Root::New(_))))
    }

    /// The call whose result this is.
    pub fn as_call(self) -> Option<Effect<'a>> {
        self.producing_effect().filter(|_| matches!(self.get_unprojected_root(), Some(Root::Result(_))))
    }

    /// The most specific class that the declarations imply for this source.
    pub fn class(self) -> Option<Type<'a>> {
        let design = self.method.design;
        match (self.projection(), self.field(), self.root()) {
            (Projection::Element, Some(field), _) => field.element_class(),
            (Projection::Identity, Some(field), _) => field.class(),
            (Projection::Identity, _, Root::This) => Some(self.method.owner()),
            (Projection::Identity, _, Root::Outer(ty) | Root::Lambda(Some(ty))) => Some(design.ty(ty)),
            (Projection::Identity, _, Root::Parameter(index)) => {
                self.method.get_parameter_class(index.into())
            }
            (Projection::Identity, _, Root::New(_)) => self.producing_effect()?.created_class(),
            (Projection::Identity, _, Root::Result(_)) => self.producing_effect()?.callee()?.return_class(),
            _ => None,
        }
    }
}
