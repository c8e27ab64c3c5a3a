use crate::catalog::{Behaviour, Feature};
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{CohortView, Verdict};
use crate::model::{Ability, Permission, Role};
use crate::text::words::{count, some_of};

pub static KIND: Kind = Kind {
    id: "not-scoped",
    severity: Severity::Note,
    title: "What folders cannot scope",
    help: &[
        "Connections and variables belong to the whole environment: a role that reads one reads \
         all. Any DAG's code can read them too, whoever wrote it. Teams that must not share \
         secrets need separate environments.",
        "Airflow 2's REST API gives the audit rows of every DAG to whoever may read audit logs. \
         On Airflow 2.1 and 2.6 it gives any DAG's source to whoever may read DAG code. Admins \
         are not listed.",
    ],
    needs_roles: true,
    find,
};

/// Something that is shared by all teams.
struct Shared {
    id: &'static str,
    deed: &'static str,
    is_shared: fn(&Behaviour) -> bool,
    reaches: fn(&Scene<'_>, &CohortView<'_>) -> bool,
}

const SHARED: [Shared; 4] = [
    Shared {
        id: "connections",
        deed: "read every team's connections",
        is_shared: |_| true,
        reaches: |_, cohort| can(cohort, Ability::ReadConnections),
    },
    Shared {
        id: "variables",
        deed: "read every team's variables",
        is_shared: |_| true,
        reaches: |_, cohort| can(cohort, Ability::ReadVariables),
    },
    Shared {
        id: "audit-log",
        deed: "read every DAG's audit rows through the REST API",
        is_shared: |behaviour| behaviour.api_shares_audit_log,
        reaches: |_, cohort| can(cohort, Ability::ReadAuditLog),
    },
    Shared {
        id: "code",
        deed: "read every DAG's source through the REST API",
        is_shared: |behaviour| behaviour.api_shares_code,
        reaches: |scene, cohort| cohort.has(scene.engine, &Permission::new("can_read", "DAG Code")),
    },
];

fn can(cohort: &CohortView<'_>, ability: Ability) -> bool {
    cohort.view.feature(&Feature::Ability(ability)) == Verdict::Allow
}

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let has_teams = scene.settings.per_folder.is_some() || !scene.environment.grants.is_empty();
    let about = |shared: &Shared| {
        let cohorts = scene.survey.known().filter(|cohort| (shared.reaches)(scene, cohort));
        let cohorts = cohorts.filter(|cohort| cohort.holds(Role::ADMIN) == Verdict::Deny);
        let people: Vec<_> = cohorts.flat_map(|cohort| cohort.people.iter().cloned()).collect();
        let who = match people.len() {
            0 => return None,
            1 | 2 => some_of(people.iter(), 2),
            many => count(many, "person"),
        };
        let finding = KIND.about(shared.id, format!("{who} can {}.", shared.deed));
        Some(finding.affecting(people).with_cases())
    };
    let applies =
        |shared: &&Shared| has_teams && (shared.is_shared)(&scene.engine.catalog().behaviour);
    SHARED.iter().filter(applies).filter_map(about).collect()
}
