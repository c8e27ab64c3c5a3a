//! Small pieces of English.

use std::fmt::Display;

/// `12,345`
pub fn number(value: usize) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 DAG`, `2 DAGs`, `3 people`
pub fn count(value: usize, noun: &str) -> String {
    match (value, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "person") => format!("{} people", number(value)),
        _ => format!("{} {noun}s", number(value)),
    }
}

/// `a, b and c`, with `conjunction` before the last.
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    join(items.into_iter().map(|item| item.to_string()).collect(), conjunction)
}

/// `a, b and 7 more`
pub fn some_of(items: impl ExactSizeIterator<Item = impl Display>, shown: usize) -> String {
    // "and 1 more" takes as much room as the item would.
    let hidden = Some(items.len().saturating_sub(shown)).filter(|hidden| *hidden > 1);
    let shown = items.len() - hidden.unwrap_or(0);
    let more = hidden.map(|hidden| format!("{} more", number(hidden)));
    join(items.take(shown).map(|item| item.to_string()).chain(more).collect(), "and")
}

fn join(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

/// An override's key as Airflow's documentation writes it: `[webserver]rbac`.
pub fn config_key(key: &str) -> String {
    key.split_once('-')
        .map_or_else(|| key.to_owned(), |(section, name)| format!("[{section}]{name}"))
}

/// The name of a single thing, or the number of several.
pub fn name_or_count(names: &[impl Display], noun: &str) -> String {
    match names {
        [name] => name.to_string(),
        _ => count(names.len(), noun),
    }
}
