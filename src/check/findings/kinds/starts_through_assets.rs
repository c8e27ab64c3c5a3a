use crate::catalog::{Composer, DagTrait, Effect, Term, Way};
use crate::change::{base_role, roles::set_permission};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{CohortView, Verdict, Who};
use crate::model::{Dag, DagAbility, Permission, Role, Schedule};
use crate::text::words::{count, some_of};

pub static KIND: Kind = Kind {
    id: "starts-through-assets",
    severity: Severity::Warning,
    title: "Asset events start other teams' DAGs",
    help: &[
        "Whoever may create assets, which Airflow 2 calls datasets, can post an event for any of \
         them. That starts every DAG that waits for the asset, whatever its grants. On Airflow \
         3.1 they can also start any DAG that produces one. UserNoDags has this permission.",
        "A role sync gives it back to UserNoDags, so the fix moves its members to \
         UserNoDagsNoEvents, a copy without it. A program that must post events then needs a role \
         of its own.",
        "Where schedules were not read, this is a note. The DAG folder or a manifest settles it.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let ways = || scene.engine.catalog().ways_to(Effect::OnDag(DagAbility::Trigger));
    let Some(way) = ways().find(|way| way.when == Some(DagTrait::WaitsForAssets)) else {
        return Vec::new();
    };
    let Some(Term::Global(posting)) = way.rule.needs.iter().flat_map(|need| &need.terms).next()
    else {
        return Vec::new();
    };
    let roles = scene.environment.roles.iter().filter(|role| role.permissions.contains(posting));
    let about = |role| {
        // Where there is a way for DAGs that produce assets, it leaves the most in doubt.
        let widest = ways().find(|way| way.when == Some(DagTrait::ProducesAssets)).unwrap_or(way);
        let perhaps = || about(scene, widest, role, Verdict::Unknown);
        let finding = about(scene, way, role, Verdict::Allow).or_else(perhaps)?;
        Some(with_fix(finding, scene, role, posting))
    };
    roles.filter_map(about).collect()
}

/// The members of a role who can start a DAG that they cannot trigger, or who may.
fn about(scene: &Scene<'_>, way: &Way, role: &Role, verdict: Verdict) -> Option<Finding> {
    let opens =
        |cohort: &&CohortView<'_>| cohort.view.dags_opened_by(way, verdict).next().is_some();
    let cohorts: Vec<_> = scene.survey.holders(&role.name).filter(opens).collect();
    let is_open = |&(position, _): &(usize, &Dag)| {
        cohorts.iter().any(|cohort| {
            cohort.view.at(position).of(DagAbility::Trigger) < verdict
                && cohort.view.by_any_way_at(DagAbility::Trigger, position) == verdict
        })
    };
    let is_waiting = way.when == Some(DagTrait::WaitsForAssets);
    let dags = scene
        .environment
        .dags
        .iter()
        .enumerate()
        .filter(|(_, dag)| !is_waiting || dag.schedule != Schedule::NotOnAssets);
    let dags: Vec<&Dag> = dags.filter(is_open).map(|(_, dag)| dag).collect();
    let mut people: Vec<&Who> = cohorts.iter().flat_map(|cohort| &cohort.people).collect();
    people.sort_by_key(|who| (who.email().is_none(), *who));
    if dags.is_empty() {
        return None;
    }
    let (who, name) = (some_of(people.iter(), 2), &role.name);
    let finding = if verdict == Verdict::Allow {
        let owned: Vec<_> = dags.iter().map(|dag| with_owner(dag)).collect();
        let message = format!(
            "{name} lets {who} start {} by posting an event, with no right to trigger.",
            some_of(owned.iter(), 2)
        );
        // Another DAG makes a new finding, which an earlier acceptance does not cover.
        let subject =
            format!("{name}:{}", Vec::from_iter(dags.iter().map(|dag| &*dag.id)).join("+"));
        KIND.about(subject, message).on_dags(&dags)
    } else {
        let kind = if is_waiting { "waits for" } else { "waits for or produces" };
        let message = format!(
            "{name} lets {who} start any DAG that {kind} an asset. Whether that opens {} is not known.",
            count(dags.len(), "DAG")
        );
        KIND.about(name, message).lowered_to(Severity::Note)
    };
    Some(finding.affecting(people.into_iter().cloned()).with_cases())
}

/// "finance's pay_out"
fn with_owner(dag: &Dag) -> String {
    match dag.folder() {
        Some(folder) => format!("{folder}'s {}", dag.id),
        None => dag.id.to_string(),
    }
}

fn with_fix(finding: Finding, scene: &Scene<'_>, role: &Role, posting: &Permission) -> Finding {
    let (name, copy) = (&role.name, Composer::BASE_ROLE_WITHOUT_EVENTS);
    if **name == *scene.settings.composer.no_dags_role {
        // Role bindings give the roles, and a draft cannot change those.
        if !scene.records_count() {
            return finding;
        }
        let edits = base_role::replace_with_copy(scene.engine, role, copy, posting);
        return finding.fixed_by(format!("Replace {name} with {copy}"), edits);
    }
    // A role sync would give it back to a built-in role.
    if scene.settings.is_built_in(name) {
        return finding;
    }
    let edits = set_permission(name, posting.clone(), false).edits;
    finding.fixed_by(format!("Take {posting} from {name}"), edits)
}
