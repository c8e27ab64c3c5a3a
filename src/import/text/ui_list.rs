//! Permissions as Airflow's UI shows them: `[can read on DAG Runs, menu access on Browse]`.

use super::Text;
use crate::model::Permission;

#[derive(Debug)]
pub struct UiList {
    /// What stands before the list, if anything does.
    pub role: Option<String>,
    pub permissions: Vec<Permission>,
    pub line: usize,
}

/// The words that Airflow's own pages put around a role's name.
const LABELS: [&str; 9] = [
    "Show record",
    "Edit record",
    "Delete record",
    "Permissions",
    "Name",
    "Role",
    "Show Role",
    "List Roles",
    "Actions",
];

/// `can read on DAG Runs`. Airflow 1 has actions such as `muldelete` and `set failed` too.
fn permission(item: &str) -> Option<Permission> {
    let item = item.split_whitespace().collect::<Vec<_>>().join(" ");
    let (action, resource) = item.trim_matches(['\'', '"']).split_once(" on ")?;
    let is_action = action.split(' ').count() <= 5
        && action.chars().all(|c| c.is_ascii_alphabetic() || " _".contains(c));
    is_action.then(|| Permission::new(&action.to_ascii_lowercase().replace(' ', "_"), resource))
}

fn is_usual(permission: &Permission) -> bool {
    permission.action.starts_with("can_") || &*permission.action == "menu_access"
}

/// Items are parted by commas and may wrap, or stand one to a line.
fn permissions(list: &str) -> Option<Vec<Permission>> {
    let items = list.split(',').flat_map(|item| match item.matches(" on ").count() {
        ..2 => vec![item],
        _ => item.lines().collect(),
    });
    let found: Vec<_> =
        items.filter(|item| !item.trim().is_empty()).map(permission).collect::<Option<_>>()?;
    (found.is_empty() || found.iter().any(is_usual)).then_some(found)
}

/// The last thing in `before` that is no label.
fn role(before: &str) -> Option<String> {
    let name = before.rsplit(['\n', '\t']).map(|cell| {
        let cell = LABELS.iter().fold(cell.trim(), |cell, label| {
            let labelled = cell
                .split_at_checked(label.len())
                .filter(|(start, _)| start.eq_ignore_ascii_case(label));
            let rest = labelled
                .map(|(_, rest)| rest)
                .filter(|rest| rest.is_empty() || rest.starts_with(':') || rest.starts_with("  "));
            rest.map_or(cell, |rest| rest.trim_start_matches(':').trim())
        });
        cell.trim_end_matches([':', ',', ';', '=', ' ', '"']).trim_matches('"')
    });
    name.into_iter().find(|name| !name.is_empty()).map(String::from)
}

pub fn read(text: &Text) -> Option<Vec<UiList>> {
    let whole = text.span(0, text.len());
    let lists = if whole.contains('[') { bracketed(whole)? } else { bare(text)? };
    lists.iter().any(|list| !list.permissions.is_empty()).then_some(lists)
}

fn bracketed(whole: &str) -> Option<Vec<UiList>> {
    let mut line = 1;
    let mut lists = Vec::new();
    for piece in whole.split_inclusive(']') {
        if let Some((before, list)) = piece.rsplit_once('[') {
            let (line, permissions) =
                (line + before.matches('\n').count(), permissions(list.strip_suffix(']')?)?);
            lists.push(UiList { role: role(before), permissions, line });
        }
        line += piece.matches('\n').count();
    }
    Some(lists)
}

/// One list with no brackets, which starts a line or follows `name:` or a tab.
fn bare(text: &Text) -> Option<Vec<UiList>> {
    let first = (0..text.len().min(20)).find(|&at| text.line(at).contains(" on "))?;
    let whole = text.span(0, text.len());
    let (lead, _) = text.line(first).split_once(" on ")?;
    let start = text.span(0, first).len() + lead.rfind([':', '\t']).map_or(0, |at| at + 1);
    let (before, list) = whole.split_at_checked(start)?;
    Some(vec![UiList { role: role(before), permissions: permissions(list)?, line: first + 1 }])
}
