//! SOURCE, and `rolecall import`.

use super::*;
use crate::command::rolecall;
use rolecall::model::Edit;
use rolecall::workspace::Workspace;
use std::fs;

fn scratch(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = directory.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}

const SHEET: &str = "email,roles\nana@example.com,\"UserNoDags,finance\"\n";

#[test]
fn a_workspace_answers_as_its_sources_do() {
    let (directory, input) = (scratch(&[]), folder("cases/2.11.2-stored-1/input"));
    let run = |arguments: &[&str]| rolecall(directory.path(), arguments).ok();
    let input = input.to_str().unwrap();
    assert!(run(&["import", input, "-o", "w.json"]).contains("input/users.json: 10 people\n"));
    assert_eq!(run(&["access", "w.json"]), run(&["access", input]));
}

#[test]
fn a_pull_requests_dag_folder_counts_unless_current_is_asked_for() {
    let (a, described) = (dag_file("a", ""), describe("2.11.2", PER_FOLDER));
    let directory = scratch(&[
        ("in/dags/finance/a.py", &a),
        ("in/e.yaml", &described),
        ("in/p.csv", SHEET),
        ("pr/dags/ml/a.py", &a),
    ]);
    let run = |arguments: &[&str]| rolecall(directory.path(), arguments).ok();
    run(&["import", "in", "-o", "w.json"]);
    for source in ["pr", "pr/dags", "pr/dags/ml/a.py"] {
        assert!(run(&["access", "w.json", source]).contains("no DAG"), "{source}");
        assert!(run(&["access", "w.json", source, "--current"]).contains("a  list view"));
    }
    assert!(rolecall(&directory.path().join("in"), &["access", "."]).ok().contains("a  list view"));
}

#[test]
fn a_bad_source_ends_with_code_2_and_writes_nothing() {
    let directory = scratch(&[
        ("in/p.csv", SHEET),
        ("in/roles.json", "[{\"name\": "),
        ("notes.md", "hello"),
        ("ok.csv", SHEET),
    ]);
    for (sources, cause) in [
        (&["in"][..], "rolecall: in/roles.json:1: the JSON ends too soon"),
        (&["ok.csv", "notes.md"], "rolecall: notes.md: it is none of the exports"),
        (&["missing.json"], "rolecall: missing.json: "),
    ] {
        let run = rolecall(directory.path(), &[&["import", "-o", "w.json"], sources].concat());
        assert_eq!((run.code, &*run.out), (2, ""));
        assert!(run.err.starts_with(cause), "{}", run.err);
        assert!(!directory.path().join("w.json").exists());
    }
}

#[test]
fn an_unrecorded_version_asks_for_a_choice() {
    let directory = scratch(&[("e.yaml", &describe("2.8.4", ""))]);
    let run = rolecall(directory.path(), &["access", "e.yaml"]);
    assert!(
        run.code == 2 && run.err.contains("2.8.4") && run.err.contains("--airflow"),
        "{}",
        run.err
    );
    let run = rolecall(directory.path(), &["access", "e.yaml", "--airflow", "2.9"]);
    assert!(run.code == 0 && run.err.contains("the rules of 2.9 are used"), "{}", run.err);
}

#[test]
fn import_never_writes_over_work_or_an_export() {
    let edited = Workspace::new(pasted(SHEET))
        .edit([Edit::CreateRole { role: "new".into() }])
        .unwrap()
        .to_json();
    let directory = scratch(&[
        ("p.csv", SHEET),
        ("w.json", &edited),
        ("more.csv", "email,roles\nbo@example.com,Op\n"),
    ]);
    let text = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap();
    for (output, content) in [("p.csv", SHEET), ("w.json", &edited)] {
        assert_eq!(rolecall(directory.path(), &["import", "p.csv", "-o", output]).code, 2);
        assert_eq!(text(output), content);
    }
    rolecall(directory.path(), &["import", "w.json", "more.csv", "-o", "w.json"]).ok();
    let refreshed = Workspace::from_json(&text("w.json")).unwrap();
    assert_eq!((refreshed.current().users.len(), refreshed.edits().len()), (2, 1));
}

#[test]
fn import_never_writes_over_a_policy_revocations_or_another_environment() {
    let prod = describe("2.11.2", "");
    let plain = Workspace::new(pasted(&prod));
    let revoked = serde_json::from_str(r#"[{"email": "ana@example.com", "role": "Op"}]"#).unwrap();
    for (old, source, cause) in [
        (plain.with_policy(Some(Default::default())), prod.clone(), "its policy would be lost"),
        (plain.with_revoked(revoked), prod.clone(), "its revocations would be lost"),
        (plain.clone(), prod.replace("acme", "other"), "describe other/europe-west1/prod"),
    ] {
        let directory = scratch(&[("e.yaml", &source), ("w.json", &old.to_json())]);
        let run = rolecall(directory.path(), &["import", "e.yaml", "-o", "w.json"]);
        assert!(run.code == 2 && run.err.contains(cause), "{}", run.err);
        assert_eq!(fs::read_to_string(directory.path().join("w.json")).unwrap(), old.to_json());
    }
}

#[test]
fn an_ambiguous_sheet_names_the_flag_that_settles_it() {
    let sheet = "Email,Op,finance\nzoe@example.com,x,x\nben@example.com,,x (until March)\n";
    let directory = scratch(&[("p.csv", sheet)]);
    let run = rolecall(directory.path(), &["import", "p.csv", "-o", "w.json"]);
    assert!(run.code == 2 && run.err.contains("--column finance=ticks"), "{}", run.err);
    let settled = ["import", "p.csv", "-o", "w.json", "--column", "finance=ticks"];
    assert!(rolecall(directory.path(), &settled).ok().contains("ticks from Op and finance"));
}

#[test]
fn diff_and_plan_take_a_column_that_either_side_has() {
    let before = "Email,Roles\nzoe@example.com,Admin\nben@example.com,Viewer\n";
    let after = "Email,Admin,Op\nzoe@example.com,x,\nben@example.com,,x (until March)\n";
    let directory = scratch(&[("before.csv", before), ("after.csv", after)]);
    for (command, says) in [("diff", "ben@example.com"), ("plan", "add-role")] {
        let run = |flags: &[&str]| {
            let sides = [command, "--from", "before.csv", "--to", "after.csv"];
            rolecall(directory.path(), &[&sides, flags].concat())
        };
        let unsettled = run(&[]);
        assert!(
            unsettled.code == 2 && unsettled.err.contains("--column Op=ticks"),
            "{}",
            unsettled.err
        );
        assert!(run(&["--column", "Op=ticks"]).ok().contains(says));
        let mistyped = run(&["--column", "Op=ticks", "--column", "Opp=ignore"]);
        assert!(mistyped.code == 2 && mistyped.err.contains("no spreadsheet has a column \"Opp\""));
    }
}

#[test]
fn a_list_of_millions_of_tiny_items_is_refused() {
    let list = format!("[{}[]]", "[],".repeat(rolecall::import::limits::ITEMS));
    let directory = scratch(&[("list.json", &list)]);
    let run = rolecall(directory.path(), &["check", "list.json"]);
    assert!(run.code == 2 && run.err.contains("over the limit of 2,000,000 items"), "{}", run.err);
}

#[test]
fn another_workspace_never_takes_the_place_of_ones_work() {
    let blank = Workspace::new(pasted(SHEET));
    let expectation =
        r#"{"who": ["someone_new"], "claim": "cannot", "ability": "view", "dags": "all"}"#;
    for worked in [
        blank.expecting(serde_json::from_str(expectation).unwrap()),
        blank.accept(&["no-admin".into()], "known"),
        blank.edit([Edit::CreateRole { role: "new".into() }]).unwrap(),
    ] {
        let (blank, worked) = (blank.to_json(), worked.to_json());
        for other in ["staging.json", "other/w.json"] {
            let directory = scratch(&[(other, &blank), ("w.json", &worked)]);
            let run = rolecall(directory.path(), &["import", other, "-o", "w.json"]);
            assert!(run.code == 2 && run.err.contains("would be lost"), "{}", run.err);
            assert_eq!(fs::read_to_string(directory.path().join("w.json")).unwrap(), worked);
        }
    }
}

#[test]
fn removing_most_of_anything_takes_a_flag() {
    let saved = Workspace::new(stored()).to_json();
    let one = r#"[{"username": "erin@example.com", "email": "erin@example.com", "roles": []}]"#;
    for sources in [&["w.json", "one.json"][..], &["one.json"]] {
        let directory = scratch(&[("w.json", &saved), ("one.json", one)]);
        let command = [&["import", "-o", "w.json"], sources].concat();
        let run = rolecall(directory.path(), &command);
        assert!(run.code == 2 && run.err.contains("remove 5 of 6 people"), "{}", run.err);
        assert_eq!(fs::read_to_string(directory.path().join("w.json")).unwrap(), saved);
        let out = rolecall(directory.path(), &[&command[..], &["--allow-removals"]].concat()).ok();
        assert!(out.contains("People removed: ana@example.com, bruno@example.com"), "{out}");
    }
}

#[test]
fn a_workspace_is_dated_by_its_exports() {
    let directory = scratch(&[("users.json", &sample("exports/2.11.2/users-list-json.txt"))]);
    let leap_day = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_709_208_000);
    fs::File::open(directory.path().join("users.json")).unwrap().set_modified(leap_day).unwrap();
    rolecall(directory.path(), &["import", "users.json", "-o", "w.json"]).ok();
    assert!(fs::read_to_string(directory.path().join("w.json")).unwrap().contains("2024-02-29"));
}

#[test]
fn a_folder_that_holds_nothing_is_an_error() {
    let directory = scratch(&[("p.csv", SHEET), ("notes/README.md", "hello")]);
    fs::create_dir(directory.path().join("dags")).unwrap();
    for folder in ["dags", "notes"] {
        let run = rolecall(directory.path(), &["access", "p.csv", folder]);
        assert!(run.code == 2 && run.err.contains("holds no DAG file"), "{}", run.err);
    }
}

#[test]
fn a_closed_standard_error_changes_no_exit_code() {
    let directory = scratch(&[("p.csv", SHEET)]);
    for (arguments, code) in [
        (&["access", "p.csv"][..], 0),
        (&["import", "p.csv", "-o", "w.json"], 0),
        (&["diff", "p.csv"], 0),
        (&["access", "missing"], 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_rolecall"));
        let run = command.current_dir(directory.path()).args(arguments).stderr(writer).output();
        assert_eq!(run.unwrap().status.code(), Some(code), "{arguments:?}");
    }
}
