//! What a draft brings about that none of its edits asks for.

use crate::catalog::Effect;
use crate::engine::{Declared, Engine, GainByAnotherWay, Origin, Rest, Verdict};
use crate::model::{DagId, DagRight, Doubt, Edit, Held, MANIFEST_ADVICE};
use crate::text::words::{count, list, some_of};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideEffect {
    pub summary: String,
    pub details: Vec<String>,
    /// Whether it gives someone access that the review's own lines leave out.
    pub gain: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Wiped,
    Stale,
    Inherited,
    Unread,
    Unpublished,
    Created,
    ToppedUp,
    MovedAlong,
}

impl Kind {
    const ALL: [Self; 8] = [
        Self::Wiped,
        Self::Stale,
        Self::Inherited,
        Self::Unread,
        Self::Unpublished,
        Self::Created,
        Self::ToppedUp,
        Self::MovedAlong,
    ];

    fn summary(self, many: usize) -> String {
        match self {
            Self::Wiped => format!("The sync wipes {}", count(many, "hand-made grant")),
            Self::Stale => format!(
                "Airflow keeps {} that nothing asks for any more",
                count(many, "stale grant")
            ),
            Self::Inherited => format!(
                "New DAGs inherit {} from deleted ones with the same id",
                count(many, "grant")
            ),
            Self::Unread | Self::Unpublished => {
                format!("After the sync, the grants on {} cannot be known", count(many, "DAG"))
            }
            Self::Created => format!("Composer creates {} by itself", count(many, "role")),
            Self::ToppedUp => {
                format!("The role sync adds permissions to {}", count(many, "existing role"))
            }
            Self::MovedAlong => format!("Several DAGs move together in {}", count(many, "file")),
        }
    }

    /// A doubt has one cause for all its DAGs, and so one line.
    fn folded(self, details: Vec<String>) -> Vec<String> {
        let cause = match self {
            Self::Unread => format!("access_control is not known. {MANIFEST_ADVICE}"),
            Self::Unpublished => "what Composer does here is not published".to_owned(),
            _ => return details,
        };
        vec![format!("{}: {cause}", some_of(details.iter(), 2))]
    }
}

/// `edits` lead from `before` to `after`.
pub fn side_effects(before: &Engine, after: &Engine, edits: &[Edit]) -> Vec<SideEffect> {
    let asked: FxHashSet<_> = edits.iter().map(Edit::target).collect();
    let is_asked = |edit: Edit| asked.contains(&edit.target());
    let mut found = Vec::new();
    let (old, new) = (before.environment(), after.environment());
    let changed_dags =
        old.dags.differences(&new.dags).filter_map(|(old, new)| old.or(new)).map(|dag| &dag.id);
    let changed_grants = old
        .grants
        .differences(&new.grants)
        .filter_map(|(old, new)| old.or(new))
        .map(|grants| &grants.dag);
    let switched = before.settings().per_folder != after.settings().per_folder;
    let mut dags: Vec<_> = changed_dags
        .chain(changed_grants)
        .chain(old.grants.iter().map(|grants| &grants.dag).filter(|_| switched))
        .collect();
    dags.sort_unstable();
    dags.dedup();
    for dag in dags {
        on_dag(dag, before, after, &is_asked, &mut found);
    }
    for pair in old.roles.differences(&new.roles) {
        match pair {
            (None, Some(role)) if !is_asked(Edit::CreateRole { role: role.name.clone() }) => {
                found.push((Kind::Created, role.name.to_string()))
            }
            (Some(was), Some(role)) if old.release == new.release => {
                let added = role.permissions.difference(&was.permissions);
                let unasked = list(
                    added.filter(|&added| {
                        !is_asked(Edit::permission(role.name.clone(), added.clone(), true))
                    }),
                    "and",
                );
                if !unasked.is_empty() {
                    found.push((Kind::ToppedUp, format!("{}: {unasked}", role.name)));
                }
            }
            _ => {}
        }
    }
    let mut moved: Vec<_> = old
        .dags
        .differences(&new.dags)
        .filter_map(|(old, new)| {
            Some((old?.file.as_ref()?.object(), new?.file.as_ref()?.object(), &new?.id))
        })
        .collect();
    moved.sort_unstable();
    for together in moved.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if let [(from, to, _), _, ..] = together
            && from != to
        {
            found.push((
                Kind::MovedAlong,
                format!("dags/{to}: {}", list(together.iter().map(|(_, _, dag)| dag), "and")),
            ));
        }
    }
    let effect = |kind: Kind| {
        let details: Vec<_> = found
            .iter()
            .filter(|(each, _)| *each == kind)
            .map(|(_, detail)| detail.clone())
            .collect();
        if details.is_empty() {
            return None;
        }
        Some(SideEffect {
            summary: kind.summary(details.len()),
            details: kind.folded(details),
            gain: Verdict::Deny,
        })
    };
    let mut effects = gains_by_other_ways(before, after);
    effects.extend(Kind::ALL.into_iter().filter_map(effect));
    effects
}

/// Only the side effects that are gains, the certain one first.
pub fn gains_by_other_ways(before: &Engine, after: &Engine) -> Vec<SideEffect> {
    let gains = GainByAnotherWay::between(before, after);
    let verdicts = [Verdict::Allow, Verdict::Unknown];
    verdicts.into_iter().filter_map(|verdict| by_other_ways(&gains, verdict)).collect()
}

fn by_other_ways(gains: &[GainByAnotherWay], verdict: Verdict) -> Option<SideEffect> {
    let gains = gains.iter().filter(|gain| gain.verdict == verdict);
    let (can, gives) = match verdict {
        Verdict::Allow => ("can now", "gives"),
        _ => ("may now be able to", "may give"),
    };
    let everyone: BTreeSet<_> = gains.clone().flat_map(|gain| &gain.people).collect();
    if everyone.is_empty() {
        return None;
    }
    let detail = |gain: &GainByAnotherWay| {
        let deed = match gain.way.effect {
            Effect::OnDag(ability) => {
                format!("{} {}", ability.verb(), some_of(gain.dags.iter(), 3))
            }
            Effect::Ability(ability) => ability.verb().to_owned(),
            Effect::ShowsId => "see DAGs' ids".to_owned(),
        };
        format!("{} {can} {deed}, {}", some_of(gain.people.iter(), 3), gain.way.how)
    };
    let people = some_of(everyone.iter(), 2);
    Some(SideEffect {
        summary: format!("Another way than the usual request {gives} new access to {people}"),
        details: gains.map(detail).collect(),
        gain: verdict,
    })
}

fn on_dag(
    dag: &DagId,
    before: &Engine,
    after: &Engine,
    is_asked: &dyn Fn(Edit) -> bool,
    found: &mut Vec<(Kind, String)>,
) {
    let [was, is] = [before, after]
        .map(|engine| engine.environment().dags.get(dag).map(|dag| engine.declared(dag)));
    let [had, has] = [before, after].map(|engine| engine.environment().grants_on(dag));
    let origin = |declared: &Option<Declared>, role: &str, right| {
        declared.as_ref().map_or(Origin::ByHand, |declared| declared.origin(role, right))
    };
    for grant in had.roles.iter().filter(|grant| after.environment().roles.contains(&grant.role)) {
        let (role, Held { certain: kept, maybe: perhaps }) = (&grant.role, has.of(&grant.role));
        let kind = |right: DagRight| match (
            origin(&was, role, right),
            origin(&is, role, right),
            kept.contains(right),
        ) {
            _ if perhaps.contains(right)
                || is_asked(Edit::DagGrant {
                    role: role.clone(),
                    dag: dag.clone(),
                    right,
                    held: false,
                }) =>
            {
                None
            }
            (Origin::ByHand, _, false) => Some(Kind::Wiped),
            (Origin::ByHand, Origin::ByHand | Origin::Unread, true)
                if was.is_none() && is.is_some() =>
            {
                Some(Kind::Inherited)
            }
            (Origin::Folder | Origin::AccessControl { .. }, Origin::ByHand, true) => {
                Some(Kind::Stale)
            }
            _ => None,
        };
        for right in grant.rights.iter() {
            if let Some(kind) = kind(right) {
                found.push((kind, format!("{role}: {}", before.catalog().spell(right, dag))));
            }
        }
    }
    let doubts = has.doubt > had.doubt
        || has.roles.iter().any(|grant| !(grant.maybe - had.of(&grant.role).maybe).is_empty());
    if doubts {
        let unread =
            is.is_some_and(|declared| declared.rest != Rest::Nothing) || has.doubt != Doubt::Nobody;
        found.push((if unread { Kind::Unread } else { Kind::Unpublished }, dag.to_string()));
    }
}
