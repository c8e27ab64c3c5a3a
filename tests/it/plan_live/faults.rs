//! What a script does when the environment, the caller or the terminal is not as it should be.

use super::{assert_same, member, pre_register, prove, set_up, start};
use crate::build::*;
use crate::recipes::follow;
use crate::standin::{Run, StandIn, imported};
use rolecall::catalog::keys;
use rolecall::change::settings::register_as;
use rolecall::engine::Settings;
use rolecall::export::Plan;
use rolecall::model::*;
use rolecall::text::shell::pasteable;
use rolecall::workspace::Workspace;
use serde_json::{Value, json};
use std::sync::Arc;

const ADMINS: &str = "admins@example.com";

fn plan(current: &Environment, edits: impl IntoIterator<Item = Edit>) -> Plan {
    Plan::of(&Workspace::new(current.clone()).edit(edits).unwrap()).unwrap()
}

fn run(cloud: &mut StandIn, plan: &Plan, mut job: Value) -> Run {
    job["script"] = plan.script().into();
    cloud.run(job)
}

/// As a scheduled job runs it: with no input.
fn scheduled(option: &str) -> Value {
    json!({"arguments": [option], "answer": null})
}

/// It failed before it asked, said each of these things, and changed nothing.
#[track_caller]
fn assert_refused(run: &Run, said: &[&str]) {
    run.assert_says(said);
    run.assert_says(&["Nothing was changed."]);
    assert!(run.status != 0 && !run.output.contains("Type \"yes\""), "{}", run.output);
    assert!(run.only_reads(), "{run:?}");
}

fn bind(binding: Binding, held: bool) -> Edit {
    Edit::IamBinding { binding, held }
}

fn until(year: u32) -> Binding {
    let expression = format!("request.time < timestamp('{year}-01-01T00:00:00Z')").into();
    let condition = Condition { title: "On call".into(), expression, description: "".into() };
    Binding {
        condition: Some(condition),
        ..binding("roles/composer.admin", "user:ana@example.com")
    }
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn a_plan_that_cannot_work_does_not_start() {
    let (mut cloud, release) = start();
    let setup = [dag("a.py", AccessControl::Absent), user("ana", &["Viewer"])];
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let single = plan(&current, [member("ana@example.com", "Op", true)]);

    let updating = run(&mut cloud, &single, json!({"state": "UPDATING"}));
    assert_refused(&updating, &["example is UPDATING"]);
    let upgraded = run(&mut cloud, &single, json!({"image": "composer-3-airflow-3.1.8-build.1"}));
    assert_refused(&upgraded, &["runs composer-3-airflow-3.1.8-build.1, and not Airflow"]);
    let denied = json!({"denied": ["composer.environments.executeAirflowCommand"]});
    assert_refused(&run(&mut cloud, &single, denied), &["executeAirflowCommand' denied"]);

    let mut too_new = single.clone();
    too_new.airflow = Version::new(3, 4, 1);
    let image = json!({"image": "composer-3-airflow-3.4.1-build.1"});
    assert_refused(&run(&mut cloud, &too_new, image), &["gcloud 588.0.0 runs no commands"]);

    // Without the checks, the override would be set and the file would then fail to move.
    let edits = [
        setting(keys::WEBSERVER_REGISTRATION, "Viewer"),
        move_file("a.py", "x/a.py"),
        bind(until(2030), true),
    ];
    let denied = ["storage.objects.create", "resourcemanager.projects.setIamPolicy"];
    let lacking = run(&mut cloud, &plan(&current, edits), json!({"denied": denied}));
    assert_refused(
        &lacking,
        &["lack storage.objects.create on gs://example-bucket", "setIamPolicy on example-project"],
    );
    assert_eq!(lacking.output.matches("Problem:").count(), 2, "{}", lacking.output);
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn a_plan_does_not_start_on_what_has_changed_since_the_import() {
    let (mut cloud, release) = start();
    let mut setup = vec![dag("a.py", AccessControl::Absent), bind(until(2030), true)];
    setup.extend(["old", "gone", "team"].map(role));
    setup.push(grant("team", "can_read on Pools"));
    setup.extend(["root", "eve"].map(|name| user(name, &["Admin"])));
    setup.extend(["ana", "ben", "cy"].map(|name| user(name, &["Viewer"])));
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let everything = plan(
        &current,
        [
            setting(keys::WEBSERVER_REGISTRATION, "Viewer"),
            move_file("a.py", "x/a.py"),
            role("new"),
            Edit::DeleteRole { role: "old".into() },
            member("ana@example.com", "gone", true),
            Edit::RemoveUser { email: email("ben") },
            member("cy@example.com", "Op", true),
            pre_register("dee@example.com", "Viewer"),
            member("eve@example.com", "Admin", false),
            grant("team", "can_read on Jobs"),
            bind(until(2030), false),
        ],
    );
    let since = [
        setting(keys::WEBSERVER_REGISTRATION, "Public"),
        Edit::RemoveDag { dag: "a".into() },
        role("new"),
        grant("new", "can_read on Connections"),
        grant("old", "can_read on Variables"),
        Edit::DeleteRole { role: "gone".into() },
        member("ben@example.com", "old", true),
        Edit::RemoveUser { email: email("cy") },
        user("dee", &["Op"]),
        member("root@example.com", "Admin", false),
        Edit::RemoveUser { email: email("eve") },
        revoke("team", "can_read on Pools"),
        bind(until(2030), false),
        bind(until(2040), true),
    ];
    cloud.reset(&after(&current, since));
    let said = [
        "Problem: the override webserver-rbac_user_registration_role is \"Public\"",
        "Problem: dags/a.py is not in the bucket",
        "Changed: the role new now also has [\"can_read on Connections\"]",
        "Problem: old, which is to be deleted, now has [\"can_read on Variables\"]",
        "Problem: ben@example.com now holds old, which is to be deleted",
        "Problem: the role gone does not exist",
        "Problem: ben@example.com, who is to be deleted, now holds [\"old\"]",
        "Problem: cy@example.com has no user record",
        "Changed: root@example.com has lost [\"Admin\"]",
        "Changed: eve@example.com has no user record any more",
        "Changed: the role team has lost [\"can_read on Pools\"]",
        "Changed: dee@example.com now also holds [\"Op\"]",
        "Problem: user:ana@example.com holds roles/composer.admin under a condition that was not",
    ];
    assert_refused(&run(&mut cloud, &everything, json!({})), &said);
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn a_scheduled_job_needs_nobody_and_accepts_no_surprise() {
    let (mut cloud, release) = start();
    let setup = [user("ana", &["Viewer"])];
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let single = plan(&current, [member("ana@example.com", "User", true)]);

    let dry = run(&mut cloud, &single, scheduled("--dry-run")).ok();
    dry.assert_says(&["It takes about 4 minutes.", "1. Give ana@example.com the role User"]);
    assert!(dry.only_reads(), "{dry:?}");
    let mistyped = run(&mut cloud, &single, scheduled("--dryrun"));
    assert!(mistyped.status != 0 && mistyped.requests.is_empty(), "{mistyped:?}");
    run(&mut cloud, &single, scheduled("--yes")).ok();
    let roles = imported(&cloud.export()).users.get(&email("ana")).unwrap().roles.clone();
    assert_eq!(roles, ["User", "Viewer"].map(RoleName::from).into());

    // This plan does not know that Ana has become a User.
    let outdated = plan(&current, [member("ana@example.com", "Viewer", false)]);
    assert_refused(&run(&mut cloud, &outdated, scheduled("--yes")), &["now also holds [\"User\"]"]);
    let by_hand = plan(&current, [Edit::Active { email: email("ana"), active: false }]);
    assert_refused(
        &run(&mut cloud, &by_hand, scheduled("--yes")),
        &["step 1 must be done by hand"],
    );
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn what_is_pasted_stops_where_it_must_and_leaves_the_shell_as_it_was() {
    let (mut cloud, release) = start();
    let setup = [dag("a.py", AccessControl::Absent), user("ana", &["Viewer"])];
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let mut paste = |text: String, typed: &str| {
        let typed = format!("{typed}false\necho \"still here: [$project] [${{-//[^eu]}}]\"");
        let run = cloud.run(json!({"script": text, "pasted": true, "answer": typed}));
        run.assert_says(&["still here: [] []"]);
        run
    };

    let granting = plan(&current, [bind(until(2030), true)]);
    assert!(paste(granting.script(), "no\n").only_reads());
    paste(pasteable(&granting.script()), "yes\n").assert_says(&["\nDone. Import"]);

    // The commands, copied all at once: the first fails, or is not done by hand.
    let mut believed = after(&current, [user("ben", &[])]);
    believed.iam = Arc::default();
    let failing = plan(&believed, [member("ben@example.com", "Op", true), bind(until(2040), true)]);
    let failed = paste(failing.commands_text(), "");
    assert_eq!(failed.commands, ["users add-role"]);
    assert!(!failed.requests.iter().any(|request| request.contains("IamPolicy")), "{failed:?}");
    let deploy = Edit::AccessControl { dag: "a".into(), value: map(&[("Viewer", &["can_edit"])]) };
    let waiting = paste(plan(&current, [deploy, bind(until(2040), true)]).commands_text(), "no\n");
    assert!(waiting.requests.is_empty(), "{waiting:?}");
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn a_failure_on_the_way_is_neither_hidden_nor_made_worse() {
    let (mut cloud, release) = start();
    let names: Vec<_> = (0..8).map(|number| format!("p{number}")).collect();
    let mut setup =
        vec![per_folder(true), dag("a.py", AccessControl::Absent), bind(until(2030), true)];
    setup.extend(names.iter().map(|name| user(name, &["Viewer"])));
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));

    let batch = plan(&current, names.iter().map(|name| member(&email(name), "Op", true)));
    let failed = run(&mut cloud, &batch, json!({"failing": {"users import": [1]}}));
    failed.assert_says(&["the database is starting up", "Stopped in step 1."]);
    assert_ne!(failed.status, 0);
    assert!(cloud.export().keys().all(|name| !name.starts_with("data/")));

    // The condition changes between the check and the step, so gcloud finds no such binding.
    let removal = plan(&current, [bind(until(2030), false)]).script();
    cloud.reset(&after(&current, [bind(until(2030), false), bind(until(2040), true)]));
    let kept = cloud.run(json!({"script": removal.replace("\nchecks\n", "\n")}));
    kept.assert_says(&["under a condition that was not imported", "Stopped in step 1."]);
    assert!(kept.status != 0 && !kept.output.contains("done already"), "{}", kept.output);

    let moving = plan(&current, [move_file("a.py", "x/a.py")]);
    let waited = run(&mut cloud, &moving, json!({"failing": {"roles list": [1]}})).ok();
    waited.assert_says(&["could not be listed this time"]);
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn offboarding_leaves_the_group_or_the_script_says_that_it_has_not() {
    let (mut cloud, release) = start();
    let admins = binding("roles/composer.admin", &format!("group:{ADMINS}"));
    let setup = [bind(admins, true), user("ana", &["Public"])];
    let mut exported = environment(&release.version().to_string(), setup);
    let members = ["user:ana@example.com", "user:ben@example.com"].map(MemberId::from);
    Arc::make_mut(&mut exported.iam).groups.insert(ADMINS.into(), members.into());
    let current = set_up(&mut cloud, &exported);
    let person = [("person", "ana@example.com")];
    let workspace =
        follow(&Workspace::new(current.clone()), "offboard", &person).unwrap().workspace;

    // gcloud reports this refusal as "There is no such a group".
    let refusal = json!([403, {"error": {"code": 403, "message": "Permission denied"}}]);
    let job = json!({"replies": {"GET /cloudidentity/.*": refusal}});
    let refused = run(&mut cloud, &Plan::of(&workspace).unwrap(), job);
    refused.assert_says(&["cannot list admins@example.com", "wherever that group is managed"]);
    assert!(refused.status != 0 && !refused.output.contains("Done."), "{}", refused.output);

    prove(&mut cloud, &workspace);
    assert_eq!(workspace.draft().environment.iam.groups[ADMINS].len(), 1);
    assert_same(&imported(&cloud.export()), &current, "after the rollback");
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn the_registration_role_is_written_under_each_key_that_a_build_may_read() {
    let (mut cloud, release) = start();
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), []));
    let lowering = plan(&current, register_as(&Settings::of(&current), "Viewer"));
    run(&mut cloud, &lowering, json!({})).ok();
    let overrides = imported(&cloud.export()).overrides;
    // Early builds of Airflow 3 read only this one.
    assert_eq!(overrides.get(keys::WEBSERVER_REGISTRATION), Some(&"Viewer".into()));
    assert_eq!(Vec::from_iter(overrides.values().map(|role| &**role)), ["Viewer"; 2]);
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn role_bindings_keep_later_members_and_are_never_turned_on_or_off() {
    let (mut cloud, release) = start();
    let bound = |role: &str, names: &[&str]| RoleBinding {
        role: role.into(),
        members: names.iter().map(|name| MemberId::person(&email(name))).collect(),
    };
    let unbound = environment(&release.version().to_string(), [user("ana", &["Op"])]);
    let with = |role_bindings| Environment { role_bindings, ..unbound.clone() };
    let current = set_up(&mut cloud, &with(vec![bound("Admin", &["root"]), bound("Op", &["ana"])]));
    let bind = |role: &str, held| Edit::RoleBinding {
        role: role.into(),
        member: MemberId::person(&email("ana")),
        held,
    };
    let swap = plan(&current, [bind("Op", false), bind("Viewer", true)]);

    cloud.reset(&with(vec![bound("Admin", &["root"]), bound("Op", &["ana", "ben"])]));
    let expected = [bound("Admin", &["root"]), bound("Op", &["ben"]), bound("Viewer", &["ana"])];
    for said in ["has not been tried on a real environment", "That was done already."] {
        run(&mut cloud, &swap, json!({})).ok().assert_says(&[said]);
        assert_eq!(imported(&cloud.export()).role_bindings, expected);
    }
    let by_command = plan(
        &Environment { role_bindings: Vec::new(), ..current.clone() },
        [member("ana@example.com", "User", true)],
    );
    assert_refused(&run(&mut cloud, &by_command, json!({})), &["have been turned on since"]);

    // Ana has become the last member.
    cloud.reset(&with(vec![bound("Op", &["ana"])]));
    let last = run(&mut cloud, &plan(&current, [bind("Op", false)]), json!({}));
    assert!(last.status != 0 && last.only_reads(), "{last:?}");
    last.assert_says(&["would turn role bindings on or off"]);
    cloud.reset(&unbound);
    assert_refused(&run(&mut cloud, &swap, json!({})), &["have been turned off since"]);
}
