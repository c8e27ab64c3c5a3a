//! Two environments side by side.

use crate::catalog::{Catalog, Feature, keys};
use crate::change::Proposal;
use crate::engine::{Engine, Selection, Subset, Tally, View, Who};
use crate::model::{Assumption, DagAbility, Environment};
use crate::review::role_names;
use crate::text::words::{capitalized, config_key, count, list, name_or_count, number, some_of};
use std::collections::{BTreeMap, BTreeSet};

/// How many of the things that only one side has are named.
const MOST_NAMED: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ComparedRow {
    pub label: String,
    /// What a [`Selection`] calls it, if the second side's can be copied to the first.
    pub key: Option<String>,
    pub cells: [ComparedCell; 2],
    /// Also where a side is not known.
    pub differs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ComparedCell {
    /// Empty where the side has no such thing.
    pub text: String,
    /// What the other side lacks.
    pub only_here: String,
}

impl ComparedRow {
    fn plain(label: String, texts: [String; 2]) -> Self {
        let [ours, theirs] = &texts;
        let differs = ours != theirs;
        let cells = texts.map(|text| ComparedCell { text, only_here: String::new() });
        Self { label, key: None, cells, differs }
    }

    /// Of something that has these parts on each side that has it.
    fn of_sets(label: &str, texts: [String; 2], parts: [Option<BTreeSet<String>>; 2]) -> Self {
        let mut row = Self::plain(label.to_owned(), texts);
        row.differs = true;
        if let [Some(ours), Some(theirs)] = &parts {
            row.differs = ours != theirs;
            for (cell, (own, other)) in row.cells.iter_mut().zip([(ours, theirs), (theirs, ours)]) {
                let only: Vec<_> = own.difference(other).collect();
                if !only.is_empty() {
                    cell.only_here = format!("Only here: {}", some_of(only.iter(), MOST_NAMED));
                }
            }
        } else {
            for (cell, own) in row.cells.iter_mut().zip(&parts) {
                cell.only_here =
                    own.as_ref().map(|own| some_of(own.iter(), MOST_NAMED)).unwrap_or_default();
            }
        }
        row
    }
}

/// Members are no difference here, and nor are grants on DAGs that only one side has.
pub fn compare_roles(sides: [&Engine; 2]) -> Vec<ComparedRow> {
    let environments = sides.map(Engine::environment);
    let [ours, theirs] = environments;
    // One spelling for both sides, so that a version's own is no difference.
    let catalog = Catalog::of(ours.release);
    let mut grants = sides.map(|side| {
        let mut by_role = BTreeMap::<&str, Vec<String>>::new();
        let stored = side.environment().grants.iter();
        for on in stored.filter(|on| ours.dags.contains(&on.dag) && theirs.dags.contains(&on.dag)) {
            for grant in &on.roles {
                let spelt =
                    grant.rights.iter().map(|right| catalog.spell(right, &on.dag).to_string());
                by_role.entry(&grant.role).or_default().extend(spelt);
            }
        }
        by_role
    });
    let mut rows = Vec::new();
    for (first, second) in ours.roles.join(&theirs.roles) {
        let Some(name) = first.or(second).map(|role| &*role.name) else { continue };
        let mut texts = [String::new(), String::new()];
        let mut parts = [None, None];
        let each = environments.into_iter().zip(&mut grants).zip(texts.iter_mut().zip(&mut parts));
        for ((environment, grants), (text, parts)) in each {
            let Some(role) = environment.roles.get(name) else { continue };
            if !environment.is_exported(name) {
                *text = "Not exported".to_owned();
                continue;
            }
            let mut held: BTreeSet<_> = role.permissions.iter().map(ToString::to_string).collect();
            held.extend(grants.remove(name).unwrap_or_default());
            *text = count(held.len(), "permission");
            *parts = Some(held);
        }
        let mut row = ComparedRow::of_sets(name, texts, parts);
        if row.differs && theirs.is_exported(name) {
            row.key = Some(name.to_owned());
        }
        rows.push(row);
    }
    rows
}

pub fn compare_settings(sides: [&Engine; 2]) -> Vec<ComparedRow> {
    let environments = sides.map(Engine::environment);
    let is_known = |side: &Environment| !side.assumes(&Assumption::DefaultSettings);
    let row = |label: String, value: &dyn Fn(&Environment) -> String| {
        let texts = environments
            .map(|side| if is_known(side) { value(side) } else { "Not described".to_owned() });
        let row = ComparedRow::plain(label, texts);
        ComparedRow { differs: row.differs || !environments.into_iter().all(is_known), ..row }
    };
    let mut rows = vec![
        row("Airflow".into(), &|side| side.airflow.to_string()),
        row("Composer".into(), &|side| {
            side.composer.map(|version| version.to_string()).unwrap_or_default()
        }),
    ];
    let bound = environments.map(|side| {
        let mut members = BTreeSet::new();
        for binding in &side.role_bindings {
            members.extend(
                binding.members.iter().map(|member| format!("{member} as {}", binding.role)),
            );
        }
        members
    });
    if bound.iter().any(|members| !members.is_empty()) {
        let texts = bound.each_ref().map(|members| count(members.len(), "member"));
        rows.push(ComparedRow::of_sets("Role bindings", texts, bound.map(Some)));
    }
    let [_, theirs] = environments;
    for key in keys::ALL {
        let value = |side: &Environment| {
            side.overrides.get(key).map_or("Not set".to_owned(), ToString::to_string)
        };
        let mut row = row(config_key(key), &value);
        if row.differs && is_known(theirs) {
            row.key = Some(key.to_owned());
        }
        rows.push(row);
    }
    rows
}

/// A team is a folder, with the holders of the role of that name.
pub fn compare_teams(sides: [&Engine; 2]) -> Vec<ComparedRow> {
    #[derive(Default)]
    struct Team {
        dags: Vec<String>,
        people: Vec<String>,
    }
    let mut teams = sides.map(|side| {
        let mut teams = BTreeMap::<&str, Team>::new();
        for dag in side.environment().dags.iter() {
            if let Some(folder) = dag.folder() {
                teams.entry(folder).or_default().dags.push(format!("the DAG {}", dag.id));
            }
        }
        for cohort in side.cohorts() {
            for role in side.cohort_roles(cohort) {
                if let Some(team) = teams.get_mut(&*role.name) {
                    team.people.extend(side.members(cohort).map(|person| person.email.to_string()));
                }
            }
        }
        teams
    });
    let names: BTreeSet<&str> = teams.iter().flat_map(|side| side.keys().copied()).collect();
    let row = |name| {
        let found = teams.each_mut().map(|side| side.remove(name));
        let size = |team: &Team| {
            format!("{}, {}", count(team.people.len(), "person"), count(team.dags.len(), "DAG"))
        };
        let texts = found.each_ref().map(|team| team.as_ref().map(size).unwrap_or_default());
        let parts =
            found.map(|team| team.map(|team| team.people.into_iter().chain(team.dags).collect()));
        ComparedRow::of_sets(name, texts, parts)
    };
    names.into_iter().map(row).collect()
}

/// Someone whom a side does not list is answered for as they would be at a first sign-in.
pub fn compare_person(sides: [&Engine; 2], name: &str) -> Vec<ComparedRow> {
    let asked = sides.map(|side| {
        let known = side.find_person(name);
        let who = known.map_or_else(|| Who::person(name), |person| person.who());
        let roles = list(role_names(side, &who), "and");
        let roles = match known {
            Some(_) => roles,
            None if roles.is_empty() => "Not listed".to_owned(),
            None => format!("Not listed; {roles} at a first sign-in"),
        };
        (roles, side.view(&who), subsets(side))
    });
    let mut rows =
        vec![ComparedRow::plain("Roles".into(), asked.each_ref().map(|(roles, ..)| roles.clone()))];
    let folders: BTreeSet<&str> =
        asked.iter().flat_map(|(.., subsets)| subsets.keys().copied()).collect();
    for folder in folders {
        let texts = asked.each_ref().map(|(_, view, subsets)| {
            subsets.get(folder).map(|subset| access_to(view, subset)).unwrap_or_default()
        });
        let label = if folder.is_empty() {
            "DAGs in no folder".to_owned()
        } else {
            format!("dags/{folder}")
        };
        rows.push(ComparedRow::plain(label, texts));
    }
    let features: BTreeSet<_> = sides.into_iter().flat_map(Engine::features).collect();
    for feature in features.into_iter().filter(|feature| !matches!(feature, Feature::Menu(_))) {
        let texts = asked.each_ref().map(|(_, view, _)| capitalized(view.feature(&feature).word()));
        rows.push(ComparedRow::plain(feature.label(), texts));
    }
    rows
}

fn subsets(engine: &Engine) -> BTreeMap<&str, Subset> {
    let mut positions = BTreeMap::<&str, Vec<usize>>::new();
    for (position, dag) in engine.environment().dags.iter().enumerate() {
        positions.entry(dag.folder().unwrap_or_default()).or_default().push(position);
    }
    positions.into_iter().map(|(folder, positions)| (folder, engine.subset(&positions))).collect()
}

/// "View: all · Trigger: 3 of 8 · …". "All" of a larger folder is no difference.
fn access_to(view: &View<'_>, subset: &Subset) -> String {
    let share = |tally: Tally| match tally {
        Tally { unknown: 0, denied: 0, .. } => "all".to_owned(),
        Tally { allowed: 0, unknown: 0, .. } => "none".to_owned(),
        Tally { allowed, unknown: 0, .. } => {
            format!("{} of {}", number(allowed), number(tally.total()))
        }
        Tally { allowed, unknown, .. } => {
            format!(
                "{} of {} ({} unknown)",
                number(allowed),
                number(tally.total()),
                number(unknown)
            )
        }
    };
    let abilities = [DagAbility::View, DagAbility::Trigger, DagAbility::Clear, DagAbility::Delete];
    let parts = abilities
        .map(|ability| format!("{}: {}", ability.label(), share(view.tally_in(subset, ability))));
    parts.join(" · ")
}

/// The edits that copy the chosen roles and settings, or why there are none.
pub fn copy(
    selection: &Selection,
    source: &Environment,
    target: &Environment,
) -> Result<Proposal, String> {
    let edits = selection.edits(source, target).map_err(|obstacles| list(obstacles, "and"))?;
    let mut copied = Vec::new();
    if !selection.roles.is_empty() {
        copied.push(name_or_count(&Vec::from_iter(&selection.roles), "role"));
    }
    if !selection.settings.is_empty() {
        copied.push(count(selection.settings.len(), "setting"));
    }
    let label = format!("Copied {} from {}", list(copied, "and"), super::name_of(&source.address));
    Ok(Proposal { label, edits })
}
