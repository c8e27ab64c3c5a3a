use crate::check::findings::{Finding, Kind, Severity, scene::Scene};
use crate::engine::{CohortView, Verdict};
use crate::model::{DagAbility, Permission};
use crate::text::words::count;

pub static KIND: Kind = Kind {
    id: "hidden-import-errors",
    severity: Severity::Note,
    title: "Teams may not see their import errors",
    help: &[
        "Airflow shows a file's import error to people who read every DAG, and to those who read \
         a DAG that is already tied to the file. A new file that fails has no DAG yet, so its own \
         team does not see why it is missing.",
        "Google's source for late Airflow 2 builds also shows it to the folder's role; which \
         build first had that is not published. This is read from source, not measured. The \
         people listed always see the errors.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let behaviour = scene.engine.catalog().behaviour;
    if scene.folders.is_empty() || !behaviour.scopes_import_errors {
        return Vec::new();
    }
    let errors = Permission::new("can_read", "ImportError");
    let sees = |cohort: &&CohortView<'_>| {
        cohort.view.on_other_dags().of(DagAbility::View) == Verdict::Allow
            && cohort.has(scene.engine, &errors)
    };
    let people: Vec<_> =
        scene.survey.known().filter(sees).flat_map(|cohort| cohort.people.clone()).collect();
    let perhaps = if behaviour.folder_may_see_import_errors {
        ", and on late builds to the folder's role"
    } else {
        ", not to its team"
    };
    let readers = count(people.len(), "person");
    let message = format!("A new file's import error shows to {readers} with every DAG{perhaps}.");
    vec![KIND.about("folders", message).affecting(people)]
}
