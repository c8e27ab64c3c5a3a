//! The manual repeats each finding's help. `UPDATE_DOCS=1 cargo test manual` writes it anew.

use rolecall::check::findings::KINDS;
use std::fs;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md");
const MARK: &str = "<!-- From src/findings/kinds: UPDATE_DOCS=1 cargo test manual -->\n";

#[test]
fn the_manual_has_each_findings_help() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut expected = page.split(MARK).next().unwrap().to_owned() + MARK;
    for kind in KINDS {
        let help = kind.help.join("\n\n").replace('[', "\\[");
        let (title, id, severity) = (kind.title, kind.id, kind.severity.word());
        expected += &format!("\n### {title}\n\n`{id}`, {severity}\n\n{help}\n");
    }
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => fs::write(PAGE, expected).unwrap(),
        None => assert!(page == expected, "docs/findings.md is out of step: {MARK}"),
    }
}
