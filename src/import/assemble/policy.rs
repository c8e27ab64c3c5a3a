//! A cluster policy that is known stays until its source is given again.

use crate::import::dag_source::DagSource;
use crate::model::{ClusterPolicy, Digest, Environment};
use crate::python;

pub fn join(environment: &mut Environment, source: &DagSource<'_>) {
    let history = &mut environment.source_history;
    let known = environment.cluster_policy.take().or(history.harmless_policy.clone());
    let found = source.cluster_policy.clone();
    let policy = match known
        .filter(|known| !source.speaks_of_policy(&known.file, history.policy_is_in_folder))
    {
        Some(kept) => {
            let folder = history.policy_reads.as_ref().and(source.digest_for_policy());
            let mut changes = Vec::from_iter(found.and_then(|found| found.inputs));
            if folder.is_some() && folder != history.policy_reads {
                changes.extend(folder.clone());
                history.policy_reads = folder;
            }
            Some(with_more_inputs(kept, &changes))
        }
        None => {
            history.policy_reads.clone_from(&source.policy_reads);
            history.policy_is_in_folder =
                found.as_ref().is_some_and(|it| source.is_in_folder(&it.file));
            found
        }
    };
    let is_harmless = policy.as_ref().zip(history.harmless_policy.as_ref());
    if is_harmless.is_some_and(|(policy, harmless)| policy.inputs == harmless.inputs) {
        history.harmless_policy = policy;
    } else {
        (environment.cluster_policy, history.harmless_policy) = (policy, None);
    }
}

/// Without the policy's own code its digest cannot be made anew, but it can be made to differ.
fn with_more_inputs(policy: ClusterPolicy, changes: &[Digest]) -> ClusterPolicy {
    if changes.is_empty() {
        return policy;
    }
    let all: String = policy.inputs.iter().chain(changes).map(|digest| &**digest).collect();
    ClusterPolicy { inputs: Some(python::digest(all.as_bytes())), ..policy }
}
