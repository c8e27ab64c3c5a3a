//! What the People screen lists, and the edits that its buttons make.

use super::{engine, example};
use crate::build::*;
use rolecall::change;
use rolecall::engine::{Engine, Verdict};
use rolecall::model::*;
use rolecall::present::people::{Filter, deletion::Deletion, groups::Memberships};
use rolecall::workspace::Workspace;

#[test]
fn someone_who_never_signed_in_keeps_the_registration_role_when_given_another() {
    let workspace = example();
    let edited = workspace
        .edit(change::people::set_role(&engine(&workspace), &[email("zoe")], "ml", true).edits)
        .unwrap();
    let zoe = edited.draft().environment.users.get("zoe@example.com").unwrap();
    assert_eq!(zoe.roles, ["UserNoDags".into(), "ml".into()].into());
}

#[test]
fn a_new_person_outlasts_a_folder_role_that_leaves_the_draft() {
    let workspace = example().edit(change::dags::add("leads", "sales").edits).unwrap();
    let roles = ["UserNoDags".into(), "sales".into()].into();
    let added = change::people::pre_register(&engine(&workspace), "Sol@Example.com", &roles, false)
        .unwrap();
    let workspace = workspace
        .edit(added.edits)
        .unwrap()
        .edit(change::dags::remove(&["leads".into()]).edits)
        .unwrap();
    let sol = workspace.draft().environment.users.get("sol@example.com").unwrap();
    assert_eq!(sol.roles, ["UserNoDags".into()].into());
}

#[test]
fn a_group_is_not_pre_registered() {
    let refusal = change::people::pre_register(
        &engine(&example()),
        "group:unlisted@example.com",
        &["ml".into()].into(),
        false,
    );
    assert!(refusal.unwrap_err().to_string().contains("is a group"));
}

#[test]
fn the_add_people_dialog_does_what_the_recipe_does() {
    let workspace = example();
    let list = "data-team@example.com, victor@example.com, new@example.com";
    let added =
        change::people::pre_register(&engine(&workspace), list, &["ml".into()].into(), true);
    let by_dialog = workspace.edit(added.unwrap().edits).unwrap();
    let answers = [("people", list), ("roles", "ml"), ("let_in", "yes")];
    let by_recipe = crate::recipes::follow(&workspace, "pre-register", &answers).unwrap();
    let environment = &by_dialog.draft().environment;
    assert_eq!(*environment, by_recipe.workspace.draft().environment);
    assert!(!environment.users.contains("data-team@example.com"));
    assert_eq!(
        environment.users.get("victor@example.com").unwrap().account(),
        Account::PreRegistered
    );
}

#[test]
fn deleting_names_the_people_and_the_worse_role_that_they_may_come_back_with() {
    let deletion = Deletion::new(&engine(&example()), vec![email("ana"), email("zoe")]);
    assert_eq!(deletion.people, [email("ana")]);
    assert_eq!(deletion.skipped.unwrap(), "There is no record to delete for zoe@example.com.");
    assert!(deletion.warning.contains("comes back as Op if they call the REST API first"));

    let rest = setting("api-composer_auth_user_registration_role", "Viewer");
    let engine = Engine::new(environment("2.11.2", [rest]));
    assert!(Deletion::new(&engine, Vec::new()).warning.contains("comes back as Op."));
}

#[test]
fn people_are_filtered_by_a_group_with_the_groups_inside_it() {
    let engine = engine(
        &Workspace::from_json(include_str!("../../../src/bin/web/assets/company.json")).unwrap(),
    );
    let within =
        |name| Filter { group: format!("{name}@example.com"), ..Filter::default() }.people(&engine);
    let mut teams = [within("analytics"), within("ml"), within("platform")].concat();
    teams.sort();
    assert_eq!((within("engineering"), within("ml").len()), (teams, 45));
    assert_eq!(Memberships::new(&engine).short(&within("ml")[0]), "ml");
}

#[test]
fn with_role_bindings_a_role_is_given_and_taken_in_those() {
    let workspace = crate::findings::altered(&example(), |environment| {
        let members = vec!["group:data-team@example.com".into()];
        environment.role_bindings = vec![RoleBinding { role: "Viewer".into(), members }];
    });
    let set = |workspace: &Workspace, role, held| {
        let proposal =
            change::people::try_set_role(&engine(workspace), &[email("ana")], role, held);
        proposal.map(|proposal| workspace.edit(proposal.edits).unwrap())
    };
    let given = set(&workspace, "Op", true).unwrap();
    assert!(engine(&given).roles_of(&who("ana")).contains(&(&"Op".into(), Verdict::Allow)));
    assert_eq!(set(&given, "Op", false).unwrap().edits(), []);
    assert!(matches!(set(&given, "Viewer", false), Err(change::ChangeError::BoundToGroup { .. })));

    let gone =
        crate::recipes::follow(&given.applied(), "offboard", &[("person", "ana@example.com")]);
    assert_eq!(engine(&gone.unwrap().workspace).roles_of(&who("ana")), []);
}
