//! Who gains and loses what, in the library and through `rolecall diff`.

use crate::build::*;
use crate::command::rolecall;
use crate::consistency::changes_by_checks;
use crate::random;
use fastrand::Rng;
use rolecall::catalog::keys;
use rolecall::engine::{Engine, Question, Verdict};
use rolecall::model::{AccessControl::Absent, Edit, Environment};
use rolecall::review::{Review, What, side_effects};
use rolecall::workspace::Workspace;
use std::collections::{BTreeMap, BTreeSet};

fn teams() -> Environment {
    let mut edits = vec![
        per_folder(true),
        setting(keys::WEBSERVER_REGISTRATION, "UserNoDags"),
        setting(keys::REST_REGISTRATION, "UserNoDags"),
        dag("marketing/ads.py", Absent),
        user("femi", &["UserNoDags", "Viewer", "marketing"]),
    ];
    edits.extend((0..30).map(|number| dag(&format!("finance/close_{number}.py"), Absent)));
    edits.extend((0..12).map(|number| user(&format!("clerk{number}"), &["UserNoDags", "finance"])));
    environment("2.11.2", edits)
}

fn leave(name: &str, role: &str) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held: false }
}

/// Each sentence after its sign and its cause.
fn told(current: Environment, edits: Vec<Edit>) -> Vec<String> {
    let draft = after(&current, edits);
    let review = Review::between(&Engine::new(current), &Engine::new(draft));
    let lines = review.sections.iter().flat_map(|section| {
        let sign = if section.is_gain { '+' } else { '-' };
        let sentences = section.lines.iter().map(|line| review.sentence(line));
        sentences.map(move |sentence| format!("{sign} {}: {sentence}", section.cause))
    });
    lines.collect()
}

#[test]
fn a_team_that_loses_its_role_is_one_sentence() {
    let edits = (0..12).map(|number| leave(&format!("clerk{number}"), "finance")).collect();
    assert_eq!(
        told(teams(), edits),
        ["- They lose finance: 12 people can no longer view or trigger 30 DAGs in finance"]
    );
}

#[test]
fn gains_come_first_and_a_loss_of_a_role_explains_none() {
    let moved = move_file("finance/close_0.py", "marketing/close_0.py");
    assert_eq!(
        told(teams(), vec![moved, leave("femi", "Viewer")]),
        [
            "+ Moved from dags/finance to dags/marketing: femi@example.com can now trigger close_0",
            "- Moved from dags/finance to dags/marketing: 12 people can no longer view or trigger close_0",
            "- They lose Viewer: femi@example.com can no longer view 29 DAGs in finance",
            "- They lose Viewer: femi@example.com can no longer see the menu entry DAGs",
        ]
    );
}

#[test]
fn someone_new_is_reviewed() {
    let told = told(teams(), vec![setting(keys::WEBSERVER_REGISTRATION, "Viewer")]);
    let gain = "+ A first sign-in now gives Viewer: Someone new can now view 31 DAGs in finance and marketing";
    assert_eq!(told[0], gain);
}

#[test]
fn a_hand_made_grant_that_the_sync_wipes_is_a_side_effect() {
    let current = after(&teams(), [role("audit"), grant("audit", "can_read on DAG:ads")]);
    let edits = [move_file("marketing/ads.py", "finance/ads.py")];
    let draft = Engine::new(after(&current, edits.clone()));
    let effects = side_effects(&Engine::new(current), &draft, &edits);
    assert_eq!(effects[0].summary, "The sync wipes 1 hand-made grant");
    assert_eq!(effects[0].details, ["audit: can_read on DAG:ads"]);
}

#[test]
fn the_review_agrees_with_single_checks() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let current = random::environment(rng);
        let draft = random::workspace(rng, current.clone(), 6).draft().environment.clone();
        let (before, after) = (Engine::new(current), Engine::new(draft));
        let review = Review::between(&before, &after);
        let mut told = BTreeMap::new();
        for section in &review.sections {
            for line in &section.lines {
                assert_eq!(section.is_gain, line.after > line.before, "seed {seed}");
                for (who, _) in review.people(line) {
                    let questions = match &line.what {
                        What::Features(_) => review.questions(line, who),
                        What::OnDags(abilities) => (review.dags(line, who).into_iter())
                            .flat_map(|dag| {
                                abilities.iter().map(|a| Question::Dag(*a, dag.clone()))
                            })
                            .collect(),
                    };
                    for question in questions {
                        let key = (who.clone(), question.verb());
                        assert_eq!(told.insert(key, (line.before, line.after)), None);
                    }
                }
            }
        }
        let expected = changes_by_checks(&before, &after);
        assert_eq!(told, expected, "seed {seed}");
        let counted = expected.iter().filter(|((_, deed), _)| !deed.contains("the menu entry"));
        let gainers = |is_gain: fn(Verdict, Verdict) -> bool| {
            let gains = counted.clone().filter(|(_, (old, new))| is_gain(*old, *new));
            gains.filter_map(|((who, _), _)| who.email()).collect::<BTreeSet<_>>().len()
        };
        let gains = review.headcount().gains;
        let certain = gainers(|old, new| (old, new) == (Verdict::Deny, Verdict::Allow));
        assert_eq!(gains.certain, certain, "seed {seed}");
        assert_eq!(gains.certain + gains.perhaps, gainers(|old, new| new > old), "seed {seed}");
    }
}

#[test]
fn diff_reads_one_workspace_or_two_sources() {
    let folder = tempfile::tempdir().unwrap();
    let current = Workspace::new(teams());
    let edited = current.edit([leave("clerk0", "finance")]).unwrap();
    std::fs::write(folder.path().join("current.json"), current.to_json()).unwrap();
    std::fs::write(folder.path().join("edited.json"), edited.to_json()).unwrap();
    let diff = |arguments: &[&str]| rolecall(folder.path(), &[&["diff"], arguments].concat());

    let text = diff(&["edited.json"]).ok();
    assert!(text.contains("- clerk0@example.com can no longer view or trigger 30 DAGs in finance"));
    assert_eq!(diff(&["--from", "current.json", "--to", "edited.json"]).ok(), text);
    assert_eq!(diff(&["current.json"]).ok(), "Nobody gains access, and nobody loses any.\n");

    let json = diff(&["edited.json", "--format", "json"]).json();
    assert_eq!(json["losses"][0]["groups"][0]["people"][0], "clerk0@example.com");
    assert_eq!(json["losses"][0]["groups"][0]["dags"].as_array().unwrap().len(), 30);
    for usage in [&[][..], &["--from", "current.json"], &["missing.json"]] {
        assert_eq!(diff(usage).code, 2);
    }
}
