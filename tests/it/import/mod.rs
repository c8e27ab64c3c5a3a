//! Imports of every kind of file.

mod again;
mod airflow_lists;
mod archives;
mod command_line;
mod dag_folder;
mod google;
mod hidden_files;
mod keeps;
mod sheets;
mod styles;
mod typed;
mod usage;

use crate::command::folder;
use rolecall::import::{self, Files, Gravity, Import, Options};
use rolecall::model::Environment;
use std::io::{Cursor, Write};

type File<'a> = (&'a str, &'a [u8]);

fn read_with(files: &[File], options: Options) -> Import {
    let mut all = Files::default();
    files.iter().for_each(|(path, bytes)| all.add(path, bytes.to_vec()));
    import::read(all, options, &mut |_, _| {})
}

fn read(files: &[File]) -> Import {
    read_with(files, Options::default())
}

/// The result of an import in which nothing went wrong.
#[track_caller]
fn clean(import: Import) -> Environment {
    let problems: Vec<_> = import
        .report
        .problems
        .iter()
        .filter(|problem| problem.gravity != Gravity::Routine)
        .collect();
    assert!(problems.is_empty(), "{problems:#?}");
    (**import.workspace.unwrap().current()).clone()
}

#[track_caller]
fn pasted(text: &str) -> Environment {
    clean(read(&[("Pasted text 1", text.as_bytes())]))
}

/// What is said of a file that gives nothing.
#[track_caller]
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let import = read(&[(name, bytes.as_ref())]);
    assert!(import.workspace.is_err(), "{:?}", import.report);
    import.report.problems[0].to_string()
}

fn sample(path: &str) -> String {
    std::fs::read_to_string(folder(path)).unwrap()
}

fn describe(airflow: &str, overrides: &str) -> String {
    format!(
        "config:\n  dagGcsPrefix: gs://bucket/dags\n  softwareConfig:\n    airflowConfigOverrides: {{{overrides}}}\n    imageVersion: composer-3-airflow-{airflow}-build.1\nname: projects/acme/locations/europe-west1/environments/prod\n"
    )
}

/// Six people, their roles and six DAGs, as real Airflow 2.11 exported them.
fn stored() -> Environment {
    let lists = ["users-list", "roles-list-p", "dags-list"]
        .map(|list| sample(&format!("exports/2.11.2/{list}-json.txt")));
    pasted(&(describe("2.11.2", "") + &lists.concat()))
}

fn over(base: &Environment, files: &[File]) -> Import {
    read_with(files, Options { base: Some(base.clone()), ..Options::default() })
}

const PER_FOLDER: &str = "webserver-rbac_autoregister_per_folder_roles: 'True'";

fn dag_file(id: &str, more: &str) -> String {
    format!("from airflow import DAG\ndag = DAG({id:?}, {more})\n")
}

/// `ana@example.com: Op finance`, for each person.
fn people(environment: &Environment) -> Vec<String> {
    let roles = |user: &rolecall::model::User| {
        user.roles.iter().map(|role| format!(" {role}")).collect::<String>()
    };
    environment.users.iter().map(|user| format!("{}:{}", user.email, roles(user))).collect()
}

/// `payroll in finance/payroll.py`, for each DAG.
fn dags(environment: &Environment) -> Vec<String> {
    environment
        .dags
        .iter()
        .map(|dag| format!("{} in {}", dag.id, dag.file.as_deref().unwrap_or("?")))
        .collect()
}

fn zip(files: &[File]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
