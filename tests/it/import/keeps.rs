//! An import changes only what it speaks of, and says what it changes.

use super::*;
use crate::build::can;
use rolecall::engine::{Verdict, assumptions};
use rolecall::import::ImportError;
use rolecall::model::{Assumption, DagAbility, Scope};
use rolecall::present::import::drift_lines;
use serde_json::{Value, json};

fn export(name: &str) -> String {
    sample(&format!("exports/2.11.2/{name}.txt"))
}

fn users() -> Vec<Value> {
    serde_json::from_str(&export("users-list-json")).unwrap()
}

fn again(text: &str) -> Import {
    over(&stored(), &[("file", text.as_bytes())])
}

fn current(import: Import) -> Environment {
    (**import.workspace.unwrap().current()).clone()
}

fn head(text: &str, lines: usize) -> String {
    text.split_inclusive('\n').take(lines).collect()
}

#[test]
fn a_page_of_the_rest_api_removes_nothing_and_is_reported() {
    let mut first = users().remove(0);
    first["roles"] = json!([{"name": "Op"}]);
    let import = again(&json!({"users": [first], "total_entries": 6}).to_string());
    assert_eq!(import.report.problems[0].gravity, Gravity::Skipped);
    assert!(import.report.problems[0].why.contains("list 1 of 6"));
    let after = people(&current(import));
    assert_eq!((&*after[0], &after[1..]), ("ana@example.com: Op", &people(&stored())[1..]));

    let role = |name| json!({"name": name, "actions": [{"action": {"name": "can_read"}, "resource": {"name": "Website"}}]});
    let page = json!({"roles": (["Admin", "Op", "User", "Viewer"].map(role)), "total_entries": 9});
    assert_eq!(
        current(again(&page.to_string())).roles.get("finance"),
        stored().roles.get("finance")
    );
}

#[test]
fn pages_that_add_up_are_the_whole_list() {
    let page = |users: &[Value]| json!({"users": users, "total_entries": 5}).to_string();
    let (one, two) = (page(&users()[..3]), page(&users()[3..5]));
    let after = clean(over(&stored(), &[("1", one.as_bytes()), ("2", two.as_bytes())]));
    assert_eq!(people(&after), people(&stored())[..5]);
}

#[test]
fn one_user_or_a_page_of_the_ui_removes_nobody() {
    let ui = "First Name\tLast Name\tUser Name\tEmail\tIs Active?\tRole\nErin\tO'Neil\terin@example.com\terin@example.com\tTrue\t[Viewer]\n";
    for text in [&users()[0].to_string(), ui] {
        assert_eq!(people(&clean(again(text))), people(&stored()), "{text}");
    }
}

#[test]
fn a_table_that_is_cut_off_anywhere_removes_nothing() {
    let before = stored();
    for (list, step) in
        [("users-list-table", 7), ("roles-list-p-table", 131), ("roles-list-table", 3)]
    {
        let table = export(list);
        let cuts = (0..table.trim_end().len()).step_by(step);
        let ends = table.trim_end().match_indices('\n').map(|(at, _)| at + 1);
        for cut in cuts.chain(ends).filter_map(|at| table.get(..at)) {
            let Ok(after) = over(&before, &[("file", cut.as_bytes())]).workspace else { continue };
            let after = after.current();
            assert_eq!(people(after), people(&before), "{cut}");
            assert_eq!((&after.roles, &after.grants), (&before.roles, &before.grants), "{cut}");
        }
    }
    assert!(
        again(&head(&export("users-list-table"), 4)).report.notes[0].contains("may not be whole")
    );
}

#[test]
fn a_whole_table_removes_those_who_have_left() {
    let table = export("users-list-table");
    let without: String =
        table.split_inclusive('\n').filter(|row| !row.contains("erin@")).collect();
    let import = again(&without);
    assert_eq!(drift_lines(&import.report.drift), ["People removed: erin@example.com"]);
    assert!(import.report.drift.large_removals.is_empty());
}

#[test]
fn the_drift_has_names_and_removing_most_is_singled_out() {
    let mut two = users()[..2].to_vec();
    two[1]["roles"] = json!(["Viewer"]);
    two.push(json!({"username": "zoe@example.com", "email": "zoe@example.com", "roles": []}));
    let drift = again(&json!(two).to_string()).report.drift;
    assert_eq!(
        drift_lines(&drift),
        [
            "People added: zoe@example.com",
            "People removed: chie@example.com, dev@example.com, erin@example.com and femi@example.com",
            "People changed: bruno@example.com (gains Viewer; loses Op)",
        ]
    );
    assert_eq!(drift.large_removals, ["4 of 6 people"]);
}

#[test]
fn two_states_of_one_environment_are_not_blended() {
    let (described, old) = (describe("2.11.2", ""), export("users-list-json"));
    let new = old.replace("[\"Viewer\"]", "[\"Admin\"]");
    let archive = |policy: &str| {
        let policy =
            format!(r#"{{"bindings": [{{"role": "roles/owner", "members": ["user:{policy}"]}}]}}"#);
        zip(&[("environment.yaml", described.as_bytes()), ("iam.json", policy.as_bytes())])
    };
    let (may, june) = (archive("ana@example.com"), archive("bo@example.com"));
    let other_settings = describe("2.11.2", PER_FOLDER);
    let pairs: [[File; 2]; 3] = [
        [("may.zip", &may), ("june.zip", &june)],
        [("users.json", old.as_bytes()), ("users (1).json", new.as_bytes())],
        [("a", described.as_bytes()), ("b", other_settings.as_bytes())],
    ];
    for files in pairs {
        let error = read(&files).workspace.unwrap_err();
        assert!(matches!(error, ImportError::TwoStates { .. }), "{error}");
    }
    let table = export("users-list-table");
    assert_eq!(clean(read(&[("a", old.as_bytes()), ("b", table.as_bytes())])).users.len(), 6);
}

#[test]
fn a_files_name_decides_only_what_its_content_leaves_open() {
    let scope = |name: &str, role: &str| {
        let policy = json!({"bindings": [{"role": role, "members": ["user:ben@example.com"]}]});
        let environment = clean(read(&[(name, policy.to_string().as_bytes())]));
        environment.iam.bindings.first().unwrap().scope.clone()
    };
    assert_eq!(scope("iam-bitbucket-ci.json", "roles/composer.admin"), Scope::Project);
    assert_eq!(scope("iam-bucket.json", "roles/composer.admin"), Scope::Project);
    assert_eq!(scope("iam-project.json", "roles/storage.legacyBucketOwner"), Scope::Bucket);
    assert_eq!(scope("iam-bucket.json", "projects/acme/roles/uploader"), Scope::Bucket);
    assert_eq!(scope("iam-bitbucket.json", "projects/acme/roles/uploader"), Scope::Project);
}

const POLICY: &str = r#"[{"id": "acme", "type": "project", "policy": {"bindings": [{"role": "roles/composer.user", "members": ["group:data@example.com"]}]}}]"#;

fn members(addresses: &[&str]) -> Value {
    addresses.iter().map(|address| json!({"preferredMemberKey": {"id": address}})).collect()
}

#[test]
fn the_order_of_imports_does_not_count() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in ["2.6.3-stored-1", "2.10.5-stored-3", "2.11.2-stored-1", "3.3.1-stored-3"] {
        let mut files: Vec<(&str, String)> = ["environment", "users", "roles", "dags"]
            .map(|name| (name, sample(&format!("cases/{case}/input/{name}.json"))))
            .into();
        let data = members(&["person1@example.com", "interns@example.com", "who@example.com"]);
        files.extend([
            ("policy", POLICY.to_owned()),
            ("bucket", r#"{"bindings": [{"role": "roles/storage.admin", "members": ["user:who@example.com"]}]}"#.to_owned()),
            ("data@example.com.json", data.to_string()),
            ("interns@example.com.json", members(&["new@example.com"]).to_string()),
        ]);
        let mut files: Vec<File> =
            files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
        let sorted = |mut environment: Environment| {
            environment.assumed.sort();
            environment
        };
        let expected = sorted(clean(read(&files)));
        for _ in 0..12 {
            random.shuffle(&mut files);
            let mut batches = files.chunks(random.usize(1..4));
            let first = clean(read(batches.next().unwrap()));
            let last = batches.fold(first, |base, batch| clean(over(&base, batch)));
            let order: Vec<_> = files.iter().map(|(name, _)| name).collect();
            assert!(sorted(last) == expected, "{case} {order:?}");
        }
    }
}

#[test]
fn a_list_of_members_that_may_hide_someone_gives_no_false_no() {
    let bruno_may_list = |list: Value| {
        let list = list.to_string();
        let files = [("policy", POLICY.as_bytes()), ("data@example.com.json", list.as_bytes())];
        can(&clean(over(&stored(), &files)), "bruno", DagAbility::List, "platform_cleanup")
    };
    let typed = json!([{"preferredMemberKey": {"id": "ops@example.com"}, "type": "USER"}]);
    assert_eq!(bruno_may_list(members(&["ops@example.com"])), Verdict::Unknown);
    assert_eq!(
        bruno_may_list(json!({"memberships": typed, "nextPageToken": "x"})),
        Verdict::Unknown
    );
    assert_eq!(bruno_may_list(typed), Verdict::Deny);
    assert_eq!(bruno_may_list(members(&["ana@example.com"])), Verdict::Deny, "ana has signed in");
    assert_eq!(bruno_may_list(members(&["bruno@example.com", "ops@example.com"])), Verdict::Allow);
}

#[test]
fn another_airflows_users_are_said_to_be_so_and_are_not_locked_out() {
    let user = |name, role| json!({"username": format!("assumed-role/Data/{name}"), "email": format!("{name}@example.com"), "roles": [role]});
    let users = json!([user("ana", "Op"), user("bo", "Public")]).to_string();
    let environment = pasted(&format!("{users}\n{}", export("dags-list-json")));
    assert!(assumptions(&environment).iter().any(|said| said.contains("not Cloud Composer's")));
    assert_eq!(can(&environment, "ana", DagAbility::List, "platform_cleanup"), Verdict::Allow);
    assert_eq!(can(&environment, "bo", DagAbility::List, "platform_cleanup"), Verdict::Deny);

    let described = over(&environment, &[("a", describe("2.11.2", "").as_bytes())]);
    assert!(described.report.notes.iter().any(|note| note.contains("not Composer")));
    assert!(!clean(described).assumes(&Assumption::NotComposer));
    assert!(!pasted(&export("users-list-json")).assumes(&Assumption::NotComposer));
}

#[test]
fn the_date_is_the_archives_own_or_else_that_of_the_file() {
    let users = export("users-list-json");
    let time = b"Rolecall collected this at 2026-03-04T15:20:00Z\n";
    let date = |members: &[File]| {
        let dates = [("a.zip".to_owned(), "2026-05-06".parse().unwrap())].into();
        let options = Options { base: Some(stored()), dates, ..Options::default() };
        clean(read_with(&[("a.zip", &zip(members))], options)).collected.map(String::from)
    };
    let users = ("users.json", users.as_bytes());
    assert_eq!(date(&[users, ("collected.txt", time)]).unwrap(), "2026-03-04");
    assert_eq!(date(&[users]).unwrap(), "2026-05-06");
    assert_eq!(date(&[("people.csv", b"email,roles\nzoe@example.com,Op\n")]), None);
}

#[test]
fn what_merely_lies_in_a_repository_is_no_loss() {
    let import = again_with_folder(&[
        ("repo/.vscode/settings.json", b"{\n  // a comment\n  \"editor.tabSize\": 2\n}"),
        ("repo/tsconfig.json", b"{\"paths\": {\"@/*\": [\"src/*\"],}}"),
        ("repo/package.json", br#"{"scripts": {"rolecall": "rolecall check"}, "rolecall": {}}"#),
        ("repo/tests/empty.json", b""),
        ("repo/tests/nothing.json", b"[]"),
        ("repo/tests/fake.zip", b"not one"),
        ("repo/logo.png", b"\x89PNG\0\xff"),
        ("repo/data/cities.csv", b"city\nS\xe3o Paulo\n"),
        ("repo/data/staff.csv", b"email,role\nx@example.com,Data engineer\n"),
        ("repo/AUTHORS", b"ana@example.com, Ana Silva\n"),
    ]);
    let problems = &import.report.problems;
    assert!(problems.iter().all(|problem| problem.gravity == Gravity::Foreign), "{problems:#?}");
    assert_eq!(current(import), stored());

    for lost in [&b""[..], b"[{\"id\": \"1\", \"user", b"ERROR: (gcloud) PERMISSION_DENIED"] {
        let import = again_with_folder(&[("exports/users.json", lost)]);
        assert!(import.report.problems[0].gravity <= Gravity::Skipped, "{:?}", import.report);
    }
}

fn again_with_folder(files: &[File]) -> Import {
    let described = describe("2.11.2", "");
    over(&stored(), &[files, &[("a", described.as_bytes())]].concat())
}
