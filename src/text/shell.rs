//! The one place that quotes for the shell.

/// One word for bash or zsh, which arrives as it is. Plain words stay bare.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@,+=".contains(c);
    // zsh reads a leading `=` as the path of a command.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        word.to_owned()
    } else if word.contains(char::is_control) {
        escaped(word)
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Keeps the word on one line, and free of keys such as Tab that a terminal acts on in a paste.
fn escaped(word: &str) -> String {
    let mut text = String::new();
    // No argument can hold a NUL: the shell would cut the word short there.
    for c in word.replace('\0', "\u{fffd}").chars() {
        if c.is_control() || matches!(c, '\'' | '\\' | '!') {
            for byte in c.to_string().bytes() {
                text += &format!("\\x{byte:02x}");
            }
        } else {
            text.push(c);
        }
    }
    format!("$'{text}'")
}

/// A script as one command that hands it to bash, so that it can be pasted into zsh too, where
/// `#` starts no comment. The terminal stays its standard input.
pub fn pasteable(script: &str) -> String {
    let mut end = "ROLECALL".to_owned();
    while script.lines().any(|line| line == end) {
        end.push('_');
    }
    format!("bash /dev/fd/3 3<<'{end}'\n{}\n{end}\n", script.trim_end())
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
