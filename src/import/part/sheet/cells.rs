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
