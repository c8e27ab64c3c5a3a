use super::{asks, missing};
use crate::build::*;
use crate::findings::{all, altered, engine, finding, fixed};
use rolecall::change::settings::register_as;
use rolecall::engine::Verdict::{Allow, Deny};
use rolecall::engine::{Settings, Who};
use rolecall::model::*;
use rolecall::workspace::Workspace;
use std::sync::Arc;

#[test]
fn user_no_dags_without_per_folder_roles_locks_newcomers_out() {
    let fresh = environment("2.11.1", [dag("finance/load.py", AccessControl::Absent)]);
    let workspace = Workspace::new(fresh.clone())
        .edit(register_as(&Settings::of(&fresh), "UserNoDags"))
        .unwrap();
    assert_eq!(
        missing(&workspace, &Who::NEWCOMER, &asks(DagAbility::View, "load"))[0],
        "Cannot register"
    );

    let id = "missing-registration-role:new:UserNoDags";
    let message = finding(&workspace, id).message;
    assert!(
        message.starts_with("Someone new is locked out.") && message.ends_with("they are off."),
        "{message}"
    );
    let after = engine(&fixed(&workspace, id));
    assert_eq!(after.check(&Who::NEWCOMER, &Ability::OpenUi.into()), Allow);
    assert_eq!(after.check(&Who::NEWCOMER, &asks(DagAbility::List, "load")), Deny);
}

#[test]
fn a_deleted_person_comes_back_as_op_unless_iam_or_public_keeps_them_out() {
    let entry = binding("roles/composer.user", "user:cy@example.com");
    let start = Workspace::new(environment(
        "2.11.1",
        [dag("load.py", AccessControl::Absent), user("cy", &["Viewer"])],
    ));
    let iam = Iam {
        project_known: true,
        ancestors_known: true,
        bindings: [entry.clone()].into(),
        ..Iam::default()
    };
    let workspace = altered(&start, |environment| environment.iam = Arc::new(iam));
    let deleted = workspace.edit([Edit::RemoveUser { email: email("cy") }]).unwrap();
    let may =
        |workspace: &Workspace, ability| can(&workspace.draft().environment, "cy", ability, "load");
    assert_eq!([&workspace, &deleted].map(|each| may(each, DagAbility::Trigger)), [Deny, Allow]);

    let id = "deleted-user-returns:cy@example.com";
    assert_eq!(
        finding(&deleted, id).message,
        "The draft deletes cy@example.com, who will pass IAM and come back as Op."
    );
    let without_iam = deleted.edit([Edit::IamBinding { binding: entry, held: false }]).unwrap();
    for kept_out in [fixed(&deleted, id), without_iam] {
        assert_eq!(may(&kept_out, DagAbility::List), Deny);
        assert!(all(&kept_out).iter().all(|finding| *finding.id != *id));
    }
}
