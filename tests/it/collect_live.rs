//! The Import screen's script, run by the real gcloud against a real Airflow.
//!
//! With `KEEP_ARCHIVES=1` it renews the archives that the browser tests import.

use crate::build::{can, dag, environment, map, per_folder, role, user};
use crate::command::folder;
use crate::standin::StandIn;
use rolecall::engine::{Verdict, assumptions};
use rolecall::import::{self, Files, Import, Options, script::script};
use rolecall::model::*;
use serde_json::{Value, json};
use std::fs;

const OPENER: &str = "projects/example-project/roles/airflowOpener";
const ANCESTRY: &str = "POST /cloudresourcemanager/v1/projects/example-project:getAncestry";

fn start() -> StandIn {
    let bind = |scope, role: &str, member: &str| Edit::IamBinding {
        binding: Binding { scope, role: role.into(), member: member.into(), condition: None },
        held: true,
    };
    let mut cloud = StandIn::start(Release::V2_11);
    cloud.reset(&environment(
        "2.11.2",
        [
            per_folder(true),
            role("auditors"),
            dag("finance/payroll.py", map(&[("auditors", &["can_read"])])),
            dag("marketing/campaigns.py", AccessControl::Absent),
            user("ana", &["Admin"]),
            user("bruno", &["UserNoDags", "finance"]),
            user("chie", &["UserNoDags", "marketing", "auditors"]),
            bind(Scope::Project, "roles/composer.user", "group:data@example.com"),
            bind(Scope::Project, OPENER, "user:chie@example.com"),
            bind(Scope::Bucket, "roles/storage.objectAdmin", "user:bruno@example.com"),
        ],
    ));
    // The stand-in writes these to the bucket when a script asks for a step by hand.
    let others = json!([{"dags/.airflowignore": "old\n", "dags/finance/rates.csv": "1,2\n"}]);
    let asking = r#"read -r; printf 'Type "done" when it is: '; read -r"#;
    cloud.run(json!({"script": asking, "by_hand": others})).ok();
    cloud
}

/// What the stand-in has no state for.
fn replies() -> Value {
    let ancestors = [("project", "example-project"), ("folder", "22"), ("organization", "11")];
    let ancestors = ancestors.map(|(kind, id)| json!({"resourceId": {"type": kind, "id": id}}));
    let member = json!({"name": "groups/01a/memberships/1", "preferredMemberKey": {"id": "bruno@example.com"}, "type": "USER"});
    json!({
        ANCESTRY: [200, {"ancestor": ancestors}],
        "POST /cloudresourcemanager/v./folders/22:getIamPolicy": [200, {"etag": "ACAB"}],
        "POST /cloudresourcemanager/v./organizations/11:getIamPolicy":
            [200, {"bindings": [{"role": "roles/owner", "members": ["user:ana@example.com"]}]}],
        format!("GET /iam/v1/{OPENER}"): [200, {"name": OPENER, "includedPermissions": ["composer.environments.get"]}],
        "GET /cloudidentity/v1/groups:lookup": [200, {"name": "groups/01a"}],
        "GET /cloudidentity/v1/groups/01a/memberships": [200, {"memberships": [member]}],
        "GET /storage/v1/b/example-bucket/storageLayout": [200, {"bucket": "example-bucket"}],
    })
}

fn collect(cloud: &mut StandIn, name: &str, replies: Value) -> Import {
    let address = Address {
        project: "example-project".into(),
        location: "europe-west1".into(),
        name: "example".into(),
        bucket: String::new(),
    };
    let directory = tempfile::tempdir().unwrap();
    let run = cloud
        .run(json!({"script": script(&address), "directory": directory.path(), "replies": replies}))
        .ok();
    let reads = ["executeAirflowCommand", "pollAirflowCommand", "getIamPolicy", "getAncestry"];
    let is_read = |request: &String| {
        request.starts_with("GET ") || reads.iter().any(|verb| request.ends_with(verb))
    };
    assert!(run.requests.iter().all(is_read), "{:#?}", run.requests);
    assert!(!run.requests.iter().any(|request| request.contains("rates.csv")));

    let archive =
        fs::read(fs::read_dir(&directory).unwrap().next().unwrap().unwrap().path()).unwrap();
    if std::env::var_os("KEEP_ARCHIVES").is_some() {
        fs::write(folder("collected").join(name), &archive).unwrap();
    }
    let mut files = Files::default();
    files.add(name, archive);
    import::read(files, Options::default(), &mut |_, _| {})
}

#[test]
#[ignore = "needs Airflow and gcloud: make test-airflow"]
fn the_script_collects_everything_and_reports_what_is_refused() {
    let mut cloud = start();
    let Import { workspace, report, .. } = collect(&mut cloud, "whole.zip", replies());
    let mut refusing = replies();
    for request in [ANCESTRY, "GET /storage/.*"] {
        refusing[request] = json!([403, {"error": {"code": 403, "message": "Permission denied"}}]);
    }
    let partial = collect(&mut cloud, "refused.zip", refusing);

    assert_eq!((&report.problems[..], &report.notes[..]), (&[][..], &[][..]));
    let whole = workspace.unwrap().current().clone();
    assert_eq!(
        assumptions(&whole),
        ["Airflow's exports do not say who is inactive: everyone is taken to be active."]
    );
    let sees = |name| {
        ["payroll", "campaigns"]
            .map(|dag| can(&whole, name, DagAbility::List, dag) == Verdict::Allow)
    };
    assert_eq!(["ana", "bruno", "chie"].map(sees), [[true, true], [true, false], [true, true]]);

    let skipped: Vec<_> = partial.report.problems.iter().map(|problem| &problem.file).collect();
    assert_eq!(skipped, ["iam-ancestors.json", "iam-bucket.json", "dag-files"]);
    assert_eq!(partial.workspace.unwrap().current().users, whole.users);
}
