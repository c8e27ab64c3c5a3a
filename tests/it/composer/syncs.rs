//! What a sync wipes or brings back, and what is left unknown.

use super::{grants, parsed, rbac, refusal, set_access_control};
use crate::build::*;
use rolecall::engine::{
    self, Refusal,
    Verdict::{Allow, Deny, Unknown},
};
use rolecall::model::{
    AccessControl::{Absent, NotRead},
    Cause, Dependency, *,
};

/// Payroll is in finance/, and the role audit was given read on it by hand.
fn with_hand_made_grant(version: &str, folders: bool, source: AccessControl) -> Environment {
    let edits = [rbac(), per_folder(folders), role("audit"), dag("finance/payroll.py", source)];
    let mut environment = environment(version, edits);
    let mut stored = environment.grants_on(&"payroll".into());
    stored.add(&"audit".into(), DagRight::Read.into(), DagRights::NONE);
    environment.store_grants(stored);
    environment
}

#[test]
fn absent_empty_and_a_map_are_three_cases() {
    let cases = [
        ("2.1.0", ["audit: Read", "audit: Read"]),
        ("2.6.3", ["", ""]),
        ("2.11.1", ["audit: Read", ""]),
        ("3.3.1", ["audit: Read", ""]),
    ];
    for (version, [absent, empty]) in cases {
        let current = with_hand_made_grant(version, false, map(&[("Admin", &[])]));
        let left =
            |value| grants(&parsed(&current, &[set_access_control("payroll", value)]), "payroll");
        assert_eq!(left(Absent), absent, "{version}");
        assert_eq!(left(map(&[])), empty, "{version}");
        assert_eq!(left(map(&[("Op", &["can_edit"])])), "Op: Edit", "{version}");
    }
}

#[test]
fn a_hand_made_grant_lasts_until_its_own_dag_syncs() {
    let current = with_hand_made_grant("2.11.1", true, Absent);
    let elsewhere = parsed(&current, &[dag("finance/close.py", Absent)]);
    assert_eq!(grants(&elsewhere, "payroll"), "audit: Read; finance: Read Edit");
    let renamed = parsed(&current, &[move_file("finance/payroll.py", "finance/pay.py")]);
    assert_eq!(grants(&renamed, "payroll"), "finance: Read Edit");
}

#[test]
fn on_airflow_3_per_folder_roles_leave_no_hand_made_grant_but_admins() {
    let current = environment("3.3.1", [role("audit"), dag("payroll.py", Absent)]);
    let by_hand = ["audit", "Admin"].map(|role| grant(role, "can_read on DAG:payroll"));
    let switched = after(&after(&current, by_hand.clone()), [per_folder(true)]);
    assert_eq!(grants(&switched, "payroll"), "Admin: Read");
    let [again, _] = by_hand;
    assert!(matches!(refusal(&switched, again), Some(Refusal::WouldBeWiped(_))));
}

#[test]
fn a_new_dag_inherits_the_grants_of_a_deleted_one_with_its_id() {
    let current = with_hand_made_grant("2.11.1", false, Absent);
    let deleted = after(&current, [Edit::RemoveDag { dag: "payroll".into() }]);
    assert_eq!(grants(&after(&deleted, [dag("payroll.py", Absent)]), "payroll"), "audit: Read");
}

#[test]
fn a_grant_that_an_unread_source_may_ask_for_is_unknown_after_a_sync() {
    let current = with_hand_made_grant("2.11.1", true, NotRead);
    let moved = after(&current, [move_file("finance/payroll.py", "people/payroll.py")]);
    assert_eq!(grants(&moved, "payroll"), "audit: Read?; people: Read Edit");
}

#[test]
fn a_computed_map_may_grant_anything_to_anyone() {
    let computed = AccessControl::computed(3, Cause::DependsOn(Dependency::Variable));
    let edits = [role("audit"), user("ana", &["audit"]), dag("payroll.py", computed)];
    let environment = environment("2.11.1", edits);
    assert_eq!(can(&environment, "ana", DagAbility::List, "payroll"), Unknown);
    assert_eq!(can(&environment, "ana", DagAbility::Code, "payroll"), Deny, "it lacks DAG Code");
}

#[test]
fn a_role_created_late_heals_the_dag_only_where_every_parse_syncs() {
    let asked = map(&[("Op", &["can_read"]), ("late", &["can_read"]), ("User", &["can_read"])]);
    for (version, left) in [("2.11.1", "Op: Read"), ("3.3.1", "Op: Read; User: Read; late: Read")] {
        let broken = environment(version, [dag("payroll.py", asked.clone())]);
        assert_eq!(grants(&broken, "payroll"), "Op: Read");
        assert_eq!(grants(&parsed(&broken, &[role("late")]), "payroll"), left, "{version}");
    }
}

#[test]
fn on_airflow_1_one_faulty_dag_may_stop_the_sync_of_another() {
    let reader = |role| map(&[(role, &["can_dag_read"])]);
    let sound = environment("1.10.15", [rbac(), dag("payroll.py", reader("Op"))]);
    let faulty = after(&sound, [dag("other.py", reader("missing"))]);
    let edit = [set_access_control("payroll", reader("Viewer"))];
    assert_eq!(grants(&parsed(&sound, &edit), "payroll"), "Viewer: Read");
    assert_eq!(grants(&parsed(&faulty, &edit), "payroll"), "Op: Read?; Viewer: Read?");
}

#[test]
fn on_airflow_1_what_user_gets_on_a_dag_every_custom_role_gets() {
    let for_user = dag("payroll.py", map(&[("User", &["can_dag_read"])]));
    let mut environment = environment("1.10.15", [rbac(), per_folder(true), for_user]);
    assert_eq!(grants(&environment, "payroll"), "NoDags: Read; User: Read");

    // The same holds where the roles are only assumed.
    (environment.roles, environment.grants) = Default::default();
    engine::complete(&mut environment, false);
    let environment = after(&environment, [user("ana", &["NoDags"])]);
    assert_eq!(can(&environment, "ana", DagAbility::View, "payroll"), Allow);
}

#[test]
fn a_role_known_only_by_name_may_hold_anything() {
    let edits = [role("audit"), user("ana", &["audit"]), dag("payroll.py", Absent)];
    let mut environment =
        environment("2.11.1", edits.into_iter().chain([user("ben", &["Viewer"])]));
    environment.roles = Table::default();
    engine::complete(&mut environment, false);
    assert_eq!(can(&environment, "ana", DagAbility::Delete, "payroll"), Unknown);
    assert_eq!(can(&environment, "ben", DagAbility::View, "payroll"), Allow);
    assert_eq!(can(&environment, "ben", DagAbility::Delete, "payroll"), Deny);
}
