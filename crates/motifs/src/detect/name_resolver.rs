//! Resolves the IDs in pattern instances to names and source locations.

use std::collections::BTreeMap;

use design::{Design, FieldId, MethodId, MethodKind, Ty, TypeId};
use itertools::Itertools;
use mapping::OriginalNames;
use patterns::Entity;
use rayon::prelude::*;
use support::Encoding;

use super::files::File;
use super::load::LoadedFiles;
use super::relations::collect_relations;
use super::{CitedFile, Evidence, Instance, Relation, Role, TypeKind};

pub(super) struct NameResolver<'a> {
    pub design: &'a Design,
    pub names: &'a ir::Names,
    pub originals: &'a OriginalNames<'a>,
    pub loaded: &'a LoadedFiles,
}

impl<'a> NameResolver<'a> {
    pub(super) fn resolve_instance(&self, instance: &patterns::Instance) -> Instance {
        let role = |participant: &patterns::Participant| {
            let (file, line) = self.find_location(Entity::Type(participant.ty), None);
            let cited_entities = instance
                .evidence
                .iter()
                .flat_map(|evidence| evidence.arguments.iter().chain([&evidence.site]));
            let declared_members = cited_entities.filter(|&&entity| {
                !matches!(entity, Entity::Type(_)) && self.get_owner(entity) == participant.ty
            });
            let members = declared_members.map(|&member| self.format_short_name(member)).unique().collect();
            Role {
                role: participant.role.to_owned(),
                ty: self.resolve_binary_name(participant.ty),
                file,
                line,
                kind: self.get_type_kind(participant.ty),
                members,
            }
        };
        let mut roles: Vec<_> = instance.roles.iter().map(role).collect();
        // IDs depend on the order of the files, so participants with the same role are sorted by name.
        for same_role in
            roles.get_mut(1..).unwrap_or_default().chunk_by_mut(|first, second| first.role == second.role)
        {
            same_role.sort_by(|first, second| first.ty.cmp(&second.ty));
        }
        let evidence = |evidence: &patterns::Evidence| {
            let (file, line) = self.find_location(evidence.site, evidence.line);
            Evidence {
                text: evidence.format_text(|entity| self.format_short_name(entity)),
                file,
                line,
                member: self.format_qualified_name(evidence.site),
            }
        };
        let relation = |(from, to, kind)| Relation {
            from: self.resolve_binary_name(from),
            to: self.resolve_binary_name(to),
            kind,
        };
        Instance {
            pattern: instance.pattern,
            anchor: self.resolve_binary_name(instance.anchor),
            confidence: instance.confidence,
            roles,
            evidence: instance.evidence.iter().map(evidence).collect(),
            relations: collect_relations(self.design, instance).into_iter().map(relation).sorted().collect(),
        }
    }

    /// Returns the files that `matches` cite. Sources are read again, because their syntax trees have been
    /// dropped.
    pub(super) fn collect_cited_files(
        &self,
        matches: &[patterns::Instance],
        encoding: Encoding,
    ) -> BTreeMap<String, CitedFile> {
        let participants =
            matches.iter().flat_map(|instance| &instance.roles).map(|participant| participant.ty);
        let sites = matches
            .iter()
            .flat_map(|instance| &instance.evidence)
            .map(|evidence| self.get_owner(evidence.site));
        let files: BTreeMap<_, _> =
            participants.chain(sites).unique().filter_map(|ty| self.find_file(ty)).collect();
        let to_cited_file = |file: &File| CitedFile {
            path: file.path.clone(),
            text: (file.kind == classfile::archive::Kind::Source)
                .then(|| file.read_text(encoding).ok())
                .flatten(),
        };
        files.into_par_iter().map(|(name, file)| (name, to_cited_file(file))).collect()
    }

    fn get_type_kind(&self, id: TypeId) -> TypeKind {
        let ty = self.design.ty(id);
        match ty.kind() {
            design::TypeKind::Interface | design::TypeKind::Annotation => TypeKind::Interface,
            design::TypeKind::Enum => TypeKind::Enum,
            design::TypeKind::Record => TypeKind::Record,
            _ if ty.is_abstract() => TypeKind::AbstractClass,
            _ => TypeKind::Class,
        }
    }

    /// Maps a property that only an abstract getter declares to that getter.
    fn get_declaration(&self, entity: Entity) -> Entity {
        match entity {
            Entity::Field(id) if let Some(getter) = self.design.field(id).getter() => {
                Entity::Method(getter.id())
            }
            _ => entity,
        }
    }

    fn get_owner(&self, entity: Entity) -> TypeId {
        match entity {
            Entity::Type(id) => id,
            Entity::Field(id) => self.design.field(id).owner().id(),
            Entity::Method(id) => self.design.method(id).owner().id(),
        }
    }

    /// Returns the report name and the input file of the declaration of `ty`.
    fn find_file(&self, ty: TypeId) -> Option<(String, &'a File)> {
        let name = &self.names.types[ty];
        if let Some(source) = name.source {
            let file = &self.loaded.sources[source.0 as usize];
            return Some((file.name.clone(), file));
        }
        let class = &self.loaded.classes[name.class_file?.0 as usize];
        // Obfuscators replace `SourceFile` with a placeholder, and may then have renumbered the lines too.
        let source_file =
            class.source_file.as_ref().filter(|name| name.contains('.') && !name.contains(['/', '\\']))?;
        let binary_name = self.resolve_binary_name(ty);
        let package = &binary_name[..binary_name.rfind('.').map_or(0, |dot| dot + 1)];
        Some((package.replace('.', "/") + source_file, &class.file))
    }

    fn find_location(&self, site: Entity, line: Option<u32>) -> (Option<String>, Option<u32>) {
        let line = line.unwrap_or_else(|| match self.get_declaration(site) {
            Entity::Type(id) => self.names.types[id].line,
            Entity::Field(id) => self.names.fields[id].line,
            Entity::Method(id) => self.names.methods[id].line,
        });
        let file = self.find_file(self.get_owner(site)).map(|(name, _)| name);
        let line = Some(line).filter(|&line| line > 0 && file.is_some());
        (file, line)
    }

    fn resolve_binary_name(&self, ty: TypeId) -> String {
        let name = self.names.types[ty].binary_name;
        // A source obfuscator's mapping may not list anonymous classes, which have no name to change.
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('$').map(|(end, _)| end));
        let restored = ends.find_map(|end| {
            Some(format!("{}{}", self.originals.find_class_name(&name[..end])?, &name[end..]))
        });
        restored.unwrap_or_else(|| name.to_owned())
    }

    /// Formats `entity` for evidence text: `Price`, `listeners` or `set()`.
    fn format_short_name(&self, entity: Entity) -> String {
        match self.get_declaration(entity) {
            Entity::Type(id) => get_simple_name(&self.resolve_binary_name(id)).to_owned(),
            // Only the compiler's name for a captured variable has this prefix.
            Entity::Field(id) => self.resolve_field_name(id).trim_start_matches("val$").to_owned(),
            Entity::Method(id) => match self.design.method(id).kind() {
                MethodKind::Method => format!("{}()", self.resolve_method_name(id)),
                MethodKind::Constructor => {
                    format!("{}()", self.format_short_name(Entity::Type(self.get_owner(entity))))
                }
                MethodKind::StaticInitializer => "the static initializer".to_owned(),
            },
        }
    }

    fn format_qualified_name(&self, entity: Entity) -> String {
        let owner = self.resolve_binary_name(self.get_owner(entity));
        match entity {
            Entity::Type(_) => owner,
            Entity::Method(id) if self.design.method(id).kind() == MethodKind::StaticInitializer => owner,
            _ => format!("{owner}.{}", self.format_short_name(entity)),
        }
    }

    fn resolve_field_name(&self, id: FieldId) -> &str {
        let (field, name) = (self.design.field(id), self.names.fields[id].name);
        let owner = self.names.types[field.owner().id()].binary_name;
        self.originals
            .find_field_name(owner, name, Some(&self.format_erased_type(field.ty())))
            .unwrap_or(name)
    }

    fn resolve_method_name(&self, id: MethodId) -> &str {
        let (method, name) = (self.design.method(id), self.names.methods[id].name);
        let owner = self.names.types[method.owner().id()].binary_name;
        let parameters: Vec<_> = method.parameters().iter().map(|ty| self.format_erased_type(ty)).collect();
        self.originals
            .find_method_name(owner, name, &parameters, Some(&self.format_erased_type(method.return_type())))
            .unwrap_or(name)
    }

    /// Formats the erasure of `ty` in the syntax of a mapping file.
    fn format_erased_type(&self, ty: &Ty) -> String {
        match ty {
            Ty::Class(class, _) | Ty::Variable(class) => self.names.types[*class].binary_name.to_owned(),
            Ty::Array(component) => self.format_erased_type(component) + "[]",
            Ty::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
            Ty::Void => "void".to_owned(),
            Ty::Unknown => "java.lang.Object".to_owned(),
        }
    }
}

/// Returns `Inner` for `a.Outer$Inner`, and `Outer$1` for an anonymous class.
fn get_simple_name(binary_name: &str) -> &str {
    let in_package = binary_name.rsplit('.').next().unwrap_or(binary_name);
    let mut starts = in_package
        .rmatch_indices('$')
        .filter(|&(index, _)| index > 0)
        .map(|(index, _)| &in_package[index + 1..]);
    starts.find(|name| name.starts_with(char::is_alphabetic)).unwrap_or(in_package)
}
