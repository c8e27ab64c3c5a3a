//! Lists of people as they are typed, or pasted from a spreadsheet or a mail's header.

/// The words of the text, without the names in `Ana Silva <ana@example.com>`.
pub fn addresses(text: &str) -> Vec<&str> {
    let parts = text.lines().flat_map(|line| line.split_inclusive('>')).flat_map(|part| {
        let (name, address) = part.rsplit_once('<').unwrap_or(("", part));
        words(name).filter(|word| word.contains('@')).chain(words(address))
    });
    parts.collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;>".contains(letter))
        .map(|word| word.trim_matches(['"', '\'']).trim_start_matches("mailto:"))
        .filter(|word| !word.is_empty())
}
