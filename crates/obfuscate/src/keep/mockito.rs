//! Mockito injects a mock into a field by type, and by name where several types match.

use itertools::Itertools;
use semantic::FieldId;

use super::annotations::AnnotationSite;
use super::context::KeepRuleContext;
use crate::Reason;

pub(super) fn keep_ambiguous_mocks(context: &KeepRuleContext, sites: &[AnnotationSite]) {
    let program = context.program;
    let find_annotated_fields = |names: &[&str]| {
        let sites = sites
            .iter()
            .filter(|site| site.has_name_prefix("org.mockito.") && names.contains(&site.simple_name()));
        sites.flat_map(|site| site.find_fields(context)).collect_vec()
    };
    let is_assignable = |mock: FieldId, target: FieldId| {
        let [mock, target] = [mock, target].map(|field| &program.get_field(field).ty);
        program.format_erased_name(mock) == program.format_erased_name(target)
            || mock
                .class()
                .zip(target.class())
                .is_some_and(|(mock, target)| program.is_subclass(mock, target))
    };
    let mocks = find_annotated_fields(&["Mock", "Spy"]);
    for subject in find_annotated_fields(&["InjectMocks"]) {
        let Some(class) = program.get_field(subject).ty.class() else { continue };
        let targets =
            context.get_input_ancestors(class).flat_map(|owner| program.get_field_ids(owner)).collect_vec();
        let mocks = mocks.iter().copied().filter(|mock| {
            program.is_subclass(subject.class, mock.class) || program.is_subclass(mock.class, subject.class)
        });
        let pairs = mocks
            .cartesian_product(targets)
            .filter(|&(mock, target)| is_assignable(mock, target))
            .collect_vec();
        for &(mock, target) in &pairs {
            if pairs.iter().any(|other| (other.0 == mock) != (other.1 == target)) {
                context.keep_field(mock, Reason::Framework);
                context.keep_field(target, Reason::Framework);
            }
        }
    }
}
