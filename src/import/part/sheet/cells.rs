//! What people type into a cell.

/// Whether a cell says yes or no, if it says either. An empty one says no.
pub fn flag(cell: &str) -> Option<bool> {
    const YES: [&str; 12] = ["x", "y", "yes", "true", "1", "✓", "✔", "✔️", "✅", "☑", "○", "〇"];
    const NO: [&str; 12] = ["", "n", "no", "false", "0", "-", "–", "—", "n/a", "none", "☐", "❌"];
    let is_in = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if is_in(&YES) {
        Some(true)
    } else if is_in(&NO) {
        Some(false)
    } else {
        None
    }
}

/// The names in `Op, finance`, `Op; finance` or `['Op', 'finance']`. A dash or `none` has none.
pub fn role_names(cell: &str) -> impl Iterator<Item = &str> {
    const NONE: [&str; 6] = ["", "-", "–", "—", "n/a", "none"];
    let list = cell.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(cell);
    let names = list.split([',', ';', '|', '\n', '、']);
    let names = names.map(|name| name.trim().trim_matches(['\'', '"']));
    names.filter(|name| !NONE.iter().any(|none| none.eq_ignore_ascii_case(name)))
}

/// Whether a cell says that someone is active or that they are not, if it says either.
pub fn is_active(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "active" | "enabled" => Some(true),
        "inactive" | "not active" | "disabled" | "deactivated" | "suspended" => Some(false),
        "" | "n/a" | "none" => None,
        _ => flag(cell),
    }
}

/// A formula's error, such as `#N/A`, or a note that the answer is still to come.
pub fn is_placeholder(name: &str) -> bool {
    const WORDS: [&str; 11] = [
        "tbd",
        "tbc",
        "tba",
        "todo",
        "pending",
        "unknown",
        "na",
        "nan",
        "null",
        "same",
        "unchanged",
    ];
    name.starts_with('#')
        || name.ends_with('?')
        || !name.contains(char::is_alphanumeric)
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a cell says that its row's access is to go.
pub fn is_removal(cell: &str) -> bool {
    const WORDS: [&str; 8] =
        ["remove", "removed", "revoke", "revoked", "delete", "deleted", "denied", "rejected"];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
