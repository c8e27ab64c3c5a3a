use super::*;
use rolecall::engine::Verdict;

fn folder_of(workspace: &Workspace, dag: &str) -> String {
    workspace.draft().environment.dags.get(dag).unwrap().folder().unwrap().to_owned()
}

#[test]
fn folders_with_the_wrong_name_are_renamed() {
    let long = "x".repeat(65);
    for (folder, id, renamed) in [
        ("UserNoDags", "folder-named-like-built-in", "usernodags_team"),
        (&long, "folder-too-long", &long[..64]),
        ("Finance", "folder-case", "finance"),
    ] {
        let workspace =
            teams("2.11.1", [dag(&format!("{folder}/eu/close.py"), AccessControl::Absent)]);
        let id = format!("{id}:{folder}");
        assert_eq!(ids(&workspace), [&*id]);
        let after = fixed(&workspace, &id);
        assert_eq!((folder_of(&after, "close"), ids(&after)), (renamed.to_owned(), vec![]));
    }
}

#[test]
fn folder_names_mean_nothing_while_per_folder_roles_are_off() {
    let dags = ["Viewer/a.py", "b.py"].map(|file| dag(file, AccessControl::Absent));
    assert_eq!(ids(&plain("2.11.1", dags)), [""; 0]);
}

#[test]
fn a_top_level_dag_is_reported_unless_it_names_a_role_or_is_composers() {
    let dags = [
        dag("stray.py", AccessControl::Absent),
        dag("airflow_monitoring.py", AccessControl::Absent),
        dag("shared.py", map(&[("finance", &["can_read"])])),
    ];
    assert_eq!(ids(&teams("2.11.1", dags)), ["top-level-dag:stray"]);
}

#[test]
fn one_id_in_two_files() {
    let workspace = altered(&teams("2.11.1", []), |environment| {
        environment.dags.get_mut("payroll").unwrap().also_in.push("marketing/copy.py".into());
    });
    assert_eq!(
        finding(&workspace, "duplicate-dag-id:payroll").message,
        "payroll is defined in dags/finance/payroll.py and dags/marketing/copy.py."
    );
}

#[test]
fn a_misspelt_role_is_an_error_and_a_merely_empty_one_a_warning() {
    let naming = |name| {
        let teams =
            teams("2.11.1", [role("team_1"), role("team_a"), user("cy", &["team_1", "team_a"])]);
        teams.edit([dag("marketing/report.py", map(&[(name, &["can_read"])]))]).unwrap()
    };
    for name in ["finanse", "Finance", "finace", "fianance", "fniance", "fin-ance"] {
        let id = format!("unknown-role:report:{name}");
        assert_eq!(finding(&naming(name), &id).severity, Severity::Error, "{name}");
        let after = fixed(&naming(name), &id);
        assert_eq!(
            can(&after.draft().environment, "ana", DagAbility::View, "report"),
            Verdict::Allow
        );
    }
    for name in ["legal", "team_2", "team_b", "team_12"] {
        let found = finding(&naming(name), &format!("unknown-role:{name}:warning"));
        assert_eq!((found.severity, found.fix), (Severity::Warning, None), "{name}");
    }
}

#[test]
fn old_and_new_action_names_are_rewritten_for_the_version() {
    for (version, action, label) in
        [("3.3.1", "can_dag_read", "can_read"), ("1.10.15", "can_read", "can_dag_read")]
    {
        let workspace =
            plain(version, [role("team"), dag("report.py", map(&[("team", &[action])]))]);
        let id = "invalid-access-control:report:team";
        assert!(finding(&workspace, id).fix.unwrap().label.contains(label));
        let grants = fixed(&workspace, id).draft().environment.grants_on(&"report".into());
        assert_eq!(grants.of("team").certain, DagRight::Read.into());
    }
}

#[test]
fn naming_the_folders_own_role_does_not_make_it_read_only() {
    let workspace = teams("2.11.1", [dag("finance/close.py", map(&[("finance", &["can_read"])]))]);
    assert_eq!(ids(&workspace), ["restricts-nobody:close:finance"]);
}

#[test]
fn a_folder_overrules_access_control_before_2_1_4() {
    let shared = || [dag("finance/close.py", map(&[("marketing", &["can_read"])]))];
    assert_eq!(ids(&teams("2.1.2", shared())), ["access-control-ignored:close"]);
    assert_eq!(ids(&teams("2.1.4", shared())), [""; 0]);
}

#[test]
fn a_role_created_after_its_dag_gets_nothing_on_airflow_2() {
    let early = plain("2.11.1", [dag("report.py", map(&[("team", &["can_read"])]))]);
    let late = early.edit([role("team"), user("cy", &["team"])]).unwrap();
    assert_eq!(ids(&late), ["grant-not-stored:report"]);
    fixed(&late, "grant-not-stored:report");
}

#[test]
fn grants_on_a_dag_that_was_not_read_are_never_called_hand_made() {
    let by_hand = teams("2.11.1", [grant("marketing", "can_read on DAG:payroll")]);
    assert_eq!(ids(&by_hand), ["grant-will-be-wiped:payroll"]);
    let unread = altered(&by_hand, |environment| {
        environment.dags.get_mut("payroll").unwrap().access_control = AccessControl::NotRead;
    });
    assert!(all(&unread).iter().all(|finding| finding.dags.is_empty()));
}

#[test]
fn a_grant_to_user_spreads_on_airflow_1_alone() {
    let to_user =
        |version| ids(&plain(version, [dag("report.py", map(&[("User", &["can_dag_edit"])]))]));
    assert!(to_user("1.10.15").contains(&"copied-from-user:report".to_owned()));
    assert_eq!(to_user("2.11.1"), [""; 0]);
}

#[test]
fn over_100_dags_may_slow_parsing() {
    let has_note = |more| {
        let dags =
            (0..more).map(|number| dag(&format!("finance/d{number}.py"), AccessControl::Absent));
        all(&teams("2.11.1", dags)).iter().any(|finding| finding.kind.id == "slow-parsing")
    };
    assert_eq!([has_note(98), has_note(99)], [false, true]);
}
