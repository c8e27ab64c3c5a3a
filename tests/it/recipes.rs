use crate::build::*;
use crate::findings::{EXAMPLE, engine, ids, plain, teams};
use rolecall::change::recipes::Recipe;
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

/// Questions that are not answered keep their first answers.
pub fn follow(
    workspace: &Workspace,
    id: &str,
    answers: &[(&'static str, &str)],
) -> Result<Prepared, String> {
    let (recipe, engine) = (Recipe::named(id).unwrap(), engine(workspace));
    let defaults = (recipe.fields)(&engine).into_iter().map(|field| (field.key, field.default));
    let answers = defaults.chain(answers.iter().map(|&(key, text)| (key, text.to_owned())));
    rolecall::check::prepare(recipe, workspace, &engine, &answers.collect())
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
