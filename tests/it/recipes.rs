use crate::build::*;
use crate::findings::{EXAMPLE, altered, engine, ids, plain, teams};
use rolecall::change::recipes::{Input, Recipe};
use rolecall::check::{CheckReport, Prepared};
use rolecall::engine::{
    Question,
    Verdict::{self, Allow, Deny},
    Who,
};
use rolecall::model::{
    DagAbility::{Trigger, View},
    *,
};
use rolecall::workspace::Workspace;

/// How each question's label starts.
fn label(key: &str) -> &'static str {
    match key {
        "admins" => "Admins",
        "teams" => "Teams",
        "keep" => "Others who keep",
        "newcomers" | "role" | "roles" | "reader" => "Role",
        "team" => "Name",
        "members" => "Members",
        "dags" => "DAGs",
        "folder" => "Folder",
        "edits" => "They may also",
        "people" => "People",
        "person" => "Person",
        "let_in" => "Grant roles/composer.user",
        "broad" => "Also remove their IAM roles",
        "groups" => "Also remove their groups",
        _ => panic!("no question is called {key}"),
    }
}

/// Fills in a recipe's form. Questions that are not answered keep their first answers.
pub fn follow(
    workspace: &Workspace,
    id: &str,
    typed: &[(&'static str, &str)],
) -> Result<Prepared, String> {
    let engine = engine(workspace);
    let mut answers = (Recipe::named(id).unwrap().start)(&engine);
    for &(key, text) in typed {
        let mut fields = answers.fields(&engine).into_iter();
        match fields.find(|field| field.label.starts_with(label(key))).unwrap().input {
            Input::Line(answer) | Input::Lines(answer) | Input::One(_, answer) => {
                *answer = text.to_owned();
            }
            Input::Many(_, answer) => *answer = text.lines().map(str::to_owned).collect(),
            Input::Switch(answer) => *answer = !text.is_empty(),
        }
    }
    Ok(rolecall::check::prepare(&*answers, workspace, &engine)?)
}

fn may(prepared: &Prepared, name: &str, ability: DagAbility, dag: &str) -> Verdict {
    can(&prepared.workspace.draft().environment, name, ability, dag)
}

fn everyone_is_op(version: &str) -> Workspace {
    let dags = ["finance/payroll.py", "Data Science/churn.py"]
        .map(|file| dag(file, AccessControl::Absent));
    let people = ["root", "ana", "ben", "cy"].map(|name| user(name, &["Op"]));
    Workspace::new(environment(version, dags.into_iter().chain(people)))
}

const TEAMS: &str = "finance: ana@example.com\nData Science: ben@example.com, new@example.com";

#[test]
fn isolating_teams_leaves_no_error_on_any_version() {
    for release in Release::ALL {
        let workspace = everyone_is_op(&release.version().to_string());
        let done =
            follow(&workspace, "isolate", &[("admins", "root@example.com"), ("teams", TEAMS)])
                .unwrap();
        assert_eq!(ids(&done.workspace), [""; 0], "{release}");
        assert_eq!(done.expectations.len(), 3, "{release}: {:?}", done.notes);
        assert_eq!(CheckReport::new(&done.workspace, &engine(&done.workspace)).failures(), 0);
        let triggers = |dag| ["ana", "ben", "new", "cy"].map(|name| may(&done, name, Trigger, dag));
        assert_eq!(triggers("payroll"), [Allow, Deny, Deny, Deny], "{release}");
        assert_eq!(triggers("churn"), [Deny, Allow, Allow, Deny], "{release}");
        assert_eq!(done.notes, ["In no team, and so left without a folder: cy@example.com."]);
    }
}

#[test]
fn teams_are_read_as_they_are_pasted() {
    let edits = |teams| {
        let answers = [("admins", "Root <ROOT@example.com>"), ("teams", teams)];
        follow(&everyone_is_op("2.11.1"), "isolate", &answers)
            .map(|done| done.workspace.edits().to_vec())
    };
    for pasted in [
        "\u{feff}email,team\r\nana@example.com,finance\r\n\r\nben@example.com,\"Data Science\"\r\nnew@example.com,Data Science\r\n",
        "Team\tE-mail\nfinance\tAna@Example.com\nData Science\tBen B <ben@example.com>; new@example.com",
        "\u{feff}dags/finance/:ana@example.com\nData Science:ben@example.com new@example.com",
        "finance ana@example.com\nben@example.com new@example.com data science",
    ] {
        assert_eq!(edits(pasted), edits(TEAMS), "{pasted}");
    }
    assert!(
        edits("finanse: ana@example.com")
            .unwrap_err()
            .starts_with("line 1 of the teams names no folder")
    );
}

#[test]
fn those_who_keep_every_dag_are_left_alone_and_excused() {
    let answers = [("admins", "root@example.com"), ("teams", TEAMS), ("keep", "cy@example.com")];
    let done = follow(&everyone_is_op("2.11.1"), "isolate", &answers).unwrap();
    assert_eq!((may(&done, "cy", Trigger, "payroll"), done.expectations.len()), (Allow, 3));
}

#[test]
fn the_first_admins_on_airflow_1_turn_roles_on_and_lower_the_default() {
    let fresh = Workspace::new(environment("1.10.15", []));
    let done = follow(&fresh, "first-admins", &[("admins", "root@example.com")]).unwrap();
    let manages = |who| engine(&done.workspace).check(&who, &Question::from(Ability::ManageUsers));
    assert_eq!([manages(who("root")), manages(Who::NEWCOMER)], [Allow, Deny]);
    assert_eq!(ids(&done.workspace), [""; 0]);
}

#[test]
fn a_new_team_gets_its_role_and_its_dags() {
    let answers = [("team", "sales"), ("members", "cy@example.com"), ("dags", "campaigns")];
    let done = follow(&teams("2.11.1", []), "add-team", &answers).unwrap();
    assert_eq!(
        [may(&done, "cy", Trigger, "campaigns"), may(&done, "ben", View, "campaigns")],
        [Allow, Deny]
    );
    for name in ["Finance", "Viewer", "a/b", ""] {
        assert!(follow(&teams("2.11.1", []), "add-team", &[("team", name)]).is_err(), "{name}");
    }
    assert!(
        follow(&plain("2.11.1", []), "add-team", &answers).unwrap_err().contains("roles are off")
    );
}

#[test]
fn sharing_is_read_only_and_keeps_the_other_entries() {
    let audited = dag("finance/close.py", map(&[("auditors", &["can_read"])]));
    let workspace = teams("3.3.1", [audited, user("cy", &["UserNoDags", "auditors"])]);
    let answers = [("reader", "marketing"), ("folder", "finance")];
    let done = follow(&workspace, "share", &answers).unwrap();
    assert_eq!(
        [may(&done, "ben", View, "payroll"), may(&done, "ben", Trigger, "payroll")],
        [Allow, Deny]
    );
    assert_eq!((may(&done, "cy", View, "close"), done.expectations.len()), (Allow, 2));
    assert!(follow(&teams("1.10.15", []), "share", &answers).unwrap_err().contains("2.1.4"));
}

#[test]
fn dags_are_assigned_without_folders_on_any_version() {
    for release in Release::ALL {
        let dags = ["a.py", "b.py"].map(|file| dag(file, AccessControl::Absent));
        let answers =
            [("role", "ops"), ("dags", "a"), ("members", "cy@example.com"), ("edits", "yes")];
        let done =
            follow(&plain(&release.version().to_string(), dags), "assign-dags", &answers).unwrap();
        assert_eq!(
            [may(&done, "cy", Trigger, "a"), may(&done, "cy", View, "b")],
            [Allow, Deny],
            "{release}"
        );
    }
}

#[test]
fn pre_registering_grants_iam_only_when_asked() {
    let example = Workspace::from_json(EXAMPLE).unwrap();
    let with = |people, let_in| {
        follow(
            &example,
            "pre-register",
            &[("people", people), ("roles", "UserNoDags\nml"), ("let_in", let_in)],
        )
    };
    let kept_out = with("new@example.com", "").unwrap();
    assert_eq!(may(&kept_out, "new", View, "churn_scoring"), Deny);
    assert!(kept_out.notes[0].starts_with("IAM keeps new@example.com out"));
    assert_eq!(may(&with("new@example.com", "yes").unwrap(), "new", View, "churn_scoring"), Allow);
    assert_eq!(
        may(&with("data-team@example.com", "").unwrap(), "victor", View, "churn_scoring"),
        Allow
    );
    assert!(with("group:other@example.com", "").unwrap_err().contains("is a group"));
}

#[test]
fn offboarding_removes_no_group_binding_and_no_broad_role_by_default() {
    let own =
        ["roles/composer.user", "roles/editor"].map(|role| binding(role, "user:ana@example.com"));
    let edits = own.clone().map(|binding| Edit::IamBinding { binding, held: true });
    let workspace = Workspace::from_json(EXAMPLE).unwrap().edit(edits).unwrap().applied();
    let removed = |done: &Prepared| -> Vec<_> {
        let kept = &done.workspace.draft().environment.iam.bindings;
        workspace.current().iam.bindings.difference(kept).cloned().collect()
    };
    let done = follow(&workspace, "offboard", &[("person", "ana@example.com")]).unwrap();
    assert_eq!((removed(&done), may(&done, "ana", View, "fx_rates")), (own[..1].to_vec(), Deny));
    assert!(
        done.notes
            .iter()
            .any(|note| note.contains("roles/editor") && note.contains("other products"))
    );
    assert!(done.notes.iter().any(|note| note.contains("take them out of the group")));

    let wider = |switch| {
        removed(
            &follow(&workspace, "offboard", &[("person", "ana@example.com"), (switch, "yes")])
                .unwrap(),
        )
    };
    assert_eq!(wider("broad"), own);
    assert!(
        wider("groups").contains(&binding("roles/composer.user", "group:data-team@example.com"))
    );
}

fn roles_of(prepared: &Prepared, name: &str) -> String {
    let user = prepared.workspace.draft().environment.users.get(&email(name)).unwrap();
    user.roles.iter().map(|role| &**role).collect::<Vec<_>>().join(", ")
}

fn isolated(teams: &str) -> Result<Prepared, String> {
    follow(
        &everyone_is_op("2.11.1"),
        "isolate",
        &[("admins", "root@example.com"), ("teams", teams)],
    )
}

#[test]
fn two_teams_on_one_line_each_get_their_own_people() {
    for line in [
        "finance: ana@example.com; Data Science: ben@example.com",
        "finance:ana@example.com Data Science:ben@example.com.",
        "finance: Data Science <ana@example.com>, Data Science: Ben <ben@example.com>",
    ] {
        let done = isolated(line).unwrap();
        assert_eq!(roles_of(&done, "ana"), "UserNoDags, finance", "{line}");
        assert_eq!(roles_of(&done, "ben"), "Data Science, UserNoDags", "{line}");
    }
}

#[test]
fn every_folder_on_a_line_counts() {
    let workspace = teams("2.11.1", []);
    for line in [
        "finance, marketing: cy@example.com",
        "finance marketing: cy@example.com",
        "finance and marketing:cy@example.com",
        "cy@example.com: finance marketing",
        "Cy Young\tcy@example.com\tfinance\tMarketing",
    ] {
        let done = follow(&workspace, "isolate", &[("teams", line)]).unwrap();
        assert_eq!(roles_of(&done, "cy"), "UserNoDags, finance, marketing", "{line}");
    }
}

#[test]
fn a_line_of_teams_is_never_guessed() {
    for (line, complaint) in [
        ("finance ana@example.com Data Science ben@example.com", "two ways"),
        ("ana@example.com, finance, ben@example.com, Data Science", "two ways"),
        ("finance: ana@example.com, Data Science", "two ways"),
        ("finance: ana@example.com; Data Sience: ben@example.com", "\"Data Sience\" is neither"),
        ("ana@example.com\tfinance\tMarketng", "\"Marketng\" is neither"),
        ("finance\tana@example.com\tben@example.com", "several columns"),
        ("team,email,manager\nfinance,ana@example.com,ben@example.com", "several columns"),
        ("finance: ana.example.com", "\"ana.example.com\" is neither"),
    ] {
        let refusal = isolated(line).map(|_| ()).unwrap_err();
        assert!(refusal.contains(complaint), "{line}: {refusal}");
    }
}

#[test]
fn someone_who_never_signed_in_keeps_every_dag_too() {
    let answers = [("admins", "root@example.com"), ("teams", TEAMS), ("keep", "di@example.com")];
    let done = follow(&everyone_is_op("2.11.1"), "isolate", &answers).unwrap();
    assert_eq!((may(&done, "di", Trigger, "payroll"), &*roles_of(&done, "di")), (Allow, "Op"));

    let done = follow(&teams("2.11.1", []), "isolate", &[("keep", "di@example.com")]).unwrap();
    assert_eq!(
        done.notes,
        ["Listed to keep every DAG, but with no global role today: di@example.com."]
    );
}

#[test]
fn on_airflow_3_both_registration_keys_are_written() {
    let answers = [("admins", "root@example.com"), ("newcomers", "Public")];
    let done = follow(&everyone_is_op("3.3.1"), "first-admins", &answers).unwrap();
    for key in ["webserver-rbac_user_registration_role", "api-rbac_user_registration_role"] {
        assert_eq!(&*done.workspace.draft().environment.overrides[key], "Public");
    }
}

/// Ana has this role on the project through `member`, and is in leads, which is in ops.
fn ana_administers_as(member: &str, role: &str) -> Workspace {
    altered(&teams("2.11.1", []), |environment| {
        let group = |name: &str, member: &str| (name.into(), [member.into()].into());
        environment.iam = std::sync::Arc::new(Iam {
            project_known: true,
            bucket_known: true,
            ancestors_known: true,
            bindings: [binding(role, member)].into(),
            groups: [
                group("ops@example.com", "group:leads@example.com"),
                group("leads@example.com", "user:Ana@example.com"),
                group("chess@example.com", "user:ana@example.com"),
            ]
            .into(),
            ..Iam::default()
        });
    })
}

#[test]
fn offboarding_leaves_the_group_that_gives_rights_and_expects_no_way_around() {
    let workspace = ana_administers_as("group:ops@example.com", "roles/composer.admin");
    let done = follow(&workspace, "offboard", &[("person", "ana@example.com")]).unwrap();
    let left: Vec<_> =
        done.edits.iter().filter(|edit| matches!(edit, Edit::GroupMember { .. })).collect();
    let (group, member) = ("leads@example.com".into(), "user:Ana@example.com".into());
    assert_eq!(left, [&Edit::GroupMember { group, member, held: false }]);
    assert_eq!(done.expectations.len(), 1 + Detour::ALL.len());

    let failed =
        |workspace: &Workspace| CheckReport::new(workspace, &engine(workspace)).failed().count();
    assert_eq!(failed(&done.workspace), 0);
    assert!(failed(&done.workspace.revert(|edit| matches!(edit, Edit::GroupMember { .. }))) > 0);
}

#[test]
fn a_way_around_that_offboarding_leaves_open_fails_the_check() {
    let workspace = ana_administers_as("user:ana@example.com", "roles/editor");
    let done = follow(&workspace, "offboard", &[("person", "ana@example.com")]).unwrap();
    assert!(CheckReport::new(&done.workspace, &engine(&done.workspace)).failed().count() > 0);
}

#[test]
fn someone_who_is_moved_to_another_line_leaves_their_team() {
    let with = |lines| follow(&teams("2.11.1", []), "isolate", &[("teams", lines)]).unwrap();
    let moved = with("finance:\nmarketing: ben@example.com, ana@example.com");
    assert_eq!(roles_of(&moved, "ana"), "UserNoDags, marketing");
    assert_eq!(roles_of(&with("marketing: ben@example.com"), "ana"), "UserNoDags, finance");
}

#[test]
fn offboarding_past_a_group_that_is_not_listed_fails_the_check() {
    let workspace = ana_administers_as("group:unlisted@example.com", "roles/composer.admin");
    let done = follow(&workspace, "offboard", &[("person", "ana@example.com")]).unwrap();
    assert!(CheckReport::new(&done.workspace, &engine(&done.workspace)).failed().count() > 0);
}

#[test]
fn isolating_starts_an_empty_team_with_the_group_of_its_name() {
    let prepared = follow(&crate::overview::company(), "isolate", &[]).unwrap();
    assert_eq!(may(&prepared, "ana.kim", Trigger, "ads_daily"), Allow);
    assert_eq!(may(&prepared, "ana.kim", View, "tax_daily"), Deny);
}
