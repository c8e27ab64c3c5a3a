//! `airflowRbacConfig`, which replaces everyone's stored roles.

use super::{ask, refusal, roles_of};
use crate::build::*;
use rolecall::engine::Verdict::{Allow, Deny, Unknown};
use rolecall::engine::{Engine, Refusal, Who};
use rolecall::model::*;
use std::sync::Arc;

/// Ana's stored role is Admin. The group data@ holds ben and the group inner@, which holds cho.
fn bound(bindings: &[(&str, &str)]) -> Environment {
    let mut environment = environment("3.3.1", [user("ana", &["Admin"])]);
    let bind = |&(role, member): &(&str, &str)| RoleBinding {
        role: role.into(),
        members: vec![member.into()],
    };
    environment.role_bindings = bindings.iter().map(bind).collect();
    let data = ["user:ben@example.com".into(), "group:inner@example.com".into()];
    Arc::make_mut(&mut environment.iam).groups.extend([
        ("data@example.com".into(), data.into()),
        ("inner@example.com".into(), ["user:cho@example.com".into()].into()),
    ]);
    environment
}

#[test]
fn any_binding_replaces_stored_roles_and_voids_the_registration_role() {
    let environment = bound(&[("Viewer", "user:ben@example.com"), ("Op", "user:ben@example.com")]);
    assert_eq!(roles_of(&environment, &who("ben")), ["Op", "Viewer"]);
    assert_eq!(roles_of(&environment, &who("ana")), [""; 0]);
    assert_eq!(roles_of(&environment, &Who::NEWCOMER), [""; 0]);
    assert!(Engine::new(environment).find_person("ben@example.com").is_some());
    assert_eq!(roles_of(&bound(&[]), &who("ana")), ["Admin"]);
}

#[test]
fn a_role_that_does_not_exist_is_skipped_but_still_replaces() {
    assert_eq!(roles_of(&bound(&[("admin", "user:ana@example.com")]), &who("ana")), [""; 0]);
}

#[test]
fn only_what_googles_code_shows_to_match_is_certain() {
    let cases = [
        ("group:data@example.com", ["", "Op", "Op?"]),
        ("group:Data@example.com", ["", "Op?", "Op?"]),
        ("group:unlisted@example.com", ["Op?", "Op?", "Op?"]),
        ("user:Ana@example.com", ["Op?", "", ""]),
        ("serviceAccount:ana@example.com", ["Op?", "", ""]),
    ];
    for (member, expected) in cases {
        let environment = bound(&[("Op", member)]);
        let names = ["ana", "ben", "cho"];
        assert_eq!(names.map(|name| roles_of(&environment, &who(name)).concat()), expected);
    }
    let perhaps = bound(&[("Op", "group:unlisted@example.com")]);
    assert_eq!(ask(&perhaps, "ana", Ability::EditConnections), Unknown);
    assert_eq!(ask(&perhaps, "ana", Ability::ManageRoles), Deny);
}

#[test]
fn nobody_can_edit_users_but_roles_stay_editable() {
    let environment = bound(&[("Admin", "user:ana@example.com")]);
    assert_eq!(ask(&environment, "ana", Ability::ManageUsers), Deny);
    assert_eq!(ask(&environment, "ana", Ability::ManageRoles), Allow);
    let membership = Edit::Membership { email: email("ana"), role: "Op".into(), held: true };
    assert_eq!(refusal(&environment, membership), Some(Refusal::RoleBindings));
    assert_eq!(refusal(&environment, user("ben", &[])), Some(Refusal::RoleBindings));
    assert_eq!(refusal(&environment, Edit::RemoveUser { email: email("ana") }), None);
    assert_eq!(refusal(&environment, role("finance")), None);
}

#[test]
fn a_binding_matches_the_stored_e_mail_and_not_the_username() {
    for (member, expected) in [("user:zoe@example.com", "Op"), ("user:z@example.com", "")] {
        let mut environment = bound(&[("Op", member)]);
        let record =
            User { username: email("z").to_string().into(), ..User::pre_registered(email("zoe")) };
        environment.users.insert(record);
        assert_eq!(roles_of(&environment, &who("z")).concat(), expected, "{member}");
    }
}

#[test]
fn a_first_sign_in_names_no_registration_role() {
    let engine = Engine::new(bound(&[("Viewer", "user:ben@example.com")]));
    let story = rolecall::review::reasons::sign_in_story(engine.sign_in(&who("ben")));
    assert!(story.contains("bound to them") && !story.contains("Op"), "{story}");
}
