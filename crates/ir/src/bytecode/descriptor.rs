//! Allocation-free parsing of method descriptors.

/// Returns the descriptor of each parameter.
pub(super) fn parse_parameters(descriptor: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = descriptor.strip_prefix('(').unwrap_or_default();
    std::iter::from_fn(move || {
        let element = rest.trim_start_matches('[');
        let element_length = match element.as_bytes().first()? {
            b')' => return None,
            b'L' => element.find(';')? + 1,
            _ => 1,
        };
        let parameter;
        (parameter, rest) = rest.split_at_checked(rest.len() - element.len() + element_length)?;
        Some(parameter)
    })
}

pub(super) fn parse_return_type(descriptor: &str) -> &str {
    descriptor.rsplit_once(')').map_or("V", |(_, result)| result)
}

/// Returns the number of slots that a value of type `ty` occupies.
pub(super) fn count_slots(ty: &str) -> u8 {
    match ty {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

/// Returns the internal name of `ty`, if it is a class or interface type.
pub(super) fn parse_class_name(ty: &str) -> Option<&str> {
    ty.strip_circumfix('L', ';')
}

/// Returns the local slot of `this`, unless `is_static`, and of each parameter.
pub(super) fn compute_parameter_slots(descriptor: &str, is_static: bool) -> impl Iterator<Item = u16> {
    let sizes = (!is_static).then_some(1).into_iter().chain(parse_parameters(descriptor).map(count_slots));
    sizes.scan(0u16, |next, size| Some(std::mem::replace(next, next.saturating_add(size.into()))))
}
