use crate::catalog::Feature;
use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{CohortView, Verdict};
use crate::model::{Ability, Permission, Release, Role};
use crate::text::words::{count, some_of};
use std::ops::RangeInclusive;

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

/// Something that is shared by all teams, and the releases on which that was measured.
struct Shared {
    id: &'static str,
    deed: &'static str,
    releases: RangeInclusive<Release>,
    reaches: fn(&Scene<'_>, &CohortView<'_>) -> bool,
}

const SHARED: [Shared; 4] = [
    Shared {
        id: "connections",
        deed: "read every team's connections",
        releases: Release::V1_10..=Release::V3_3,
        reaches: |_, crowd| can(crowd, Ability::ReadConnections),
    },
    Shared {
        id: "variables",
        deed: "read every team's variables",
        releases: Release::V1_10..=Release::V3_3,
        reaches: |_, crowd| can(crowd, Ability::ReadVariables),
    },
    Shared {
        id: "audit-log",
        deed: "read every DAG's audit rows through the REST API",
        releases: Release::V2_1..=Release::V2_11,
        reaches: |_, crowd| can(crowd, Ability::ReadAuditLog),
    },
    Shared {
        id: "code",
        deed: "read every DAG's source through the REST API",
        releases: Release::V2_1..=Release::V2_6,
        reaches: |scene, crowd| crowd.has(scene.engine, &Permission::new("can_read", "DAG Code")),
    },
];

fn can(crowd: &CohortView<'_>, ability: Ability) -> bool {
    crowd.view.feature(&Feature::Ability(ability)) == Verdict::Allow
}

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let has_teams = scene.settings.per_folder.is_some() || !scene.environment.grants.is_empty();
    let about = |shared: &Shared| {
        let crowds = scene.survey.known().filter(|crowd| (shared.reaches)(scene, crowd));
        let crowds = crowds.filter(|crowd| crowd.holds(Role::ADMIN) == Verdict::Deny);
        let people: Vec<_> = crowds.flat_map(|crowd| crowd.people.iter().cloned()).collect();
        let who = match people.len() {
            0 => return None,
            1 | 2 => some_of(people.iter(), 2),
            many => count(many, "person"),
        };
        Some(KIND.about(shared.id, format!("{who} can {}.", shared.deed)).affecting(people))
    };
    let applies =
        |shared: &&Shared| has_teams && shared.releases.contains(&scene.environment.release);
    SHARED.iter().filter(applies).filter_map(about).collect()
}
