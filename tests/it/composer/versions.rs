//! Airflow 1's switch, and the preview of an upgrade.

use super::{ask, grants, rbac, roles_of};
use crate::build::*;
use rolecall::catalog::keys;
use rolecall::engine::Verdict::{Allow, Deny};
use rolecall::engine::{self, Settings, Who};
use rolecall::model::*;

fn previewed(current: &Environment, version: &str) -> Environment {
    let airflow: Version = version.parse().unwrap();
    after(current, [Edit::Version { airflow, release: airflow.release().unwrap() }])
}

#[test]
fn without_rbac_airflow_1_lets_everyone_do_everything_and_has_no_users_to_manage() {
    let edits = [user("ana", &["Public"]), dag("payroll.py", AccessControl::Absent)];
    let classic = environment("1.10.15", edits);
    for ability in rolecall::catalog::Catalog::of(classic.release).abilities_on_dags() {
        assert_eq!(can(&classic, "ana", ability, "payroll"), Allow);
    }
    assert_eq!(ask(&classic, "ana", Ability::EditConnections), Allow);
    assert_eq!(ask(&classic, "ana", Ability::ManageUsers), Deny);
    assert_eq!(ask(&after(&classic, [rbac()]), "ana", Ability::OpenUi), Deny);
}

#[test]
fn later_versions_ignore_the_switch() {
    let off = environment("2.1.4", [setting(keys::RBAC, "False"), user("ana", &["Public"])]);
    assert_eq!(ask(&off, "ana", Ability::OpenUi), Deny);
}

#[test]
fn a_switch_is_read_as_airflow_reads_it() {
    let cases = [
        ("TRUE", true, false),
        ("t", true, false),
        ("1 # on since May", true, false),
        ("false", false, false),
        ("yes", false, true),
    ];
    for (value, is_on, is_doubted) in cases {
        let environment = environment("2.11.1", [setting(keys::PER_FOLDER, value)]);
        assert_eq!(Settings::of(&environment).per_folder.is_some(), is_on, "{value}");
        let said = engine::assumptions(&environment).concat();
        assert_eq!(said.contains("True or False"), is_doubted, "{value}");
    }
}

#[test]
fn airflow_1_copies_user_into_custom_roles_without_all_dags() {
    let edits = [rbac(), role("audit"), user("ana", &["audit"])];
    let current =
        environment("1.10.15", edits.into_iter().chain([dag("a.py", AccessControl::Absent)]));
    assert_eq!(ask(&current, "ana", Ability::OpenUi), Allow);
    assert_eq!(can(&current, "ana", DagAbility::List, "a"), Deny);
    let widened = after(&current, [grant("User", "can_list on VariableModelView")]);
    let narrowed = after(&widened, [revoke("User", "can_list on VariableModelView")]);
    assert_eq!(ask(&narrowed, "ana", Ability::ReadVariables), Allow, "the copy stays");
}

#[test]
fn airflow_1_on_composer_has_its_own_name_for_the_user_pages() {
    let mut exported = environment("1.10.15", [rbac(), user("ana", &["Admin"])]);
    let admin = &mut exported.roles.get_mut("Admin").unwrap().permissions;
    admin.retain(|held| &*held.resource != "UserDBModelView");
    admin.insert(Permission::new("can_edit", "UserRemoteUserModelView"));
    assert_eq!(ask(&exported, "ana", Ability::ManageUsers), Allow);
}

#[test]
fn an_upgrade_gives_built_in_roles_the_new_defaults_and_keeps_what_was_added() {
    let edits = [grant("Viewer", "can_read on Variables"), user("ana", &["Viewer"])];
    let current = environment("2.6.3", edits);
    let preview = previewed(&current, "2.11.1");
    let abilities = [Ability::ReadAuditLog, Ability::ReadPools, Ability::ReadVariables];
    assert_eq!(abilities.map(|it| ask(&current, "ana", it)), [Allow, Deny, Allow]);
    assert_eq!(abilities.map(|it| ask(&preview, "ana", it)), [Deny, Allow, Allow]);
    assert!(engine::assumptions(&preview).concat().contains("preview"));
}

#[test]
fn an_upgrade_carries_renamed_permissions_over() {
    let holds = |environment: &Environment, action, resource| {
        environment
            .roles
            .get("audit")
            .unwrap()
            .permissions
            .contains(&Permission::new(action, resource))
    };
    let first = [rbac(), role("audit"), grant("audit", "can_dag_read on all_dags")];
    assert!(holds(&previewed(&environment("1.10.15", first), "2.11.1"), "can_read", "DAGs"));
    let second = environment("2.11.1", [role("audit"), grant("audit", "can_read on Datasets")]);
    let third = previewed(&second, "3.3.1");
    assert!(holds(&third, "can_read", "Assets") && !holds(&third, "can_read", "Datasets"));
}

#[test]
fn an_upgrade_to_airflow_3_breaks_old_action_names_and_drops_the_rest_key() {
    let old_names = dag("payroll.py", map(&[("Op", &["can_dag_read"])]));
    let current = environment("2.11.1", [old_names, setting(keys::REST_REGISTRATION, "Public")]);
    let preview = previewed(&current, "3.3.1");
    assert_eq!([&current, &preview].map(|it| grants(it, "payroll")), ["Op: Read", ""]);
    let by_rest = Who::Newcomer(engine::EntryPoint::Rest);
    assert_eq!([&current, &preview].map(|it| roles_of(it, &by_rest).concat()), ["Public", "Op"]);
}
