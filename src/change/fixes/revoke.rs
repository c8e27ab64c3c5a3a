//! Ways to deny what is allowed: every grant that meets one of its needs must go.

use super::{Fix, by_hand, rewritten};
use crate::engine::{
    Decision, Engine, Holder, Holding, IamSource, Need, Origin, Question, SignIn, Who,
};
use crate::model::{DagRights, Edit, Member, RoleName, User};
use crate::review::reasons::{iam_reason, origin_story};
use crate::text::words::{capitalized, list};
use std::collections::BTreeSet;

/// The need to take away: the one about the DAG itself, or else the one with the fewest grants.
fn weakest<'a, 'e>(decision: &'a Decision<'e>) -> Option<&'a Need<'e>> {
    // Everyone needs the UI's front door, so closing that is never the small change.
    let is_door = |need: &Need<'_>| {
        let is_website = |holder: &Holder<'_>| match holder.holding {
            Holding::Global(held) => &*held.resource == "Website",
            _ => false,
        };
        need.holders.iter().any(is_website)
    };
    decision
        .needs
        .iter()
        .min_by_key(|need| (!need.is_about_the_dag(), is_door(need), need.holders.len()))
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

pub fn candidates(engine: &Engine, who: &Who, decision: &Decision<'_>) -> Vec<Fix> {
    let Some(need) = weakest(decision) else { return Vec::from_iter(from_iam(decision)) };
    let from_person = from_person(engine, who, decision, &need.holders.iter().collect::<Vec<_>>());
    from_person.into_iter().chain(from_roles(engine, who, decision, need)).collect()
}

/// Only their own bindings: a group's is for others too.
fn from_iam(decision: &Decision<'_>) -> Option<Fix> {
    let bindings = decision.iam.last()?.reasons.iter().map(|reason| match &reason.source {
        IamSource::Binding { binding, .. }
            if matches!(binding.member.member(), Member::Person(_)) =>
        {
            Some(binding)
        }
        _ => None,
    });
    let bindings: Vec<_> = bindings.collect::<Option<_>>()?;
    let roles = list(bindings.iter().map(|binding| &binding.role), "and");
    let remove = |binding: &&_| Edit::IamBinding { binding: Clone::clone(*binding), held: false };
    Some(Fix {
        label: format!("Take {roles} from {}", bindings.first()?.member),
        edits: bindings.iter().map(remove).collect(),
    })
}

/// Takes the holders' roles from the person. A global one gives way to the base role.
fn from_person(
    engine: &Engine,
    who: &Who,
    decision: &Decision<'_>,
    holders: &[&Holder<'_>],
) -> Option<Fix> {
    let roles: BTreeSet<&RoleName> = holders.iter().map(|holder| holder.role).collect();
    let Some(email) = who.email() else {
        let role = Some(engine.narrow_registration_role())
            .filter(|role| !roles.iter().any(|held| ***held == **role));
        let role = role.unwrap_or(crate::model::Role::PUBLIC);
        return Some(Fix {
            label: format!("Register newcomers as {role}"),
            edits: engine.settings().register_as(role),
        });
    };
    let is_wide = |role: &&RoleName| {
        engine.environment().roles.get(role).is_some_and(|role| engine.is_wide(role))
    };
    let lacks = |base: &&str| !decision.roles.iter().any(|(role, _)| ***role == **base);
    let is_about_dags = decision.needs.iter().any(Need::is_about_the_dag);
    let base =
        engine.base_role().filter(lacks).filter(|_| is_about_dags && roles.iter().any(is_wide));
    let edits = match decision.sign_in? {
        SignIn::Registers(_) => {
            let roles = [base.unwrap_or(crate::model::Role::PUBLIC).into()].into();
            vec![Edit::AddUser { user: User { roles, ..User::pre_registered(email.clone()) } }]
        }
        sign_in => {
            let user = sign_in.user()?;
            let set = |role: &str, held| Edit::Membership {
                email: user.email.clone(),
                role: role.into(),
                held,
            };
            roles
                .iter()
                .map(|role| set(role, false))
                .chain(base.map(|base| set(base, true)))
                .collect()
        }
    };
    let instead = base.map(|base| format!(", and give them {base}")).unwrap_or_default();
    Some(Fix { label: format!("Take {} from {email}{instead}", list(roles, "and")), edits })
}

/// Takes each grant from its role. Where that cannot be done, takes the role from the person.
fn from_roles(engine: &Engine, who: &Who, decision: &Decision<'_>, need: &Need<'_>) -> Option<Fix> {
    let (mut steps, mut edits, mut stubborn) = (Vec::new(), Vec::new(), Vec::new());
    let mut written = Vec::<(&RoleName, Option<DagRights>)>::new();
    let mut written_on = None;
    for holder in &need.holders {
        let role = holder.role;
        match &holder.holding {
            Holding::Global(permission) if !engine.settings().is_built_in(role) => {
                steps.push(format!("take {permission} from {role}"));
                edits.push(Edit::permission(role.clone(), (*permission).clone(), false));
            }
            Holding::OnDag { dag, right, origin: Origin::ByHand } => {
                steps.push(format!("take {} from {role}", engine.catalog().spell(*right, dag)));
                edits.extend(by_hand(role, dag, (*right).into(), false));
            }
            Holding::OnDag { dag, right, origin: Origin::AccessControl { .. } }
                if need.is_about_the_dag() =>
            {
                let dag = written_on.insert(engine.environment().dags.get(dag)?);
                let left = engine.declared(dag).wish(role)?.written - need.clause.on_dag;
                steps.push(format!(
                    "take {} from {role} in the DAG's access_control",
                    right.action()
                ));
                written.push((role, (!left.is_empty()).then_some(left)));
            }
            _ => stubborn.push(holder),
        }
    }
    edits.extend(written_on.map(|dag| rewritten(engine, dag, &written)).unwrap_or_default());
    edits.first()?;
    let mut label = capitalized(&steps.join("; "));
    if !stubborn.is_empty() {
        let rest = from_person(engine, who, decision, &stubborn)?;
        label = format!("{}; {}", rest.label, steps.join("; "));
        edits.extend(rest.edits);
    }
    Some(Fix { label, edits })
}
