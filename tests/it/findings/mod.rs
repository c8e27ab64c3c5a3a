//! Each kind of finding: when it is reported, when not, and that its fix removes it.

mod dags;
mod manual;
mod people;

use crate::build::*;
use crate::random;
use rolecall::catalog::keys;
use rolecall::change::settings::{register_as, switch};
use rolecall::check::CheckReport;
use rolecall::check::findings::{self, Finding, Severity, accept};
use rolecall::engine::{Engine, Settings, Survey};
use rolecall::model::*;
use rolecall::present::findings::Listing;
use rolecall::text::query::Query;
use rolecall::workspace::Workspace;

pub const EXAMPLE: &str = include_str!("../../../src/bin/web/assets/example.json");

pub fn engine(workspace: &Workspace) -> Engine {
    Engine::new(workspace.draft().environment.clone())
}

pub fn all(workspace: &Workspace) -> Vec<Finding> {
    findings::find(&Survey::new(&engine(workspace)), workspace.current())
}

/// The ids of the errors and warnings.
pub fn ids(workspace: &Workspace) -> Vec<String> {
    let grave = all(workspace).into_iter().filter(|finding| finding.severity != Severity::Note);
    // Google's own set-up has this one on 2.10 and 2.11. `composer::other_ways` tests it.
    let grave = grave.filter(|finding| finding.kind.id != "no-dag-lists-all-tasks");
    grave.map(|finding| finding.id.to_string()).collect()
}

pub fn finding(workspace: &Workspace, id: &str) -> Finding {
    let found = all(workspace).into_iter().find(|finding| *finding.id == *id);
    found.unwrap_or_else(|| panic!("no {id} among {:?}", ids(workspace)))
}

/// The workspace after the finding's fix, which must remove it.
pub fn fixed(workspace: &Workspace, id: &str) -> Workspace {
    let after = workspace.edit(finding(workspace, id).fix.expect("a fix").edits).unwrap();
    assert!(all(&after).iter().all(|finding| *finding.id != *id), "{id} is still there");
    after
}

/// Two teams, set up as Google's guide says, and then these edits carried out.
pub fn teams(version: &str, edits: impl IntoIterator<Item = Edit>) -> Workspace {
    let settings = Settings::of(&environment(version, []));
    let base = settings.composer.no_dags_role;
    let mut setup = register_as(&settings, base);
    setup.extend((!settings.rbac).then(|| switch(keys::RBAC, true)));
    setup.extend([
        per_folder(true),
        dag("finance/payroll.py", AccessControl::Absent),
        dag("marketing/campaigns.py", AccessControl::Absent),
        user("root", &["Admin"]),
        user("ana", &[base, "finance"]),
        user("ben", &[base, "marketing"]),
    ]);
    Workspace::new(after(&environment(version, setup), edits))
}

/// No per-folder roles: an admin, newcomers who get nothing, and then these edits carried out.
pub fn plain(version: &str, edits: impl IntoIterator<Item = Edit>) -> Workspace {
    let settings = Settings::of(&environment(version, []));
    let mut setup = register_as(&settings, "Public");
    setup.extend((!settings.rbac).then(|| switch(keys::RBAC, true)));
    setup.push(user("root", &["Admin"]));
    Workspace::new(after(&environment(version, setup), edits))
}

/// Changes what no edit can.
pub fn altered(workspace: &Workspace, change: impl FnOnce(&mut Environment)) -> Workspace {
    let mut environment = workspace.draft().environment.clone();
    change(&mut environment);
    Workspace::new(environment)
}

#[test]
fn a_well_set_up_environment_has_no_error_or_warning_on_any_version() {
    for release in Release::ALL {
        assert_eq!(ids(&teams(&release.version().to_string(), [])), [""; 0], "{release}");
    }
}

#[test]
fn the_example_has_these_mistakes_and_no_others() {
    let expected = [
        "newcomers-see-all:new-api:Op",
        "locked-out:victor@example.com",
        "no-base-role:hugo@example.com",
        "unknown-role:revenue_recognition:auditor",
        "global-role:femi@example.com:Viewer",
        "starts-through-assets:UserNoDags:invoice_sync",
        "top-level-dag:legacy_ftp_upload",
        "top-level-dag:salary_benchmark",
        "grant-will-be-wiped:lead_scoring",
        "orphan-grant:customer_export",
        "iam-detour:bucket:roles/storage.objectAdmin:user:jonas@example.com",
    ];
    assert_eq!(ids(&Workspace::from_json(EXAMPLE).unwrap()), expected);
}

#[test]
fn the_examples_fixes_leave_no_error_and_make_its_expectations_hold() {
    let example = Workspace::from_json(EXAMPLE).unwrap();
    assert_eq!(CheckReport::new(&example, &engine(&example)).failures(), 6);
    let after = example.edit(Listing::fix(&all(&example)).unwrap().edits).unwrap();
    assert_eq!(CheckReport::new(&after, &engine(&after)).failures(), 0);
}

#[test]
fn every_fix_can_be_made_and_removes_its_finding() {
    let mut tried = std::collections::BTreeSet::new();
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let environment = random::environment(rng);
        let workspace = random::workspace(rng, environment, 4);
        let found = all(&workspace);
        let unique: std::collections::BTreeSet<_> = found.iter().map(|each| &each.id).collect();
        assert_eq!(unique.len(), found.len(), "seed {seed}: an id is used twice");
        for finding in &found {
            let Some(fix) = &finding.fix else { continue };
            let context = format!("seed {seed}: {}: {}", finding.id, fix.label);
            let after = workspace.edit(fix.edits.clone());
            let after = after.unwrap_or_else(|refusal| panic!("{context}: {refusal}"));
            assert!(all(&after).iter().all(|each| each.id != finding.id), "{context}");
            tried.insert(finding.kind.id);
        }
    }
    assert!(tried.len() >= 12, "{tried:?}");
}

#[test]
fn an_accepted_finding_keeps_its_reason_and_no_longer_fails_the_check() {
    let workspace = teams("2.11.1", [user("cy", &["finance"])]);
    let found = finding(&workspace, "no-base-role:cy@example.com");
    let id = found.id.clone();
    let accepted = accept(&workspace, &[found], " On leave ");
    let accepted = Workspace::from_json(&accepted.to_json()).unwrap();
    assert_eq!(&*accepted.accepted()[&id], "On leave");
    assert_eq!(CheckReport::new(&workspace, &engine(&workspace)).failures(), 1);
    assert_eq!(CheckReport::new(&accepted, &engine(&accepted)).failures(), 0);

    let listed =
        |shown| Listing::new(&all(&accepted), accepted.accepted(), shown, &Query::new("cy@"));
    assert_eq!((listed(true).position(&id), listed(false).position(&id)), (Some(1), None));
}

#[test]
fn accepting_a_warning_does_not_accept_the_error_that_it_becomes() {
    let idle = teams("2.11.1", [role("helpdesk"), grant("helpdesk", "can_edit on Users")]);
    let accepted = accept(&idle, &[finding(&idle, "admin-in-effect:helpdesk:warning")], "Unused");
    let held = accepted.edit([user("cy", &["helpdesk"])]).unwrap();
    assert_eq!(CheckReport::new(&held, &engine(&held)).failures(), 1);
}

#[test]
fn an_accepted_error_fails_the_check_again_for_a_later_person() {
    let failures =
        |workspace: &Workspace| CheckReport::new(workspace, &engine(workspace)).failures();
    let id = "admin-in-effect:helpdesk";
    let holder = |name| user(name, &["UserNoDags", "helpdesk"]);
    let one =
        teams("2.11.1", [role("helpdesk"), grant("helpdesk", "can_edit on Users"), holder("cy")]);
    let accepted = accept(&one, &[finding(&one, id)], "Resets accounts");
    let autosaved =
        Workspace::join_json(&accepted.current_json(), &accepted.json_besides_current());
    for json in [accepted.to_json(), autosaved] {
        let accepted = Workspace::from_json(&json).unwrap();
        assert_eq!(failures(&accepted), 0);

        let two = accepted.edit([holder("di")]).unwrap();
        assert_eq!(failures(&two), 1);
        let report = CheckReport::new(&two, &engine(&two));
        let spread = report.findings.iter().find(|each| &*each.id == id).unwrap();
        assert!(spread.message.ends_with("It was accepted, but not for di@example.com."));

        let again = accept(&two, std::slice::from_ref(spread), "Both reset accounts");
        assert_eq!(failures(&again), 0);
        assert_eq!(failures(&accept(&again, std::slice::from_ref(spread), "")), 1);
    }
}

#[test]
fn accepting_a_finding_that_lists_nobody_accepts_nobody() {
    let id = "folder-named-like-built-in:Viewer";
    let is_accepted = |workspace: &Workspace| {
        CheckReport::new(workspace, &engine(workspace)).accepted.contains_key(id)
    };
    let workspace = teams("2.11.1", [dag("Viewer/stats.py", AccessControl::Absent)]);
    let accepted = accept(&workspace, &[finding(&workspace, id)], "Nobody is a Viewer");
    assert!(is_accepted(&accepted));
    assert!(!is_accepted(&accepted.edit([user("cy", &["Viewer"])]).unwrap()));

    let id = Text::from("admin-in-effect:helpdesk:warning");
    let idle = teams("2.11.1", [role("helpdesk"), grant("helpdesk", "can_edit on Users")]);
    assert_eq!(accept(&idle, &[finding(&idle, &id)], "Unused").accepted_for(&id), Some(&[][..]));
}

#[test]
fn an_acceptance_from_before_cases_were_kept_holds_and_says_how_wide_it_is() {
    let id = "folder-named-like-built-in:Viewer";
    let workspace = teams("2.11.1", [dag("Viewer/stats.py", AccessControl::Absent)]);
    let accepted = workspace.accept(&[id.into()], "On purpose");
    let report = CheckReport::new(&accepted, &engine(&accepted));
    assert!(report.accepted.contains_key(id));
    assert!(report.findings.iter().any(|each| each.message.contains("covers later cases too")));
}
