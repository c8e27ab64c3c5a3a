//! The scheduled job, with the real gcloud and a real Airflow: collect, check, plan and apply.

use crate::build::*;
use crate::command::{Run, rolecall};
use crate::plan_live;
use crate::policy::set_group;
use crate::standin::{self, StandIn};
use rolecall::import::{self, Files, Options, script::script};
use rolecall::model::*;
use serde_json::{Value, json};
use std::{fs, path::Path};

const TEAMS: [&str; 5] = ["finance", "growth", "marketing", "ml", "risk"];

/// 300 people, all Op. Each team's group holds half of its people, and a group with the others.
fn company(release: Release) -> Environment {
    let names = TEAMS.map(|team| Vec::from_iter((0..60).map(|number| format!("{team}{number}"))));
    let mut edits: Vec<_> = names.iter().flatten().map(|name| user(name, &["Op"])).collect();
    edits.extend(TEAMS.map(|team| dag(&format!("{team}/{team}_daily.py"), AccessControl::Absent)));
    let everyone = binding("roles/composer.user", "group:data@example.com");
    edits.push(Edit::IamBinding { binding: everyone, held: true });
    let mut company = environment(&release.version().to_string(), edits);
    let mut groups = vec!["group:admins".to_owned()];
    for (team, names) in TEAMS.iter().zip(&names) {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        set_group(&mut company, team, &[&names[..30], &[&*format!("group:{team}-eu")]].concat());
        set_group(&mut company, &format!("{team}-eu"), &names[30..]);
        groups.push(format!("group:{team}"));
    }
    set_group(&mut company, "admins", &["ml0", "ml1"]);
    set_group(&mut company, "data", &groups.iter().map(String::as_str).collect::<Vec<_>>());
    company
}

struct Job<'a> {
    cloud: StandIn,
    folder: &'a Path,
    today: &'a str,
}

impl Job<'_> {
    fn collect(&mut self) -> Environment {
        let address = Address {
            project: "example-project".into(),
            location: "europe-west1".into(),
            name: "example".into(),
            bucket: String::new(),
        };
        let project = json!({"resourceId": {"type": "project", "id": "example-project"}});
        let replies = json!({
            "POST /cloudresourcemanager/v1/projects/example-project:getAncestry": [200, {"ancestor": [project]}],
            "GET /storage/v1/b/example-bucket/storageLayout": [200, {"bucket": "example-bucket"}],
        });
        let script = script(&address, false) + "mv rolecall-*.zip now.zip\n";
        self.cloud
            .run(json!({"script": script, "directory": self.folder, "replies": replies}))
            .ok();
        let mut files = Files::default();
        files.add("now.zip", fs::read(self.folder.join("now.zip")).unwrap());
        let import = import::read(files, Options::default(), &mut |_, _| {});
        Environment::clone(import.workspace.unwrap().current())
    }

    fn run(&self, command: &[&str]) -> Run {
        let rest = ["now.zip", "--policy", "policy.yaml", "--today", self.today];
        rolecall(self.folder, &[command, &rest].concat())
    }

    fn assert_in_step(&self) {
        let check = self.run(&["check"]);
        assert!(check.code == 0 && check.out.contains("In step"), "{}{}", check.out, check.err);
        assert_eq!(self.run(&["plan"]).ok(), rolecall(self.folder, &["plan", "now.zip"]).ok());
    }
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn a_company_reaches_a_short_policy_and_stays_in_step() {
    let (mut cloud, release) = plan_live::start();
    cloud.reset(&company(release));
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job { cloud, folder: folder.path(), today: "2027-01-04" };
    let start = job.collect();

    let mut policy = rolecall(job.folder, &["policy", "now.zip", "--isolate"]).ok();
    policy = policy.replace("admins: []", "admins: [group:admins@example.com]");
    policy = policy.replace("  growth:", "    readers: [group:risk-eu@example.com]\n  growth:");
    policy += "exceptions:\n  - {who: ml5@example.com, role: Viewer, until: 2027-03-31, reason: On call}\n";
    assert!(policy.lines().count() < 60, "{policy}");
    fs::write(job.folder.join("policy.yaml"), &policy).unwrap();
    assert_eq!(job.run(&["check"]).code, 1);
    let value = map(&[("finance-readers", &["can_read"])]);
    let shared = after(&start, [Edit::AccessControl { dag: "finance_daily".into(), value }]);
    let script = job.run(&["plan"]).ok();
    let first =
        job.cloud.run(json!({"script": script, "by_hand": [standin::objects(&shared)]})).ok();
    let isolated = job.collect();
    job.assert_in_step();
    assert!(isolated.users.iter().all(|user| !user.roles.contains("Op")));

    let script = "set -e
        change() { gcloud identity groups memberships $1 --group-email=$2@example.com --member-email=$3@example.com --quiet; }
        change add growth-eu joiner
        change delete finance finance1
        change add risk finance1
        change delete marketing-eu marketing59";
    job.cloud.run(json!({"script": script})).ok();
    job.today = "2027-04-01";
    job.collect();
    let check = job.run(&["check", "--format", "json"]);
    let report: Value = serde_json::from_str(&check.out).unwrap();
    let found: Vec<_> = report["drift"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["kind"], it["person"]]))
        .collect();
    let expected = [
        ("mover", "finance1"),
        ("joiner", "joiner"),
        ("leaver", "marketing59"),
        ("expired", "ml5"),
    ];
    assert_eq!(
        (check.code, found),
        (1, expected.map(|(kind, name)| json!([kind, email(name)])).to_vec())
    );

    let script = job.run(&["plan"]).ok();
    let second =
        job.cloud.run(json!({"script": script, "arguments": ["--yes"], "answer": null})).ok();
    let end = job.collect();
    job.assert_in_step();
    let held = expected.map(|(_, name)| {
        Vec::from_iter(end.users.get(&email(name)).unwrap().roles.iter().map(|role| &**role))
            .join(" ")
    });
    assert_eq!(held, ["UserNoDags risk", "UserNoDags growth", "", "UserNoDags ml"]);
    let (lines, commands) =
        (policy.lines().count(), [first, second].map(|run| run.airflow_commands()));
    println!("{release}: a policy of {lines} lines; plans of {commands:?} Airflow commands");
}
