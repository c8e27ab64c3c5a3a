//! The overview, on the large example.

use rolecall::check::{CheckReport, FolderReach};
use rolecall::engine::Engine;
use rolecall::present::overview::Overview;
use rolecall::workspace::Workspace;

pub fn company() -> Workspace {
    Workspace::from_json(include_str!("../../src/bin/web/assets/company.json")).unwrap()
}

fn overview(today: &str) -> Overview {
    let workspace = company();
    let engine = Engine::new((**workspace.current()).clone());
    Overview::new(&workspace, &engine, &CheckReport::new(&workspace, &engine), today.parse().ok())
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
