//! What the autosave stores, and what a form makes of another tab's changes.

use super::{engine, example};
use crate::build::*;
use rolecall::change;
use rolecall::workspace::Workspace;

#[test]
fn the_autosaves_two_parts_give_the_workspace_back() {
    let workspace =
        example().edit([role("new")]).unwrap().accept(&["finding".into()], "on purpose");
    let joined = Workspace::join_json(&workspace.current_json(), &workspace.json_besides_current());
    assert_eq!(Workspace::from_json(&joined).unwrap().to_json(), workspace.to_json());
}

#[test]
fn adding_someone_clashes_with_their_deletion_since_the_form_opened() {
    let opened = example();
    let clashes = |deleted, added| {
        let deletion = change::people::remove(&engine(&opened), &[email(deleted)]);
        let later = opened.edit(deletion.edits).unwrap();
        let roles = ["ml".into()].into();
        let addition = change::people::pre_register(&engine(&later), &email(added), &roles, false);
        opened.differs_on(&later, &addition.unwrap().edits)
    };
    assert!(clashes("ana", "ana"));
    assert!(!clashes("ana", "ben"));
    assert!(!clashes("ana", "newcomer"));
}
