//! The renderings of a plan: names stay names, and the script is clean.

use crate::build::*;
use crate::command::rolecall;
use crate::plan::random_draft;
use crate::random;
use fastrand::Rng;
use rolecall::catalog::keys;
use rolecall::engine::{Engine, Person};
use rolecall::export::{Instruction, Plan, csv, overrides, source};
use rolecall::model::*;
use rolecall::review::{Review, SideEffect};
use rolecall::text::shell;
use rolecall::workspace::Workspace;
use std::{fs, process::Command};

pub const ODD_NAMES: [&str; 11] = [
    "Data Science",
    "it's",
    "say \"hi\"",
    "$(id)",
    "`id` ${HOME} %{x}",
    "a, b=c",
    "-a",
    "=1+1",
    "経理部",
    "Café ‘é’",
    "[b]~\\",
];

fn addressed(environment: Environment) -> Environment {
    let [project, location, name, bucket] =
        ["acme", "europe-west1", "prod", "acme-dags"].map(String::from);
    Environment { address: Address { project, location, name, bucket }, ..environment }
}

fn plan(current: Environment, edits: impl IntoIterator<Item = Edit>) -> Plan {
    Plan::of(&Workspace::new(addressed(current)).edit(edits).unwrap()).unwrap()
}

fn tool(name: &str) -> Command {
    let tools = concat!(env!("CARGO_MANIFEST_DIR"), "/.tools");
    let mut command = Command::new(name);
    command
        .env("PATH", format!("{tools}/bin:{tools}/conda/bin:{}", std::env::var("PATH").unwrap()));
    command
}

fn member(name: &str, role: &str) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held: true }
}

fn odd_plan(name: &str) -> Plan {
    let current = environment("2.11.1", [user("ana", &[]), dag("a.py", AccessControl::Absent)]);
    let access_control =
        Edit::AccessControl { dag: "a".into(), value: map(&[(name, &["can_read"])]) };
    plan(
        current,
        [
            role(name),
            member("ana", name),
            setting(keys::WEBSERVER_REGISTRATION, name),
            access_control,
        ],
    )
}

#[test]
fn the_shell_hands_every_name_on_unchanged() {
    let script = format!("printf '%s\\0' {}", shell::line(&ODD_NAMES));
    let printed = Command::new("bash").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), ODD_NAMES.join("\0") + "\0");
}

#[test]
fn a_control_character_stays_text_in_everything_that_is_pasted() {
    let name = "a\nJSON\n)\nROLECALL\n\t\r\x03\x1b[201~\x7f\u{85}'!!\\";
    let script = shell::pasteable(&format!("printf %s {}", shell::quote(name)));
    let printed = Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), name);

    // No edit takes such a name, but an import may bring one.
    let mut current = addressed(environment("2.11.1", [role("r"), user("ana", &[])]));
    current.address.project = name.to_owned();
    current.roles.insert(Role { name: name.into(), ..current.roles.get("r").unwrap().clone() });
    current.dags.insert(Dag::new("a".into(), format!("{name}.py").into(), AccessControl::Absent));
    let edits = [Edit::DeleteRole { role: name.into() }, Edit::RemoveDag { dag: "a".into() }];
    let plan = Plan::of(&Workspace::new(current).edit(edits).unwrap()).unwrap();
    let Instruction::Run(command) = plan.instruction(&plan.steps[1]) else { panic!() };
    for text in [plan.script(), plan.commands_text(), command] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text}");
        assert!(!text.lines().any(|line| line == "ROLECALL"), "{text}");
    }
}

#[test]
fn names_that_airflow_cannot_take_are_refused_by_name() {
    for name in [" padded", "two\nlines", &"x".repeat(65)] {
        let refusal = Workspace::new(environment("2.11.1", [])).edit([role(name)]).unwrap_err();
        assert!(refusal.to_string().contains(&format!("{name:?}")));
    }
}

#[test]
fn scripts_pass_shellcheck() {
    let mut plans = ODD_NAMES.map(odd_plan).to_vec();
    for (seed, release) in (0..).zip(Release::ALL) {
        let mut rng = Rng::with_seed(seed);
        let current = random::known_environment(&mut rng, release);
        let workspace = random_draft(&mut rng, current.clone(), 16);
        let sides = [current, workspace.draft().environment.clone()].map(Engine::new);
        plans.extend(
            [Plan::of(&workspace), Plan::rollback(&sides[0], &sides[1])].map(Result::unwrap),
        );
    }
    plans.push(plan(
        environment("3.3.1", []),
        (0..9).map(|number| user(&format!("p{number}"), &[])),
    ));
    plans.push(plan(environment("3.3.1", []), []));
    let folder = tempfile::tempdir().unwrap();
    let write = |(number, plan): (usize, &Plan)| {
        let path = folder.path().join(format!("{number}.sh"));
        fs::write(&path, plan.script()).unwrap();
        path
    };
    let files: Vec<_> = plans.iter().enumerate().map(write).collect();
    let collecting = folder.path().join("collect.sh");
    fs::write(&collecting, rolecall::import::script::script(&Address::default(), true)).unwrap();
    let checked = tool("shellcheck").args(files).arg(collecting).output();
    let checked = checked.expect("`.ci/install shellcheck` installs it");
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));
}

#[test]
fn a_membership_is_one_command_that_finds_the_person_by_address() {
    let plan = plan(environment("2.11.1", [user("ana", &[])]), [member("ana", "Op")]);
    assert_eq!(
        plan.instruction(&plan.steps[0]),
        Instruction::Run(
            "gcloud composer environments run prod --project=acme --location=europe-west1 \\\n  \
             users add-role -- -e ana@example.com -r Op"
                .to_owned()
        )
    );
    // A script holds only the functions that it calls.
    assert!(plan.script().lines().count() < 170, "{}", plan.script());
}

#[test]
fn a_version_without_the_command_gets_an_instruction_and_the_script_stops_for_it() {
    let rbac = setting(keys::RBAC, "True");
    let plan = plan(environment("1.10.15", [rbac, user("ana", &[])]), [member("ana", "Op")]);
    let text = "In Airflow, open Security > List Users. Give ana@example.com the role Op.";
    assert_eq!(plan.instruction(&plan.steps[0]), Instruction::ByHand(text.to_owned()));
    assert!(!plan.script().contains("gcloud"), "only the stand-in may run gcloud");
    let answering = |answers: &str| {
        let script =
            format!("bash -c {} <<<{}", shell::quote(&plan.script()), shell::quote(answers));
        Command::new("bash").args(["-c", &script]).output().unwrap().status.code()
    };
    assert_eq!(["no", "yes", "yes\ndone"].map(answering), [Some(1), Some(1), Some(0)]);
}

#[test]
fn a_file_whose_name_gcloud_would_expand_is_moved_by_hand() {
    let current = environment("2.11.1", [dag("a.py", AccessControl::Absent)]);
    let plan = plan(current, [move_file("a.py", "[ab]/a.py")]);
    assert!(matches!(plan.instruction(&plan.steps[0]), Instruction::ByHand(_)));
}

#[test]
fn overrides_keep_commas_and_templates_as_text() {
    let current = environment("2.11.1", [per_folder(false)]);
    let unset = Edit::Override { key: keys::PER_FOLDER.into(), value: None };
    let plan = plan(current, [unset, setting(keys::REST_REGISTRATION, "a, ${b} \"%{c}\"")]);
    let changes = plan.overrides();
    assert_eq!(
        overrides::flags(&changes),
        "--update-airflow-configs='^~a;^api-composer_auth_user_registration_role=a, ${b} \"%{c}\"' \
         --remove-airflow-configs=webserver-rbac_autoregister_per_folder_roles"
    );
    let fragment = plan.terraform();
    assert!(
        fragment.contains(r#""api-composer_auth_user_registration_role" = "a, $${b} \"%%{c}\"""#)
    );
    assert!(fragment.contains("# Remove \"webserver-rbac_autoregister_per_folder_roles\" from"));
}

/// What OpenTofu prints in a folder with this file, which must be as its formatter would write it.
fn tofu(text: &str, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rolecall.tf"), text).unwrap();
    let run = |arguments: &[&str]| {
        let output = tool("tofu").args(arguments).current_dir(&folder).output();
        let output = output.expect("`.ci/install tofu` installs it");
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{text}\n{out}\n{err}");
        out
    };
    run(&["fmt", "-check", "-diff"]);
    run(arguments)
}

#[test]
fn opentofu_reads_every_override_as_it_was_meant() {
    for name in ODD_NAMES.into_iter().chain(["$${a} %%{b} $$ $"]) {
        let current = environment("2.11.1", [per_folder(true)]);
        let text = plan(current, [setting(keys::WEBSERVER_REGISTRATION, name)]).terraform()
            + "\noutput \"read\" {\n  value = base64encode(jsonencode(local.rolecall_airflow_config_overrides))\n}\n";
        let read = tofu(&text, &["plan", "-no-color"]);
        let encoded = read.split('"').nth(1).unwrap();
        let decode = format!("import base64; print(base64.b64decode('{encoded}').decode())");
        let json = Command::new("python3").args(["-c", &decode]).output().unwrap().stdout;
        assert_eq!(
            serde_json::from_slice::<serde_json::Value>(&json).unwrap(),
            serde_json::json!({keys::PER_FOLDER: "True", keys::WEBSERVER_REGISTRATION: name})
        );
    }
}

#[test]
fn terraform_has_a_resource_for_each_new_iam_member_and_names_each_removal() {
    let bind = |binding, held| Edit::IamBinding { binding, held };
    let old = binding("roles/composer.admin", "user:ben@example.com");
    let condition = Condition {
        title: "On call".into(),
        expression: "a == \"${b}\"\n&& c".into(),
        description: "".into(),
    };
    let reader = binding("roles/storage.objectViewer", "group:data@example.com");
    let edits = [
        bind(binding("roles/composer.user", "user:a.b@example.com"), true),
        bind(binding("roles/composer.user", "user:a-b@example.com"), true),
        bind(Binding { scope: Scope::Bucket, condition: Some(condition), ..reader }, true),
        bind(old.clone(), false),
        user("ana", &["Op"]),
    ];
    let mut plan = plan(environment("2.11.1", [bind(old, true)]), edits);
    plan.address.project.clear();
    let text = plan.terraform();
    tofu(&text, &["fmt", "-check"]);
    for part in [
        "it has 1 more step that",
        "variable \"rolecall_project\"",
        "\"google_project_iam_member\" \"composer_user_for_user_a_b_example_com\" {\n  project = var.rolecall_project\n",
        "\"composer_user_for_user_a_b_example_com-2\"",
        "_on_call\" {\n  bucket = \"acme-dags\"\n  role   = \"roles/storage.objectViewer\"\n",
        r#"expression = "a == \"$${b}\"\u000a&& c""#,
        "# TO DO: Take roles/composer.admin on the project from user:ben@example.com.",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains("locals"), "{text}");
}

#[test]
fn the_summary_leads_with_the_lost_access_that_was_in_use() {
    let setup = [user("ana", &["Op"]), dag("finance/a.py", AccessControl::Absent)];
    let mut current = environment("2.11.1", setup);
    let last: Date = serde_json::from_value("2027-01-04".into()).unwrap();
    let moment = || Moment { day: last, second: 0 };
    let ability = UsedAbility::OnDag(DagAbility::Trigger);
    let triggers = Use { ability, dag: Some("a".into()), count: 3, last };
    let username = current.users.get(&email("ana")).unwrap().username.clone();
    current.usage = std::sync::Arc::new(Usage {
        periods: vec![Period { from: moment(), to: moment() }],
        uses: [(username, vec![triggers])].into(),
        ..Usage::default()
    });
    let leaves = Edit::Membership { email: email("ana"), role: "Op".into(), held: false };
    let [before, after] = [current.clone(), after(&current, [leaves.clone()])].map(Engine::new);
    let text = plan(current, [leaves]).markdown(&Review::between(&before, &after), &[]);
    let used =
        "- **finance**\n  - ana@example.com can no longer trigger a: 3 times, last on 2027-01-04";
    assert!(text.find(used).unwrap() < text.find("### Losses").unwrap(), "{text}");
}

#[test]
fn the_summary_fits_a_github_comment() {
    let name = |number: usize| format!("{number:_>60}");
    let mut setup = vec![dag("a.py", AccessControl::Absent)];
    setup.extend((0..120).map(|number| user(&name(number).repeat(3), &["Op"])));
    let mut edits = Vec::new();
    for number in 0..120 {
        let (role_name, person) = (name(number), name(number).repeat(3));
        edits.extend([role(&role_name), grant(&role_name, "can_read on Audit Logs")]);
        edits.push(Edit::RemoveUser { email: email(&person) });
    }
    let workspace = Workspace::new(environment("2.11.1", setup)).edit(edits).unwrap();
    let [before, after] =
        [&**workspace.current(), &workspace.draft().environment].map(|it| Engine::new(it.clone()));
    let effect = |number| SideEffect {
        summary: name(number),
        details: vec!["_".repeat(100_000)],
        gain: rolecall::engine::Verdict::Deny,
    };
    let effects: Vec<_> = (0..120).map(effect).collect();
    let text = Plan::of(&workspace).unwrap().markdown(&Review::between(&before, &after), &effects);
    assert!(text.len() < 65_536, "{}", text.len());
    assert!(text.matches("Only the first").count() >= 2, "{text}");
    assert!(text.contains("### Plan: 12"), "{text}");
}

#[test]
fn python_reads_the_access_control_that_was_meant() {
    let value = map(&ODD_NAMES.map(|name| (name, &["can_read"][..])));
    let code = source::access_control(&value).unwrap();
    let program = format!("import json; print(json.dumps(list(dict({code})['access_control'])))");
    let printed = Command::new("python3").args(["-c", &program]).output().unwrap().stdout;
    assert_eq!(serde_json::from_slice::<Vec<String>>(&printed).unwrap(), ODD_NAMES);
}

fn table(environment: Environment, rows: csv::Rows) -> Vec<Vec<String>> {
    let engine = Engine::new(environment);
    let people: Vec<_> = engine.people().iter().map(Person::who).collect();
    let mut text = Vec::new();
    csv::write(&engine, &people, rows, &mut text).unwrap();
    let cells = |record: ::csv::StringRecord| record.iter().map(String::from).collect();
    ::csv::Reader::from_reader(&*text).records().map(|record| cells(record.unwrap())).collect()
}

#[test]
fn csv_cells_cannot_become_formulas() {
    let expected = [
        ("=1+1", "'=1+1"),
        ("-a", "'-a"),
        ("@x", "'@x"),
        ("x;+y", "x;'+y"),
        ("a,\"b\"", "a,\"b\""),
    ];
    for (name, cell) in expected {
        let setup = [
            per_folder(true),
            dag(&format!("{name}/-d.py"), AccessControl::Absent),
            user("+ana", &[name]),
        ];
        let rows = table(environment("3.3.1", setup), csv::Rows::EachDag);
        assert_eq!(rows[0][..4], ["'+ana@example.com", cell, "'-d", cell]);
    }
}

#[test]
fn the_table_has_everyone_and_folds_only_when_asked() {
    let dags = [
        dag("a.py", map(&[("team", &["can_edit"])])),
        dag("b.py", AccessControl::Absent),
        dag("c.py", AccessControl::Absent),
    ];
    let people = [role("team"), user("ana", &["Viewer", "team"]), user("bruno", &[])];
    let environment = environment("2.11.1", dags.into_iter().chain(people));
    let pauses = |rows| -> Vec<String> {
        let row = |cells: Vec<String>| format!("{} {} {}", cells[0], cells[2], cells[9]);
        table(environment.clone(), rows).into_iter().map(row).collect()
    };
    let (ana, bruno) = ("ana@example.com a yes", "bruno@example.com (all DAGs) no");
    assert_eq!(
        pauses(csv::Rows::EachDag),
        [ana, "ana@example.com b no", "ana@example.com c no", bruno]
    );
    assert_eq!(pauses(csv::Rows::Folded), [ana, "ana@example.com (all other DAGs) no", bruno]);
}

#[test]
fn the_summary_keeps_names_from_becoming_markup() {
    let name = "<b>[x](y)*";
    let current = environment("2.11.1", [user("ana", &[]), dag("a.py", AccessControl::Absent)]);
    let edits = [role(name), grant(name, "can_read on DAGs"), member("ana", name)];
    let workspace = Workspace::new(addressed(current)).edit(edits).unwrap();
    let [before, after] =
        [&**workspace.current(), &workspace.draft().environment].map(|it| Engine::new(it.clone()));
    let text = Plan::of(&workspace).unwrap().markdown(&Review::between(&before, &after), &[]);
    assert!(text.starts_with("## Access changes in prod\n\n1 person gains access"), "{text}");
    assert!(text.contains(r"1. Create the role \<b\>\[x\](y)\*") && !text.contains(name), "{text}");
}

#[test]
fn the_command_line_prints_a_plan_or_says_why_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, workspace: &Workspace| {
        fs::write(folder.path().join(name), workspace.to_json()).unwrap()
    };
    let before = Workspace::new(addressed(environment("2.11.1", [user("ana", &[])])));
    let edited = before.edit([member("ana", "Op")]).unwrap();
    let mut unreachable = edited.draft().environment.clone();
    unreachable.roles.get_mut("Op").unwrap().permissions.pop_first();
    save("before.json", &before);
    save("edited.json", &edited);
    save("unreachable.json", &Workspace::new(unreachable));
    let run = |arguments: &[&str]| rolecall(folder.path(), arguments);

    let script = Plan::of(&edited).unwrap().script();
    assert_eq!(run(&["plan", "edited.json"]).out, script);
    assert_eq!(run(&["plan", "--from", "before.json", "--to", "edited.json"]).out, script);
    assert!(run(&["plan", "edited.json", "--rollback"]).out.contains("users remove-role"));
    assert!(
        run(&["access", "edited.json", "--format", "csv"])
            .out
            .starts_with("person,roles,dag,folder,list,")
    );
    let refused = run(&["plan", "--from", "before.json", "--to", "unreachable.json"]);
    assert!(refused.code == 2 && refused.out.is_empty() && refused.err.contains("back to \"Op\""));
}
