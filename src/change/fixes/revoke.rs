//! Ways to deny what is allowed: every grant that meets one of its needs must go.

use crate::change::{
    Proposal, access_control::rewritten, grants::by_hand, iam, people, roles, settings,
};
use crate::engine::{Decision, Engine, Holder, Holding, Need, Origin, Question, SignIn, Who};
use crate::model::{DagRights, Role, RoleName};
use crate::review::reasons::{iam_reason, origin_story};
use crate::text::words::{capitalized, list};
use std::collections::BTreeSet;

/// The need to take away: the one about the DAG itself, or else the one with the fewest grants.
fn weakest<'a, 'e>(decision: &'a Decision<'e>) -> Option<&'a Need<'e>> {
    // Every page needs can_read on Website, so taking that away is never the small change.
    let opens_the_ui = |need: &Need<'_>| {
        let is_website = |holder: &Holder<'_>| match holder.holding {
            Holding::Global(held) => &*held.resource == "Website",
            _ => false,
        };
        need.holders.iter().any(is_website)
    };
    decision
        .needs
        .iter()
        .min_by_key(|need| (!need.is_about_the_dag(), opens_the_ui(need), need.holders.len()))
}

/// Every grant that must go before the answer is a denial. Any one that stays keeps it open.
pub fn grants_behind(engine: &Engine, who: &Who, question: &Question) -> Vec<String> {
    let decision = engine.explain(who, question);
    let in_airflow = |Holder { role, holding, .. }: &Holder<'_>| match holding {
        Holding::Global(permission) => format!("{role} has {permission}."),
        Holding::OnDag { dag, right, origin } => {
            let (grant, story) =
                (engine.catalog().spell(*right, dag), origin_story(engine, dag, *origin));
            format!("{role} has {grant}: {story}.")
        }
        Holding::Name => format!("{role} passes by its name alone."),
        Holding::Unknown => format!("{role} was not exported, and may allow it too."),
    };
    match weakest(&decision) {
        Some(need) => need.holders.iter().map(in_airflow).collect(),
        None => decision.iam.last().iter().flat_map(|gate| &gate.reasons).map(iam_reason).collect(),
    }
}

pub fn candidates(engine: &Engine, who: &Who, decision: &Decision<'_>) -> Vec<Proposal> {
    let Some(need) = weakest(decision) else { return Vec::from_iter(from_iam(decision)) };
    let from_person = from_person(engine, who, decision, &need.holders.iter().collect::<Vec<_>>());
    from_person.into_iter().chain(from_roles(engine, who, decision, need)).collect()
}

/// Only their own bindings: a group's is for others too.
fn from_iam(decision: &Decision<'_>) -> Option<Proposal> {
    let reasons = &decision.iam.last()?.reasons;
    let bindings: Vec<_> = reasons.iter().map(iam::own_binding).collect::<Option<_>>()?;
    let mut edits = Vec::new();
    for binding in &bindings {
        edits.extend(iam::unbind(binding)?.edits);
    }
    let roles = list(bindings.iter().map(|binding| &binding.role), "and");
    Some(Proposal { label: format!("Take {roles} from {}", bindings.first()?.member), edits })
}

/// Takes the holders' roles from the person. A global one gives way to the base role.
fn from_person(
    engine: &Engine,
    who: &Who,
    decision: &Decision<'_>,
    holders: &[&Holder<'_>],
) -> Option<Proposal> {
    let roles: BTreeSet<&str> = holders.iter().map(|holder| &**holder.role).collect();
    let Some(email) = who.email() else {
        let narrow = engine.narrow_registration_role();
        let role = if roles.contains(narrow) { Role::PUBLIC } else { narrow };
        return Some(Proposal {
            label: format!("Register newcomers as {role}"),
            edits: settings::register_as(engine.settings(), role),
        });
    };
    let is_wide =
        |role: &&str| engine.environment().roles.get(role).is_some_and(|role| engine.is_wide(role));
    let lacks = |base: &&str| !decision.roles.iter().any(|(role, _)| ***role == **base);
    let needs_base = decision.needs.iter().any(Need::is_about_the_dag) && roles.iter().any(is_wide);
    let base = if needs_base { engine.base_role().filter(lacks) } else { None };
    let roles = Vec::from_iter(roles);
    let edits = match decision.sign_in? {
        SignIn::Registers(_) => people::register(email, &[base.unwrap_or(Role::PUBLIC)]),
        sign_in => people::replace_roles(sign_in.user()?, &roles, base.as_slice()),
    };
    let instead = base.map(|base| format!(", and give them {base}")).unwrap_or_default();
    Some(Proposal { label: format!("Take {} from {email}{instead}", list(roles, "and")), edits })
}

/// Takes each grant from its role. Where that cannot be done, takes the role from the person.
fn from_roles(
    engine: &Engine,
    who: &Who,
    decision: &Decision<'_>,
    need: &Need<'_>,
) -> Option<Proposal> {
    let (mut steps, mut edits, mut irremovable) = (Vec::new(), Vec::new(), Vec::new());
    let mut written = Vec::<(&RoleName, DagRights)>::new();
    let mut written_on = None;
    for holder in &need.holders {
        let role = holder.role;
        match &holder.holding {
            Holding::Global(permission) if !engine.settings().is_built_in(role) => {
                steps.push(format!("take {permission} from {role}"));
                edits.extend(roles::permissions(role, [*permission], false));
            }
            Holding::OnDag { dag, right, origin: Origin::ByHand } => {
                steps.push(format!("take {} from {role}", engine.catalog().spell(*right, dag)));
                edits.extend(by_hand(role, dag, (*right).into(), false));
            }
            Holding::OnDag { dag, right, origin: Origin::AccessControl { .. } }
                if need.is_about_the_dag() =>
            {
                let dag = written_on.insert(engine.environment().dags.get(dag)?);
                let left = engine.declared(dag).declaration(role)?.written - need.clause.on_dag;
                steps.push(format!(
                    "take {} from {role} in the DAG's access_control",
                    right.action()
                ));
                written.push((role, left));
            }
            _ => irremovable.push(holder),
        }
    }
    if let Some(dag) = written_on {
        edits.extend(rewritten(engine, dag, &written));
    }
    if edits.is_empty() {
        return None;
    }
    let mut label = capitalized(&steps.join("; "));
    if !irremovable.is_empty() {
        let rest = from_person(engine, who, decision, &irremovable)?;
        label = format!("{}; {}", rest.label, steps.join("; "));
        edits.extend(rest.edits);
    }
    Some(Proposal { label, edits })
}
