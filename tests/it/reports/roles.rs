use super::{asks, checks, missing};
use crate::build::*;
use crate::findings::{engine, finding, plain, teams};
use crate::fixes::offers;
use rolecall::check::findings::Finding;
use rolecall::engine::Verdict::{Allow, Deny};
use rolecall::model::{
    DagAbility::{Clear, Trigger},
    *,
};
use rolecall::workspace::Workspace;

/// Cy may read and edit `load` and `report`, but not `other`.
fn editor(version: &str, permissions: &[&str]) -> Workspace {
    let edit = || map(&[("runners", &["can_read", "can_edit"])]);
    let setup = [
        role("runners"),
        dag("load.py", edit()),
        dag("report.py", edit()),
        dag("other.py", AccessControl::Absent),
        user("cy", &["runners"]),
    ];
    plain(version, setup.into_iter().chain(permissions.iter().map(|each| grant("runners", each))))
}

/// #13891, #18962, #20171
#[test]
fn edit_on_a_dag_is_not_enough_to_trigger_it() {
    let (cy, question) = (who("cy"), asks(Trigger, "load"));
    let old = editor("2.6.3", &[]);
    assert_eq!(missing(&old, &cy, &question), ["can_create on DAG Runs"]);
    let smallest = &offers(&old, &cy, &question)[0];
    assert_eq!(smallest.fix.label, "Give runners can_create on DAG Runs");
    assert_eq!(smallest.gist(), ["cy@example.com can now trigger load and report"]);

    let smallest = &offers(&editor("2.11.1", &[]), &cy, &question)[0];
    assert_eq!(
        smallest.fix.label,
        "Give runners can_create on DAG Run:load in the DAG's access_control"
    );
    assert_eq!(smallest.gist(), ["cy@example.com can now trigger load"]);
}

/// #25560, #16772
#[test]
fn clearing_one_dags_tasks_needs_other_permissions_in_each_version() {
    let clears = |version, permissions| {
        let workspace = editor(version, permissions);
        ["load", "other"].map(|dag| can(workspace.current(), "cy", Clear, dag))
    };
    let delete = &["can_delete on Task Instances"][..];
    let edit = &["can_edit on Task Instances", "can_edit on DAG Runs"][..];
    // Airflow 2.1 does not look at which DAG a form is about.
    assert_eq!(clears("2.1.0", delete), [Allow, Allow]);
    assert_eq!([clears("2.6.3", delete), clears("2.6.3", edit)], [[Allow, Deny], [Deny, Deny]]);
    for version in ["2.11.1", "3.3.1"] {
        assert_eq!([clears(version, delete), clears(version, edit)], [[Deny, Deny], [Allow, Deny]]);
    }
}

/// #24739
#[test]
fn a_base_role_and_a_teams_role_add_up() {
    let workspace = teams("2.11.1", [user("cy", &["UserNoDags"]), user("di", &["finance"])]);
    assert_eq!(
        ["ana", "cy", "di"].map(|name| can(workspace.current(), name, Trigger, "payroll")),
        [Allow, Deny, Deny]
    );
    let reasons = checks(&workspace, &who("ana"), &asks(Trigger, "payroll"))
        .into_iter()
        .flat_map(|check| check.reasons);
    let behind: Vec<_> =
        reasons.filter(|reason| reason.role.is_some()).map(|reason| reason.to_string()).collect();
    assert_eq!(
        behind,
        [
            "UserNoDags has can_create on DAG Runs.",
            "finance has can_edit on DAG:payroll: the DAG is in the folder dags/finance.",
        ]
    );
}

/// #9245
#[test]
fn a_role_of_two_permissions_on_airflow_1_receives_all_of_users() {
    let two = [
        role("small"),
        grant("small", "can_index on Airflow"),
        grant("small", "can_tree on Airflow"),
    ];
    let workspace = plain("1.10.15", []).edit(two).unwrap();
    let held = |role| &workspace.draft().environment.roles.get(role).unwrap().permissions;
    let withheld: Vec<_> =
        held("User").difference(held("small")).map(ToString::to_string).collect();
    assert_eq!(withheld, ["can_dag_edit on all_dags", "can_dag_read on all_dags"]);
    assert_eq!(
        finding(&workspace, "custom-roles-follow-user:roles").message,
        "Each sync gives User's permissions to small."
    );
}

/// #22067
#[test]
fn a_teams_import_errors_show_only_to_those_who_read_every_dag() {
    let on = |version| {
        finding(&teams(version, [user("cy", &["Viewer"])]), "hidden-import-errors:folders")
    };
    assert_eq!(on("2.6.3").people, [who("cy"), who("root")]);
    assert!(on("2.6.3").message.ends_with("not to its team."));
    assert!(on("2.11.1").message.ends_with("on late builds to the folder's role."));
}

/// #30232
#[test]
fn connections_cannot_be_given_to_one_team() {
    let workspace =
        teams("2.11.1", [grant("finance", "can_read on Connections"), user("cy", &["Op"])]);
    let found = finding(&workspace, "not-scoped:connections");
    assert_eq!(
        found.message,
        "ana@example.com and cy@example.com can read every team's connections."
    );
    assert_eq!(
        Finding::affected(&[found], &engine(&workspace)).people,
        [who("ana"), who("cy")].into()
    );
}
