//! Who can, and the reply for a ticket.

use crate::build::who;
use crate::command::rolecall;
use crate::consistency::everyone;
use crate::findings::EXAMPLE;
use crate::random;
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::*;
use rolecall::present::why::reply;
use rolecall::review::who_can::{Means, WhoCan};
use rolecall::workspace::Workspace;
use std::path::Path;

fn example() -> Engine {
    Engine::new(Workspace::from_json(EXAMPLE).unwrap().draft().environment.clone())
}

#[test]
fn nobody_who_can_is_left_out_or_understated() {
    for seed in 0..40 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let engine = Engine::new(random::environment(rng));
        let dags = &engine.environment().dags;
        let dag = &random::pick(rng, dags.iter()).unwrap().id;
        for question in [engine.questions(None), engine.questions(Some(dag))].concat() {
            let answer = WhoCan::new(&engine, &question);
            for who in everyone(&engine) {
                let own = engine.view(&who).by_any_way(&question);
                match answer.entries.iter().find(|entry| entry.who == who) {
                    Some(entry) if matches!(entry.means, Means::Around(_)) => {
                        assert!(entry.verdict > own)
                    }
                    entry => assert_eq!(entry.map(|it| it.verdict).unwrap_or_default(), own),
                }
            }
        }
        for entry in WhoCan::on_any_dag(&engine, DagAbility::Trigger).entries {
            let view = engine.view(&entry.who);
            let each = dags
                .iter()
                .map(|dag| view.by_any_way(&Question::Dag(DagAbility::Trigger, dag.id.clone())));
            assert_eq!(entry.dags, Some(each.collect()), "seed {seed}");
            assert!(!entry.reason(&engine).is_empty());
        }
    }
}

#[test]
fn the_list_has_admins_newcomers_other_ways_and_ways_around() {
    let engine = example();
    let means = |answer: &WhoCan, id: &str| {
        answer.entries.iter().find(|entry| entry.who.id() == id).map(|entry| entry.means.id())
    };
    let connections = WhoCan::new(&engine, &Ability::ReadConnections.into());
    assert_eq!(means(&connections, "omar@example.com"), Some("direct"));
    assert_eq!(means(&connections, "new-api"), Some("direct"));
    assert_eq!(means(&connections, "jonas@example.com"), Some("around_roles"));
    assert_eq!(means(&connections, "ana@example.com"), None);
    let invoices = WhoCan::new(&engine, &Question::Dag(DagAbility::Trigger, "invoice_sync".into()));
    assert_eq!(means(&invoices, "elena@example.com"), Some("other_way"));
}

#[test]
fn the_command_writes_each_format_and_names_what_is_wrong() {
    let run = |more: &[&str]| {
        let arguments = [&["who", "src/bin/web/assets/example.json", "--can"], more].concat();
        rolecall(Path::new(env!("CARGO_MANIFEST_DIR")), &arguments)
    };
    assert!(run(&["read_connections"]).ok().contains("omar@example.com: Through Admin."));
    let json = run(&["trigger", "--dag", "daily_close", "--format", "json"]).json();
    assert!(
        json["people"]
            .as_array()
            .unwrap()
            .iter()
            .any(|person| person["email"] == "ana@example.com")
    );
    let csv = run(&["trigger", "--format", "csv"]).ok();
    assert!(csv.contains("omar@example.com,allowed,direct,40 of 40,Admin,"), "{csv}");
    for wrong in
        [&["fly"][..], &["trigger", "--dag", "nothing"], &["open_ui", "--dag", "daily_close"]]
    {
        assert_eq!(run(wrong).code, 2, "{wrong:?}");
    }
}

#[test]
fn a_reply_says_where_when_and_what_to_ask_for() {
    let engine = example();
    let trigger = Question::Dag(DagAbility::Trigger, "board_pack".into());
    assert_eq!(engine.check(&who("ana"), &trigger), Verdict::Deny);
    let today = reply(&engine, &who("ana"), &trigger, false);
    assert!(today.starts_with("ana@example.com cannot trigger board_pack. Their Airflow roles"));
    assert!(today.contains("Ask an Airflow admin for the role analytics."), "{today}");
    assert!(
        today.contains("the environment example (Airflow 2.11.1)") && !today.contains("planned")
    );
    assert!(reply(&engine, &who("ana"), &trigger, true).contains("not yet applied"));
    let locked_out = reply(&engine, &who("victor"), &Ability::OpenUi.into(), false);
    assert!(locked_out.contains("no sign-in matches"), "{locked_out}");
}

#[test]
fn without_airflows_users_the_list_says_that_it_is_a_guess() {
    let known = example();
    let engine =
        Engine::new(Environment { users: Table::default(), ..known.environment().clone() });
    let question = Ability::ReadConnections.into();
    assert_eq!(WhoCan::new(&known, &question).notes, [""; 0]);
    let answer = WhoCan::new(&engine, &question);
    assert!(answer.notes[0].contains("users were not imported"));
    assert_eq!(answer.entries[0].reason(&engine), "Through Op, which their first sign-in gives.");
}

#[test]
fn a_policy_counts_also_where_the_draft_is_left_out() {
    let directory = tempfile::tempdir().unwrap();
    let company = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/web/assets/company.json");
    let run = |arguments: &[&str]| crate::command::rolecall(directory.path(), arguments).ok();
    std::fs::write(directory.path().join("policy.yaml"), run(&["policy", company, "--from-usage"]))
        .unwrap();
    let who = |options: &[&str]| {
        run(&[&["who", company, "--can", "trigger", "--format", "csv"], options].concat())
    };
    let intended = who(&["--policy", "policy.yaml"]);
    assert!(intended != who(&["--current"]));
    assert!(intended == who(&["--current", "--policy", "policy.yaml"]));
}
