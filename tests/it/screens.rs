//! What the People, Roles, DAGs and Settings screens list, and the edits that their buttons make.

use crate::build::*;
use rolecall::change;
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::*;
use rolecall::present::{
    dags::{self, tree, who_can::WhoCan},
    people::Filter,
    roles,
    route::Param,
    settings,
};
use rolecall::text::{pasted, query::Query};
use rolecall::workspace::Workspace;

fn example() -> Workspace {
    Workspace::from_json(include_str!("../../src/bin/web/assets/example.json")).unwrap()
}

fn engine(workspace: &Workspace) -> Engine {
    Engine::new(workspace.draft().environment.clone())
}

#[test]
fn who_can_on_a_folder_agrees_with_single_checks() {
    let engine = engine(&example());
    let environment = engine.environment();
    for folder in ["", "finance", "finance/tax", "marketing", "platform"] {
        let inside = dags::inside(environment, folder);
        assert!(!inside.is_empty());
        for ability in DagAbility::ALL {
            let answers = WhoCan::new(&engine, inside.clone(), ability);
            for who in engine.newcomers().chain(engine.people().iter().map(|person| person.who())) {
                let on = |dag: &str| engine.check(&who, &Question::Dag(ability, dag.into()));
                let best = inside.iter().map(|&at| on(&environment.dags.at(at).unwrap().id)).max();
                let holder = answers.holders.iter().find(|holder| holder.who == who);
                let linked =
                    holder.map(|holder| on(answers.why(&engine, holder).param(Param::Dag)));
                assert_eq!(
                    holder.map(|holder| holder.verdict()),
                    best.filter(|best| *best != Verdict::Deny)
                );
                assert_eq!(linked, holder.map(|holder| holder.verdict()));
            }
        }
    }
}

#[test]
fn the_tree_lists_subfolders_first_and_a_search_opens_them() {
    let files = ["a/b/deep.py", "a/own.py", "a-b/other.py", "top.py"];
    let environment = environment("2.11.2", files.map(|file| dag(file, AccessControl::Absent)));
    let mut openness = tree::Openness::default();
    let rows = |query: &str, openness: &tree::Openness| {
        let line = |row: tree::Row| match row.node {
            tree::Node::Folder { path, dags, .. } => format!("{} {path}/ {dags}", row.depth),
            tree::Node::Dag(id) => format!("{} {id}", row.depth),
        };
        tree::rows(&environment, &Query::new(query), openness)
            .into_iter()
            .map(line)
            .collect::<Vec<_>>()
    };
    let all = ["0 / 4", "1 a/ 2", "2 a/b/ 1", "3 deep", "2 own", "1 a-b/ 1", "2 other", "1 top"];
    assert_eq!(rows("", &openness), all);
    openness.set("a", false);
    assert_eq!(rows("", &openness), ["0 / 4", "1 a/ 2", "1 a-b/ 1", "2 other", "1 top"]);
    assert_eq!(rows("DEEP", &openness), ["0 / 1", "1 a/ 1", "2 a/b/ 1", "3 deep"]);
    assert_eq!(dags::inside(&environment, "a").len(), 2);
}

#[test]
fn folders_and_buckets_are_taken_as_people_copy_them() {
    for typed in ["finance/tax", " /finance/tax/ ", "dags/finance/tax", "gs://b/dags/finance/tax/"]
    {
        assert_eq!(change::dags::below_dags(typed), "finance/tax");
    }
    let Fact::Address(address) =
        settings::address_fact([" p ", "l", "n", "gs://b/dags"].map(String::from))
    else {
        panic!()
    };
    assert_eq!((&*address.project, &*address.bucket), ("p", "b"));
}

#[test]
fn addresses_are_taken_from_lists_and_mail_headers() {
    let text = "\"Silva, Ana\" <ana@example.com>; Ben <mailto:ben@example.com>\r\n\r\nchie@example.com,\t'dan@example.com'";
    assert_eq!(
        pasted::addresses(text),
        ["ana", "ben", "chie", "dan"].map(|name| format!("{name}@example.com"))
    );
}

#[test]
fn a_roles_count_is_its_list_of_members() {
    let engine = engine(&example());
    let roles = roles::list(&engine, &Query::default());
    assert!(roles.contains(&("finance".into(), 5)));
    for (role, members) in roles {
        assert_eq!(
            Filter { role: role.to_string(), ..Filter::default() }.people(&engine).len(),
            members
        );
    }
}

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
        "data-team@example.com",
        &["ml".into()].into(),
        false,
    );
    assert!(refusal.unwrap_err().contains("is a group"));
}

#[test]
fn the_grid_offers_every_permission_of_every_version() {
    for release in Release::ALL {
        let engine = Engine::new(rolecall::engine::fresh(release));
        let grid = roles::Grid::new(&engine, "Public", &Query::default(), false);
        let mut offered: Vec<_> = grid
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().flatten().chain(&row.others))
            .collect();
        offered.sort();
        assert_eq!(offered, engine.catalog().assignable().collect::<Vec<_>>(), "{release}");
    }
}

#[test]
fn the_autosaves_two_parts_give_the_workspace_back() {
    let workspace =
        example().edit([role("new")]).unwrap().accept(&["finding".into()], "on purpose");
    let joined = Workspace::join_json(&workspace.current_json(), &workspace.json_besides_current());
    assert_eq!(Workspace::from_json(&joined).unwrap().to_json(), workspace.to_json());
}
