//! The IAM gate, the console's DAG UI, and the ways around Airflow's roles.

use super::{ask, roles_of};
use crate::build::*;
use rolecall::engine::Verdict::{Allow, Deny, Unknown};
use rolecall::engine::{self, Engine, Question, Verdict};
use rolecall::model::*;
use std::sync::Arc;

const USER: &str = "roles/composer.user";
const ANA: &str = "user:ana@example.com";

/// Every policy is known, and holds just these bindings.
fn policy(bindings: impl IntoIterator<Item = Binding>) -> Iam {
    Iam {
        project_known: true,
        bucket_known: true,
        ancestors_known: true,
        bindings: bindings.into_iter().collect(),
        ..Iam::default()
    }
}

fn on_bucket(role: &str, member: &str) -> Binding {
    Binding { scope: Scope::Bucket, ..binding(role, member) }
}

fn with_group(mut iam: Iam, group: &str, members: &[&str]) -> Iam {
    iam.groups.insert(group.into(), members.iter().map(|&member| member.into()).collect());
    iam
}

/// In Airflow, ana is an Admin, ben a Viewer, and cho has only Public.
fn under(iam: Iam) -> Environment {
    let people = [user("ana", &["Admin"]), user("ben", &["Viewer"]), user("cho", &["Public"])];
    let edits = people.into_iter().chain([dag("payroll.py", AccessControl::Absent)]);
    Environment { iam: Arc::new(iam), ..environment("2.11.1", edits) }
}

/// For ana and ben.
fn opens(iam: Iam) -> [Verdict; 2] {
    let environment = under(iam);
    ["ana", "ben"].map(|name| ask(&environment, name, Ability::OpenUi))
}

#[test]
fn environments_get_alone_opens_airflow_and_then_only_its_roles_count() {
    let environment = under(policy([binding("roles/composer.worker", ANA)]));
    assert_eq!(can(&environment, "ana", DagAbility::Trigger, "payroll"), Allow);
    assert_eq!(can(&environment, "ben", DagAbility::List, "payroll"), Deny);
    assert_eq!(opens(policy([binding("roles/iam.securityReviewer", ANA)])), [Deny, Deny]);
}

#[test]
fn each_kind_of_member_reaches_its_people() {
    let cases = [
        ("user:Ana@Example.com", [Allow, Deny]),
        ("serviceAccount:ana@example.com", [Allow, Deny]),
        ("domain:example.com", [Allow, Allow]),
        ("domain:ample.com", [Deny, Deny]),
        ("allAuthenticatedUsers", [Allow, Allow]),
        ("deleted:user:ana@example.com?uid=123", [Deny, Deny]),
        ("group:unlisted@example.com", [Unknown, Unknown]),
        ("somethingNew:ana@example.com", [Unknown, Unknown]),
    ];
    for (member, expected) in cases {
        assert_eq!(opens(policy([binding(USER, member)])), expected, "{member}");
    }
}

#[test]
fn listed_groups_nest_and_may_form_a_circle() {
    let bound = policy([binding(USER, "group:All@example.com")]);
    let outer = with_group(bound, "all@example.com", &["group:data@example.com"]);
    assert_eq!(opens(outer.clone()), [Unknown, Unknown]);
    let both = with_group(outer, "data@example.com", &[ANA, "group:all@example.com"]);
    assert_eq!(opens(both), [Allow, Deny]);
}

#[test]
fn an_unlisted_group_matters_only_if_its_role_does() {
    let bindings = [binding("roles/bigquery.admin", "group:all@example.com"), binding(USER, ANA)];
    assert_eq!(opens(policy(bindings)), [Allow, Deny]);
}

#[test]
fn a_custom_role_is_unknown_until_it_is_defined() {
    let role = "projects/demo/roles/airflow";
    let mut iam = policy([binding(role, ANA)]);
    assert_eq!(opens(iam.clone()), [Unknown, Deny]);
    iam.custom_roles.insert(role.into(), [IamPermission::ListDags].into());
    assert_eq!(opens(iam.clone()), [Deny, Deny]);
    iam.custom_roles.insert(role.into(), [IamPermission::GetEnvironment].into());
    assert_eq!(opens(iam), [Allow, Deny]);
}

#[test]
fn a_condition_is_unknown_unless_another_binding_settles_it() {
    let conditional = Binding { condition: Some(Condition::default()), ..binding(USER, ANA) };
    assert_eq!(opens(policy([conditional.clone()])), [Unknown, Deny]);
    assert_eq!(opens(policy([conditional, binding("roles/viewer", ANA)])), [Allow, Deny]);
}

#[test]
fn someone_missing_from_the_project_may_inherit_a_grant() {
    let project = Iam { ancestors_known: false, ..policy([binding(USER, ANA)]) };
    assert_eq!(opens(project), [Allow, Unknown]);
    let inherited = Binding { scope: Scope::Ancestor("folders/1".into()), ..binding(USER, ANA) };
    assert_eq!(opens(policy([inherited])), [Allow, Deny]);
}

#[test]
fn without_a_policy_everyone_is_said_to_pass_and_the_detours_are_unknown() {
    let environment = under(Iam::default());
    assert_eq!(ask(&environment, "ben", Ability::OpenUi), Allow);
    assert_eq!(Detour::ALL.map(|detour| ask(&environment, "ben", detour)), [Unknown; 4]);
    assert!(engine::assumptions(&environment).iter().any(|said| said.contains("No IAM policy")));
}

#[test]
fn someone_who_passes_iam_but_never_signed_in_appears_with_the_role_they_would_get() {
    let environment = under(policy([
        binding(USER, "user:dee@example.com"),
        binding("roles/bigquery.admin", "user:eli@example.com"),
    ]));
    let engine = Engine::new(environment.clone());
    assert!(engine.find_person("dee@example.com").is_some());
    assert!(engine.find_person("eli@example.com").is_none());
    assert_eq!(roles_of(&environment, &who("dee")), ["Op"]);
    assert_eq!(can(&environment, "dee", DagAbility::Delete, "payroll"), Allow);
}

#[test]
fn the_console_needs_both_its_iam_permission_and_the_airflow_one() {
    let console = |role: &str, name: &str| {
        let environment = under(policy([binding(role, "domain:example.com")]));
        ConsoleAction::ALL
            .map(|action| ask(&environment, name, Question::Console(action, "payroll".into())))
    };
    let reads_only = [Allow, Allow, Allow, Deny, Deny];
    assert_eq!(console(USER, "ana"), [Allow; 5]);
    assert_eq!(console("roles/composer.viewer", "ana"), reads_only);
    assert_eq!(console(USER, "ben"), reads_only);
    assert_eq!(console(USER, "cho"), [Deny; 5]);
    assert_eq!(console("roles/composer.worker", "ana"), [Deny; 5]);
}

#[test]
fn detours_go_by_iam_alone() {
    // Write to the bucket, read it, update the environment, run commands.
    let cases = [
        (binding(USER, "user:cho@example.com"), [Deny; 4]),
        (binding("roles/editor", "user:cho@example.com"), [Deny, Deny, Allow, Allow]),
        (binding("roles/composer.worker", "user:cho@example.com"), [Allow, Allow, Deny, Unknown]),
        (on_bucket("roles/storage.objectCreator", "allUsers"), [Allow, Deny, Deny, Deny]),
        (on_bucket("projects/demo/roles/custom", "allUsers"), [Unknown, Unknown, Deny, Deny]),
    ];
    for (binding, expected) in cases {
        let environment = under(policy([binding.clone()]));
        assert_eq!(Detour::ALL.map(|way| ask(&environment, "cho", way)), expected, "{binding:?}");
        assert_eq!(ask(&environment, "cho", Ability::OpenUi), Deny);
    }
}

#[test]
fn basic_roles_reach_the_bucket_only_through_its_own_policy() {
    let writes =
        |iam| ["ana", "ben"].map(|name| ask(&under(Iam::clone(iam)), name, Detour::WriteBucket));
    let editor = binding("roles/editor", ANA);
    let ours = on_bucket("roles/storage.legacyBucketOwner", "projectEditor:demo");
    let theirs = on_bucket("roles/storage.objectViewer", "projectViewer:other");
    let cases = [
        (Iam { bucket_known: false, ..policy([editor.clone()]) }, [Unknown, Unknown]),
        (policy([editor.clone()]), [Deny, Deny]),
        (policy([editor.clone(), ours.clone()]), [Allow, Deny]),
        (policy([editor, ours, theirs]), [Unknown, Unknown]),
    ];
    for (iam, expected) in &cases {
        assert_eq!(writes(iam), *expected, "{iam:?}");
    }
}

#[test]
fn a_workload_pool_holds_no_people_and_a_workforce_pool_may() {
    let pools = "principalSet://iam.googleapis.com";
    let ci = format!("{pools}/projects/1/locations/global/workloadIdentityPools/ci/*");
    let staff = format!("{pools}/locations/global/workforcePools/staff/*");
    for (pool, expected) in [(ci, Deny), (staff, Unknown)] {
        let environment = under(policy([on_bucket("roles/storage.objectAdmin", &pool)]));
        assert_eq!(ask(&environment, "ana", Detour::WriteBucket), expected, "{pool}");
    }
}

#[test]
fn access_to_the_cluster_runs_commands_where_there_is_one() {
    let cases =
        [(Some("2.3.5"), Allow), (Some("2.9.7"), Unknown), (None, Unknown), (Some("3.0"), Deny)];
    for (composer, expected) in cases {
        let mut environment = under(policy([binding("roles/container.developer", ANA)]));
        environment.composer = composer.map(|version| version.parse().unwrap());
        assert_eq!(ask(&environment, "ana", Detour::RunCommands), expected, "{composer:?}");
        assert_eq!(ask(&environment, "ben", Detour::RunCommands), Deny, "{composer:?}");
    }
}

#[test]
fn a_group_lists_its_people_through_nested_groups_and_names_the_gaps() {
    let outer = [ANA, "group:Inner@example.com", "group:unlisted@example.com"];
    let iam = with_group(policy([]), "outer@example.com", &outer);
    let iam =
        with_group(iam, "inner@example.com", &["user:ben@example.com", "group:outer@example.com"]);
    let members = Engine::new(under(iam)).group_members("outer@example.com");
    assert_eq!(members.people, [email("ana"), email("ben")].into());
    assert_eq!(members.unlisted, ["group:unlisted@example.com".into()].into());
    assert_eq!(members.groups.len(), 3);
}

#[test]
fn a_chain_of_groups_hands_down_what_each_holds_and_a_loop_ends() {
    let group = |number: usize| format!("g{}@example.com", number % 200);
    let roles = [(0, USER), (150, "roles/storage.objectViewer")];
    let mut iam =
        policy(roles.map(|(number, role)| binding(role, &format!("group:{}", group(number)))));
    for number in 0..200 {
        iam = with_group(iam, &group(number), &[&format!("group:{}", group(number + 1))]);
    }
    iam.groups.get_mut(&*group(100)).unwrap().insert(ANA.into());
    let environment = under(iam);
    assert_eq!(ask(&environment, "ana", Ability::OpenUi), Allow);
    assert_eq!(ask(&environment, "ana", Detour::ReadBucket), Allow);
    assert_eq!(ask(&environment, "ben", Ability::OpenUi), Deny);
}
