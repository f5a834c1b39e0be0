//! Ids for the values that several files refer to: instances, fields, results and parameters.

use semantic::{ClassId, FieldId, MethodId, Program};

use super::content::TypeClassifier;
use super::value::ValueId;
use crate::symbols::{Entity, Symbol, Symbols};

pub(crate) struct ValueLayout<'a> {
    pub(super) program: &'a Program,
    symbols: &'a Symbols,
    pub(super) classifier: TypeClassifier,
    /// For each symbol, the id of its value. A method's parameters follow its result.
    first_ids: Vec<u32>,
    pub(super) shared_count: u32,
}

impl<'a> ValueLayout<'a> {
    pub(crate) fn new(program: &'a Program, symbols: &'a Symbols) -> Self {
        let mut shared_count = ValueId::RESERVED_COUNT;
        let mut first_ids = Vec::with_capacity(symbols.len());
        for (_, entity) in symbols.iter() {
            first_ids.push(shared_count);
            shared_count += 1;
            if let Entity::Method(method) = entity {
                shared_count += program.get_method(method).parameters.len() as u32;
            }
        }
        Self { program, symbols, classifier: TypeClassifier::new(program), first_ids, shared_count }
    }

    fn get_symbol_value(&self, symbol: Option<Symbol>) -> Option<ValueId> {
        Some(ValueId(self.first_ids[symbol?.index()]))
    }

    /// `None`, here and below, for a declaration that is not the program's.
    pub(super) fn get_instance(&self, class: ClassId) -> Option<ValueId> {
        self.get_symbol_value(self.symbols.get_class(class))
    }

    pub(crate) fn get_field(&self, field: FieldId) -> Option<ValueId> {
        self.get_symbol_value(self.symbols.get_field(field))
    }

    pub(crate) fn get_result(&self, method: MethodId) -> Option<ValueId> {
        self.get_symbol_value(self.symbols.get_method(method))
    }

    pub(crate) fn get_parameters(&self, method: MethodId) -> impl Iterator<Item = ValueId> + use<> {
        let count = self.program.get_method(method).parameters.len() as u32;
        self.get_result(method)
            .into_iter()
            .flat_map(move |result| (1..=count).map(move |offset| ValueId(result.0 + offset)))
    }
}
