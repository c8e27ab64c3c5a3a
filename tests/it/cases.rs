//! Whole environments, as Airflow exported them, against the answers that it gave over HTTP.

use crate::command::{folder, rolecall};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const ASKED: [&str; 6] = ["list", "view", "code", "pause", "trigger", "delete"];

/// Returns how many cells were compared.
fn compare(kind: &str) -> usize {
    let (mut cells, mut wrong) = (0, Vec::new());
    for case in fs::read_dir(folder("cases")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = case.file_name().unwrap().to_string_lossy().into_owned();
        if !name.contains(kind) {
            continue;
        }
        let real: BTreeMap<String, BTreeMap<String, BTreeSet<String>>> =
            serde_json::from_slice(&fs::read(case.join("answers.json")).unwrap()).unwrap();
        let ours = rolecall(&case, &["access", "input", "--format", "json"]).json();
        let find = |list: &Value, key: &str, value: &str| {
            list.as_array().unwrap().iter().find(|item| item[key] == value).cloned()
        };
        for (email, dags) in &real {
            let user = find(&ours["users"], "email", email).unwrap();
            for (dag, allowed) in dags {
                let answer = find(&user["dags"], "id", dag).unwrap_or_default();
                let has = |list: &str, ability: &str| {
                    answer[list].as_array().is_some_and(|list| list.contains(&ability.into()))
                };
                for ability in ASKED {
                    cells += 1;
                    if has("unknown", ability)
                        || has("allowed", ability) != allowed.contains(ability)
                    {
                        wrong.push(format!("{name}: {email} {ability} {dag}: {answer}"));
                    }
                }
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "{} cells differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(20)].join("\n")
    );
    cells
}

#[test]
fn stored_grants_give_airflows_answer_in_every_cell() {
    assert_eq!(compare("stored"), 4_800);
}

#[test]
fn grants_derived_from_source_give_airflows_answer_in_every_cell() {
    assert_eq!(compare("source"), 3_600);
}
