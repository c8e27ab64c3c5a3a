//! Folders and zips: which files are the DAG folder, and the limits.

use super::*;
use rolecall::import::limits;
use rolecall::model::AccessControl;

const SHEET: File = ("people.csv", b"email,roles\nana@example.com,Op\n");

#[test]
fn the_dag_folder_is_found_however_it_comes() {
    let (a, b) = (dag_file("a", ""), dag_file("b", ""));
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let zipped = zip(&[("b.py", b)]);
    let with_root = zip(&[
        ("repo-main/dags/finance/a.py", a),
        ("repo-main/dags/team.zip", &zipped),
        ("__MACOSX/dags/._a.py", b"\0"),
    ]);
    let without = zip(&[("finance\\a.py", a), ("team.zip", &zipped)]);
    let ways: [&[File]; 5] = [
        &[("dags/finance/a.py", a), ("dags/team.zip", &zipped), ("dags/finance/users.json", b"{")],
        &[
            ("pipelines/finance/a.py", a),
            ("pipelines/team.zip", &zipped),
            ("pipelines/.venv/dags/b.py", b),
        ],
        &[("finance/a.py", a), ("team.zip", &zipped)],
        &[("repo.zip", &with_root)],
        &[("download", &without)],
    ];
    for files in ways {
        assert_eq!(dags(&clean(read(files))), ["a in finance/a.py", "b in team.zip/b.py"]);
    }
}

#[test]
fn the_rest_of_a_repository_is_passed_over() {
    let a = dag_file("a", "");
    let import = read(&[
        ("repo/dags/a.py", a.as_bytes()),
        ("repo/tests/dags/b.py", a.as_bytes()),
        ("repo/setup.py", b""),
        ("repo/package.json", br#"{"name": "rolecall"}"#),
        ("repo/config/factory.yaml", b"dag_id: c\nschedule: daily\n"),
        ("repo/chart/job.yaml", b"name: {{ .Values.name }}\n  x: [\n"),
        ("repo/data/customers.csv", b"email,city\nx@example.com,Porto\n"),
        ("repo/data/colours.json", br#"["red", "green"]"#),
    ]);
    assert!(
        import.report.problems.iter().all(|problem| problem.gravity != Gravity::Damaged),
        "{:?}",
        import.report
    );
    assert_eq!(import.report.understood.len(), 1);
    assert_eq!(dags(import.workspace.unwrap().current()), ["a in a.py"]);
}

#[test]
fn a_list_of_dags_settles_ids_that_the_source_cannot() {
    let source = b"from airflow import DAG\nimport teams\nfor team in teams.load():\n    globals()[team] = DAG(team, access_control={'Op': {'can_read'}})\n";
    let alone = clean(read(&[("dags/finance/all.py", source)]));
    assert_eq!((alone.dags.len(), alone.unnamed_dags[0].line), (0, 4));
    let list = br#"[{"dag_id": "x", "fileloc": "/home/airflow/gcs/dags/finance/all.py"}, {"dag_id": "y", "fileloc": "/home/airflow/gcs/dags/y.py"}]"#;
    let settled = clean(read(&[("dags/finance/all.py", source), ("list", list)]));
    assert_eq!(&*settled.dags.get("x").unwrap().access_control.entries()[0].role, "Op");
    assert_eq!(settled.dags.get("y").unwrap().access_control, AccessControl::NotRead);
    assert!(settled.unnamed_dags.is_empty());
}

#[test]
fn no_dag_source_is_kept() {
    let source =
        dag_file("a", "default_args={'password': 'hunter2'}, access_control=lookup('hunter2')");
    let import = read(&[
        ("dags/a.py", source.as_bytes()),
        ("dags/b.py", b"import airflow # dag\n'hunter2' = ="),
    ]);
    assert!(!(import.workspace.unwrap().to_json() + &import.report.to_json()).contains("hunter2"));
}

#[test]
fn the_order_of_the_files_does_not_count() {
    let texts = ["environment", "users", "roles", "dags"]
        .map(|name| (name, sample(&format!("cases/2.11.2-stored-3/input/{name}.json"))));
    let mut files: Vec<File> =
        texts.iter().map(|(name, text)| (*name, text.as_bytes())).chain([SHEET]).collect();
    let expected = clean(read(&files));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5 {
        random.shuffle(&mut files);
        assert_eq!(clean(read(&files)), expected);
    }
}

/// What is said of a file that is skipped while the rest imports.
#[track_caller]
fn skipped(mut files: Files) -> String {
    files.add(SHEET.0, SHEET.1.to_vec());
    let import = import::read(files, Options::default(), &mut |_, _| {});
    assert_eq!(people(import.workspace.unwrap().current()), ["ana@example.com: Op"]);
    assert_eq!(import.report.problems[0].gravity, Gravity::Skipped, "{:?}", import.report);
    import.report.problems[0].to_string()
}

fn one(name: &str, bytes: impl Into<Vec<u8>>) -> Files {
    let mut files = Files::default();
    files.add(name, bytes.into());
    files
}

/// A zip whose only member claims this size.
fn claiming(size: u32) -> Vec<u8> {
    let mut archive = zip(&[("users.json", &[b' '; 5_000])]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
    archive
}

#[test]
fn a_file_past_a_limit_is_skipped_and_the_rest_imports() {
    let mut files = Files::default();
    assert!(!files.admits("huge.json", limits::FILE_BYTES + 1));
    assert_eq!(skipped(files), "huge.json: it is over the limit of 64 MB");
    assert_eq!(
        skipped(one("a.zip", claiming(4_000_000_000))),
        "a.zip/users.json: it is over the limit of 64 MB"
    );

    let nested = (0..4).fold(Vec::new(), |inner, _| zip(&[("z.zip", &inner)]));
    assert!(skipped(one("a.zip", nested)).contains("limit of 3 archives"));
    for deep in [
        "[".repeat(100_000),
        format!("name: {}", "[".repeat(100_000)),
        format!("name:\n{}x", "- ".repeat(5_000)),
    ] {
        assert!(skipped(one("deep", deep)).contains("nested past the limit"));
    }
}

#[test]
fn files_past_the_limit_of_their_count_get_one_message() {
    let mut files = Files::default();
    (0..limits::FILES + 5)
        .for_each(|number| files.add(&format!("dags/{number}/.airflowignore"), Vec::new()));
    assert!(!files.admits("more.json", 1));
}

#[test]
fn a_broken_zip_gives_none_of_its_files() {
    assert!(refusal("a.zip", claiming(10)).starts_with("a.zip: "));
    let archive = zip(&[SHEET]);
    assert!(
        refusal("a.zip", &archive[..archive.len() - 30])
            .starts_with("a.zip: the zip cannot be read")
    );
    assert!(
        refusal("a.xlsx", zip(&[("[Content_Types].xml", b"")])).contains("save a sheet as CSV")
    );
    assert!(refusal("a.tgz", b"\x1f\x8b\x08\0").contains("use a zip"));
}
