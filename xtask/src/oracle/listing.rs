//! Disassembles a class using the original program's names, so that equivalent classes give equal text.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use classfile::code::{Code, Operation};
use classfile::{Bootstrap, ClassFile, Constant, DynamicRef, MemberRef};
use itertools::Itertools;

use super::pairing::Pairing;
use super::program::{Declaration, Program};

/// Disassembles the original or the obfuscated program of a [`Pairing`].
#[derive(Clone, Copy)]
pub(crate) struct Disassembler<'p> {
    pub(crate) pairing: &'p Pairing<'p>,
    pub(crate) is_obfuscated: bool,
}

impl<'p> Disassembler<'p> {
    /// One section for the class and one for each member. A section's first line is its title.
    pub(crate) fn list_sections(self, name: &str) -> Result<Vec<Vec<String>>> {
        let class = &self.get_program().classes[name];
        let (header, file) = (&class.header, ClassFile::parse(&class.bytes)?);
        let bootstraps = file.parse_bootstrap_methods()?;
        let supertypes =
            header.superclass.iter().chain(&header.interfaces).map(|name| self.format_class(name)).join(", ");
        let mut sections = vec![vec![
            self.format_class(name),
            format!("flags {:#x}, supertypes {supertypes}", header.flags),
        ]];
        for declaration in Declaration::iter_members(header) {
            let member = declaration.get_member();
            let attributes =
                format!("flags {:#x}, type {}", member.flags, self.format_descriptor(&member.descriptor));
            let mut lines = vec![self.format_declaration(declaration), attributes];
            if !declaration.is_method {
                let value = file.get_constant_value(&file.fields[declaration.index]);
                lines.extend(value.map(|value| format!("{value:?}")));
            } else if let Some(code) = file.parse_code(&file.methods[declaration.index])? {
                // javac generates this method as a switch over the hashes of names.
                if member.name != "$deserializeLambda$" {
                    lines.extend(self.format_body(&code, &bootstraps)?);
                }
            }
            sections.push(lines);
        }
        Ok(sections)
    }

    pub(crate) fn list_overrides(self, name: &str) -> BTreeSet<String> {
        let format_override = |(overriding, overridden)| {
            format!(
                "{} overrides {}",
                self.format_declaration(overriding),
                self.format_declaration(overridden)
            )
        };
        self.get_program().find_overrides(name).into_iter().map(format_override).collect()
    }

    fn get_program(self) -> &'p Program<'p> {
        if self.is_obfuscated { self.pairing.after } else { self.pairing.before }
    }

    fn format_body(self, code: &Code, bootstraps: &[Bootstrap]) -> Result<Vec<String>> {
        use Operation::*;
        let instructions = code.decode_instructions()?;
        // Byte offsets shift when a constant pool index grows to two bytes, so use instruction indexes.
        let find_instruction_index =
            |offset: u32| instructions.partition_point(|instruction| instruction.offset < offset);
        let mut lines = Vec::new();
        for instruction in &instructions {
            let operands = match &instruction.operation {
                Push(constant) => {
                    lines.push(format!("push {}", self.format_constant(constant, bootstraps)?));
                    continue;
                }
                Branch { target, .. } | Goto(target) | CallSubroutine(target) => {
                    format!("to {}", find_instruction_index(*target))
                }
                Switch { cases, default } => {
                    let cases = cases
                        .iter()
                        .map(|&(key, target)| format!("{key}: {}", find_instruction_index(target)))
                        .join(", ");
                    format!("{cases}, else {}", find_instruction_index(*default))
                }
                GetField { field: member, .. }
                | PutField { field: member, .. }
                | Invoke { method: member, .. } => self.format_reference(*member),
                InvokeDynamic(site) => self.format_call_site(site, bootstraps)?,
                New(class) | Cast(class) | InstanceOf(class) => self.format_class(class),
                NewArray { class, dimensions } => format!("{} {dimensions}", self.format_class(class)),
                other => format!("{other:?}"),
            };
            lines.push(format!("opcode {}: {operands}", instruction.opcode));
        }
        lines.extend(code.handlers.iter().map(|handler| {
            let catches = handler.catches.map(|class| self.format_class(class));
            format!(
                "catch {catches:?} in {}..{} at {}",
                find_instruction_index(handler.start),
                find_instruction_index(handler.end),
                find_instruction_index(handler.target)
            )
        }));
        Ok(lines)
    }

    fn format_constant(self, constant: &Constant, bootstraps: &[Bootstrap]) -> Result<String> {
        Ok(match constant {
            Constant::Class(class) => self.format_class(class),
            Constant::MethodType(descriptor) => self.format_descriptor(descriptor),
            Constant::MethodHandle(handle) => {
                format!("handle {} {}", handle.kind, self.format_reference(handle.member))
            }
            Constant::Dynamic(site) => self.format_call_site(site, bootstraps)?,
            other => format!("{other:?}"),
        })
    }

    /// Omits the call site's name: for a lambda, it is the single abstract method of the site's type.
    fn format_call_site(self, site: &DynamicRef, bootstraps: &[Bootstrap]) -> Result<String> {
        let bootstrap = bootstraps
            .get(usize::from(site.bootstrap))
            .with_context(|| format!("bootstrap method {} is missing", site.bootstrap))?;
        let MemberRef { owner, name, .. } = bootstrap.method.member;
        // A record's `toString` bootstrap receives the component names, which are expected to be renamed.
        let is_record_method = owner == "java/lang/runtime/ObjectMethods";
        let arguments = bootstrap.arguments.iter().map(|argument| match argument {
            Constant::String(_) if is_record_method => Ok(String::new()),
            // A pattern switch describes an enum constant by the name of its class.
            Constant::String(class) if owner == "java/lang/invoke/ConstantBootstraps" => {
                Ok(self.format_class(&class.replace('.', "/")))
            }
            _ => self.format_constant(argument, bootstraps),
        });
        let arguments: Vec<_> = arguments.try_collect()?;
        Ok(format!("{name} {} {arguments:?}", self.format_descriptor(site.descriptor)))
    }

    fn format_reference(self, reference: MemberRef) -> String {
        let target = match self.get_program().resolve_reference(reference) {
            Some(declaration) => self.format_declaration(declaration),
            None => format!("{} {}", reference.name, self.format_descriptor(reference.descriptor)),
        };
        format!("{target} through {}", self.format_class(reference.owner))
    }

    fn format_declaration(self, declaration: Declaration<'p>) -> String {
        let original = if self.is_obfuscated { self.pairing.find_original(declaration) } else { declaration };
        format!("{}.{} {}", original.class.name, original.get_member().name, original.get_member().descriptor)
    }

    fn format_class(self, name: &str) -> String {
        if name.starts_with('[') {
            return self.format_descriptor(name);
        }
        match self.pairing.originals.get(name) {
            _ if !self.is_obfuscated => name.to_owned(),
            Some(original) => original.clone(),
            // A reference that was not renamed still compiles if the JDK or the class path has that class too.
            None if self.pairing.before.classes.contains_key(name) => format!("{name} (not renamed here)"),
            None => name.to_owned(),
        }
    }

    fn format_descriptor(self, descriptor: &str) -> String {
        let translate = |part: &str| match part.split_once('L') {
            Some((primitives, class)) => format!("{primitives}L{}", self.format_class(class)),
            None => part.to_owned(),
        };
        descriptor.split(';').map(translate).join(";")
    }
}
