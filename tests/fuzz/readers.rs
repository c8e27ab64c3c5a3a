//! Gives libFuzzer's bytes to one reader, which `FUZZ_TARGET` names. See `make fuzz`.

#![no_main]

use rolecall::change::policy::{compile, to_yaml};
use rolecall::check::CheckReport;
use rolecall::engine::{Diff, Engine};
use rolecall::export::Plan;
use rolecall::import::{self, Files, Options, policy::PolicyFile};
use rolecall::model::{Date, Release};
use rolecall::python;
use rolecall::review::Review;
use rolecall::workspace::Workspace;
use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("python") => python,
        Ok("workspace") => workspace,
        Ok("policy") => policy,
        _ => exports,
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

/// JSON, YAML, tables, spreadsheets, pasted lists and zips.
fn exports(bytes: &[u8]) {
    let mut files = Files::default();
    files.add("export", bytes.to_vec());
    if let Ok(imported) = import::read(files, Options::default(), &mut |_, _| {}).workspace {
        rolecall::present::audit::resolve(imported.current(), &String::from_utf8_lossy(bytes));
    }
}

/// A DAG file, and after form feeds a module that it may import and an `.airflowignore`.
fn python(bytes: &[u8]) {
    let paths = ["team/dag.py", "common.py", ".airflowignore"];
    let files = Vec::from_iter(paths.into_iter().zip(bytes.split(|&byte| byte == b'\x0c')));
    let release = if bytes.len().is_multiple_of(2) { Release::V2_11 } else { Release::V3_3 };
    python::read_sources(
        python::Sources { dags: &files, ..Default::default() },
        release.into(),
        &mut |_, _| {},
    );
}

/// A saved workspace, and all that the page works out from one.
fn workspace(bytes: &[u8]) {
    let Ok(opened) = Workspace::from_json(&String::from_utf8_lossy(bytes)) else { return };
    assert!(Workspace::from_json(&opened.to_json()).is_ok());
    let before = Engine::new((**opened.current()).clone());
    let after = Engine::new(opened.draft().environment.clone());
    CheckReport::new(&opened, &after);
    Review::of(Diff::between(&before, &after), &before, &after);
    drop(Plan::of(&opened).map(|plan| plan.script()));
    drop(Plan::rollback(&before, &after).map(|plan| plan.script()));
}

/// A policy file, compiled against the small example and drafted there.
fn policy(bytes: &[u8]) {
    static EXAMPLE: LazyLock<Option<Workspace>> = LazyLock::new(|| {
        Workspace::from_json(include_str!("../../src/bin/web/assets/example.json")).ok()
    });
    let text = String::from_utf8_lossy(bytes);
    PolicyFile::is_meant(&text);
    let Ok(file) = PolicyFile::read(&text) else { return };
    to_yaml(&file.policy);
    let (Some(example), Some(today)) = (&*EXAMPLE, Date::new(2027, 1, 1)) else {
        unreachable!("the example opens, and the date exists")
    };
    let engine = Engine::new(example.draft().environment.clone());
    match compile(&file.policy, &engine, today) {
        Ok(compiled) => drop(example.edit(compiled.edits())),
        Err(mistakes) => drop(file.locate(mistakes, &engine.environment().address)),
    }
}
