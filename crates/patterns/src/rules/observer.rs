//! # Observer
//!
//! A subject tells whoever has registered when something happens. The anchor is the observer.
//!
//! ## What is looked for
//!
//! One method adds its argument to a container, and another calls every element without asking for
//! anything in return. The elements' type is abstract and consists of such callbacks. Confidence
//! rises when they can be removed again, and when the call carries news.
//!
//! ## Variants
//!
//! - Lists, sets, arrays and maps of lists, raw or generic, copied before the walk or not.
//! - `EventListenerList`, a missing library's list, and multicasters that fold many listeners into one.
//! - Listeners of a missing type, or with a result that is ignored, if they can be removed again.
//! - A single listener that may be absent.
//! - A list that is given whole to the constructor.
//! - `PropertyChangeSupport` and `Observable`.
//! - `Consumer` and other JDK types as observers.
//!
//! ## Limits
//!
//! A container of concrete objects, or of objects with a wide interface, is a partial match.
//! Registering a listener with a library's subject, such as a button, is not reported, and neither
//! is delivery by reflection.

use design::{Effect, Method, Origin, Type};
use itertools::Itertools;

use crate::Pattern::Observer;
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, MAX_COUNT, collect_assigned_classes, collect_varying_operations,
    depends_on_instance_state, is_accessor, is_drained_by, is_event_listener, is_resource, meets_percentage,
};

pub(super) fn find(link: &Association) -> Option<Candidate> {
    let observer = link.target;
    let is_told = |call: &Call| {
        (call.is_notification() || (link.to_many && !call.effect.is_used()))
            && (call.effect.is_in_loop() || call.effect.is_deferred() || !link.to_many)
    };
    let notices = link
        .calls()
        .filter(is_told)
        .filter(|call| !observer.is_container() && !call.caller().is_initializer())
        .collect_vec();
    let notice = *notices.iter().find(|call| !call.is_forward()).or(notices.first())?;
    let candidate = if link.to_many { many(link, &notices) } else { one(link, &notices) }?;
    let concrete =
        if observer.origin() == Origin::Jdk { collect_assigned_classes(link.field) } else { Vec::new() };
    let template = if link.to_many { "{} calls {} on every element of {}" } else { "{} calls {} on {}" };
    let candidate = candidate
        .add_roles(
            "subject",
            notices
                .iter()
                .map(|call| call.effect.declaring_type())
                .filter(|ty| ty.is_subtype_of(link.owner())),
        )
        .add_roles("subject", Some(link.owner()).filter(|ty| ty.is_input()))
        .add_roles("concrete observer", concrete)
        .add_implementation_roles("concrete observer", observer)
        .add_evidence(notice.effect, template, &[&notice.effect, &notice.callee, &link.field])
        .claim_fields([link.field]);
    Some(candidate)
}

fn many<'a>(link: &Association<'a>, notices: &[Call<'a>]) -> Option<Candidate> {
    let (observer, field) = (link.target, link.field);
    let registration = link.iter_registrations().find(|insertion| !insertion.method().is_initializer());
    let entry = registration.or(link.find_injection().filter(|_| field.element_class() == Some(observer)))?;
    let removal = field.removals().find(|removal| removal.value().parameter_index().is_some());
    // Where the declarations do not show callbacks, the use may: no answer is ever looked at.
    let is_never_asked = removal.is_some()
        && link.calls().all(|call| !call.effect.is_used() && call.effect.arguments().len() > 0)
        && (observer.is_missing()
            || (observer.is_abstract() && collect_varying_operations(observer).len() <= 2));
    let (is_listener, is_callback) =
        (is_event_listener(observer), is_never_asked || consists_of_callbacks(observer));
    let has_news = notices.iter().any(|call| call.effect.arguments().len() > 0);
    let is_about_subject = notices.iter().any(|&call| is_about_subject(call));
    let is_only_for_notices = link.calls().all(Call::is_notification)
        && (observer.instance_fields().count() <= 1 || !observer.is_abstract());
    let is_own_kind = link.owner().is_subtype_of(observer);
    let behaviour = observer.all_operations().filter(|method| !is_accessor(*method));
    let behaviour = behaviour.take(MAX_COUNT).count();
    let is_subscriber = observer.is_input()
        && behaviour <= 3
        && !notices.iter().any(|call| call.callee.is_setter())
        && has_news
        && (is_about_subject || (behaviour == 1 && removal.is_some()))
        && !is_own_kind;
    // Where the list is given whole, as a framework does, only a change of state shows that it is not one of workers.
    let follows_change = has_news
        && is_only_for_notices
        && notices.iter().any(|call| {
            call.caller()
                .stores()
                .any(|store| store.receiver().is_this() && store.value().depends_on_parameter())
        });
    let candidate = Candidate::new(Observer, observer, 35)
        .add_points(25, is_listener || is_callback)
        .add_points(10, is_listener)
        .add_points(5, removal.is_some())
        .add_points(5, has_news)
        .add_points(10, is_about_subject || (is_subscriber && !is_callback))
        .subtract_points(15, notices.iter().all(|call| is_drained_by(call.caller(), field)))
        .cap_score(60, is_own_kind && notices.iter().all(|call| call.is_forward()))
        .require(
            is_listener
                || (registration.is_some() && (is_callback || is_subscriber))
                || (is_callback && follows_change && behaviour <= 3 && !is_own_kind),
        )
        .require(is_listener || removal.is_some() || is_only_for_notices)
        .require(is_listener || !notices.iter().all(|&call| is_request_for_work(call)))
        .add_evidence(entry, "{} registers its argument in {}", &[&entry, &field])
        .add_optional_evidence(removal, "{} removes it from {} again", &[&field]);
    Some(candidate)
}

fn one<'a>(link: &Association<'a>, notices: &[Call<'a>]) -> Option<Candidate> {
    let (observer, field) = (link.target, link.field);
    let is_listener = is_event_listener(observer);
    if !(is_listener || consists_of_callbacks(observer))
        || field.is_static()
        || notices.iter().all(|call| call.is_forward())
    {
        return None;
    }
    let multicast = field.stores().find(|store| {
        let mut joins = store.value().calls().chain(store.value().creations());
        joins.any(|join| {
            join.arguments().any(|value| value.is_field(field))
                && join.arguments().any(|value| value.parameter_index().is_some())
        })
    });
    let registration = multicast.or(link.find_setter_store()).or(link.find_injection())?;
    let is_optional = notices.iter().all(|&call| link.is_null_guarded(call));
    let is_replaceable = !registration.method().is_initializer();
    let candidate = Candidate::new(Observer, observer, 25)
        .add_points(40, multicast.is_some())
        .add_points(20, is_listener)
        .add_points(15, is_optional)
        .add_points(10, is_replaceable)
        .add_points(5, notices.iter().any(|call| call.effect.arguments().any(depends_on_instance_state)))
        .require(
            is_listener
                || notices.iter().any(|call| call.effect.arguments().len() > 0)
                || collect_varying_operations(observer).len() == 1,
        )
        .require(
            is_listener
                || (notices.len() == link.calls.len()
                    && !notices.iter().any(|&call| is_request_for_work(call))),
        )
        .add_evidence(registration, "{} registers its argument in {}", &[&registration, &field]);
    Some(candidate)
}

/// Whether a type is abstract, small and made to be told things rather than asked.
fn consists_of_callbacks(ty: Type) -> bool {
    let operations = collect_varying_operations(ty);
    let callbacks = operations.iter().filter(|method| method.is_void()).count();
    let is_open =
        ty.is_abstract() || ty.all_operations().chain(ty.operations()).all(|method| method.is_stub());

    is_open
        && !is_resource(ty)
        && callbacks > 0
        && operations.len() <= 10
        && (meets_percentage(callbacks, operations.len(), 66) || operations.len() == 2)
}

/// Whether the callee is to work on an argument that the caller passes through, as a painter does on a canvas.
fn is_request_for_work(call: Call) -> bool {
    let passed =
        call.effect.arguments().positions(|argument| argument.parameter_index().is_some()).collect_vec();
    let works_on_argument = |method: &Method| {
        let changes = method.calls().filter_map(Call::from_effect).filter(|call| call.is_notification());
        changes
            .filter_map(|call| call.effect.receiver().parameter_index())
            .any(|index| passed.contains(&index))
    };
    let implementations =
        call.callee.implementations().take_all_if_bounded().filter(|method| !method.is_stub());
    let working = implementations.clone().filter(works_on_argument).count();
    let outputs = ["java.awt.Graphics", "java.io.OutputStream", "java.io.DataOutput", "java.lang.Appendable"];
    let is_output = |ty: Type| outputs.iter().any(|output| ty.find_jdk_supertype(output).is_some());
    call.callee.parameter_classes().any(is_output)
        || (working > 0 && meets_percentage(working, implementations.count(), 33))
}

/// Whether a notice tells of the subject, or follows a change in it.
fn is_about_subject(notice: Call) -> bool {
    let method = notice.caller();
    let is_event =
        |value: design::Value| depends_on_instance_state(value) || value.creations().next().is_some();
    notice.effect.arguments().any(is_event)
        || method.stores().any(|store| store.receiver().is_this())
        || method.callers().take_all_if_bounded().any(|call| call.receiver().is_this())
}

/// A subject that hands its observers to a list class of a missing library, and walks what that returns.
pub(super) fn find_with_library_list(link: &Association) -> Option<Candidate> {
    let mut calls = link.calls().filter(|_| link.target.is_missing());
    let (entry, observer) = calls.find_map(|call| {
        let given = call.effect.arguments().exactly_one().ok()?.parameter_index()?;
        let observer = call.caller().get_parameter_class(given).filter(|&ty| consists_of_callbacks(ty))?;
        Some((call.effect, observer))
    })?;
    let notice =
        link.owner().methods().flat_map(Method::calls).filter_map(Call::from_effect).find(|call| {
            call.is_notification()
                && call.effect.is_in_loop()
                && call.effect.receiver_class() == Some(observer)
                && call.effect.receiver().depends_on(|source| source.direct_field() == Some(link.field))
        })?;
    let candidate = Candidate::new(Observer, observer, 70)
        .add_role("subject", link.owner())
        .add_implementation_roles("concrete observer", observer)
        .add_evidence(entry, "{} registers its argument in {}", &[&entry, &link.field])
        .add_evidence(
            notice.effect,
            "{} calls {} on every element of {}",
            &[&notice.effect, &notice.callee, &link.field],
        );
    Some(candidate)
}

/// A subject that leaves its list of observers to `PropertyChangeSupport` or `Observable`.
pub(super) fn find_with_jdk_support(subject: Type) -> Vec<Candidate> {
    let observer_of = |call: Effect| {
        let callee = call.callee()?;
        match (callee.owner().jdk_name()?, callee.jdk_name()?) {
            ("java.beans.PropertyChangeSupport", "firePropertyChange" | "fireIndexedPropertyChange") => {
                Some("java.beans.PropertyChangeListener")
            }
            ("java.beans.VetoableChangeSupport", "fireVetoableChange") => {
                Some("java.beans.VetoableChangeListener")
            }
            ("java.util.Observable", "notifyObservers") => Some("java.util.Observer"),
            ("java.util.concurrent.SubmissionPublisher", "submit" | "offer") => {
                Some("java.util.concurrent.Flow$Subscriber")
            }
            _ => None,
        }
    };
    let notices =
        subject.methods().flat_map(Method::calls).filter_map(|call| Some((call, observer_of(call)?)));
    notices
        .unique_by(|&(_, name)| name)
        .filter_map(|(notice, name)| supported(notice, subject.design().find_jdk_type(name)?))
        .collect()
}

fn supported<'a>(notice: Effect<'a>, observer: Type<'a>) -> Option<Candidate> {
    let subject = notice.declaring_type();
    let candidate = Candidate::new(Observer, observer, 85)
        .add_role("subject", subject)
        .add_roles("concrete observer", observer.implementations().filter(|_| !observer.is_input()))
        .add_implementation_roles("concrete observer", observer)
        .add_evidence(
            notice,
            "{} tells every registered {} through {}",
            &[&notice, &observer, &notice.callee()?.owner()],
        );
    Some(candidate)
}
