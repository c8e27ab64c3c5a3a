//! Which files of the DAG folder are read, and what is said of those that cannot be.

use super::*;
use rolecall::model::{AccessControl, Cause, Dependency, Release, Schedule};
use rolecall::python::{self, IgnoreSyntax, Reading, Skip};

fn reading(files: &[(&str, &str)], options: impl Into<python::Options>) -> Reading {
    let files = Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes())));
    python::read_sources(
        python::Sources { dags: &files, ..Default::default() },
        options.into(),
        &mut |_, _| {},
    )
}

fn ids(reading: &Reading) -> Vec<&str> {
    reading.dags.iter().map(|dag| &*dag.id).collect()
}

fn one(body: &str) -> Reading {
    reading(&[("a.py", &format!("from airflow import DAG\n{body}\n"))], Release::V2_11)
}

#[test]
fn each_grant_has_its_line() {
    let found = one(
        "ACCESS = {\n  'a': {'can_read'},\n  'b': {'can_edit'},\n}\ndag = DAG('x', access_control=ACCESS)",
    );
    let lines = found.dags[0].access_control.entries().iter().map(|entry| entry.line);
    assert_eq!((found.dags[0].line, lines.collect()), (Some(6), vec![Some(3), Some(4)]));
}

#[test]
fn what_cannot_be_worked_out_has_its_line_and_reason() {
    let found = one(
        "import os\nrole = os.environ['TEAM']\ndag = DAG('x', access_control={role: {'can_read'}})",
    );
    let cause = Cause::DependsOn(Dependency::EnvironmentVariable);
    let inputs = found.dags[0].inputs.clone();
    assert_eq!(found.dags[0].access_control, AccessControl::Computed { line: 3, cause, inputs });
}

#[test]
fn code_from_outside_the_folder_is_never_guessed_at() {
    let named = one("from company import name_of\ndag = DAG(name_of(__file__))");
    assert_eq!((ids(&named), named.unnamed[0].line), (vec![], 3));
    let changed = one("from company import secure\ndag = DAG('x')\nsecure(dag)");
    assert!(!changed.dags[0].access_control.is_read());
    let made = one("from company import load_dags\nload_dags(globals())");
    assert_eq!(made.unnamed.len(), 1);
}

#[test]
fn a_tuple_of_actions_is_unknown_where_airflow_takes_it_for_the_nested_form() {
    let file = dag_file("a", "access_control={'ops': ('can_read',)}");
    let is_read =
        |release: Release| reading(&[("a.py", &file)], release).dags[0].access_control.is_read();
    assert_eq!([Release::V2_9, Release::V2_10, Release::V3_3].map(is_read), [true, false, false]);
}

#[test]
fn a_file_does_not_see_what_another_did_to_a_shared_module() {
    let user = |id: &str, change: &str| {
        format!("from shared import ACCESS\n{change}\n{}", dag_file(id, "access_control=ACCESS"))
    };
    let (a, b) = (user("a", "ACCESS['extra'] = {'can_read'}"), user("b", ""));
    let files = [("a.py", &*a), ("b.py", &*b), ("shared.py", "ACCESS = {'ops': {'can_read'}}")];
    let found = reading(&files, Release::V2_11);
    assert_eq!(
        Vec::from_iter(found.dags.iter().map(|it| it.access_control.entries().len())),
        [2, 1]
    );
}

#[test]
fn airflowignore_is_regexps_until_airflow_3_and_then_globs() {
    let sources = ["a", "b", "c"].map(|id| dag_file(id, ""));
    let [a, b, c] = sources.each_ref().map(String::as_str);
    let files = [
        (".airflowignore", "old_.*\r\n**/tmp_*\r\n"),
        ("old_a.py", a),
        ("x/tmp_b.py", b),
        ("c.py", c),
    ];
    assert_eq!(ids(&reading(&files, Release::V2_11)), ["b", "c"]);
    assert_eq!(ids(&reading(&files, Release::V3_3)), ["a", "c"]);
    let globs =
        python::Options { ignore_syntax: Some(IgnoreSyntax::Glob), ..Release::V2_11.into() };
    assert_eq!(ids(&reading(&files, globs)), ["a", "c"]);
}

#[test]
fn only_the_top_of_a_zip_holds_dags_but_they_import_from_below() {
    let top = format!("from lib.names import NAME\n{}", "from airflow import DAG\ndag = DAG(NAME)");
    let below = dag_file("below", "");
    let files = [
        ("t.zip/top.py", &*top),
        ("t.zip/lib/names.py", "NAME = 'top'"),
        ("t.zip/lib/below.py", &*below),
    ];
    let dags = files.map(|(path, text)| (path, text.as_bytes()));
    let sources = python::Sources { dags: &dags, archives: &["t.zip"], ..Default::default() };
    assert_eq!(ids(&python::read_sources(sources, Release::V2_11.into(), &mut |_, _| {})), ["top"]);
    // A directory of that name is like any other.
    assert_eq!(ids(&reading(&files, Release::V2_11)), ["below"]);
}

#[test]
fn a_cluster_policy_that_sets_access_control_is_reported() {
    let policy = "def dag_policy(dag):\n    dag.access_control = {}\n";
    let found = reading(&[("airflow_local_settings.py", policy)], Release::V2_11);
    assert_eq!(found.cluster_policy.unwrap().line, 2);
}

#[test]
fn the_workspace_keeps_no_source() {
    let file =
        format!("PASSWORD = 'hunter2'\n{}", dag_file("a", "access_control=DAG.of('hunter2')"));
    let saved = read(&[("dags/a.py", file.as_bytes())]).workspace.unwrap().to_json();
    assert!(saved.contains("a.py") && !saved.contains("hunter2"), "{saved}");
}

#[test]
fn a_file_past_a_limit_is_unknown_and_the_rest_are_read() {
    let too_much = [
        format!("x = {}1{}", "(".repeat(50_000), ")".repeat(50_000)),
        format!("x = {}1", "-".repeat(50_000)),
        format!("x = a{}", ".b".repeat(50_000)),
        format!("x = '{}'", "a".repeat(2_000_000)),
        "def f(n):\n    return f(n + 1)\nf(0)".into(),
        "x = 'ab'\nfor _ in range(99):\n    x += x".into(),
        "x = [1]\nfor _ in range(99):\n    x = x + x".into(),
        "for a in range(9999):\n    for b in range(9999):\n        pass".into(),
    ];
    for body in too_much {
        let (bad, good) = (dag_file("a", "") + &body, dag_file("b", ""));
        let found = reading(&[("a.py", &bad), ("b.py", &good)], Release::V2_11);
        assert_eq!((ids(&found), found.unnamed.len()), (vec!["b"], 1), "{:.40}", body);
        assert!(matches!(found.skipped[0].why, Skip::Limit(_)), "{:.40}", body);
    }
}

#[test]
fn a_list_settles_each_dag_that_exists_only_sometimes_by_its_own_definition() {
    let file = "import os\nfrom airflow import DAG\nif os.getenv('ON'):\n    a = DAG('a')\n    b = DAG('b', access_control={})\n";
    let row = |id| format!(r#"{{"dag_id": "{id}", "fileloc": "/home/airflow/gcs/dags/f.py"}}"#);
    let list = format!("[{}, {}]", row("a"), row("b"));
    let found = clean(read(&[("dags/f.py", file.as_bytes()), ("list", list.as_bytes())]));
    let values = Vec::from_iter(found.dags.iter().map(|dag| dag.access_control.clone()));
    assert_eq!(values, [AccessControl::Absent, AccessControl::Map(Vec::new())]);
}

/// The digest of a file that works out a role with `code`, after `change` to what is around it.
fn inputs(code: &str, change: (&str, &str)) -> rolecall::model::Digest {
    let file = format!(
        "import company, os, shared\n{code}\n{}",
        dag_file("a", "access_control={role: {'can_read'}}")
    );
    let other = dag_file("b", "");
    let mut files = vec![
        ("a.py", &*file),
        ("b.py", &*other),
        ("shared.py", "X = 1"),
        ("unused.py", ""),
        ("c.yaml", "1"),
    ];
    files.retain(|(path, _)| *path != change.0);
    files.push(change);
    let AccessControl::Computed { inputs, .. } =
        reading(&files, Release::V2_11).dags.remove(0).access_control
    else {
        panic!("{code} is known");
    };
    inputs.unwrap()
}

#[test]
fn an_unknown_value_follows_just_what_it_may_read() {
    let (edited, new) = (dag_file("b", "tags=[]"), dag_file("c", ""));
    let changes = [
        ("shared.py", "# A comment\r\n\r\nX = 1  # Another\r\n"),
        ("shared.py", "X = 2"),
        ("c.yaml", "2"),
        ("unused.py", "X = 2"),
        ("b.py", &*edited),
        ("c.py", &*new),
    ];
    for (code, how_many_count) in [
        ("role = os.getenv('ROLE')", 1),
        ("import sentry_sdk\nsentry_sdk.init()\nrole = os.getenv('ROLE')", 1),
        ("role = open(os.getenv('FILE') + '.yaml').read()", 2),
        ("import numpy\nrole = numpy.load('/home/airflow/gcs/dags/c.yaml')", 2),
        ("role = open(os.getenv('DIRECTORY') + '/b.py').read()", 5),
        ("role = company.role()", 3),
        ("role = __import__(os.getenv('MODULE')).ROLE", 5),
    ] {
        let before = inputs(code, ("c.yaml", "1"));
        for (place, change) in changes.into_iter().enumerate() {
            let counts = (1..=how_many_count).contains(&place);
            assert_eq!(inputs(code, change) != before, counts, "{code} {change:?}");
        }
    }
}

#[test]
fn an_unknown_id_keeps_its_known_parts() {
    let found =
        one("import os\ndag = DAG(f'sales_{os.getenv(\"A\")}' + '_daily', access_control={})");
    assert_eq!(found.unnamed[0].id.to_string(), "sales_*_daily");
    assert_eq!(found.unnamed[0].access_control, AccessControl::Map(Vec::new()));
}

#[test]
fn a_schedule_is_on_assets_or_not_or_unknown() {
    for (schedule, expected) in [
        ("'@daily'", Schedule::NotOnAssets),
        ("datetime.timedelta(1)", Schedule::NotOnAssets),
        ("[Dataset('a')]", Schedule::OnAssets),
        ("Dataset('a') | Dataset('b')", Schedule::OnAssets),
        ("company.when()", Schedule::Computed),
    ] {
        let found = one(&format!(
            "import company, datetime\nfrom airflow import Dataset\ndag = DAG('x', schedule={schedule})"
        ));
        assert_eq!(found.dags[0].schedule, expected, "{schedule}");
    }
}

#[test]
fn a_policy_counts_however_it_gets_at_access_control() {
    let is_policy = |path: &str, code: &str| {
        let plugins = [
            (path, code.as_bytes()),
            ("plugins/rules.py", b"def apply(it):\n    it.access_control = {}"),
        ];
        let sources = python::Sources { plugins: &plugins, ..Default::default() };
        python::read_sources(sources, Release::V2_11.into(), &mut |_, _| {})
            .cluster_policy
            .is_some()
    };
    for code in [
        "def dag_policy(dag):\n    import rules\n    rules.apply(dag)",
        "def dag_policy(dag):\n    setattr(dag, 'access' + '_control', {})",
        "import company\ndef task_policy(task):\n    company.secure(task.dag)",
        "from company import dag_policy",
        "def dag_policy(dag):\n    if dag.dag_id == 'a':\n        dag.dag_id = 'b'",
        "def dag_policy(dag):\n    dag.fileloc = 'elsewhere'",
        "from airflow import DAG\nold = DAG.__init__\nDAG.__init__ = lambda *a, **k: old(*a, **k, access_control={})",
        "def dag_policy(dag:",
    ] {
        assert!(
            is_policy("airflow_local_settings.py", code) && is_policy("plugins/p.py", code),
            "{code}"
        );
    }
    assert!(is_policy("airflow_local_settings.py", "from company import *"));
    assert!(!is_policy("plugins/p.py", "def dag_policy(dag):\n    dag.tags.append(dag.owner)"));
}

#[test]
fn outside_code_defines_dags_only_where_something_speaks_of_it() {
    for (code, may_define) in [
        ("company.init()\ndag = DAG('x')", false),
        ("import pytest, airflow\n@pytest.fixture\ndef bag(): return airflow.DagBag()", false),
        ("import airflow.serialization as s\nx = s.SerializedDAG('y')\ndag = DAG('x')", true),
        ("company.Pipeline('y').build()", true),
        ("company.create_dag('y')\ndag = DAG('x')", true),
        ("company.make('y', access_control={})\ndag = DAG('x')", true),
    ] {
        assert_eq!(
            !one(&format!("import company\n{code}")).unnamed.is_empty(),
            may_define,
            "{code}"
        );
    }
}

#[test]
fn a_file_is_not_dropped_on_a_guess() {
    for code in ["dag = DAG('x')\nprint 'Python 2'", "dag = DAG('x')\ninjected()"] {
        assert!(one(code).unnamed[0].id.allows("x"), "{code}");
    }
    let japanese =
        b"# coding: shift_jis\nfrom airflow import DAG\ndag = DAG('x', description='\x95\x5c')";
    let sources =
        python::Sources { dags: &[("a.py", japanese)], unread: &["b.py"], ..Default::default() };
    let found = python::read_sources(sources, Release::V2_11.into(), &mut |_, _| {});
    assert_eq!((ids(&found), &*found.unnamed[0].file), (vec!["x"], "b.py"));
}

#[test]
fn an_ignore_line_that_airflow_rejects_hides_nothing() {
    let file = dag_file("a", "");
    for (line, hides) in
        [("drafts/**", false), ("*.py", false), ("drafts/.*", true), (r"^dr.+?/a\.py$", true)]
    {
        let found = reading(&[(".airflowignore", line), ("drafts/a.py", &file)], Release::V2_11);
        assert_eq!(found.dags.is_empty(), hides, "{line}");
    }
}

#[test]
fn helpers_that_only_build_tasks_do_not_use_up_the_steps() {
    let file = "from airflow import DAG\nimport tasks\nwith DAG('x'):\n    for _ in range(999):\n        tasks.add()";
    let helper = "def add():\n    for _ in range(999):\n        print(1)";
    assert_eq!(ids(&reading(&[("a.py", file), ("tasks.py", helper)], Release::V2_11)), ["x"]);
}
