//! The matrix agrees with single checks, on seeded random drafts.

use crate::consistency::everyone;
use crate::{build, random};
use fastrand::Rng;
use rolecall::engine::{Diff, Engine, Question, Verdict};
use rolecall::model::{AccessControl, Dag, DagAbility, Edit, User};
use rolecall::present::matrix::{Cell, Column, Matrix, Options, Sides};
use rolecall::text::query::Query;
use std::collections::BTreeSet;

fn is_in(dag: &Dag, column: &Column) -> bool {
    let label = if column.is_folder { dag.folder().unwrap_or(Matrix::TOP_LEVEL) } else { &dag.id };
    label == column.label
}

fn for_random_drafts(check: impl Fn(Sides, &Options, u64)) {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let current = random::environment(rng);
        let draft = random::workspace(rng, current.clone(), 6).draft().environment.clone();
        let options = Options {
            ability: rng.choice(DagAbility::ALL).unwrap(),
            by_folder: rng.bool(),
            people: Query::default(),
            dags: Query::default(),
            folder: None,
        };
        check(Sides { before: &Engine::new(current), after: &Engine::new(draft) }, &options, seed);
    }
}

fn all_cells(matrix: &Matrix, sides: Sides) -> Vec<(usize, usize, Cell)> {
    matrix.cells(sides, 0..matrix.rows.len(), 0..matrix.columns.len())
}

#[test]
fn every_cell_agrees_with_single_checks() {
    for_random_drafts(|sides, options, seed| {
        let matrix = Matrix::new(sides, options, None);
        let dags = &sides.after.environment().dags;
        assert_eq!(
            BTreeSet::from_iter(matrix.rows.clone()),
            BTreeSet::from_iter(everyone(sides.after))
        );
        let mut counted = 0;
        for (row, column, cell) in all_cells(&matrix, sides) {
            let mut expected = Cell::default();
            for dag in dags.iter().filter(|dag| is_in(dag, &matrix.columns[column])) {
                let question = Question::Dag(options.ability, dag.id.clone());
                let [old, new] = [sides.before, sides.after]
                    .map(|side| side.check(&matrix.rows[row], &question));
                expected.tally.add(new, 1);
                let by_any_way = sides.after.view(&matrix.rows[row]).by_any_way(&question);
                if by_any_way > new {
                    expected.other_ways.add(by_any_way, 1);
                }
                expected.gained += usize::from(new > old);
                expected.lost += usize::from(new < old);
            }
            assert_eq!(cell, expected, "seed {seed}");
            counted += cell.tally.total();

            let (who, asked) = matrix.question(sides, row, column).unwrap();
            let has_changed = sides.before.check(who, &asked) != sides.after.check(who, &asked);
            assert_eq!(has_changed, cell.gained + cell.lost > 0, "seed {seed}");
        }
        assert_eq!(counted, matrix.rows.len() * dags.len(), "seed {seed}");
    });
}

#[test]
fn only_changes_leaves_no_change_out() {
    for_random_drafts(|sides, options, seed| {
        let diff = Diff::between(sides.before, sides.after);
        let cells = all_cells(&Matrix::new(sides, options, Some(&diff)), sides);
        let shown: usize = cells.iter().map(|(_, _, cell)| cell.gained + cell.lost).sum();

        let both = [sides.before, sides.after];
        let people: BTreeSet<_> = both.into_iter().flat_map(everyone).collect();
        let dags = both.iter().flat_map(|side| side.environment().dags.iter());
        let mut expected = 0;
        for dag in dags.map(|dag| &dag.id).collect::<BTreeSet<_>>() {
            let question = Question::Dag(options.ability, dag.clone());
            for who in &people {
                let [old, new] = both.map(|side| {
                    let exists = side.environment().dags.contains(dag);
                    side.check(who, &question).and(Verdict::from(exists))
                });
                expected += usize::from(old != new);
            }
        }
        assert_eq!(shown, expected, "seed {seed}");
    });
}

#[test]
fn a_folder_opens_alone_and_people_are_found_by_name() {
    let mut ana = User::pre_registered("a1@example.com".into());
    (ana.first_name, ana.last_name) = ("Ana".into(), "Silva".into());
    let dags =
        ["ml/train.py", "html/render.py"].map(|file| build::dag(file, AccessControl::Absent));
    let edits = dags.into_iter().chain([Edit::AddUser { user: ana }, build::user("ben", &[])]);
    let engine = Engine::new(build::environment("2.11.1", edits));
    let options = Options {
        ability: DagAbility::View,
        by_folder: false,
        people: Query::new("silva"),
        dags: Query::default(),
        folder: Some("ml".into()),
    };
    let matrix = Matrix::new(Sides { before: &engine, after: &engine }, &options, None);
    assert_eq!(matrix.rows, [build::who("a1")]);
    assert_eq!(Vec::from_iter(matrix.columns.iter().map(|column| &*column.label)), ["train"]);
}
