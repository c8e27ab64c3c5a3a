//! Exported scripts, run by the real gcloud against a real Airflow. `make test-airflow` runs these.

mod faults;

use crate::build::*;
use crate::plan::random_draft;
use crate::random;
use crate::standin::{self, Run, StandIn, imported};
use fastrand::Rng;
use rolecall::engine::{Diff, Engine, Verdict};
use rolecall::export::{Instruction, Plan, SourceChange, Step};
use rolecall::model::*;
use rolecall::workspace::Workspace;
use serde_json::{Map, Value, json};

/// Such as `LIVE_AIRFLOW=3.3 LIVE_DRAFTS=5`.
fn setting(name: &str, default: &str) -> String {
    std::env::var(name).unwrap_or(default.to_owned())
}

pub fn start() -> (StandIn, Release) {
    let release = setting("LIVE_AIRFLOW", "2.11").parse().unwrap();
    (StandIn::start(release), release)
}

/// Sets the environment up, and returns what an import of it gives.
fn set_up(cloud: &mut StandIn, environment: &Environment) -> Environment {
    cloud.reset(environment);
    imported(&cloud.export())
}

/// Runs the script, and does what it asks to be done by hand.
fn run(cloud: &mut StandIn, plan: &Plan, target: &Environment) -> Run {
    let objects = standin::objects(target);
    let upload = |file: &DagFile| {
        let name = format!("dags/{file}");
        (name.clone(), json!(objects.get(&name)))
    };
    let files = |change: &SourceChange| match change {
        SourceChange::Remove { file, .. } | SourceChange::Write { file, .. } => {
            file.iter().map(upload).collect()
        }
        SourceChange::UploadFolder => Vec::new(),
        SourceChange::Move { from, to } => vec![upload(from), upload(to)],
    };
    let work = |step: &Step| match step {
        Step::Deploy(changes) => changes.iter().flat_map(files).collect(),
        _ => Map::new(),
    };
    let manual =
        plan.steps.iter().filter(|step| matches!(plan.instruction(step), Instruction::ByHand(_)));
    cloud.run(json!({"script": plan.script(), "by_hand": manual.map(work).collect::<Vec<_>>()}))
}

/// All that an import can show, without line numbers.
fn facts(environment: &Environment) -> Value {
    let dag = |dag: &Dag| {
        json!([dag.id, dag.file, rolecall::export::source::access_control(&dag.access_control)])
    };
    json!({
        "overrides": environment.overrides,
        "bindings": environment.iam.bindings,
        "groups": Vec::from_iter(&environment.iam.groups),
        "roles": environment.roles,
        "users": environment.users,
        "grants": environment.grants,
        "dags": environment.dags.iter().map(dag).collect::<Vec<_>>(),
    })
}

fn assert_same(real: &Environment, modelled: &Environment, script: &str) {
    let (real, modelled) = (facts(real), facts(modelled));
    for (part, ours) in modelled.as_object().unwrap() {
        let only = |ours: &Value, theirs: &Value| -> Vec<String> {
            let rows = ours.as_array().into_iter().flatten();
            rows.filter(|row| !theirs.as_array().unwrap().contains(row))
                .map(Value::to_string)
                .collect()
        };
        let (extra, missing) = (only(&real[part], ours), only(ours, &real[part]));
        assert!(
            real[part] == *ours,
            "{script}\n{part}: only real {extra:#?}, only modelled {missing:#?}"
        );
    }
}

/// The three promises. Returns the first run.
fn prove(cloud: &mut StandIn, workspace: &Workspace) -> Run {
    let (current, draft) = (workspace.current(), &workspace.draft().environment);
    let plan = Plan::of(workspace).unwrap();
    let first = run(cloud, &plan, draft).ok();
    let once = cloud.export();
    assert_same(&imported(&once), draft, &first.output);
    assert!(once.keys().all(|name| !name.starts_with("data/")));

    let second = run(cloud, &plan, draft).ok();
    assert_same(&imported(&cloud.export()), draft, &second.output);

    let before = Engine::new(Environment::clone(current));
    let rollback = Plan::rollback(&before, &Engine::new(draft.clone())).unwrap();
    let back = run(cloud, &rollback, current).ok();
    let restored = Engine::new(imported(&cloud.export()));
    assert!(Diff::between(&before, &restored).is_empty(), "{}", back.output);
    for (old, new) in current.roles.differences(&restored.environment().roles) {
        let name = &old.or(new).unwrap().name;
        let is_listed = |left: &String| left.starts_with(&format!("The role {name} "));
        assert!(rollback.left_behind.iter().flatten().any(is_listed), "{name}: {}", back.output);
    }
    first
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn random_drafts_come_true_stay_so_and_can_be_taken_back() {
    let (mut cloud, release) = start();
    for seed in 1..=setting("LIVE_DRAFTS", "1").parse().unwrap() {
        let mut rng = Rng::with_seed(seed);
        let mut environment = random::known_environment(&mut rng, release);
        let everyone = binding("roles/composer.user", "domain:example.com");
        environment = after(&environment, [Edit::IamBinding { binding: everyone, held: true }]);
        let current = set_up(&mut cloud, &environment);
        assert_eq!(Engine::new(current.clone()).view(&who("person0")).gate(), Verdict::Allow);
        let workspace = random_draft(&mut rng, current, 10);
        assert!(!workspace.edits().is_empty());
        let commands = prove(&mut cloud, &workspace).airflow_commands();
        println!(
            "{release} seed {seed}: {} edits, {commands} Airflow commands",
            workspace.edits().len()
        );
    }
}

fn member(email: &str, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email.into(), role: role.into(), held }
}

fn pre_register(email: &str, role: &str) -> Edit {
    Edit::AddUser {
        user: User { roles: [role.into()].into(), ..User::pre_registered(email.into()) },
    }
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn odd_names_arrive_unchanged() {
    let (mut cloud, release) = start();
    let setup = [per_folder(true), dag("a.py", AccessControl::Absent), user("ana", &["Viewer"])];
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let mut edits = Vec::new();
    for name in crate::export::ODD_NAMES {
        edits.extend([
            role(name),
            grant(name, "can_read on DAG Runs"),
            member("ana@example.com", name, true),
        ]);
    }
    let condition = Condition {
        title: "it's, a=b".into(),
        expression: "a in [\"x\", \"$y\"]".into(),
        description: "".into(),
    };
    let conditional = Binding {
        condition: Some(condition),
        ..binding("roles/composer.user", "user:o'neil@example.com")
    };
    edits.extend([
        pre_register("-zoë$(id)@example.com", "-a"),
        move_file("a.py", "経理 $(id) 'x'/a.py"),
        crate::build::setting(rolecall::catalog::keys::WEBSERVER_REGISTRATION, "a, b=c"),
        Edit::IamBinding { binding: conditional, held: true },
    ]);
    prove(&mut cloud, &Workspace::new(current).edit(edits).unwrap());
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn five_hundred_people_change_in_one_import_that_keeps_what_happened_since() {
    let (mut cloud, release) = start();
    let addresses: Vec<_> = (0..500).map(|number| format!("p{number}@example.com")).collect();
    let setup = addresses[..490].iter().map(|address| pre_register(address, "Op"));
    let exported = environment(&release.version().to_string(), setup);
    let current = set_up(&mut cloud, &exported);
    let mut edits = vec![role("team")];
    edits.extend(addresses[..490].iter().map(|address| member(address, "Op", false)));
    edits.extend(addresses[..480].iter().map(|address| member(address, "team", true)));
    edits.extend(addresses[490..].iter().map(|address| pre_register(address, "team")));
    let workspace = Workspace::new(current).edit(edits).unwrap();

    // Since the export, one has signed in and another has become a Viewer.
    let mut since = after(&exported, [member("p1@example.com", "Viewer", true)]);
    since.users.get_mut("p0@example.com").unwrap().username = "accounts.google.com:1".into();
    let expected = workspace.refresh(set_up(&mut cloud, &since)).draft().environment.clone();
    let plan = Plan::of(&workspace).unwrap();
    for _ in 0..2 {
        let run = run(&mut cloud, &plan, &expected).ok();
        assert!(run.airflow_commands() <= 10);
        println!("{release}: 500 people in {} Airflow commands", run.airflow_commands());
        assert_same(&imported(&cloud.export()), &expected, &run.output);
    }
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn the_script_stops_where_it_must() {
    let (mut cloud, release) = start();
    let version = release.version().to_string();
    let exported =
        environment(&version, [dag("a.py", AccessControl::Absent), user("ana", &["Viewer"])]);
    let edits = [move_file("a.py", "x/a.py"), member("ana@example.com", "Op", true)];
    let plan =
        Plan::of(&Workspace::new(set_up(&mut cloud, &exported)).edit(edits).unwrap()).unwrap();

    let declined = cloud.run(json!({"script": plan.script(), "answer": "y"}));
    assert!(declined.status == 1 && declined.only_reads(), "{declined:?}");
    assert!(declined.output.contains("environment example (project example-project"));

    let in_the_way =
        Edit::AddDag { dag: Dag::new("b".into(), "x/a.py".into(), AccessControl::Absent) };
    cloud.reset(&after(&exported, [in_the_way]));
    let before = cloud.export();
    let blocked = run(&mut cloud, &plan, &exported);
    assert!(
        blocked.status != 0 && blocked.output.contains("dags/x/a.py exists already"),
        "{blocked:?}"
    );
    assert_eq!(cloud.export(), before);

    // Nor do the commands go on past it, if they are pasted all at once.
    let pasted = cloud.run(json!({"script": plan.commands_text()}));
    assert!(pasted.status != 0 && pasted.commands.is_empty(), "{pasted:?}");

    // Pasted by itself, the move overwrites nothing either.
    let Instruction::Run(command) = plan.instruction(&plan.steps[0]) else { panic!() };
    cloud.run(json!({"script": command}));
    assert_eq!(cloud.export(), before);

    cloud.reset(&after(&exported, [Edit::RemoveUser { email: email("ana") }]));
    let failed = run(&mut cloud, &plan, &exported);
    assert!(failed.status != 0 && failed.output.contains("has no user record"), "{failed:?}");
}

#[test]
#[ignore = "needs Airflow and gcloud"]
fn the_commands_work_one_by_one() {
    let (mut cloud, release) = start();
    let names: Vec<_> = (0..8).map(|number| format!("p{number}")).collect();
    let setup =
        names.iter().map(|name| user(name, &["Op"])).chain([dag("a.py", AccessControl::Absent)]);
    let current = set_up(&mut cloud, &environment(&release.version().to_string(), setup));
    let mut edits = vec![per_folder(true), move_file("a.py", "x y/a.py")];
    edits.extend(names.iter().map(|name| member(&email(name), "x y", true)));
    edits.push(Edit::IamBinding {
        binding: binding("roles/composer.user", "domain:example.com"),
        held: true,
    });
    let workspace = Workspace::new(current).edit(edits).unwrap();
    let text = Plan::of(&workspace).unwrap().commands_text();
    let run = cloud.run(json!({"script": text})).ok();
    assert_same(&imported(&cloud.export()), &workspace.draft().environment, &run.output);
}
