//! What the DAGs screen lists, and how it settles what is unknown.

use super::{engine, example};
use crate::build::*;
use rolecall::change;
use rolecall::engine::{Question, Verdict};
use rolecall::model::*;
use rolecall::present::{
    dags::{self, tree, who_can::WhoCanOnDags},
    route::Param,
};
use rolecall::text::query::Query;
use rolecall::workspace::Workspace;

#[test]
fn who_can_on_a_folder_agrees_with_single_checks() {
    let engine = engine(&example());
    let environment = engine.environment();
    for folder in ["", "finance", "finance/tax", "marketing", "platform"] {
        let inside = dags::inside(environment, folder);
        assert!(!inside.is_empty());
        for ability in DagAbility::ALL {
            let answers = WhoCanOnDags::new(&engine, inside.clone(), ability);
            for who in engine.newcomers().chain(engine.people().iter().map(|person| person.who())) {
                let on = |dag: &str| engine.check(&who, &Question::Dag(ability, dag.into()));
                let best = inside.iter().map(|&at| on(&environment.dags.at(at).unwrap().id)).max();
                let holder = answers.holders.iter().find(|holder| holder.who == who);
                let linked =
                    holder.map(|holder| on(answers.why(&engine, holder).param(Param::Dag)));
                assert_eq!(
                    holder.map(|holder| holder.verdict()),
                    best.filter(|best| *best != Verdict::Deny)
                );
                assert_eq!(linked, holder.map(|holder| holder.verdict()));
            }
        }
    }
}

#[test]
fn the_tree_lists_subfolders_first_and_a_search_opens_them() {
    let files = ["a/b/deep.py", "a/own.py", "a-b/other.py", "top.py"];
    let environment = environment("2.11.2", files.map(|file| dag(file, AccessControl::Absent)));
    let mut openness = tree::Openness::default();
    let rows = |query: &str, openness: &tree::Openness| {
        let line = |row: tree::Row| match row.node {
            tree::Node::Folder { path, dags, .. } => format!("{} {path}/ {dags}", row.depth),
            tree::Node::Dag(id) => format!("{} {id}", row.depth),
        };
        tree::rows(&environment, &Query::new(query), openness)
            .into_iter()
            .map(line)
            .collect::<Vec<_>>()
    };
    let all = ["0 / 4", "1 a/ 2", "2 a/b/ 1", "3 deep", "2 own", "1 a-b/ 1", "2 other", "1 top"];
    assert_eq!(rows("", &openness), all);
    openness.set("a", false);
    assert_eq!(rows("", &openness), ["0 / 4", "1 a/ 2", "1 a-b/ 1", "2 other", "1 top"]);
    assert_eq!(rows("", &tree::Openness::from_text(&openness.to_text())), rows("", &openness));
    assert_eq!(rows("DEEP", &openness), ["0 / 1", "1 a/ 1", "2 a/b/ 1", "3 deep"]);
    assert_eq!(dags::inside(&environment, "a").len(), 2);
}

#[test]
fn open_lines_are_settled_together_and_a_dag_may_be_said_not_to_exist() {
    use change::dags::{Defines, settle};
    let place = |line, id| {
        let json = format!(
            r#"{{"file": "a/x.py", "line": {line}, "cause": "may_not_exist", "id": "{id}"}}"#
        );
        serde_json::from_str::<UnnamedDag>(&json).unwrap()
    };
    let mut environment = environment("2.11.2", []);
    environment.unnamed_dags =
        vec![place(1, "maybe"), place(2, "sales_*"), place(2, "eu"), place(3, "*")];
    let lines = dags::unknowns::open_lines(&environment);
    assert_eq!(lines.iter().map(|line| line.ids.len()).collect::<Vec<_>>(), [1, 0, 0]);

    let answers = [Defines::NoDag, Defines::Dags("sales_1, eu\r\neu".into()), Defines::NotKnown];
    let facts = lines
        .iter()
        .zip(&answers)
        .filter_map(|(at, answer)| settle(&at.file, at.line, answer).unwrap());
    let settled = Workspace::new(environment).learn_all(facts).unwrap();
    let ids: Vec<_> = settled.current().dags.iter().map(|dag| &*dag.id).collect();
    assert_eq!(ids, ["eu", "sales_1"]);
    assert_eq!(settled.current().unnamed_dags, [place(3, "*")]);
    assert!(settle(&lines[0].file, 1, &Defines::Dags(" ".into())).is_err());
}
