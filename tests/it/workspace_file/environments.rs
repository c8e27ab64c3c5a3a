//! Plans from one state or environment to another.

use crate::build::*;
use crate::command::{Run, rolecall};
use rolecall::engine::{Draft, Refusal, Selection, edits_between};
use rolecall::model::{AccessControl::Absent, *};
use rolecall::workspace::Workspace;
use std::sync::Arc;

fn named(name: &str, version: &str, edits: impl IntoIterator<Item = Edit>) -> Environment {
    let mut environment = environment(version, edits);
    environment.address.name = name.into();
    let iam = Arc::make_mut(&mut environment.iam);
    iam.project_known = true;
    let robot = format!("serviceAccount:{name}@example.iam.gserviceaccount.com");
    iam.bindings.insert(binding("roles/composer.admin", &robot));
    environment
}

fn prod(version: &str) -> Environment {
    let edits = [
        setting("webserver-rbac_user_registration_role", "Viewer"),
        role("audit"),
        grant("audit", "can_read on Connections"),
        grant("audit", "can_read on DAG:payroll"),
        grant("audit", "can_read on DAG:ledger"),
        user("ana", &["audit"]),
        dag("payroll.py", Absent),
        dag("ledger.py", Absent),
    ];
    named("prod", version, edits)
}

fn staging() -> Environment {
    named(
        "staging",
        "2.11.1",
        [role("testers"), user("ben", &["testers"]), dag("payroll.py", Absent)],
    )
}

fn plan(from: &Environment, to: &Environment, more: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, side) in [("from.json", from), ("to.json", to)] {
        std::fs::write(folder.path().join(name), Workspace::new(side.clone()).to_json()).unwrap();
    }
    let arguments = ["plan", "--format", "commands", "--from", "from.json", "--to", "to.json"];
    rolecall(folder.path(), &[&arguments, more].concat())
}

#[test]
fn between_environments_only_roles_and_settings_are_carried() {
    for source in [prod("2.11.1"), prod("2.9.3")] {
        let edits = Selection::roles_and_settings(&source).edits(&source, &staging()).unwrap();
        let expected = [
            setting("webserver-rbac_user_registration_role", "Viewer"),
            role("audit"),
            grant("audit", "can_read on Connections"),
            grant("audit", "can_read on DAG:payroll"),
        ];
        assert_eq!(edits, expected, "{}", source.airflow);
    }
    let run = plan(&staging(), &prod("2.11.1"), &[]);
    assert!(run.err.contains("--also people,dags,iam"), "{}", run.err);
    let commands = run.ok();
    assert!(commands.contains("audit"));
    for foreign in ["ana@", "ben@", "prod@", "ledger", "testers"] {
        assert!(!commands.contains(foreign), "{foreign}: {commands}");
    }
}

#[test]
fn people_are_carried_unasked_only_within_what_is_known_to_be_one_environment() {
    let at = |name: &str, bucket: &str, side: Environment| {
        let address = Address { name: name.into(), bucket: bucket.into(), ..Address::default() };
        Environment { address, ..side }
    };
    let from = at("prod", "a", staging());
    for (name, bucket, is_same) in [
        ("", "b", false),
        ("", "", false),
        ("prod", "b", false),
        ("", "a", true),
        ("prod", "", true),
    ] {
        let commands = plan(&from, &at(name, bucket, prod("2.11.1")), &[]).ok();
        assert_eq!(commands.contains("ben@"), is_same, "{name} {bucket}");
    }
}

#[test]
fn more_is_carried_when_asked() {
    let people = plan(&staging(), &prod("2.11.1"), &["--also", "people"]).ok();
    assert!(people.contains("ana@") && people.contains("ben@") && !people.contains("prod@"));
    let rest = plan(&staging(), &prod("2.11.1"), &["--also", "iam,dags"]).ok();
    assert!(rest.contains("prod@") && rest.contains("ledger") && !rest.contains("ana@"));
}

#[test]
fn chosen_roles_are_copied_alone() {
    let chosen = Selection { roles: ["testers".into()].into(), ..Selection::default() };
    assert_eq!(chosen.edits(&staging(), &prod("2.11.1")).unwrap(), [role("testers")]);
}

#[test]
fn a_difference_that_no_plan_can_express_is_a_failure() {
    let mut before = prod("2.11.1");
    before.composer = "2.9.0".parse().ok();
    Arc::make_mut(&mut before.iam).custom_roles.insert("projects/p/roles/r".into(), [].into());
    let fails = |cause: &str, change: &dyn Fn(&mut Environment)| {
        let mut after = before.clone();
        change(&mut after);
        let run = plan(&before, &after, &[]);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{}", run.err);
    };
    fails("never turns them on or off", &|after| {
        let members = vec!["user:ana@example.com".into()];
        after.role_bindings.push(RoleBinding { role: "Admin".into(), members });
    });
    fails("custom IAM role projects/p/roles/r", &|after| {
        let roles = &mut Arc::make_mut(&mut after.iam).custom_roles;
        roles.insert("projects/p/roles/r".into(), IamPermission::ALL.into());
    });
    fails("Composer goes from", &|after| after.composer = "2.10.0".parse().ok());
    fails("define the DAG ledger", &|after| {
        after.dags.get_mut("ledger").unwrap().also_in.push("copy.py".into());
    });
    fails("without its users", &|after| after.users = Table::default());
    fails("without its DAGs", &|after| after.dags = Table::default());
    assert!(plan(&staging(), &prod("3.1.8"), &[]).err.contains("mean other things"));
}

#[test]
fn a_policy_that_was_not_given_removes_no_binding() {
    let before = prod("2.11.1");
    assert_eq!(edits_between(&before, &Environment { iam: Arc::default(), ..before.clone() }), []);
}

#[test]
fn the_way_back_puts_someone_back_in_their_group() {
    let mut before = prod("2.11.1");
    let (group, member) = (Text::from("team@example.com"), MemberId::person("ana@example.com"));
    Arc::make_mut(&mut before.iam).groups.insert(group.clone(), [member.clone()].into());
    let changed = after(&before, [Edit::GroupMember { group, member, held: false }]);
    assert_eq!(Draft::restoring(&changed, &edits_between(&changed, &before)).environment, before);
}

#[test]
fn role_bindings_change_but_are_never_turned_on_or_off() {
    let bind = |member: &str, held| Edit::RoleBinding {
        role: "Admin".into(),
        member: member.into(),
        held,
    };
    let (ana, team) = ("user:ana@example.com", "group:team@example.com");
    let unbound = prod("2.11.1");
    let role_bindings = vec![RoleBinding { role: "Admin".into(), members: vec![ana.into()] }];
    let bound = Environment { role_bindings, ..unbound.clone() };
    let swap = [bind(team, true), bind(ana, false)];
    assert_eq!(edits_between(&bound, &after(&bound, swap.clone())), swap);

    let refusal = |side: &Environment, edits: Vec<Edit>| {
        Workspace::new(side.clone()).edit(edits).unwrap_err()
    };
    assert_eq!(refusal(&unbound, vec![bind(ana, true)]), Refusal::NoRoleBindings);
    assert_eq!(refusal(&bound, vec![bind(ana, false)]), Refusal::LastRoleBinding);
    let domain = vec![bind("domain:example.com", true)];
    assert!(matches!(refusal(&bound, domain), Refusal::UnbindableMember(_)));
    let groups = (0..51).map(|number| bind(&format!("group:g{number}@example.com"), true));
    assert_eq!(refusal(&bound, groups.collect()), Refusal::TooManyRoleBindings);
}

#[test]
fn a_date_is_a_day_of_the_calendar() {
    let date = |text: &str| text.parse::<Date>().unwrap();
    assert_eq!(date("2028-02-29").to_string(), "2028-02-29");
    assert_eq!(date("2028-03-01").days_since(date("2027-12-31")), 61);
    assert_eq!(date("1970-01-01").days_since(date("2000-01-01")), -10_957);
    for wrong in ["2027-02-29", "2027-13-01", "04-01-2027", "2027-01", ""] {
        assert!(wrong.parse::<Date>().is_err(), "{wrong}");
    }
}
