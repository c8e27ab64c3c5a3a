use crate::check::findings::{Finding, Kind, Severity, scene::Scene};

pub static KIND: Kind = Kind {
    id: "other-routes-unmeasured",
    severity: Severity::Note,
    title: "Denials cover only the usual request",
    help: &[
        "Before Airflow 2.10, only the request behind each button was measured. Other routes may \
         have the same effect and need less: on later versions, edit on DAG Runs clears and marks a \
         whole run. A denial, and an expectation that holds, say nothing about those routes.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    if scene.engine.catalog().has_every_route {
        return Vec::new();
    }
    let release = scene.environment.release;
    let message = format!(
        "On Airflow {release}, \"cannot\" and \"only\" are checked on each button's request. Other routes may allow more."
    );
    vec![KIND.about(release, message)]
}
