//! Saved workspaces. Those in `tests/workspaces` use every part of a released format: never edit them.

use crate::build::can;
use rolecall::engine::Verdict;
use rolecall::model::DagAbility;
use rolecall::workspace::{FORMAT, Unreadable, Workspace};

const EDITED: &str = include_str!("../workspaces/format-1.json");
const PREVIEW: &str = include_str!("../workspaces/format-1-preview.json");

#[test]
fn format_1_opens_whole_and_is_saved_as_it_was() {
    for saved in [EDITED, PREVIEW] {
        assert_eq!(Workspace::from_json(saved).unwrap().to_json(), saved);
    }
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
    assert_eq!(Workspace::from_json(&saved).unwrap().to_json(), EDITED);
}

#[test]
fn nothing_is_dropped_silently() {
    let fault =
        |from: &str, to: &str| Workspace::from_json(&EDITED.replacen(from, to, 1)).unwrap_err();
    let newer = format!("\"rolecall\": {}, \"later\": true", FORMAT + 1);
    assert_eq!(fault("\"rolecall\": 1", &newer), Unreadable::Newer(FORMAT + 1));
    assert!(fault("\"inactive\"", "\"inactiv\"").to_string().contains("unknown field `inactiv`"));
    assert!(fault("\"from\": \"経理", "\"from\": \"x").to_string().contains("cannot be made"));
}
