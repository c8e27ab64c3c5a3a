use crate::catalog::{Clause, Effect, Way};
use crate::change::base_role;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Verdict, Who};
use crate::model::{DagAbility, Role};

pub static KIND: Kind = Kind {
    id: "no-dag-lists-all-tasks",
    severity: Severity::Warning,
    title: "People with no DAG read every DAG's tasks",
    help: &[
        "On Airflow 2.10 and 2.11 the REST API's list of all tasks keeps to the DAGs that someone \
         may read or edit. For someone with no DAG at all it skips that filter, and gives every \
         task's state and rendered templates. UserNoDags alone is enough.",
        "A grant on any one DAG closes it. Until they join a team, give people Public, and make \
         that the registration role.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let needs_no_dag = |way: &&Way| way.rule.needs.iter().any(Clause::is_met_by_having_no_dag);
    let mut ways = scene.engine.catalog().ways_to(Effect::OnDag(DagAbility::Rendered));
    let Some(way) = ways.find(needs_no_dag) else { return Vec::new() };
    let mut findings = Vec::new();
    for cohort in &scene.survey.cohorts {
        let is_open = cohort.view.dags_opened_by(way, Verdict::Allow).next().is_some();
        let sees_none = cohort.view.on_other_dags().of(DagAbility::List) == Verdict::Deny;
        if is_open && sees_none && cohort.view.has_no_dag() == Verdict::Allow {
            // Someone with no record is a newcomer, whose finding covers them.
            let stands_alone =
                |who: &&Who| who.email().is_none() || scene.engine.sign_in(who).user().is_some();
            findings.extend(cohort.people.iter().filter(stands_alone).map(|who| about(scene, who)));
        }
    }
    findings
}

fn about(scene: &Scene<'_>, who: &Who) -> Finding {
    let message = format!(
        "{who} has no DAG, and so can read every DAG's tasks and rendered templates through the REST API."
    );
    let finding = KIND.about(who.id(), message).affecting([who.clone()]).on_every_dag();
    if let Who::Newcomer(entry) = who {
        let edits = base_role::register_at(scene.settings, *entry, Role::PUBLIC);
        return finding.fixed_by("Register newcomers as Public", edits);
    }
    let Some(user) = scene.record(who) else { return finding };
    let Some(base) = user.roles.iter().find(|role| scene.engine.is_base_role(role)) else {
        return finding;
    };
    let edits = base_role::swap(user, base, Role::PUBLIC);
    finding.fixed_by(format!("Give {who} Public in place of {base}"), edits)
}
