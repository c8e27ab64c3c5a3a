//! The part of a new DAG folder that no other edit can express.

use super::{ClusterPolicy, Dag, DagId, Digest, Environment, Schedule, UnnamedDag, is_default};
use serde::{Deserialize, Serialize};

/// A pull request can open access without changing any value that Rolecall can read: through a
/// cluster policy, a DAG whose id is computed, or a DAG that merely syncs again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FolderChange {
    /// All of them, changed or not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unnamed_dags: Vec<UnnamedDag>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_policy: Option<ClusterPolicy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touched: Vec<TouchedDag>,
}

/// A DAG whose source has changed, with the new values of these fields of [`Dag`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TouchedDag {
    pub dag: DagId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Digest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_final: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Schedule,
}

impl TouchedDag {
    fn of(dag: &Dag) -> Self {
        let Dag { id, inputs, is_final, schedule, .. } = dag.clone();
        Self { dag: id, inputs, is_final, schedule }
    }
}

impl FolderChange {
    /// `matters` picks among the DAGs that both sides have and that differ, by their old and new selves.
    pub fn between(
        from: &Environment,
        to: &Environment,
        matters: impl Fn(&Dag, &Dag) -> bool,
    ) -> Self {
        let changed = from.dags.differences(&to.dags).filter_map(|(old, new)| old.zip(new));
        let touched = changed.filter(|(old, new)| matters(old, new));
        Self {
            unnamed_dags: to.unnamed_dags.clone(),
            cluster_policy: to.cluster_policy.clone(),
            touched: touched.map(|(_, new)| TouchedDag::of(new)).collect(),
        }
    }

    /// Whether that changed anything.
    pub fn apply(&self, environment: &mut Environment) -> bool {
        let mut changed = environment.unnamed_dags != self.unnamed_dags
            || environment.cluster_policy != self.cluster_policy;
        environment.unnamed_dags.clone_from(&self.unnamed_dags);
        environment.cluster_policy.clone_from(&self.cluster_policy);
        for touched in &self.touched {
            if let Some(dag) = environment.dags.get_mut(&touched.dag) {
                changed |= TouchedDag::of(dag) != *touched;
                dag.inputs.clone_from(&touched.inputs);
                (dag.is_final, dag.schedule) = (touched.is_final, touched.schedule);
            }
        }
        changed
    }
}
