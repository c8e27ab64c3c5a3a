//! The Import screen's script, run by the real gcloud against a real Airflow.
//!
//! With `KEEP_ARCHIVES=1` it renews the archives that the browser tests import.

use crate::build::{can, dag, environment, map, per_folder, role, user};
use crate::command::folder;
use crate::plan_live;
use crate::standin::StandIn;
use rolecall::engine::{Verdict, assumptions};
use rolecall::import::{self, Files, Import, Options, script::script};
use rolecall::model::*;
use serde_json::{Value, json};
use std::{collections::BTreeMap, fs, io, sync::Arc};

const OPENER: &str = "projects/example-project/roles/airflowOpener";
const ANCESTRY: &str = "POST /cloudresourcemanager/v1/projects/example-project:getAncestry";

fn start(groups: &[(&str, &[&str])]) -> StandIn {
    let bind = |scope, role: &str, member: &str| Edit::IamBinding {
        binding: Binding { scope, role: role.into(), member: member.into(), condition: None },
        held: true,
    };
    let (mut cloud, release) = plan_live::start();
    let mut environment = environment(
        &release.version().to_string(),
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
    );
    let listed = &mut Arc::make_mut(&mut environment.iam).groups;
    for (group, members) in groups {
        listed.insert((*group).into(), members.iter().map(|&member| member.into()).collect());
    }
    if groups.len() > 1 {
        let members = vec!["user:bruno@example.com".into()];
        environment.role_bindings = vec![RoleBinding { role: "finance".into(), members }];
    }
    cloud.reset(&environment);
    let others = json!({"dags/.airflowignore": "old\n"});
    cloud.change(json!({"objects": others}));
    cloud
}

/// What the stand-in has no state for.
fn replies() -> Value {
    let ancestors = [("project", "example-project"), ("folder", "22"), ("organization", "11")];
    let ancestors = ancestors.map(|(kind, id)| json!({"resourceId": {"type": kind, "id": id}}));
    json!({
        ANCESTRY: [200, {"ancestor": ancestors}],
        "POST /cloudresourcemanager/v./folders/22:getIamPolicy": [200, {"etag": "ACAB"}],
        "POST /cloudresourcemanager/v./organizations/11:getIamPolicy":
            [200, {"bindings": [{"role": "roles/owner", "members": ["user:ana@example.com"]}]}],
        format!("GET /iam/v1/{OPENER}"): [200, {"name": OPENER, "includedPermissions": ["composer.environments.get"]}],
        "GET /storage/v1/b/example-bucket/storageLayout": [200, {"bucket": "example-bucket"}],
    })
}

/// The archive of the environment with this name. With a caller's username, it has the activity too.
fn collect(cloud: &mut StandIn, name: &str, replies: Value, caller: Option<&str>) -> Vec<u8> {
    let address = Address {
        project: "example-project".into(),
        location: "europe-west1".into(),
        name: name.into(),
        bucket: String::new(),
    };
    let directory = tempfile::tempdir().unwrap();
    let named = if name == "example" { "" } else { "named@example.com" };
    let script = format!("export ROLECALL_GROUPS={named}\n{}", script(&address, caller.is_some()));
    let job = json!({"script": script, "caller": caller, "name": name, "directory": directory.path(), "replies": replies});
    let run = cloud.run(job).ok();
    assert!(run.only_reads(), "{run:?}");
    assert!(!run.requests.iter().any(|request| request.contains("large")), "{run:?}");
    fs::read(fs::read_dir(&directory).unwrap().next().unwrap().unwrap().path()).unwrap()
}

fn read(name: &str, archive: Vec<u8>) -> Import {
    let mut files = Files::default();
    files.add(name, archive);
    import::read(files, Options::default(), &mut |_, _| {})
}

fn keep(name: &str, archive: Vec<u8>) -> Import {
    if std::env::var_os("KEEP_ARCHIVES").is_some() {
        fs::write(folder("collected").join(name), &archive).unwrap();
    }
    read(name, archive)
}

fn unpacked(archive: &[u8]) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(io::Cursor::new(archive)).unwrap();
    let len = zip.len();
    let entry = |index| {
        let file = zip.by_index(index).unwrap();
        (file.name().unwrap().to_string(), io::read_to_string(file).unwrap())
    };
    (0..len).map(entry).collect()
}

#[test]
#[ignore = "needs Airflow and gcloud: make test-airflow"]
fn the_script_collects_everything_and_reports_what_is_refused() {
    let mut cloud = start(&[("data@example.com", &["user:bruno@example.com"])]);
    let Import { workspace, report, .. } =
        keep("whole.zip", collect(&mut cloud, "example", replies(), None));
    let mut refusing = replies();
    for request in [ANCESTRY, "GET /storage/.*"] {
        refusing[request] = json!([403, {"error": {"code": 403, "message": "Permission denied"}}]);
    }
    let partial = keep("refused.zip", collect(&mut cloud, "example", refusing, None));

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

#[test]
#[ignore = "needs Airflow and gcloud: make test-airflow"]
fn the_script_copes_with_a_real_company() {
    let mut cloud = start(&[
        ("data@example.com", &["group:eng@example.com", "group:secret@example.com"]),
        ("eng@example.com", &["group:data@example.com", "group:core@example.com"]),
        ("core@example.com", &["user:bruno@example.com"]),
        ("named@example.com", &["user:chie@example.com"]),
    ]);
    let large = "x".repeat(1_000_001);
    let objects = json!({
        "dags/teams.yaml": "a: b\n",
        "dags/finance/rates.csv": "1,2\n",
        "dags/経理/large, (1).json": large,
        "dags/__pycache__/large.pyc": "",
        "plugins/hooks.py": "",
        "plugins/large.bin": large,
    });
    cloud.change(json!({"objects": objects, "dags": ["campaigns"]}));
    let archive = collect(&mut cloud, "airflow-1-migration", replies(), None);

    let files = unpacked(&archive);
    for name in [
        "permissions.json",
        "named@example.com.json",
        "dags/teams.yaml",
        "dags/finance/rates.csv",
        "plugins/hooks.py",
    ] {
        assert!(files.contains_key(name), "no {name} in {:?}", files.keys());
    }
    assert_eq!(
        files["left-out.txt"],
        "Rolecall left out these files of the bucket:\ndags/経理/large, (1).json\nplugins/large.bin\n"
    );
    let time = regex_lite::Regex::new(r"^Rolecall collected this at [\d-]{10}T[\d:]{8}Z\n$");
    assert!(time.unwrap().is_match(&files["collected.txt"]));
    assert_eq!(
        files["skipped.txt"],
        "Rolecall skipped secret@example.com.json: the group does not exist, or you may not see its members\n"
    );

    let workspace = read("company.zip", archive).workspace.unwrap();
    let current = workspace.current();
    assert!(current.is_exported("auditors"));
    // gcloud does not know this field, and passes it on all the same.
    assert_eq!(current.role_bindings.len(), 1);
    assert_eq!(can(current, "bruno", DagAbility::List, "payroll"), Verdict::Allow);
    assert_eq!(Vec::from_iter(current.dags.iter().map(|dag| &*dag.id)), ["payroll"]);
}

#[test]
#[ignore = "needs Airflow and gcloud: make test-airflow"]
fn the_script_collects_who_did_what_and_no_secret() {
    let mut cloud = start(&[]);
    let current = crate::standin::imported(&cloud.export());
    let [ana, bruno] = ["ana", "bruno"]
        .map(|name| current.users.get(&crate::build::email(name)).unwrap().username.clone());
    let dag = format!("/api/v{}/dags/payroll", current.airflow.major - 1);
    let mut run = json!({"conf": {"note": "hunter2"}});
    if current.airflow.major > 2 {
        run["logical_date"] = Value::Null;
    }
    // More than a page.
    let mut calls = vec![json!(["PATCH", dag, {"is_paused": false}]); 100];
    calls.push(json!(["POST", format!("{dag}/dagRuns"), run]));
    cloud.change(json!({"calls": {&*ana: calls}}));

    let archive = collect(&mut cloud, "example", replies(), Some(&ana));
    let files = unpacked(&archive);
    assert!(files.values().all(|text| !text.contains("hunter2")));
    let log: Value = serde_json::from_str(&files["event-log.json"]).unwrap();
    let events = log["event_logs"].as_array().unwrap();
    let is_anas = |event: &&Value| event["owner"] == *ana && event["dag_id"] == "payroll";
    assert_eq!(events.iter().filter(is_anas).count(), 101, "{log}");
    let people: Value = serde_json::from_str(&files["user-activity.json"]).unwrap();
    let signed_in = |user: &&Value| user["last_login"].is_string() && user["active"] == true;
    let signed_in = people["users"].as_array().unwrap().iter().filter(signed_in);
    assert_eq!(Vec::from_iter(signed_in.map(|user| &user["email"])), ["ana@example.com"]);

    let read = read("activity.zip", archive).workspace.unwrap().current().clone();
    assert_eq!(read.users, current.users);
    let uses = read.usage.uses[&ana].iter().map(|it| (it.ability.id(), it.count));
    assert_eq!(BTreeMap::from_iter(uses), [("pause", 100), ("trigger", 1)].into());

    // Bruno is no Admin.
    let files = unpacked(&collect(&mut cloud, "example", replies(), Some(&bruno)));
    assert!(files["skipped.txt"].contains("needs its Admin role, gave: HTTP Error 403"));
    assert!(!files.contains_key("event-log.json") && files.contains_key("users.json"));
}
