//! What real Airflow printed, in each of its formats, and as people save and paste it.

use super::*;
use crate::build::can;
use rolecall::engine::{Verdict, assumptions};
use rolecall::model::{Basis, DagAbility, Release};

const LISTS: [&str; 4] = ["users-list", "roles-list", "roles-list-p", "dags-list"];

fn exported(version: &str, format: &str, change: impl Fn(String) -> Vec<u8>) -> Environment {
    let paths = LISTS.iter().map(|list| format!("exports/{version}/{list}-{format}.txt"));
    let mut texts: Vec<_> = paths
        .filter(|path| folder(path).exists())
        .map(|path| (path.clone(), sample(&path)))
        .collect();
    texts.push(("describe".into(), describe(version, "")));
    let changed: Vec<_> = texts.into_iter().map(|(path, text)| (path, change(text))).collect();
    clean(read(&changed.iter().map(|(path, bytes)| (&**path, &**bytes)).collect::<Vec<_>>()))
}

#[test]
fn every_format_of_every_version_gives_the_same_environment() {
    for version in ["2.1.0", "2.6.3", "2.10.5", "2.11.2", "3.1.8", "3.3.1"] {
        let json = exported(version, "json", String::into_bytes);
        assert_eq!(people(&json)[2], "chie@example.com: Data Auditors finance");
        assert_eq!(json.users.get("chie@example.com").unwrap().full_name().unwrap(), "千恵 佐藤");
        assert_eq!(dags(&json)[1], "finance.monthly_report in finance/reports/monthly.py");
        let held = json.grants_on(&"finance_daily_close".into()).of("finance").certain;
        assert_eq!(held.iter().count(), if version == "2.1.0" { 0 } else { 2 }, "{version}");
        for format in ["yaml", "table", "plain"] {
            assert_eq!(exported(version, format, String::into_bytes), json, "{version} {format}");
        }
    }
}

#[test]
fn the_way_that_a_list_was_saved_does_not_count() {
    let utf16 = |text: String| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let each_line = |text: String, change: fn(&str) -> String| {
        text.lines().map(change).collect::<String>().into_bytes()
    };
    let changes: [&dyn Fn(String) -> Vec<u8>; 9] = [
        &utf16,
        &|text| text.replace(' ', "\u{a0}").into_bytes(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        &|text| text.replace('\n', "\r").into_bytes(),
        &|text| each_line(text, |line| format!("{}\n", line.trim_end())),
        &|text| each_line(text, |line| format!("    {line}\n")),
        &|text| each_line(text, |line| format!("\u{1b}[1m{line}\u{1b}[0m\n")),
        &|text| format!("```\n{text}```\n").into_bytes(),
        &|text| {
            format!(
                "ana@cloudshell:~ (acme)$ gcloud composer environments run prod users list\nExecuting the command: [ airflow users list ]...\nCommand has been started. execution_id=1\nUse ctrl-c to interrupt the command\n{text}ana@cloudshell:~ (acme)$ "
            )
            .into_bytes()
        },
    ];
    let expected = exported("2.11.2", "json", String::into_bytes);
    for format in ["json", "yaml", "table", "plain"] {
        for (number, change) in changes.iter().enumerate() {
            assert_eq!(exported("2.11.2", format, change), expected, "{format}, change {number}");
        }
    }
}

#[test]
fn several_commands_may_share_one_paste() {
    let expected = exported("2.11.2", "json", String::into_bytes);
    for format in ["json", "yaml", "table", "plain"] {
        for between in ["", "$ gcloud composer environments run prod\n"] {
            let lists = LISTS.map(|list| sample(&format!("exports/2.11.2/{list}-{format}.txt")));
            let session = describe("2.11.2", "") + between + &lists.join(between);
            assert_eq!(pasted(&session), expected, "{format} {between}");
        }
    }
}

#[test]
fn cells_that_a_narrow_terminal_wrapped_are_joined() {
    let case = |name: &str| sample(&format!("cases/3.3.1-stored-3/input/{name}.json"));
    let environment = |text: &dyn Fn(&str) -> String| {
        let texts = [case("environment"), text("users"), text("roles"), text("dags")];
        clean(read(&texts.each_ref().map(|text| ("file", text.as_bytes()))))
    };
    for width in [60, 80] {
        assert_eq!(
            environment(&|name| sample(&format!("wrapped/{width}/{name}.txt"))),
            environment(&case)
        );
    }
}

#[test]
fn airflow_1_has_a_boxed_table_and_bare_ids() {
    let environment = pasted(
        &(sample("exports/1.10.15/users-list.txt") + &sample("exports/1.10.15/dags-list.txt")),
    );
    assert_eq!(environment.release, Release::V1_10);
    assert_eq!(
        people(&environment)[..3],
        ["ana@example.com: Admin", "bruno@example.com: Op", "chie@example.com: finance"]
    );
    assert_eq!(dags(&environment)[..2], ["airflow_monitoring in ?", "finance.monthly_report in ?"]);
    assert_eq!(can(&environment, "femi", DagAbility::List, "platform_cleanup"), Verdict::Deny);
}

#[test]
fn users_export_is_as_good_as_users_list() {
    let users = |name: &str| pasted(&sample(&format!("exports/2.11.2/{name}"))).users;
    assert_eq!(users("users-export.file.json"), users("users-list-json.txt"));
}

#[test]
fn what_an_export_of_roles_lacks_is_assumed_or_unknown() {
    let basis = |path: &str| {
        let environment = pasted(&sample(path));
        ["Viewer", "finance"].map(|role| environment.roles.get(role).unwrap().basis)
    };
    assert_eq!(basis("exports/2.6.3/roles-export.file.json"), [Basis::Assumed, Basis::Unknown]);
    assert_eq!(basis("exports/2.11.2/roles-export.file.json"), [Basis::Assumed, Basis::Known]);
    assert_eq!(basis("exports/2.11.2/roles-list-p-json.txt"), [Basis::Known, Basis::Known]);

    let permissions = sample("exports/2.11.2/roles-list-p-json.txt");
    let is_said = |environment: &Environment| {
        assumptions(environment).iter().any(|said| said.contains("leaves out roles"))
    };
    assert!(is_said(&pasted(&permissions)));
    let names = "name\nAdmin\nOp\nUser\nViewer\nempty\n";
    let both = pasted(&(permissions + names));
    assert!(!is_said(&both));
    assert_eq!(
        both.roles.get("empty").map(|role| (role.basis, role.permissions.len())),
        Some((Basis::Known, 0))
    );
}

#[test]
fn without_a_description_the_exported_admin_tells_the_version() {
    for (version, release) in
        [("2.6.3", Release::V2_6), ("2.11.2", Release::V2_11), ("3.3.1", Release::V3_3)]
    {
        let environment = pasted(&sample(&format!("exports/{version}/roles-list-p-json.txt")));
        assert_eq!(environment.release, release);
        assert!(assumptions(&environment).iter().any(|said| said.starts_with("No description")));
    }
}

#[test]
fn odd_rows_of_real_exports_are_read() {
    let environment = pasted(
        r#"[{"name": "a", "resource": "Browse", "action": ",menu_access"}, {"name": "b", "resource": "", "action": ""},
            {"name": "a", "resource": "Composer Menu", "action": "menu_access"}]
           [{"id": "1", "username": "admin", "email": "admin", "roles": []}]"#,
    );
    let held = |role| {
        environment
            .roles
            .get(role)
            .unwrap()
            .permissions
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    assert_eq!(held("a"), ["menu_access on Browse"]);
    assert_eq!(held("b"), [""; 0]);
    assert_eq!(people(&environment), ["admin:"]);
}

#[test]
fn the_rest_apis_lists_and_jqs_are_read() {
    let environment = pasted(
        r#"{"users": [{"username": "a@example.com", "email": "a@example.com", "active": false, "roles": [{"name": "r"}]}], "total_entries": 1}"#,
    );
    assert_eq!(people(&environment), ["a@example.com: r"]);
    assert!(environment.users.at(0).unwrap().inactive);
    let rows = "{\"name\":\"r\",\"resource\":\"Website\",\"action\":\"can_read\"}\n{\"name\":\"r\",\"resource\":\"Pools\",\"action\":\"can_read\"}";
    assert_eq!(pasted(rows).roles.get("r").unwrap().permissions.len(), 2);
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let users = sample("exports/2.11.2/users-list-json.txt");
    let table = sample("exports/2.11.2/users-list-table.txt");
    for (text, cause) in [
        (&users[..300], "users.json:1: the JSON ends too soon"),
        (&users.replace("\"2\",", "\"2\""), "users.json:1: the JSON is broken at column"),
        (
            &users.replace(", \"roles\": [\"Op\"]", ""),
            "users.json: item 2 of the list is not like the others",
        ),
        (&table.replace("Ana ", "A|a "), "users.json:3: the row has 7 cells"),
        (
            &table.replace("Data Auditors", "Data Audi…"),
            "users.json:5: the terminal cut a cell short",
        ),
        ("- email: a@example.com\n   roles: [\n", "users.json:2: the YAML is broken"),
        ("", "users.json: it is empty"),
        ("[]", "users.json: it lists nothing"),
        (
            "ERROR: (gcloud.composer.environments.run) PERMISSION_DENIED",
            "users.json: it holds an error instead of an export: ERROR:",
        ),
        ("{\"hello\": 1}", "users.json: it is none of the exports"),
    ] {
        let said = refusal("users.json", text);
        assert!(said.starts_with(cause), "{said}");
    }
}
