//! A DAG folder from a browser that leaves out `.airflowignore`.

use super::*;
use rolecall::model::Cause;
use rolecall::present::import::{browser_withholds_hidden_files, hidden_files_warning};

const LIST: File = (
    "dags.json",
    br#"[{"dag_id": "payroll", "fileloc": "/home/airflow/gcs/dags/finance/payroll.py"}]"#,
);

fn from_safari(base: Option<&Environment>, files: &[File]) -> Import {
    let options = Options { folders_lack_hidden_files: true, ..Options::default() };
    read_with(files, Options { base: base.cloned(), ..options })
}

/// The ids of the DAGs that an `.airflowignore` may leave out.
fn in_doubt(environment: &Environment) -> Vec<String> {
    let places = environment.unnamed_dags.iter().filter(|place| place.cause == Cause::MayBeIgnored);
    places.map(|place| place.id.to_string()).collect()
}

fn source(id: &str) -> Vec<u8> {
    dag_file(id, "access_control={'audit': {'can_read'}}").into_bytes()
}

#[test]
fn only_chromium_and_firefox_are_trusted_with_hidden_files() {
    for (user_agent, withholds) in [
        ("Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0", false),
        ("AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36 Edg/156.0", false),
        ("AppleWebKit/605.1.15 (KHTML, like Gecko) Version/60.5 Safari/605.1.15", true),
        ("AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/156.0 Mobile/15E148 Safari/604.1", true),
        ("", true),
    ] {
        assert_eq!(browser_withholds_hidden_files(user_agent), withholds, "{user_agent}");
    }
}

#[test]
fn a_folders_dags_are_unknown_and_a_zip_is_asked_for() {
    let payroll = source("payroll");
    for path in ["dags/finance/payroll.py", "repo/dags/payroll.py", "finance/payroll.py"] {
        let import = from_safari(None, &[(path, &payroll)]);
        assert!(hidden_files_warning(&import.report).unwrap().contains("Zip the folder"));
        let environment = clean(import);
        assert_eq!((dags(&environment).len(), in_doubt(&environment)), (0, vec!["payroll".into()]));
    }
}

#[test]
fn a_zip_and_a_single_file_are_read_as_in_any_browser() {
    let (payroll, old) = (source("payroll"), source("old"));
    let packed = zip(&[
        ("dags/.airflowignore", b"old"),
        ("dags/old.py", &old),
        ("dags/payroll.py", &payroll),
    ]);
    for file in [("a.zip", &packed[..]), ("downloads/a.zip", &packed), ("payroll.py", &payroll)] {
        let import = from_safari(None, &[file]);
        assert_eq!(hidden_files_warning(&import.report), None, "{}", file.0);
        assert_eq!(clean(import), clean(read(&[file])));
    }
}

#[test]
fn airflows_list_settles_which_dags_are_ignored_in_either_order() {
    let (payroll, old) = (source("payroll"), source("old"));
    let folder: [File; 2] = [("dags/finance/payroll.py", &payroll), ("dags/finance/old.py", &old)];
    let [first, second] = folder;
    let whole = clean(read(&[first, second, ("dags/.airflowignore", b"old"), LIST]));
    for environment in [
        clean(from_safari(None, &[first, second, LIST])),
        clean(from_safari(Some(&clean(from_safari(None, &folder))), &[LIST])),
        clean(from_safari(Some(&clean(read(&[LIST]))), &folder)),
    ] {
        assert_eq!(dags(&environment), ["payroll in finance/payroll.py"]);
        let access_control = |it: &Environment| it.dags.at(0).unwrap().access_control.clone();
        assert_eq!(access_control(&environment), access_control(&whole));
        assert_eq!((&environment.grants, &environment.unnamed_dags), (&whole.grants, &vec![]));
    }
}

#[test]
fn known_dags_stay_even_in_a_hidden_folder() {
    let [payroll, ledger, quiet, old] = ["payroll", "ledger", "quiet", "old"].map(source);
    let seen: [File; 3] =
        [("dags/payroll.py", &payroll), ("dags/ledger.py", &ledger), ("dags/old.py", &old)];
    let hidden: [File; 2] = [("dags/.airflowignore", b"old"), ("dags/.team/quiet.py", &quiet)];
    let before = clean(read(&[&seen[..], &hidden].concat()));
    let after = clean(from_safari(Some(&before), &seen));
    assert_eq!(before.dags.len(), 3);
    assert_eq!((dags(&after), in_doubt(&after)), (dags(&before), vec!["old".into()]));
}
