//! A policy file among the files of an import.

use super::PolicyFile;
use crate::import::{Gravity, ImportReport, Kind, Problem, Understood};
use crate::model::Policy;
use crate::python::File;
use crate::text::words::count;

/// Takes the policy files out of the exports, and puts their policy into the report.
pub(in crate::import) fn take(exports: &mut Vec<File<'_>>, report: &mut ImportReport) {
    let mut found: Vec<(&str, Policy)> = Vec::new();
    exports.retain(|&(file, bytes)| {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if !may_be_yaml(file) || !PolicyFile::is_meant(&text) {
            return true;
        }
        match PolicyFile::read(&text) {
            Ok(read) => found.push((file, read.policy)),
            Err(mistakes) => report.problems.extend(mistakes.iter().map(|mistake| Problem {
                line: mistake.line.map(|line| line as usize),
                ..Problem::new(file, Gravity::Damaged, mistake.to_string())
            })),
        }
        false
    });
    let Some((file, policy)) = found.pop() else { return };
    if let Some((other, _)) = found.iter().find(|(_, other)| *other != policy) {
        let why = format!("{other} is another policy, so neither is used");
        report.problems.push(Problem::new(file, Gravity::Skipped, why));
        return;
    }
    let summary = format!("a policy with {}", count(policy.teams.len(), "team"));
    report.understood.push(Understood { file: file.to_owned(), kind: Kind::TeamPolicy, summary });
    report.policy = Some(policy);
}

/// Pasted text has no extension. A README may quote a policy, and is none.
fn may_be_yaml(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_yaml = |extension: &str| ["yaml", "yml", "txt"].contains(&&*extension.to_lowercase());
    name.rsplit_once('.').is_none_or(|(_, extension)| is_yaml(extension))
}
