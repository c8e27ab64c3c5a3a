//! The event log, and the access that a change takes away although it was in use.

use super::*;
use crate::command::rolecall;
use rolecall::engine::Engine;
use rolecall::model::{Edit, LastActive};
use rolecall::review::UsedAccess;
use rolecall::workspace::Workspace;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Bruno, who is Op.
const BRUNO: &str = "accounts.google.com:100000000000000000002";

fn row(id: u32, day: u32, event: &str, owner: &str) -> Value {
    json!({
        "event_log_id": id, "when": format!("2027-01-{day:02}T10:00:{id:02}.5+00:00"), "event": event,
        "owner": owner, "dag_id": "finance_daily_close", "extra": "{\"conf\": \"hunter2\"}",
    })
}

fn page(rows: &[Value]) -> String {
    json!({"event_logs": rows, "total_entries": rows.len()}).to_string()
}

fn with_logs(base: &Environment, logs: &[&str]) -> Environment {
    let names = ["1", "2", "3"];
    clean(over(
        base,
        &names.into_iter().zip(logs.iter().map(|log| log.as_bytes())).collect::<Vec<_>>(),
    ))
}

/// `trigger finance_daily_close 2 2027-01-05`, for each thing that Bruno did.
fn brunos(environment: &Environment) -> Vec<String> {
    let uses = environment.usage.of(environment.users.get("bruno@example.com").unwrap());
    let line = |it: &rolecall::model::Use| {
        format!("{} {} {} {}", it.ability.id(), it.dag.as_deref().unwrap_or("-"), it.count, it.last)
    };
    uses.iter().map(line).collect()
}

#[test]
fn each_form_of_the_log_gives_the_same_uses_and_keeps_no_secret() {
    let rest = |event| {
        page(&[row(1, 2, event, BRUNO), row(2, 5, event, BRUNO), row(3, 9, "success", "airflow")])
    };
    let csv = format!(
        "id,dttm,dag_id,task_id,event,owner,extra\n1,2027-01-02 10:00:01+00,finance_daily_close,,trigger,{BRUNO},\"{{\"\"a\"\": \"\"/x$ hunter2\"\", \"\"dag_id\"\": 1}}\"\n2,2027-01-05 10:00:02+00,finance_daily_close,,trigger,{BRUNO},\n3,2027-01-09 10:00:03+00,finance_daily_close,t,success,airflow,\n"
    );
    let from_ui = format!(
        "When\tEvent\tUser\tExtra\tDag ID\n2027-01-09, 10:00:03\tcli_dag_list\troot\t\t\n2027-01-05, 10:00:02\ttrigger_dag_run\t{BRUNO}\t[('conf', 'hunter2')]\tfinance_daily_close\n2027-01-02, 10:00:01\ttrigger_dag_run\t{BRUNO}\t\tfinance_daily_close\n"
    );
    for log in [rest("trigger"), rest("ui.post_dag_run"), rest("trigger_dag_run"), csv, from_ui] {
        let environment = with_logs(&stored(), &[&log]);
        assert_eq!(brunos(&environment), ["trigger finance_daily_close 2 2027-01-05"], "{log}");
        assert_eq!(environment.usage.uses.len(), 1);
        assert_eq!(environment.usage.period().unwrap(), "2027-01-02 to 2027-01-09");
        assert_eq!(environment.dags, stored().dags);
        assert!(!Workspace::new(environment).to_json().contains("hunter2"));
    }
}

#[test]
fn overlapping_logs_count_once_in_any_order() {
    let rows: Vec<Value> = (1..=8).map(|day| row(day, day, "trigger", BRUNO)).collect();
    let (early, late) = (page(&rows[..5]), page(&rows[3..]));
    let together = with_logs(&stored(), &[&early, &late]);
    assert_eq!(brunos(&together), ["trigger finance_daily_close 8 2027-01-08"]);
    for order in [[&early, &late, &early], [&late, &early, &late]] {
        let last = order.iter().fold(stored(), |base, log| with_logs(&base, &[log]));
        assert_eq!(last.usage, together.usage);
    }
    let apart = with_logs(&with_logs(&stored(), &[&page(&rows[..2])]), &[&page(&rows[6..])]);
    assert_eq!(
        apart.usage.period().unwrap(),
        "2027-01-01 to 2027-01-02 and 2027-01-07 to 2027-01-08"
    );
}

#[test]
fn a_log_may_come_before_the_users() {
    let first = pasted(&page(&[row(1, 2, "paused", BRUNO)]));
    let users = sample("exports/2.11.2/users-list-json.txt");
    assert_eq!(brunos(&with_logs(&first, &[&users])), ["pause finance_daily_close 1 2027-01-02"]);
}

#[test]
fn rows_under_a_persons_address_are_theirs() {
    let log = page(&[row(1, 2, "paused", "bruno@example.com"), row(2, 3, "paused", BRUNO)]);
    let users = sample("exports/2.11.2/users-list-json.txt");
    for environment in [with_logs(&stored(), &[&log]), with_logs(&pasted(&log), &[&users])] {
        assert_eq!(brunos(&environment), ["pause finance_daily_close 2 2027-01-03"]);
        assert_eq!(with_logs(&environment, &[&log]).usage, environment.usage);
    }
}

#[test]
fn a_persons_rows_with_an_unknown_event_are_counted() {
    let log =
        page(&[row(1, 2, "paused", BRUNO), row(2, 3, "novel", BRUNO), row(3, 3, "x", "root")]);
    let notes = over(&stored(), &[("log", log.as_bytes())]).report.notes;
    let said = "No ability is known for novel, so the event log is read without 1 row by people.";
    assert!(notes.iter().any(|note| note == said), "{notes:?}");
}

#[test]
fn a_time_counts_in_utc_however_it_is_written() {
    for (written, day, second) in [
        ("2027/01/04 9:05", "2027-01-04", 32_700),
        ("2027-01-01T00:30:00.25+05:30", "2026-12-31", 68_400),
        ("2028-03-01 01:00:00+0200", "2028-02-29", 82_800),
        ("2027-12-31 23:00:00-05", "2028-01-01", 14_400),
    ] {
        let log = json!([
            {"when": written, "event": "variable.edit", "owner": BRUNO},
            {"when": written, "event": "paused", "owner": BRUNO, "dag_id": "a"},
        ]);
        let from = pasted(&log.to_string()).usage.periods[0].from;
        assert_eq!((from.day.to_string(), from.second), (day.into(), second), "{written}");
    }
}

#[test]
fn a_date_that_could_be_read_two_ways_is_refused() {
    let said = refusal("log.csv", "dttm,dag_id,event,owner\n04/01/2027 10:00,a,trigger,ana\n");
    assert!(said.starts_with("log.csv:2: the row has no time"), "{said}");
}

#[test]
fn sign_ins_say_who_is_active_and_change_nobodys_roles() {
    let logins = json!({"total_entries": 2, "users": [
        {"username": BRUNO, "email": "bruno@example.com", "active": true, "last_login": "2027-01-03T09:00:00"},
        {"username": "erin@example.com", "email": "erin@example.com", "active": false, "last_login": null},
    ]});
    let environment =
        with_logs(&stored(), &[&logins.to_string(), &page(&[row(1, 5, "clear", BRUNO)])]);
    assert_eq!(people(&environment), people(&stored()));
    let user = |name| environment.users.get(&format!("{name}@example.com")).unwrap();
    assert_eq!(
        ["bruno", "erin", "ana"].map(|name| environment.usage.last_active(user(name))),
        [LastActive::On("2027-01-05".parse().unwrap()), LastActive::Never, LastActive::Unknown]
    );
    assert!(user("erin").inactive && !user("bruno").inactive);
}

fn membership(email: &str, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email.into(), role: role.into(), held }
}

#[test]
fn diff_and_check_name_the_lost_access_that_was_in_use() {
    let demoted = |role| {
        let edits = [("Op", false), (role, true)]
            .map(|(role, held)| membership("bruno@example.com", role, held));
        Workspace::new(stored()).edit(edits).unwrap().to_json()
    };
    let directory = tempfile::tempdir().unwrap();
    let log = page(&[row(1, 2, "clear", BRUNO), row(2, 4, "clear", BRUNO)]);
    let elsewhere = page(&[row(1, 2, "clear", "accounts.google.com:42")]);
    for (name, text) in [
        ("viewer.json", demoted("Viewer")),
        ("user.json", demoted("User")),
        ("log.json", log),
        ("elsewhere.json", elsewhere),
    ] {
        std::fs::write(directory.path().join(name), text).unwrap();
    }
    let run = |arguments: &[&str]| rolecall(directory.path(), arguments);
    assert_eq!(
        run(&["diff", "viewer.json", "log.json", "--format", "json"]).json()["used"],
        json!([{"email": "bruno@example.com", "ability": "clear", "dag": "finance_daily_close", "count": 2, "last": "2027-01-04"}])
    );
    let text = run(&["diff", "viewer.json", "log.json"]).ok();
    assert!(
        text.starts_with(
            "2 actions by 1 person in the log of 2027-01-02 to 2027-01-04 would be refused."
        ),
        "{text}"
    );

    let check = |sources: &[&str]| run(&[&["check", "--fail-on-used"], sources].concat()).code;
    assert_eq!(check(&["viewer.json", "log.json"]), 1);
    assert_eq!(check(&["user.json", "log.json"]), run(&["check", "user.json"]).code);
    assert_eq!(check(&["user.json"]), 2, "with no log, nothing shows that it is safe");
    assert_eq!(check(&["viewer.json", "elsewhere.json"]), 2, "nor with a log of other people");
    let text = run(&["diff", "viewer.json", "elsewhere.json"]).ok();
    assert!(text.contains("That leaves out 1 username that no known user has."), "{text}");
}

/// `python3 -m usage 2.11`, in `tests/airflow`, made the recordings.
#[test]
fn the_requests_that_real_airflow_now_refuses_are_exactly_those_listed() {
    let recordings =
        std::env::var("USAGE_RECORDINGS").unwrap_or("tests/airflow/usage/recordings".into());
    let mut refused = 0;
    for file in std::fs::read_dir(recordings).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let recorded: Value = serde_json::from_str(line).unwrap();
            let exports = ["users", "permissions", "dags"].map(|key| &recorded[key]);
            let pages = recorded["pages"].as_array().unwrap();
            let texts: Vec<_> = exports.into_iter().chain(pages).map(Value::to_string).collect();
            let described = describe(recorded["airflow"].as_str().unwrap(), "");
            let current = pasted(&(described + &texts.join("\n$ next\n")));

            let mut edits = Vec::new();
            for user in current.users.iter() {
                let roles: Vec<String> =
                    serde_json::from_value(recorded["roles_after"][&*user.email].clone()).unwrap();
                edits.extend(roles.iter().map(|role| membership(&user.email, role, true)));
                let gone = user.roles.iter().filter(|role| !roles.contains(&role.to_string()));
                edits.extend(gone.map(|role| membership(&user.email, role, false)));
            }
            let draft =
                Workspace::new(current.clone()).edit(edits).unwrap().draft().environment.clone();
            let used = UsedAccess::between(&Engine::new(current), &Engine::new(draft));

            let mut expected = BTreeMap::<String, u32>::new();
            for request in recorded["now_fail"].as_array().unwrap() {
                *expected.entry(request.to_string()).or_default() += 1;
                refused += 1;
            }
            let (in_bulk, exact): (Vec<_>, Vec<_>) =
                used.lost.iter().partition(|it| it.question().is_none());
            // Airflow 2 logs the deletion of runs without their DAG, so only its owner can be named.
            for lost in in_bulk {
                let prefix = format!("[\"{}\",\"delete_run\",", lost.email);
                assert_eq!(lost.ability.id(), "delete_run");
                expected.retain(|request, _| !request.starts_with(&prefix));
            }
            let listed = exact
                .iter()
                .map(|it| (json!([it.email, it.ability, it.dag]).to_string(), it.count));
            assert_eq!(
                BTreeMap::from_iter(listed),
                expected,
                "{} seed {}",
                recorded["airflow"],
                recorded["seed"]
            );
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_policy_from_the_log_keeps_all_that_was_used_and_little_else() {
    use rolecall::change::policy::policy_from_usage;
    let other = |id, event, dag: Option<&str>| {
        let mut row = row(id, 3, event, BRUNO);
        row["dag_id"] = json!(dag);
        row
    };
    let propose = |rows: &[Value]| {
        let engine = Engine::new(with_logs(&stored(), &[&page(rows)]));
        let proposed = policy_from_usage(&engine, "2027-01-31".parse().unwrap()).unwrap();
        assert_eq!(proposed.used.lost, []);
        proposed
    };
    let bruno = rolecall::model::MemberId::person("bruno@example.com");

    let narrow = propose(&[row(1, 2, "clear", BRUNO), other(2, "variable.edit", None)]);
    let has_bruno = |members: &Option<Vec<_>>| members.iter().flatten().any(|it| *it == bruno);
    assert!(has_bruno(&narrow.policy.teams["finance"].members));
    assert!(!has_bruno(&narrow.policy.teams["marketing"].members));
    assert!(has_bruno(&narrow.policy.roles["edit_variables"].members));
    assert!(narrow.policy.exceptions.is_empty() && narrow.percent_removed > 0);

    let in_no_folder = propose(&[other(1, "trigger", Some("airflow_monitoring"))]);
    let kept = &in_no_folder.policy.exceptions[0];
    assert_eq!((&kept.who[..], &*kept.role), (&[bruno][..], "User"));
}
