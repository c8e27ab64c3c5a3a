use crate::build::*;
use crate::findings::{engine, finding, fixed, plain};
use rolecall::engine::{self as rules, Question, Verdict};
use rolecall::export::Plan;
use rolecall::import::{self, Files, Options};
use rolecall::model::*;
use rolecall::workspace::Workspace;

fn commands(workspace: &Workspace) -> String {
    Plan::of(workspace).unwrap().commands_text()
}

/// #71795
#[test]
fn a_missing_role_shows_before_the_upload_and_is_created_first() {
    let naming = dag("load.py", map(&[("legal", &["can_read"]), ("team", &["can_read"])]));
    let workspace = plain("3.3.1", [role("team")]).edit([naming]).unwrap();
    let held = |workspace: &Workspace| {
        workspace.draft().environment.grants_on(&"load".into()).of("team").certain
    };
    let id = "unknown-role:load:legal";
    assert_eq!(
        finding(&workspace, id).message,
        "The access_control of load names legal, which does not exist."
    );
    assert_eq!(held(&workspace), DagRights::NONE);

    let after = fixed(&workspace, id);
    assert_eq!(held(&after), DagRight::Read.into());
    let commands = commands(&after);
    assert!(
        commands.find("roles create -- legal").unwrap() < commands.find("load.py").unwrap(),
        "{commands}"
    );
}

#[test]
fn add_perms_takes_the_role_first_and_the_resource_after_r() {
    let workspace =
        plain("2.11.1", [role("team")]).edit([grant("team", "can_create on DAG Runs")]).unwrap();
    let commands = commands(&workspace);
    assert!(commands.contains("roles add-perms -- team -a can_create -r 'DAG Runs'"), "{commands}");
}

/// #36128
#[test]
fn an_export_of_names_only_is_said_to_lack_the_permissions() {
    let mut files = Files::default();
    files.add("roles.json", br#"["team"]"#.to_vec());
    files.add("people.csv", b"email,roles\ncy@example.com,team\n".to_vec());
    let options = Options { release: Some(Release::V2_6), ..Options::default() };
    let workspace = import::read(files, options, &mut |_, _| {}).workspace.unwrap();
    let said = rules::assumptions(workspace.current());
    assert!(said.iter().any(|each| each.contains("known only by name")), "{said:?}");
    let question = Question::from(Ability::ReadConnections);
    assert_eq!(engine(&workspace).check(&who("cy"), &question), Verdict::Unknown);
}

/// #25734
#[test]
fn carrying_a_role_to_production_removes_what_it_no_longer_has() {
    let with = |permission| plain("2.11.1", [role("team"), grant("team", permission)]);
    let (production, staging) = (with("can_read on Connections"), with("can_read on Variables"));
    let edits = rules::edits_between(production.current(), staging.current());
    let commands = commands(&production.edit(edits).unwrap());
    assert!(commands.contains("roles del-perms -- team -a can_read -r Connections"), "{commands}");
    assert!(commands.contains("roles add-perms -- team -a can_read -r Variables"), "{commands}");
}
