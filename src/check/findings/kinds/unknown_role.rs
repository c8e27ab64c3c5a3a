use crate::change::{access_control::rewritten, grants::by_hand, roles};
use crate::check::findings::{
    Finding, Kind, Severity,
    scene::{Placed, Scene},
};
use crate::engine::{DeclaredGrant, Fault};
use crate::model::{Dag, DagRights, RoleName};
use crate::text::words::some_of;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub static KIND: Kind = Kind {
    id: "unknown-role",
    severity: Severity::Error,
    title: "access_control names an unknown role",
    help: &[
        "A role that does not exist is an import error, and it stops the sync: the roles after it \
         in the map get nothing. Create the role before the file is uploaded.",
        "With per-folder roles on, Composer creates every role that access_control names, so a \
         misspelt one silently becomes a role that nobody holds. An empty role that is like no \
         other is only a warning.",
    ],
    needs_roles: true,
    find,
};

fn find(scene: &Scene<'_>) -> Vec<Finding> {
    let in_use = |role: &str| {
        scene.has_members(role)
            || scene.settings.is_built_in(role)
            || scene.folders.contains_key(role)
    };
    let roles = scene.environment.roles.iter().map(|role| &role.name);
    let candidates: Vec<_> =
        roles.filter(|role| in_use(role)).map(|role| (role, letters(role))).collect();
    let has_people = scene.survey.known().next().is_some();
    let mut meanings = FxHashMap::<&RoleName, Option<&RoleName>>::default();
    let (mut findings, mut unheld) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for placed in &scene.dags {
        for asked in placed.declared.declarations.iter().filter(|asked| !asked.is_folder) {
            let is_missing = matches!(asked.fault, Some((Fault::MissingRole, _)));
            if is_missing || has_people && !in_use(&asked.role) {
                let meant = *meanings.entry(&asked.role).or_insert_with(|| {
                    let written = letters(&asked.role);
                    candidates.iter().find(|(_, own)| is_slip(&written, own)).map(|(role, _)| *role)
                });
                if is_missing || meant.is_some() {
                    findings.push(about(scene, placed, asked, is_missing, meant));
                } else {
                    unheld.entry(&asked.role).or_default().push(placed.dag);
                }
            }
        }
    }
    findings.extend(unheld.iter().map(|(role, dags)| about_empty(role, dags)));
    findings
}

fn about_empty(role: &RoleName, dags: &[&Dag]) -> Finding {
    let names = some_of(dags.iter().map(|dag| &dag.id), 3);
    let message = format!("The access_control of {names} names {role}, which nobody holds.");
    KIND.about(role, message).lowered_to(Severity::Warning).on_dags(dags).with_cases()
}

fn about(
    scene: &Scene<'_>,
    placed: &Placed<'_>,
    asked: &DeclaredGrant,
    is_missing: bool,
    meant: Option<&RoleName>,
) -> Finding {
    let (dag, role) = (placed.dag, &asked.role);
    let state = if is_missing { "which does not exist" } else { "which nobody holds" };
    let hint = meant.map(|meant| format!(" It may mean {meant}.")).unwrap_or_default();
    let message = format!("The access_control of {} names {role}, {state}.{hint}", dag.id);
    let finding = KIND.about(format_args!("{}:{role}", dag.id), message).at(dag, asked.line);
    match meant {
        Some(meant) => {
            let rights = asked.written
                | placed.declared.declaration(meant).map(|own| own.written).unwrap_or_default();
            let edits = rewritten(scene.engine, dag, &[(role, DagRights::NONE), (meant, rights)]);
            finding.for_role(meant).fixed_by(format!("Name {meant} instead"), edits)
        }
        None if role.validate().is_ok() => {
            // Airflow 2 syncs no unchanged DAG, so the new role would stay empty.
            let mut edits = vec![roles::ensure(role)];
            edits.extend(by_hand(role, &dag.id, asked.written, true));
            finding.fixed_by(format!("Create the role {role}"), edits)
        }
        None => finding,
    }
}

/// A name without its case and separators.
fn letters(name: &str) -> Vec<char> {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Whether they differ by no more than one letter: added, dropped, changed or swapped with the next.
fn is_slip(written: &[char], meant: &[char]) -> bool {
    let start = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (ours, theirs) = (written.iter().skip(start), meant.iter().skip(start));
    let end = ours.rev().zip(theirs.rev()).take_while(|(a, b)| a == b).count();
    let (ours, theirs) =
        (written.get(start..written.len() - end), meant.get(start..meant.len() - end));
    let is_long = meant.len() >= 5;
    // Numbers and last letters tell teams apart on purpose: team_1 and team_2, team_a and team_b.
    match (ours.unwrap_or_default(), theirs.unwrap_or_default()) {
        ([], []) => true,
        ([one], []) | ([], [one]) => is_long && one.is_alphabetic(),
        ([a], [b]) => is_long && end > 0 && a.is_alphabetic() && b.is_alphabetic(),
        ([a, b], [c, d]) => is_long && (a, b) == (d, c) && a.is_alphabetic(),
        _ => false,
    }
}
