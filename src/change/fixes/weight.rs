//! How large a change of access is. One ability on one DAG, for one person, weighs 1.

use crate::catalog::Feature;
use crate::engine::{DagAccess, DagSet, Diff, Verdict};
use crate::model::{Ability, DagAbility};
use crate::review::{Line, Review, What, gives_control};
use std::cmp::Reverse;

/// Connections, variables and the like belong to every team at once.
const FEATURE: usize = 100;
/// For what [`gives_control`].
const CONTROL: usize = 1_000_000;
/// A permission on all DAGs also opens those that are yet to come.
const FUTURE_DAGS: usize = 100;

fn of_feature(feature: &Feature) -> usize {
    match feature {
        Feature::Menu(_) | Feature::Ability(Ability::OpenUi) => 1,
        _ if gives_control(feature) => CONTROL,
        Feature::Ability(_) | Feature::Detour(_) => FEATURE,
    }
}

pub fn of_line(review: &Review, line: &Line) -> usize {
    match &line.what {
        What::Features(features) => {
            line.reach.saturating_mul(features.iter().map(of_feature).sum())
        }
        What::OnDags(abilities) => {
            let dags: usize = review.people(line).iter().map(|(_, dags)| dags).sum();
            dags.saturating_mul(abilities.len())
        }
    }
}

/// The line with its features reordered, since its sentence names only the first few.
pub fn weightiest_first(line: &Line) -> Line {
    let mut line = line.clone();
    if let What::Features(features) = &mut line.what {
        features.sort_by_key(|feature| Reverse(of_feature(feature)));
    }
    line
}

/// Of all the gains, or of all the losses.
pub fn of_diff(diff: &Diff, gains: bool) -> usize {
    let moved = |before: Verdict, after: Verdict| before != after && (after > before) == gains;
    let abilities = |before: DagAccess, after: DagAccess| {
        DagAbility::ALL.iter().filter(|&&each| moved(before.of(each), after.of(each))).count()
    };
    let dags = |set: &DagSet| match set {
        DagSet::Cells(_) => diff.count(set),
        DagSet::AllBut(_) => diff.count(set) + FUTURE_DAGS,
    };
    let weights = diff.groups.iter().map(|group| {
        let on_dags = group.dags.iter();
        let on_dags =
            on_dags.map(|change| abilities(change.before, change.after) * dags(&change.dags));
        let features = group.features.iter().filter(|change| moved(change.before, change.after));
        let features = features.map(|change| of_feature(&change.feature));
        group.people.len().saturating_mul(on_dags.chain(features).sum())
    });
    weights.fold(0, usize::saturating_add)
}
