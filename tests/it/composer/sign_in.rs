//! Registration, and the records that a sign-in finds.

use super::{ask, rbac, roles_of};
use crate::build::*;
use rolecall::catalog::keys;
use rolecall::change::settings::register_as;
use rolecall::engine::Verdict::{Allow, Deny};
use rolecall::engine::{self, Engine, EntryPoint, Settings, SignIn, Who};
use rolecall::model::*;

/// The role that a first contact gives, through the UI and through the REST API.
fn registered(environment: &Environment) -> [String; 2] {
    [EntryPoint::Ui, EntryPoint::Rest]
        .map(|entry_point| roles_of(environment, &Who::Newcomer(entry_point)).join(","))
}

fn record(email: &str, username: &str) -> Edit {
    let user = User::pre_registered(email.into());
    Edit::AddUser {
        user: User { username: username.into(), roles: ["Viewer".into()].into(), ..user },
    }
}

#[test]
fn newcomers_are_admins_on_airflow_1_and_ops_later() {
    assert_eq!(registered(&environment("1.10.15", [rbac()])), ["Admin", "Admin"]);
    for version in ["2.1.4", "2.11.1", "3.3.1"] {
        assert_eq!(registered(&environment(version, [])), ["Op", "Op"], "{version}");
    }
}

#[test]
fn each_generation_reads_its_own_keys() {
    let webserver = || setting(keys::WEBSERVER_REGISTRATION, "Viewer");
    let api = || setting(keys::API_REGISTRATION, "User");
    let rest = || setting(keys::REST_REGISTRATION, "Public");
    let cases = [
        ("2.11.1", vec![webserver()], ["Viewer", "Op"]),
        ("2.11.1", vec![api(), rest()], ["Op", "Public"]),
        ("3.3.1", vec![api(), rest()], ["User", "User"]),
        ("3.3.1", vec![api(), webserver()], ["Viewer", "Viewer"]),
    ];
    for (version, overrides, expected) in cases {
        assert_eq!(registered(&environment(version, overrides)), expected, "{version}");
    }
}

#[test]
fn setting_the_registration_role_covers_every_door_and_spares_existing_users() {
    for version in ["1.10.15", "2.11.1", "3.3.1"] {
        let old_key = setting(keys::WEBSERVER_REGISTRATION, "User");
        let before = environment(version, [rbac(), old_key, user("ana", &["Op"])]);
        let lowered = after(&before, register_as(&Settings::of(&before), "Viewer"));
        assert_eq!(registered(&lowered), ["Viewer", "Viewer"], "{version}");
        assert_eq!(roles_of(&lowered, &who("ana")), ["Op"]);
    }
}

#[test]
fn a_registration_role_that_does_not_exist_stops_only_newcomers() {
    let missing = |version, role| {
        let named = setting(keys::WEBSERVER_REGISTRATION, role);
        environment(version, [named, user("ana", &["Viewer"])])
    };
    for role in ["UserNoDags", "viewer"] {
        let second = missing("2.11.1", role);
        assert_eq!(Engine::new(second.clone()).sign_in(&Who::NEWCOMER).verdict(), Deny);
        assert_eq!(ask(&second, "ana", Ability::OpenUi), Allow);
        let third = missing("3.3.1", role);
        assert_eq!(Engine::new(third.clone()).sign_in(&Who::NEWCOMER).verdict(), Allow);
        assert_eq!(registered(&third), ["", ""]);
    }
}

#[test]
fn a_pre_registered_record_is_matched_by_its_username_in_any_case() {
    let environment = environment("2.11.1", [record("Ana@example.com", "ANA@example.com")]);
    let engine = Engine::new(environment.clone());
    assert!(matches!(engine.sign_in(&who("ana")), SignIn::PreRegistered(_)));
    assert_eq!(roles_of(&environment, &who("ana")), ["Viewer"]);
}

#[test]
fn after_the_rename_the_numeric_id_finds_the_person() {
    let renamed = record("ana@example.com", "accounts.google.com:1234");
    let engine = Engine::new(environment("2.11.1", [renamed]));
    assert!(matches!(engine.sign_in(&who("ana")), SignIn::Returning(_)));
    for name in ["1234", "accounts.google.com:1234"] {
        assert_eq!(engine.find_person(name).unwrap().email, email("ana"));
    }
}

#[test]
fn the_same_email_under_another_username_locks_its_owner_out() {
    for version in ["1.10.15", "2.11.1", "3.3.1"] {
        let environment = environment(version, [rbac(), record("ana@example.com", "ana")]);
        assert_eq!(ask(&environment, "ana", Ability::OpenUi), Deny, "{version}");
    }
}

#[test]
fn an_email_with_capitals_does_not_collide_on_postgresql() {
    let environment = environment("2.11.1", [record("Ana@example.com", "ana")]);
    assert_eq!(roles_of(&environment, &who("ana")), ["Op"]);
    assert!(engine::assumptions(&environment).iter().any(|said| said.contains("capitals")));
}

#[test]
fn a_deleted_user_returns_with_the_registration_role_but_an_inactive_one_does_not() {
    let before = environment("2.11.1", [user("ana", &["Viewer"])]);
    let deleted = after(&before, [Edit::RemoveUser { email: email("ana") }]);
    assert_eq!(ask(&before, "ana", Ability::EditConnections), Deny);
    assert_eq!(ask(&deleted, "ana", Ability::EditConnections), Allow);
    let inactive = after(&before, [Edit::Active { email: email("ana"), active: false }]);
    assert_eq!(ask(&inactive, "ana", Ability::OpenUi), Deny);
}

#[test]
fn public_alone_opens_nothing_and_takes_nothing_away() {
    let people = [user("ana", &["Public"]), user("ben", &["Public", "Viewer"]), user("cho", &[])];
    let environment = environment("2.11.1", people);
    let opens = ["ana", "ben", "cho"].map(|name| ask(&environment, name, Ability::OpenUi));
    assert_eq!(opens, [Deny, Allow, Deny]);
}

#[test]
fn an_address_over_64_characters_cannot_register_on_early_versions() {
    let (fits, long) = ("a".repeat(52), "a".repeat(53));
    assert_eq!(ask(&environment("2.1.4", []), &fits, Ability::OpenUi), Allow);
    assert_eq!(ask(&environment("2.1.4", []), &long, Ability::OpenUi), Deny);
    assert_eq!(ask(&environment("2.6.3", []), &long, Ability::OpenUi), Allow);
}
