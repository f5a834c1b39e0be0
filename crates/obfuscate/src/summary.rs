//! Summaries of a run: the mapping, the kept declarations and the entry points.

use itertools::Itertools;
use mapping::{ClassMapping, FieldMapping, Mapping, MethodMapping};
use rayon::prelude::*;
use semantic::{ClassId, Program};
use serde::Serialize;

use crate::keep::is_launcher_entry_point;
use crate::symbols::Entity;
use crate::{Obfuscation, Reason, Role};

/// A declaration whose name was kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct KeptDeclaration {
    pub role: Role,
    /// Such as `a.b.Outer$Inner.member`, or `path:line:name` for a variable.
    pub name: String,
    pub reason: Reason,
    /// The file, name or glob that triggered `reason`, if any.
    pub cause: Option<String>,
}

impl Obfuscation {
    /// Maps every class and all its members, sorted by original name. At level `paper` it also includes the
    /// missing types, without members.
    pub fn build_mapping(&self) -> Mapping {
        let mut classes: Vec<_> = self
            .program
            .input_classes()
            .par_iter()
            .with_min_len(64)
            .map(|&class| self.build_class_mapping(class))
            .collect();
        let missing_types =
            self.file_references.iter().flat_map(|references| &references.missing_types).unique();
        classes.extend(missing_types.map(|&name| ClassMapping {
            original: name.to_string(),
            obfuscated: self.get_new_dotted_name(name),
            ..ClassMapping::default()
        }));
        classes.sort_by(|first, second| first.original.cmp(&second.original));
        classes.dedup_by(|duplicate, first| {
            let is_duplicate = duplicate.original == first.original;
            if is_duplicate {
                first.fields = first.fields.drain(..).chain(duplicate.fields.drain(..)).unique().collect();
                first.methods = first.methods.drain(..).chain(duplicate.methods.drain(..)).unique().collect();
            }
            is_duplicate
        });
        Mapping { classes }
    }

    fn build_class_mapping(&self, class: ClassId) -> ClassMapping {
        let (program, symbols) = (&self.program, &self.symbols);
        let fields = program.get_field_ids(class).map(|id| {
            let field = program.get_field(id);
            FieldMapping {
                ty: program.format_erased_name(&field.ty),
                original: field.name.to_string(),
                obfuscated: self.get_new_name(symbols.get_field(id)).unwrap_or(&field.name).to_owned(),
            }
        });
        let methods =
            program.get_method_ids(class).filter(|&id| !program.get_method(id).is_constructor()).map(|id| {
                let method = program.get_method(id);
                MethodMapping {
                    return_type: program.format_erased_name(&method.result),
                    original: method.name.to_string(),
                    parameters: method.parameters.iter().map(|ty| program.format_erased_name(ty)).collect(),
                    obfuscated: self.get_new_name(symbols.get_method(id)).unwrap_or(&method.name).to_owned(),
                }
            });
        // Error recovery can produce a member with an empty name, which the mapping format cannot represent.
        ClassMapping {
            original: program.get_class(class).binary_name.to_string(),
            obfuscated: self.get_new_binary_name(class),
            fields: fields.filter(|field| !field.original.is_empty()).collect(),
            methods: methods.filter(|method| !method.original.is_empty()).collect(),
        }
    }

    /// The number of the program's packages, classes, fields and methods that are renamed.
    pub fn count_renamed_symbols(&self) -> usize {
        let renamed =
            self.symbols.iter().filter(|&(symbol, _)| self.assignment.get_new_name(symbol).is_some());
        renamed.filter(|&(_, entity)| is_declared_in_source(&self.program, entity)).count()
    }

    /// The kept declarations whose role the level renames, sorted by reason and name.
    pub fn list_kept_declarations(&self) -> Vec<KeptDeclaration> {
        let program = &self.program;
        let declarations = self.symbols.iter().filter_map(|(symbol, entity)| {
            let group_reason =
                self.assignment.get_keep_reason(symbol).filter(|_| is_declared_in_source(program, entity))?;
            let (reason, cause) =
                self.kept_names.get_reason_and_cause(symbol).unwrap_or((group_reason, None));
            Some(KeptDeclaration {
                role: entity.role(),
                name: entity.format_qualified_name(program),
                reason,
                cause: cause.map(str::to_owned),
            })
        });
        let locals = self.kept_names.locals.iter().unique_by(|(file, node, _)| (file, node)).map(
            |&(file, node, reason)| {
                let (path, node) =
                    (&program.files()[file.index()].path, program.get_tree(file).get_node(node));
                let name = format!("{}:{}:{}", path.display(), node.line(), node.word());
                KeptDeclaration { role: Role::Variable, name, reason, cause: None }
            },
        );
        let kept = declarations.chain(locals).filter(|kept| self.level.renames_role(kept.role));
        kept.sorted_by(|first, second| (first.reason, &first.name).cmp(&(second.reason, &second.name)))
            .collect()
    }

    /// The old and the new binary name of each class with a `main` method.
    pub fn list_entry_points(&self) -> Vec<(String, String)> {
        let program = &self.program;
        let has_main = |&&class: &&ClassId| {
            program.find_declared_methods(class, "main".into()).any(|id| is_launcher_entry_point(program, id))
        };
        let classes = program.input_classes().iter().filter(has_main);
        classes
            .map(|&class| (program.get_class(class).binary_name.to_string(), self.get_new_binary_name(class)))
            .sorted()
            .dedup()
            .collect()
    }
}

fn is_declared_in_source(program: &Program, entity: Entity) -> bool {
    entity.is_named(program)
        && match entity {
            Entity::Package(_) => true,
            Entity::Class(id) => program.get_class(id).source().is_some(),
            Entity::Field(id) => program.get_field(id).node.is_some(),
            Entity::Method(id) => program.get_method(id).node.is_some(),
            Entity::External(..) => false,
        }
}
