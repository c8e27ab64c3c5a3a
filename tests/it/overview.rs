//! The overview, on the large example.

use crate::consistency::everyone;
use crate::findings::{EXAMPLE, engine};
use crate::{build, random};
use fastrand::Rng;
use rolecall::check::{CheckReport, FolderReach, Privilege};
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::{DagAbility, Environment};
use rolecall::present::{overview::Overview, route::Param};
use rolecall::review::who_can::WhoCan;
use rolecall::workspace::Workspace;

pub fn company() -> Workspace {
    Workspace::from_json(include_str!("../../src/bin/web/assets/company.json")).unwrap()
}

fn overview_of(workspace: &Workspace, engine: &Engine, today: &str) -> Overview {
    Overview::new(workspace, engine, &CheckReport::new(workspace, engine), today.parse().ok())
}

fn overview(today: &str) -> Overview {
    let workspace = company();
    overview_of(&workspace, &engine(&workspace), today)
}

/// `tests/example/company.mjs` hires 6 Admins, 22 Viewers and 272 Ops, of whom 8 have left.
#[test]
fn it_counts_the_privileged_and_who_reaches_each_folder() {
    let overview = overview("2027-01-04");
    let counts: Vec<_> = overview.privileges.iter().map(|figure| &*figure.count).collect();
    // The 13 of platform, and the account that deploys, can go around Airflow's roles.
    assert_eq!(counts, ["6", "14", "270", "270"]);
    let finance = FolderReach {
        folder: "finance".into(),
        dags: 46,
        admins: 6,
        others_who_run: 264,
        others_who_view: 22,
        newcomers: Verdict::Allow,
        ..FolderReach::default()
    };
    assert_eq!(overview.folders[0], finance);
    assert_eq!(overview.isolation, "In 8 of 8 folders, people outside the team can trigger DAGs.");
}

#[test]
fn old_data_is_the_first_thing_to_mend() {
    assert!(overview("2027-01-04").lead.ends_with("Collected today, 2027-01-04."));
    let late = overview("2027-03-05");
    assert!(late.lead.ends_with("Collected 60 days ago, on 2027-01-04."));
    assert_eq!((late.steps.len(), &*late.steps[0].title), (3, "Collect the environment again"));
}

#[test]
fn a_draft_is_not_passed_off_as_the_environment() {
    let workspace = company().edit([build::per_folder(true)]).unwrap();
    let lead = |side: &Environment| overview_of(&workspace, &Engine::new(side.clone()), "").lead;
    assert!(lead(&workspace.draft().environment).contains("This is the draft"));
    assert!(!lead(workspace.current()).contains("draft"));
}

#[test]
fn a_figure_leads_to_the_list_of_those_whom_it_counts() {
    let engine = engine(&company());
    let figures = overview("2027-01-04").privileges;
    assert!(figures[0].detail.ends_with("9 more could grant it to themselves."));
    for (figure, privilege) in figures.iter().zip(&Privilege::ALL[..3]) {
        let list = WhoCan::of(&engine, figure.route.param(Param::Ability), None).unwrap();
        let listed: Vec<_> = list.entries.into_iter().map(|entry| entry.who).collect();
        assert!(privilege.holders(&engine).certain.iter().all(|who| listed.contains(who)));
        assert!(listed.len() <= figure.count.parse::<usize>().unwrap() + 9);
    }
}

#[test]
fn an_iam_condition_is_among_the_unknowns() {
    let workspace = Workspace::from_json(EXAMPLE).unwrap();
    let unknowns = overview_of(&workspace, &engine(&workspace), "").unknowns;
    assert!(unknowns.iter().any(|unknown| unknown.detail.contains("uma@example.com")));
}

#[test]
fn it_hides_nobody_whom_a_single_check_would_show() {
    let mut isolated = 0;
    for seed in 0..300 {
        let workspace = Workspace::new(random::environment(&mut Rng::with_seed(seed)));
        let engine = engine(&workspace);
        let overview = overview_of(&workspace, &engine, "");
        let claims_isolation = overview.isolation.contains("only the team and Admins");
        isolated += usize::from(claims_isolation);
        let runners = Privilege::RunEveryDag.holders(&engine).certain;
        for who in everyone(&engine) {
            let roles = engine.roles_of(&who);
            let mut on_every_dag = Verdict::from(!engine.environment().dags.is_empty());
            for dag in engine.environment().dags.iter() {
                let runs = engine.check(&who, &Question::Dag(DagAbility::Trigger, dag.id.clone()));
                on_every_dag = on_every_dag.and(runs);
                let Some(folder) = dag.folder().filter(|_| claims_isolation) else { continue };
                let belongs = roles.iter().any(|(role, _)| ["Admin", folder].contains(&&***role));
                assert!(belongs || runs == Verdict::Deny, "seed {seed}: {who} on {}", dag.id);
            }
            if on_every_dag == Verdict::Allow && who.email().is_some() {
                assert!(runners.contains(&who), "seed {seed}: {who}");
            }
        }
    }
    assert!(isolated > 0);
}
