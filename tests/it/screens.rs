//! What the People, Roles, DAGs and Settings screens list, and the edits that their buttons make.

use crate::build::*;
use rolecall::change;
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::*;
use rolecall::present::{
    dags::{self, tree, who_can::WhoCanOnDags},
    people::{Filter, deletion::Deletion, groups::Memberships},
    roles,
    route::Param,
    settings,
};
use rolecall::text::{
    pasted,
    query::{Query, Shortlist},
};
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
            let answers = WhoCanOnDags::new(&engine, inside.clone(), ability);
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
        pasted::addresses(text).unwrap(),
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
        "group:unlisted@example.com",
        &["ml".into()].into(),
        false,
    );
    assert!(refusal.unwrap_err().to_string().contains("is a group"));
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
fn a_pasted_list_loses_what_is_no_part_of_an_address() {
    for text in [
        "jo@example.com. \u{200b}al@exam\u{200b}ple.com\u{feff}",
        "Name\tE-mail\r\nJoanna Díaz\tjo@example.com\tSales\r\n李明\tal@example.com\r\n",
        "Jo Díaz,jo@example.com\n\"Al Li\",\"al@example.com\"",
        "To: jo@example.com and al@example.com!",
        "- jo@example.com (Jo)\n2. “al@example.com”",
        "jo@example.com Al Li <al@example.com>",
        "Díaz, Jo <jo@example.com>; Li, Al <al@example.com>",
        "jo@example.com\tal@example.com",
        "Name\tEmail\tManager\nJo\tjo@example.com\tben@example.com\nAl\tal@example.com\t",
        "Manager,E-mail\nben@example.com,jo@example.com\nben@example.com,al@example.com",
    ] {
        assert_eq!(
            pasted::addresses(text).unwrap(),
            ["jo@example.com", "al@example.com"],
            "{text}"
        );
    }
}

#[test]
fn a_mistyped_address_in_a_list_is_refused_and_not_skipped() {
    let engine = engine(&example());
    for text in ["jo, al@example.com", "jo.example.com\tal@example.com", "al@example.com\nJo\tjo"] {
        let added = change::people::pre_register(&engine, text, &["ml".into()].into(), false);
        assert!(matches!(added, Err(change::ChangeError::Name(_))), "{text}");
    }
}

#[test]
fn a_groups_members_and_a_bindings_member_are_read_like_any_list() {
    let environment = example().draft().environment.clone();
    let text = "Jo\tjo@example.com.\ngroup:ops@example.com\ndomain:example.com";
    let members = ["user:jo@example.com", "group:ops@example.com", "domain:example.com"];
    assert_eq!(
        change::iam::group_fact(&engine(&example()), "g@example.com", text, true).unwrap(),
        Fact::Group {
            group: "g@example.com".into(),
            members: Some(members.map(Into::into).into())
        }
    );
    let bound =
        change::iam::add_binding(&environment, "Jo <jo@example.com>", "roles/x", Scope::Project);
    assert_eq!(bound.unwrap().label, "Granted roles/x to user:jo@example.com");
}

#[test]
fn typed_text_is_taken_only_for_the_choice_that_it_names() {
    let taken = |files: &[&str], text| {
        let edits = files.iter().map(|file| dag(file, AccessControl::Absent));
        let choices = dags::destinations(&Engine::new(environment("2.11.2", edits)));
        let list = Shortlist::new(&choices, text, true);
        list.is_certain.then(|| list.choices[0].value.clone())
    };
    let both = ["corp_finance/a.py", "finance/b.py", "finance/tax/c.py"];
    for text in ["finance", "dags/finance", " Finance\u{200b}"] {
        assert_eq!(taken(&both, text).as_deref(), Some("dags/finance"));
    }
    assert_eq!(taken(&both, "fin"), None);
    assert_eq!(taken(&both, "tax"), None);
    assert_eq!(taken(&both[..1], "finance"), None);
    assert_eq!(taken(&both, "sales").as_deref(), Some("sales"));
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
fn deleting_the_newcomers_role_has_a_warning() {
    let rest = setting("api-composer_auth_user_registration_role", "guests");
    let engine = Engine::new(environment("2.11.2", [role("guests"), role("other"), rest]));
    assert!(roles::deletion_warning(&engine, "guests").unwrap().contains("nobody new can sign in"));
    assert_eq!(roles::deletion_warning(&engine, "other"), None);
}

#[test]
fn open_lines_are_settled_together_and_a_dag_may_be_said_not_to_exist() {
    use change::dags::{Defines, settle};
    let place = |line, id| {
        let json = format!(
            r#"{{"file": "a/x.py", "line": {line}, "cause": "may_not_exist", "id": "{id}"}}"#
        );
        serde_json::from_str::<UnnamedDag>(&json).unwrap()
    };
    let mut environment = environment("2.11.2", []);
    environment.unnamed_dags =
        vec![place(1, "maybe"), place(2, "sales_*"), place(2, "eu"), place(3, "*")];
    let lines = dags::unknowns::open_lines(&environment);
    assert_eq!(lines.iter().map(|line| line.ids.len()).collect::<Vec<_>>(), [1, 0, 0]);

    let answers = [Defines::NoDag, Defines::Dags("sales_1, eu\r\neu".into()), Defines::NotKnown];
    let facts = lines
        .iter()
        .zip(&answers)
        .filter_map(|(at, answer)| settle(&at.file, at.line, answer).unwrap());
    let settled = Workspace::new(environment).learn_all(facts).unwrap();
    let ids: Vec<_> = settled.current().dags.iter().map(|dag| &*dag.id).collect();
    assert_eq!(ids, ["eu", "sales_1"]);
    assert_eq!(settled.current().unnamed_dags, [place(3, "*")]);
    assert!(settle(&lines[0].file, 1, &Defines::Dags(" ".into())).is_err());
}

#[test]
fn people_are_filtered_by_a_group_with_the_groups_inside_it() {
    let engine = engine(
        &Workspace::from_json(include_str!("../../src/bin/web/assets/company.json")).unwrap(),
    );
    let within =
        |name| Filter { group: format!("{name}@example.com"), ..Filter::default() }.people(&engine);
    let mut teams = [within("analytics"), within("ml"), within("platform")].concat();
    teams.sort();
    assert_eq!((within("engineering"), within("ml").len()), (teams, 45));
    assert_eq!(Memberships::new(&engine).short(&within("ml")[0]), "ml");
}

#[test]
fn an_expectation_can_be_about_a_group() {
    use rolecall::present::expectations::Form;
    let engine = engine(&example());
    let picked = Shortlist::new(&Form::audiences(&engine), "data-team@example.com", false);
    let form = Form { who: vec![picked.choices[0].value.clone()], ..Form::default() };
    assert_eq!(
        form.expectation(&engine).unwrap().who,
        [Audience::Group("data-team@example.com".into())]
    );
}

#[test]
fn the_teams_screen_edits_a_list_where_this_environment_gets_it_from() {
    use change::teams::{Roster, add_members};
    let engine = engine(&example());
    let text = "admins: [omar@example.com]\nteams:\n  ml: {members: [ana@example.com]}\nenvironments:\n  example:\n    admins: [ana@example.com]\n";
    let mut policy = rolecall::import::policy::PolicyFile::read(text).unwrap().policy;
    let members = Roster::Members("ml".into());
    for roster in [&Roster::Admins, &members] {
        add_members(&mut policy, &engine, roster, "Ana <ana@example.com>, data-team@example.com")
            .unwrap();
    }
    let both = ["user:ana@example.com", "group:data-team@example.com"].map(MemberId::from);
    assert_eq!(Roster::Admins.of(&policy).unwrap(), ["user:omar@example.com".into()]);
    assert_eq!(Roster::Admins.of(&policy.environments["example"]).unwrap(), both);
    assert_eq!(members.of(&policy).unwrap(), both);
    assert!(add_members(&mut policy, &engine, &members, "domain:example.com").is_err());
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

#[test]
fn a_row_with_two_columns_of_addresses_is_refused() {
    for text in [
        "Zoe\tzoe@example.com\tben@example.com",
        "Zoe,zoe@example.com,ben@example.com",
        "zoe@example.com\tben@example.com\nal@example.com\tben@example.com",
        "Email,Manager's email\nzoe@example.com,ben@example.com",
    ] {
        assert!(pasted::addresses(text).is_err(), "{text}");
    }
}

#[test]
fn a_new_address_in_a_group_is_not_taken_for_a_person_unasked() {
    let listed = |text| change::iam::group_fact(&engine(&example()), "g@example.com", text, false);
    assert!(listed("ana@example.com, user:new@example.com, group:sre@example.com").is_ok());
    assert_eq!(
        listed("ana@example.com, sre@example.com"),
        Err(change::ChangeError::PersonOrGroup(vec!["sre@example.com".into()]))
    );
}

#[test]
fn a_new_dags_folder_is_spelt_as_the_one_that_exists() {
    let spelt = |typed| change::dags::as_spelt(example().current(), typed);
    assert_eq!(
        ["Finance", "dags/FINANCE/New", "Sales", ""].map(spelt),
        ["finance", "finance/New", "Sales", ""]
    );
}

#[test]
fn changing_the_policy_takes_back_only_what_was_drafted_from_it() {
    use change::{policy, teams};
    let own = example().edit([role("mine")]).unwrap();
    let (engine, roster) = (engine(&own), teams::Roster::Members("finance".into()));
    let first = policy::first_policy(&engine);
    let mut mistyped = first.clone();
    teams::add_members(&mut mistyped, &engine, &roster, "typo@example.com").unwrap();
    let today = "2027-01-04".parse().unwrap();
    let proposal = policy::compile(&mistyped, &engine, today).unwrap().proposal();
    let drafted = teams::with_policy(&own, mistyped).edit(proposal.edits).unwrap();
    let drafted = drafted.attributed_to(&proposal.label, &own);
    assert!(drafted.draft().environment.users.contains("typo@example.com"));
    assert_eq!(teams::with_policy(&drafted, first).edits(), [role("mine")]);
}
