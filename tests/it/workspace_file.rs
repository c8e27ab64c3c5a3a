//! Saved workspaces. Those in `tests/workspaces` use every part of a released format: never edit them.

mod company;
mod drafts;
mod environments;
mod properties;

use crate::build::can;
use rolecall::engine::{Refusal, Verdict};
use rolecall::model::{Assumption, DagAbility, Edit};
use rolecall::workspace::{FORMAT, Unreadable, Workspace};

const EDITED: &str = include_str!("../workspaces/format-1.json");
const PREVIEW: &str = include_str!("../workspaces/format-1-preview.json");
const ASSUMED: &str = r#""Everyone is taken to be active.""#;

fn value(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn format_1_opens_whole() {
    let edited = [
        (
            r#""reason": "it depends on an Airflow Variable""#,
            r#""cause": {"depends_on": "variable"}"#,
        ),
        (
            r#""reason": "its id depends on an environment variable""#,
            r#""cause": {"depends_on": "environment_variable"}"#,
        ),
        (ASSUMED, r#"{"other": "Everyone is taken to be active."}"#),
    ];
    let preview =
        [(r#""reason": "a cluster policy touches access_control""#, r#""cause": "policy""#)];
    for (saved, changes) in [(EDITED, &edited[..]), (PREVIEW, &preview[..])] {
        let mut expected = saved.replacen("\"rolecall\": 1", "\"rolecall\": 2", 1);
        for (sentence, fact) in changes {
            assert!(expected.contains(sentence), "{sentence}");
            expected = expected.replace(sentence, fact);
        }
        let written = Workspace::from_json(saved).unwrap().to_json();
        assert_eq!(value(&written), value(&expected));
        assert_eq!(Workspace::from_json(&written).unwrap().to_json(), written);
    }
}

#[test]
fn format_1s_sentences_become_facts() {
    let sentence = "A spreadsheet has no usernames: its people are taken to be registered under their addresses.";
    let workspace =
        Workspace::from_json(&EDITED.replace(ASSUMED, &format!("{sentence:?}"))).unwrap();
    assert_eq!(workspace.current().assumed, [Assumption::RegisteredByAddress]);
}

#[test]
fn a_reason_that_was_written_by_hand_is_kept() {
    let saved = EDITED.replace("it depends on an Airflow Variable", "ask the data team");
    let written = Workspace::from_json(&saved).unwrap().to_json();
    assert!(written.contains("ask the data team"));
}

#[test]
fn format_1_means_what_it_did() {
    let workspace = Workspace::from_json(EDITED).unwrap();
    let sides = [&**workspace.current(), &workspace.draft().environment];
    let views = |name, dag| sides.map(|side| can(side, name, DagAbility::View, dag));
    assert_eq!(views("ana", "ledger"), [Verdict::Deny, Verdict::Allow]);
    assert_eq!(views("ben", "close"), [Verdict::Deny, Verdict::Allow]);
    assert_eq!(views("ben", "computed"), [Verdict::Unknown; 2]);
}

#[test]
fn a_checkout_on_windows_opens_the_same() {
    let saved = format!("\u{feff}{}", EDITED.replace('\n', "\r\n"));
    assert_eq!(
        Workspace::from_json(&saved).unwrap().to_json(),
        Workspace::from_json(EDITED).unwrap().to_json()
    );
}

#[test]
fn nothing_is_dropped_silently() {
    let fault =
        |from: &str, to: &str| Workspace::from_json(&EDITED.replacen(from, to, 1)).unwrap_err();
    let newer = format!("\"rolecall\": {}, \"later\": true", FORMAT + 1);
    assert_eq!(fault("\"rolecall\": 1", &newer), Unreadable::Newer(FORMAT + 1));
    assert!(fault("\"inactive\"", "\"inactiv\"").to_string().contains("unknown field `inactiv`"));
    let stalled = EDITED.replacen("\"from\": \"経理", "\"from\": \"x", 1);
    let stalled = Workspace::from_json(&stalled).unwrap();
    assert!(matches!(stalled.stalled(), [(Edit::MoveFile { .. }, Refusal::NoFile(_))]));
    assert!(stalled.to_json().contains("\"from\": \"x"));
}
