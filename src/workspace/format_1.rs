//! Brings a workspace of format 1 up to date. It saved assumptions and causes as English sentences.
//!
//! The sentences here are those of that release: they stay as they are when today's are reworded.

use serde_json::{Value, json};

/// The start of each sentence.
const ASSUMPTIONS: [(&str, &str); 7] = [
    ("No description of the environment was given:", "default_settings"),
    ("Airflow's exports do not say who is inactive:", "everyone_active"),
    ("A spreadsheet has no usernames:", "registered_by_address"),
    ("The list of permissions leaves out roles that have none:", "only_held_empty_roles"),
    ("The list of DAGs does not name every DAG's file:", "unplaced_dags_in_no_folder"),
    ("A group's member list does not say which members are groups:", "untyped_members_are_people"),
    ("This is a preview of another version:", "previewed_roles"),
];

/// What follows "it depends on" or "its id depends on".
const DEPENDENCIES: [(&str, &str); 12] = [
    ("an Airflow Variable", "variable"),
    ("an environment variable", "environment_variable"),
    ("a date or a time", "clock"),
    ("a file that is read at run time", "file_at_run_time"),
    ("a condition that is decided at run time", "condition"),
    ("a parameter of the DAG", "dag_parameter"),
    ("code from outside the DAG folder", "outside_code"),
    ("a library that Rolecall does not follow", "unfollowed_library"),
    ("Python that Rolecall does not follow", "unfollowed_python"),
    ("how Airflow takes a value of this type", "value_type"),
    ("the module's generated name", "module_name"),
    ("the order of a set", "set_order"),
];

const LIMITS: [(&str, &str); 4] = [
    ("it is over 2 MB", "too_large"),
    ("it is nested too deeply", "too_deep"),
    ("it takes over 3 million steps", "too_long"),
    ("Airflow may load it", "not_source"),
];

const OTHER_CAUSES: [(&str, &str); 9] = [
    ("whether this DAG exists", "may_not_exist"),
    ("it uses code from outside the DAG folder", "outside_code_may_define_dags"),
    ("its id is defined more than once", "defined_twice"),
    ("the file defines several DAGs", "differs_within_file"),
    ("only the file's name was given", "only_listed"),
    ("the DAG was named by hand", "named_by_hand"),
    ("its earlier source was not read", "earlier_source_unread"),
    ("a cluster policy touches access_control", "policy"),
    ("it could not be read, and seems to hold a cluster policy", "unreadable_policy"),
];

/// A sentence that the release did not write is kept as it is. Damage is left for the reader to report.
pub fn migrate(document: &mut Value) {
    for assumption in items(document, "/current/assumed") {
        if let Some(sentence) = assumption.as_str() {
            *assumption =
                variant(&ASSUMPTIONS, sentence).unwrap_or_else(|| json!({ "other": sentence }));
        }
    }
    type_reason(document, "/current/cluster_policy");
    for place in items(document, "/current/unnamed_dags") {
        type_reason(place, "");
    }
    for dag in items(document, "/current/dags") {
        type_reason(dag, "/access_control/computed");
    }
    for edit in items(document, "/draft") {
        type_reason(edit, "/add_dag/dag/access_control/computed");
        type_reason(edit, "/access_control/value/computed");
    }
}

fn items<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Replaces the `reason` of the object at `pointer` by its `cause`.
fn type_reason(value: &mut Value, pointer: &str) {
    let Some(object) = value.pointer_mut(pointer).and_then(Value::as_object_mut) else { return };
    let Some(Value::String(reason)) = object.remove("reason") else { return };
    object.insert("cause".to_owned(), cause(&reason));
}

fn cause(reason: &str) -> Value {
    let dependency = reason.split_once(" depends on ").map_or("", |(_, dependency)| dependency);
    if let Some(cause) = variant(&OTHER_CAUSES, reason) {
        cause
    } else if let Some(limit) = variant(&LIMITS, reason) {
        json!({ "limit": limit })
    } else if let Some(dependency) = variant(&DEPENDENCIES, dependency) {
        json!({ "depends_on": dependency })
    } else {
        json!({ "other": reason })
    }
}

fn variant(table: &[(&str, &str)], sentence: &str) -> Option<Value> {
    table.iter().find(|(start, _)| sentence.starts_with(start)).map(|(_, name)| json!(name))
}
