use super::*;
use rolecall::engine::{Question, Verdict, Who};
use std::sync::Arc;

fn with_iam(workspace: &Workspace, bindings: &[(&str, &str)]) -> Workspace {
    let everyone = binding("roles/composer.user", "domain:example.com");
    let bindings = bindings.iter().map(|(role, member)| binding(role, member)).chain([everyone]);
    let team = ["user:cy@example.com".into(), "user:root@example.com".into()];
    altered(workspace, |environment| {
        environment.iam = Arc::new(Iam {
            project_known: true,
            bucket_known: true,
            ancestors_known: true,
            bindings: bindings.collect(),
            groups: [("team@example.com".into(), team.into())].into(),
            ..Iam::default()
        })
    })
}

#[test]
fn newcomers_see_every_dag_by_default_through_each_door() {
    let fresh = |version| Workspace::new(environment(version, [user("root", &["Admin"])]));
    assert_eq!(ids(&fresh("2.11.1")), ["newcomers-see-all:new-api:Op", "newcomers-see-all:new:Op"]);
    assert_eq!(ids(&fresh("3.3.1")), ["newcomers-see-all:new:Op"]);
    assert_eq!(ids(&fixed(&fresh("2.11.1"), "newcomers-see-all:new:Op")), [""; 0]);

    assert_eq!(ids(&fresh("1.10.15")), ["roles-off:rbac"]);
    assert_eq!(ids(&fixed(&fresh("1.10.15"), "roles-off:rbac")), ["newcomers-see-all:new:Admin"]);
}

#[test]
fn viewer_for_newcomers_is_an_error_only_beside_folder_roles() {
    let viewer = || [setting(keys::WEBSERVER_REGISTRATION, "Viewer")];
    assert_eq!(ids(&plain("3.3.1", viewer())), ["newcomers-see-all:new:Viewer:warning"]);
    assert_eq!(ids(&teams("3.3.1", viewer())), ["newcomers-see-all:new:Viewer"]);
}

#[test]
fn a_registration_role_in_the_wrong_case_is_corrected() {
    let workspace = teams("2.11.1", [setting(keys::WEBSERVER_REGISTRATION, "usernodags")]);
    let after = fixed(&workspace, "missing-registration-role:new:usernodags");
    assert_eq!(&*after.draft().environment.overrides[keys::WEBSERVER_REGISTRATION], "UserNoDags");
}

#[test]
fn a_global_role_gives_way_to_the_base_role() {
    let workspace =
        teams("2.11.1", [user("cy", &["Op", "finance"]), user("di", &["Admin", "finance"])]);
    assert_eq!(ids(&workspace), ["global-role:cy@example.com:Op"]);
    let after = fixed(&workspace, "global-role:cy@example.com:Op");
    let can = |dag| can(&after.draft().environment, "cy", DagAbility::Trigger, dag);
    assert_eq!([can("payroll"), can("campaigns")], [Verdict::Allow, Verdict::Deny]);
}

#[test]
fn people_who_are_still_op_and_in_no_team_are_a_note() {
    let found =
        finding(&teams("2.11.1", [user("cy", &["Op"])]), "global-role:cy@example.com:Op:note");
    assert_eq!((found.severity, found.people), (Severity::Note, vec![who("cy")]));
}

#[test]
fn a_role_without_a_base_gets_one_or_its_permissions() {
    let read = map(&[("finance", &["can_read"])]);
    let by_hand =
        plain("2.11.1", [role("finance"), dag("payroll.py", read), user("cy", &["finance"])]);
    for workspace in [teams("2.11.1", [user("cy", &["finance"])]), by_hand] {
        let after = fixed(&workspace, "no-base-role:cy@example.com");
        assert_eq!(
            can(&after.draft().environment, "cy", DagAbility::View, "payroll"),
            Verdict::Allow
        );
    }
}

#[test]
fn a_pre_registration_under_another_username_locks_out() {
    let named = |username: &str| {
        let user = User {
            username: username.into(),
            roles: ["Viewer".into()].into(),
            ..User::pre_registered(email("cy"))
        };
        teams("2.11.1", [Edit::AddUser { user }])
    };
    let after = fixed(&named("cy"), "locked-out:cy@example.com");
    assert_eq!(can(&after.draft().environment, "cy", DagAbility::View, "payroll"), Verdict::Allow);
    assert_eq!(ids(&named("di@example.com")), ["locked-out:cy@example.com"]);
    assert_eq!(ids(&named("Cy@example.com")), [""; 0]);
}

#[test]
fn a_groups_roles_go_to_its_members() {
    let group = User {
        roles: ["UserNoDags".into(), "finance".into()].into(),
        ..User::pre_registered(email("team"))
    };
    let workspace = with_iam(&teams("2.11.1", [Edit::AddUser { user: group }]), &[]);
    let after = fixed(&workspace, "group-as-user:team@example.com");
    assert_eq!(
        can(&after.draft().environment, "cy", DagAbility::Trigger, "payroll"),
        Verdict::Allow
    );
    assert_eq!(ids(&after), [""; 0]);
}

#[test]
fn roles_that_manage_users_or_roles_amount_to_admin() {
    for (version, permission) in [
        ("2.11.1", "can_edit on Users"),
        ("3.3.1", "can_create on Users"),
        ("2.6.3", "can_edit on Roles"),
        ("1.10.15", "can_edit on RoleModelView"),
    ] {
        let workspace = teams(version, [grant("finance", permission)]);
        let found = finding(&workspace, "admin-in-effect:finance");
        let affected = Finding::affected(std::slice::from_ref(&found), &engine(&workspace));
        assert_eq!(affected.people, [who("ana")].into());
        assert_eq!(ids(&fixed(&workspace, &found.id)), [""; 0]);
    }
    assert_eq!(ids(&teams("2.11.1", [grant("finance", "can_read on Users")])), [""; 0]);
}

#[test]
fn an_admin_who_cannot_sign_in_is_no_admin() {
    let workspace = teams("2.11.1", [Edit::Active { email: email("root"), active: false }]);
    assert_eq!(finding(&workspace, "no-admin:Admin").severity, Severity::Error);
}

#[test]
fn iam_detours_are_reported_for_all_but_admins_and_composer_itself() {
    let bindings = [
        ("roles/composer.admin", "user:root@example.com"),
        ("roles/composer.worker", "serviceAccount:env@example.iam.gserviceaccount.com"),
        ("roles/storage.objectAdmin", "serviceAccount:deploy@example.iam.gserviceaccount.com"),
        ("roles/composer.admin", "user:ana@example.com"),
        ("roles/editor", "group:team@example.com"),
    ];
    let workspace = with_iam(&teams("2.11.1", []), &bindings);
    let own = "iam-detour:project:roles/composer.admin:user:ana@example.com";
    let shared = "iam-detour:project:roles/editor:group:team@example.com";
    assert_eq!(ids(&workspace), [own, shared]);
    let shared = finding(&workspace, shared);
    assert_eq!((shared.people, shared.fix), (vec![who("cy")], None));

    let after = engine(&fixed(&workspace, own));
    assert_eq!(after.check(&who("ana"), &Detour::RunCommands.into()), Verdict::Deny);
    assert_eq!(
        after.check(&who("ana"), &Question::Dag(DagAbility::View, "payroll".into())),
        Verdict::Allow
    );
}

#[test]
fn the_rest_api_leaks_audit_rows_on_airflow_2_alone() {
    let readers = |version| {
        let all = all(&teams(version, [grant("finance", "can_read on Audit Logs")]));
        all.into_iter()
            .find(|finding| &*finding.id == "not-scoped:audit-log")
            .map(|finding| finding.people)
    };
    assert_eq!(readers("2.11.1"), Some(vec![Who::person("ana@example.com")]));
    assert_eq!(readers("3.3.1"), None);
}

#[test]
fn role_bindings_that_may_match_nobody() {
    let bind =
        |role: &str, member: &str| RoleBinding { role: role.into(), members: vec![member.into()] };
    let workspace = altered(&teams("3.3.1", []), |environment| {
        environment.role_bindings = vec![
            bind("Admin", "user:root@example.com"),
            bind("Viewer", "user:Ana@example.com"),
            bind("sales", "user:ben@example.com"),
        ];
    });
    assert_eq!(
        ids(&workspace),
        ["dead-role-binding:Viewer:user:Ana@example.com", "dead-role-binding:sales"]
    );
}

#[test]
fn a_version_that_is_too_old_for_per_folder_roles() {
    let id = format!("version-too-old:{}", keys::PER_FOLDER);
    let on = |composer: &str| {
        ids(&altered(&teams("2.1.4", []), |environment| {
            environment.composer = composer.parse().ok()
        }))
    };
    assert_eq!((on("2.0.15"), on("2.0.16")), (vec![id.clone()], vec![]));
    assert_eq!((on("1.18.11"), on("1.18.12")), (vec![id.clone()], vec![]));
    assert_eq!(ids(&plain("3.1.0", [per_folder(true)])), [id]);
}

#[test]
fn accepting_one_persons_global_role_does_not_accept_the_next() {
    let workspace = teams("2.11.1", [user("cy", &["Op"])]);
    let accepted = super::accept(&workspace, &super::all(&workspace), "On call");
    let later = accepted.edit([user("di", &["Op"])]).unwrap();
    let id = finding(&later, "global-role:di@example.com:Op:note").id;
    assert!(!later.accepted().contains_key(&id));
}

#[test]
fn ten_holders_of_op_are_a_finding_and_ten_of_viewer_are_none() {
    let holding = |role, many| plain("2.11.1", (0..many).map(|n| user(&format!("p{n}"), &[role])));
    assert_eq!(
        finding(&holding("Op", 10), "widely-held:Op").message,
        "10 people hold Op, and so can read connections and trigger every DAG."
    );
    assert_eq!([ids(&holding("Op", 9)), ids(&holding("Viewer", 10))], [[""; 0]; 2]);
}

#[test]
fn a_privileged_account_is_dormant_after_90_days_by_its_sign_ins() {
    let people = [
        user("old", &["Op"]),
        user("recent", &["Op"]),
        user("reader", &["Viewer"]),
        user("unlisted", &["Op"]),
    ];
    let last = [
        ("root", "2027-04-01"),
        ("old", "2026-12-31"),
        ("recent", "2027-01-01"),
        ("reader", "2020-01-01"),
    ];
    let workspace = altered(&plain("2.11.1", people), |environment| {
        for (name, day) in last {
            let username = environment.users.get(&email(name)).unwrap().username.clone();
            let login = Login { last: day.parse().ok(), inactive: false };
            std::sync::Arc::make_mut(&mut environment.usage).logins.insert(username, login);
        }
    });
    assert_eq!(ids(&workspace), ["dormant-privileged:old@example.com"]);
    fixed(&workspace, "dormant-privileged:old@example.com");
}

#[test]
fn a_record_that_iam_keeps_out_is_reported_only_when_that_is_certain() {
    let with_policy = |ancestors_known| {
        altered(&plain("2.11.1", [user("gone", &["Op"])]), |environment| {
            let bindings = [binding("roles/composer.user", "user:root@example.com")].into();
            environment.iam =
                Iam { project_known: true, ancestors_known, bindings, ..Iam::default() }.into();
        })
    };
    assert_eq!(ids(&with_policy(true)), ["record-without-iam:gone@example.com"]);
    fixed(&with_policy(true), "record-without-iam:gone@example.com");
    assert_eq!(ids(&with_policy(false)), [""; 0]);
}
