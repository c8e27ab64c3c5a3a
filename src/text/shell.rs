//! The one place that quotes for the shell.

/// One word for bash, zsh or sh, which arrives as it is. Plain words stay bare.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@,+=".contains(c);
    // zsh reads a leading `=` as the path of a command.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A command line of these words.
pub fn line(words: &[impl AsRef<str>]) -> String {
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// The value of a gcloud flag that takes a list. Items with a comma need another delimiter.
pub fn gcloud_list(items: &[String]) -> String {
    if !items.iter().any(|item| item.contains(',')) {
        return items.join(",");
    }
    // Its ends differ, so it cannot overlap with an item beside it.
    let mut delimiter = "~a;".to_owned();
    while items.iter().any(|item| item.contains(&delimiter)) {
        delimiter.insert(1, 'a');
    }
    format!("^{delimiter}^{}", items.join(&delimiter))
}
