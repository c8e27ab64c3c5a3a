//! What gcloud prints: the description, IAM, groups and the bucket's listing.

use super::*;
use rolecall::import::ImportError;
use rolecall::model::{IamPermission, Release};
use rolecall::present::import::name_after_files;

const PROJECT: &str = "Updated IAM policy for project [acme].\nbindings:\n- members:\n  - user:ana@example.com\n  - group:Data@example.com\n  role: roles/composer.user\n- condition:\n    expression: request.time < timestamp('2030-01-01T00:00:00Z')\n    title: for now\n  members:\n  - user:bo@example.com\n  role: projects/acme/roles/opener\netag: BwXhqDsLbHk=\nversion: 3\n";

fn bindings(environment: &Environment) -> Vec<String> {
    let line = |binding: &rolecall::model::Binding| {
        let condition =
            binding.condition.as_ref().map(|condition| format!(" if {}", condition.title));
        format!(
            "{} {} {}{}",
            binding.scope.name(),
            binding.role,
            binding.member,
            condition.unwrap_or_default()
        )
    };
    environment.iam.bindings.iter().map(line).collect()
}

#[test]
fn only_the_overrides_that_bear_on_access_are_kept() {
    let text = describe(
        "2.11.1",
        "smtp-smtp_password: hunter2, webserver-rbac_autoregister_per_folder_roles: true",
    );
    let workspace = read(&[("a", text.as_bytes())]).workspace.unwrap();
    let environment = workspace.current();
    assert!(rolecall::engine::Settings::of(environment).per_folder.is_some());
    assert!(!workspace.to_json().contains("hunter2"));
    let address = &environment.address;
    assert_eq!(
        [&address.project, &address.location, &address.name, &address.bucket],
        ["acme", "europe-west1", "prod", "bucket"]
    );
}

#[test]
fn each_form_of_image_gives_its_versions() {
    for (image, airflow, composer) in [
        ("composer-1.20.12-airflow-1.10.15", "1.10.15", Some("1.20.12")),
        ("composer-2.0.0-preview.7-airflow-2.1.4", "2.1.4", Some("2.0.0")),
        ("composer-3-airflow-3.3.1-build.4", "3.3.1", None),
        ("composer-latest-airflow-2.10", "2.10", None),
    ] {
        let environment = pasted(&format!(
            r#"{{"config": {{"softwareConfig": {{"imageVersion": "{image}"}}}}}}"#
        ));
        assert_eq!(environment.airflow.to_string(), airflow);
        assert_eq!(environment.composer.map(String::from).as_deref(), composer);
    }
}

#[test]
fn another_minor_version_is_never_mapped_silently() {
    let text = describe("2.8.4", "");
    let files = [("a", text.as_bytes())];
    assert_eq!(read(&files).workspace.unwrap_err(), ImportError::Unrecorded("2.8.4".into()));
    let chosen =
        clean(read_with(&files, Options { release: Some(Release::V2_9), ..Options::default() }));
    assert_eq!((chosen.airflow.to_string(), chosen.release), ("2.8.4".into(), Release::V2_9));
    let again = clean(read_with(&files, Options { base: Some(chosen), ..Options::default() }));
    assert_eq!(again.release, Release::V2_9);
}

#[test]
fn two_environments_are_not_mixed() {
    let (prod, dev) = (describe("2.11.1", ""), describe("2.11.1", "").replace("/prod", "/dev"));
    let stop = read(&[("a", prod.as_bytes()), ("b", dev.as_bytes())]).workspace.unwrap_err();
    assert!(matches!(stop, ImportError::TwoEnvironments(..)), "{stop}");
}

#[test]
fn role_bindings_come_from_the_description_or_their_own_file() {
    let config = r#"{"bindings": [{"role": "Viewer", "members": ["group:data@example.com"]}]}"#;
    let described = describe("3.3.1", "")
        .replace("    image", &format!("    airflowRbacConfig: {config}\n    image"));
    for text in [&described, config] {
        let environment = pasted(text);
        assert_eq!(
            (&*environment.role_bindings[0].role, environment.role_bindings[0].members.len()),
            ("Viewer", 1)
        );
        assert!(!environment.iam.project_known);
    }
}

#[test]
fn each_policy_is_known_by_its_content() {
    let bucket = br#"{"bindings": [{"role": "roles/storage.legacyBucketOwner", "members": ["projectOwner:acme"]}], "etag": "CAE="}"#;
    let environment =
        clean(read(&[("1", bucket), ("2", (describe("2.11.1", "") + PROJECT).as_bytes())]));
    assert_eq!(
        bindings(&environment),
        [
            "project projects/acme/roles/opener user:bo@example.com if for now",
            "project roles/composer.user group:Data@example.com",
            "project roles/composer.user user:ana@example.com",
            "bucket roles/storage.legacyBucketOwner projectOwner:acme",
        ]
    );
    let iam = &environment.iam;
    assert_eq!([iam.project_known, iam.bucket_known, iam.ancestors_known], [true, true, false]);

    let run_together = pasted(&(describe("2.11.1", "") + PROJECT.split_once('\n').unwrap().1));
    assert_eq!((bindings(&run_together).len(), &*run_together.address.name), (3, "prod"));
    assert!(pasted("etag: ACAB\n").iam.project_known);
}

#[test]
fn ancestors_settle_what_is_inherited() {
    let environment = pasted(
        "---\nid: acme\npolicy:\n  etag: ACAB\ntype: project\n---\nid: '42'\npolicy:\n  bindings:\n  - members:\n    - domain:example.com\n    role: roles/viewer_withcond_2b17cc25d2cd9e2c54d8\ntype: folder\n",
    );
    assert_eq!(
        bindings(&environment),
        ["folders/42 roles/viewer domain:example.com if not shown in the policy"]
    );
    assert!(environment.iam.project_known && environment.iam.ancestors_known);
}

#[test]
fn a_custom_role_grants_nothing_once_disabled() {
    let held = |stage: &str| {
        let text = format!(
            "etag: x\nincludedPermissions:\n- composer.environments.get\n- compute.disks.get\nname: projects/acme/roles/opener\nstage: {stage}\n"
        );
        pasted(&text).iam.custom_roles["projects/acme/roles/opener"]
            .iter()
            .copied()
            .collect::<Vec<_>>()
    };
    assert_eq!(held("GA"), [IamPermission::GetEnvironment]);
    assert_eq!(held("DISABLED"), []);
}

#[test]
fn a_groups_address_comes_from_its_file_its_command_or_its_description() {
    let members = "---\nname: groups/01a/memberships/1\npreferredMemberKey:\n  id: ana@example.com\nroles:\n- name: MEMBER\ntype: USER\n---\nname: groups/01a/memberships/2\npreferredMemberKey:\n  id: interns@example.com\nroles:\n- name: MEMBER\ntype: GROUP\n";
    let typed = format!(
        "$ gcloud identity groups memberships list --group-email=\"Data@example.com\"\n{members}"
    );
    let described = b"groupKey:\n  id: data@example.com\nname: groups/01a\n";
    let ways: [&[File]; 3] = [
        &[("data@example.com.yaml", members.as_bytes())],
        &[("a", typed.as_bytes())],
        &[("a", members.as_bytes()), ("b", described)],
    ];
    for files in ways {
        let environment = clean(read(files));
        let listed: Vec<&str> =
            environment.iam.groups["data@example.com"].iter().map(|member| &**member).collect();
        assert_eq!(listed, ["group:interns@example.com", "user:ana@example.com"]);
    }
    assert!(read(&[("a", members.as_bytes())]).report.problems[0].why.contains("which group"));
    assert!(
        clean(read(&[("data@example.com.json", b"[]")])).iam.groups["data@example.com"].is_empty()
    );
}

#[test]
fn a_listing_names_files_and_leaves_their_ids_to_the_user() {
    let listing = "gs://b/dags/:\ngs://b/dags/\ngs://b/dags/README.md\n\ngs://b/dags/finance/:\n       812  2026-01-05T10:00:00Z  gs://b/dags/finance/payroll.py\ngs://b/dags/finance/main.py\ngs://b/dags/ml/main.py\ngs://b/data/x.py\nTOTAL: 6 objects\n";
    let workspace = read(&[("a", listing.as_bytes())]).workspace.unwrap();
    let current = workspace.current();
    assert_eq!(
        (current.dags.len(), current.unnamed_dags.len(), &*current.address.bucket),
        (0, 3, "b")
    );
    let named = name_after_files(current)
        .into_iter()
        .try_fold(workspace.clone(), |workspace, fact| workspace.learn(fact))
        .unwrap();
    assert_eq!(dags(named.current()), ["payroll in finance/payroll.py"]);
    assert_eq!(named.current().unnamed_dags.len(), 2);
}
