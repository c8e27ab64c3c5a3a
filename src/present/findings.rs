//! Findings as the page lists them: under a heading for each kind.

use crate::change::{Proposal, merged};
use crate::check::findings::Finding;
use crate::model::Text;
use crate::text::{query::Query, words::count};
use std::{collections::BTreeMap, ops::Range};

#[derive(Clone, Debug, Default)]
pub struct Listing {
    findings: Vec<Finding>,
    pub rows: Vec<Row>,
}

/// A heading, or one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// What selects it in an address.
    pub id: Text,
    pub is_heading: bool,
    span: Range<usize>,
}

impl Listing {
    /// The accepted findings that match the query, or the open ones.
    pub fn new(
        findings: &[Finding],
        accepted: &BTreeMap<Text, Text>,
        show_accepted: bool,
        query: &Query,
    ) -> Self {
        let is_shown = |finding: &&Finding| {
            accepted.contains_key(&finding.id) == show_accepted
                && query.matches(&[&finding.id, &finding.message, finding.kind.title])
        };
        let findings: Vec<_> = findings.iter().filter(is_shown).cloned().collect();
        let (mut rows, mut at) = (Vec::new(), 0);
        for alike in findings.chunk_by(|a, b| (a.kind.id, a.severity) == (b.kind.id, b.severity)) {
            rows.extend(alike.first().map(|first| Row {
                id: format!("{}.{}", first.kind.id, first.severity.word()).into(),
                is_heading: true,
                span: at..at + alike.len(),
            }));
            for finding in alike {
                rows.push(Row { id: finding.id.clone(), is_heading: false, span: at..at + 1 });
                at += 1;
            }
        }
        Self { findings, rows }
    }

    /// A row's own finding, or all those under a heading.
    pub fn findings(&self, row: &Row) -> &[Finding] {
        self.findings.get(row.span.clone()).unwrap_or_default()
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|row| *row.id == *id)
    }

    /// One fix for all of these findings that have one.
    pub fn fix(findings: &[Finding]) -> Option<Proposal> {
        let fixes: Vec<_> = findings.iter().filter_map(|finding| finding.fix.as_ref()).collect();
        match fixes.as_slice() {
            [] => None,
            [only] => Some(Proposal::clone(only)),
            _ => {
                let merged = merged(&fixes);
                Some(Proposal {
                    label: format!("Fix {}", count(merged.included, "finding")),
                    edits: merged.edits,
                })
            }
        }
    }
}
