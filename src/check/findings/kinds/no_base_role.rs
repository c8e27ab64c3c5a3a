use crate::change::{people::give_roles, roles::base_permissions};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{Verdict, Who};
use crate::model::{Dag, DagAbility, DagRight, RoleName};
use rustc_hash::FxHashMap;

pub static KIND: Kind = Kind {
    id: "no-base-role",
    severity: Severity::Error,
    title: "A team's role has no base role beside it",
    help: &[
        "A folder's role, or one made for access_control, holds grants on DAGs and little else. \
         Opening a DAG also needs permissions on runs and tasks.",
        "Give its members a base role too. UserNoDags has those permissions and opens no DAG by \
         itself.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    // One DAG stands for each role's: what is missing is the same for all.
    let mut granted = FxHashMap::<&RoleName, (usize, &Dag)>::default();
    for (position, placed) in scene.dags.iter().enumerate() {
        let grants = placed.grants.iter().flat_map(|grants| &grants.roles);
        for grant in grants.filter(|grant| grant.rights.contains(DagRight::Read)) {
            granted.entry(&grant.role).or_insert((position, placed.dag));
        }
    }
    granted.retain(|role, _| !scene.settings.is_built_in(role));
    let mut findings = Vec::new();
    for cohort in scene.survey.known().filter(|cohort| cohort.view.gate() != Verdict::Deny) {
        let useless = cohort.roles.iter().find_map(|(role, _)| {
            let &(position, dag) = granted.get(role)?;
            (cohort.view.at(position).of(DagAbility::View) == Verdict::Deny).then_some((*role, dag))
        });
        if let Some((role, dag)) = useless {
            findings.extend(cohort.people.iter().map(|who| about(scene, who, role, dag)));
        }
    }
    findings
}

fn about(scene: &Scene<'_>, who: &Who, role: &RoleName, dag: &Dag) -> Finding {
    let message = format!("{who} holds {role} but no base role, and cannot open its DAGs.");
    let finding = Finding { dags: vec![dag.id.clone()], ..KIND.about(who, message) };
    let finding = finding.affecting([who.clone()]);
    match (scene.engine.base_role(), who.email().filter(|_| scene.records_count())) {
        (Some(base), Some(email)) => {
            let edits = give_roles(scene.engine, email, &[role, base]);
            finding.fixed_by(format!("Give {who} the role {base}"), edits)
        }
        _ => {
            let label = format!("Give {role} the permissions of User, but on no other DAG");
            finding.fixed_by(label, base_permissions(scene.engine, role))
        }
    }
}
