//! A rule's scored match, before conflicts with competing candidates are resolved.

use design::{Effect, Field, FieldId, Method, Type, TypeId};

use crate::{Entity, Evidence, Participant, Pattern};

/// The minimum score at which a match is reported by default.
pub(crate) const REPORT_THRESHOLD: i32 = 50;
/// The maximum score of a match that fails a requirement.
pub(crate) const PARTIAL_MATCH_SCORE: i32 = 45;
/// The maximum score of any match. It is below 100, since structure cannot prove the author's intent.
const MAX_SCORE: i32 = 95;

pub(crate) struct Candidate {
    pub pattern: Pattern,
    pub anchor: TypeId,
    points: i32,
    max_score: i32,
    pub roles: Vec<Participant>,
    /// Roles that apply to every implementation of a type. They are expanded when candidates are merged.
    pub implementation_roles: Vec<Participant>,
    pub evidence: Vec<Evidence>,
    /// The fields that this candidate claims. Only the best-scoring pattern on a field is reported.
    pub claimed_fields: Vec<FieldId>,
    /// The patterns and anchors that take precedence over this candidate if they are reported.
    pub competitors: Vec<(Pattern, TypeId)>,
}

impl Candidate {
    pub(crate) fn new(pattern: Pattern, anchor: Type, points: i32) -> Self {
        Self {
            pattern,
            anchor: anchor.id(),
            points,
            max_score: MAX_SCORE,
            roles: vec![Participant { role: pattern.anchor_role(), ty: anchor.id() }],
            implementation_roles: Vec::new(),
            evidence: Vec::new(),
            claimed_fields: Vec::new(),
            competitors: Vec::new(),
        }
    }

    /// The confidence, in hundredths.
    pub(crate) fn score(&self) -> i32 {
        self.points.clamp(5, self.max_score)
    }

    pub(crate) fn add_points(mut self, points: i32, condition: bool) -> Self {
        self.points += if condition { points } else { 0 };
        self
    }

    pub(crate) fn subtract_points(self, points: i32, condition: bool) -> Self {
        self.add_points(-points, condition)
    }

    pub(crate) fn cap_score(mut self, max_score: i32, condition: bool) -> Self {
        self.max_score = self.max_score.min(if condition { max_score } else { MAX_SCORE });
        self
    }

    /// Caps the score at [`PARTIAL_MATCH_SCORE`] unless `condition` is true.
    pub(crate) fn require(self, condition: bool) -> Self {
        self.cap_score(PARTIAL_MATCH_SCORE, !condition)
    }

    pub(crate) fn add_role(self, role: &'static str, ty: Type) -> Self {
        self.add_roles(role, [ty])
    }

    pub(crate) fn add_roles<'a>(
        mut self,
        role: &'static str,
        types: impl IntoIterator<Item = Type<'a>>,
    ) -> Self {
        self.roles.extend(types.into_iter().map(|ty| Participant { role, ty: ty.id() }));
        self
    }

    /// Assigns `role` to each concrete subtype and lambda of `ty` that has no other role. Does nothing for a
    /// JDK type, whose implementations may be unrelated to this instance.
    pub(crate) fn add_implementation_roles(mut self, role: &'static str, ty: Type) -> Self {
        if ty.origin() != design::Origin::Jdk {
            self.implementation_roles.push(Participant { role, ty: ty.id() });
        }
        self
    }

    pub(crate) fn add_evidence(
        mut self,
        subject: impl EvidenceSubject,
        template: &'static str,
        arguments: &[&dyn EvidenceSubject],
    ) -> Self {
        debug_assert_eq!(template.matches("{}").count(), arguments.len(), "{template}");
        let (site, line) = subject.location();
        let arguments = arguments.iter().map(|argument| argument.entity()).collect();
        self.evidence.push(Evidence { site, line, template, arguments });
        self
    }

    /// Adds evidence if `subject` is present. `subject` fills the first placeholder of `template`, and
    /// `other_arguments` fill the rest.
    pub(crate) fn add_optional_evidence(
        self,
        subject: Option<impl EvidenceSubject + Copy>,
        template: &'static str,
        other_arguments: &[&dyn EvidenceSubject],
    ) -> Self {
        match subject {
            Some(subject) => self.add_evidence(
                subject,
                template,
                &[&[&subject as &dyn EvidenceSubject], other_arguments].concat(),
            ),
            None => self,
        }
    }

    pub(crate) fn claim_fields<'a>(mut self, fields: impl IntoIterator<Item = Field<'a>>) -> Self {
        self.claimed_fields.extend(fields.into_iter().map(Field::id));
        self
    }

    /// Caps the score below the report threshold if one of `patterns` is reported for one of `anchors`.
    pub(crate) fn add_competitors<'a>(
        mut self,
        patterns: &[Pattern],
        anchors: impl IntoIterator<Item = Type<'a>>,
    ) -> Self {
        for anchor in anchors {
            self.competitors.extend(patterns.iter().map(|&pattern| (pattern, anchor.id())));
        }
        self
    }
}

/// A type, member or effect that evidence can reference. An effect is referenced by its method's name.
pub(crate) trait EvidenceSubject {
    fn entity(&self) -> Entity;

    fn location(&self) -> (Entity, Option<u32>) {
        (self.entity(), None)
    }
}

impl EvidenceSubject for Type<'_> {
    fn entity(&self) -> Entity {
        Entity::Type(self.id())
    }
}

impl EvidenceSubject for Field<'_> {
    fn entity(&self) -> Entity {
        self.getter().map_or(Entity::Field(self.id()), |getter| getter.entity())
    }
}

impl EvidenceSubject for Method<'_> {
    fn entity(&self) -> Entity {
        Entity::Method(self.id())
    }
}

impl EvidenceSubject for Effect<'_> {
    fn entity(&self) -> Entity {
        self.method().entity()
    }

    fn location(&self) -> (Entity, Option<u32>) {
        (self.site().entity(), self.line())
    }
}
