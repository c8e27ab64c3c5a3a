//! The one reader of lists as people type them, or paste them from a spreadsheet, a mail or a chat.

/// What may stand around an address in a sentence or a list, and is no part of it.
const PUNCTUATION: &[char] =
    &['"', '\'', '‘', '’', '“', '”', '`', '(', ')', '[', ']', '*', '•', '.', ':', '!', '?'];

/// What IAM writes before an address.
const PREFIXES: [&str; 4] = ["user", "group", "serviceAccount", "domain"];

/// One part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Address(String),
    /// Words before a colon, as in `finance: ana@example.com`.
    Heading(String),
    /// Any other words, up to the next separator or address.
    Words(String),
}

/// One name, without the spaces around it and the invisible characters that copying brings along.
pub fn name(text: &str) -> String {
    let is_invisible = |letter: &char| matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    text.chars().filter(|letter| !is_invisible(letter)).collect::<String>().trim().to_owned()
}

/// Names that have no space in them, such as ids.
pub fn names(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
    let names = words.map(|word| name(word).trim_matches(['"', '\'', '`']).to_owned());
    names.filter(|name| !name.is_empty()).collect()
}

/// The addresses in a list, without a header row or the names and columns beside them.
///
/// Any other text is returned as if it were an address, so that a mistyped one is refused, not skipped.
pub fn addresses(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for line in text.lines() {
        let pieces = pieces(line);
        let on_line = addresses_among(&pieces);
        if found.is_empty() && on_line.is_empty() && is_header(line) {
            continue;
        }
        let is_row = line.trim().contains(['\t', '|']) && !on_line.is_empty();
        for piece in &pieces {
            match piece {
                Piece::Address(address) => found.push(address.clone()),
                Piece::Heading(_) => {}
                Piece::Words(words) if is_name_of(words, &on_line) => {}
                Piece::Words(words) if is_row && !lacks_only_the_at(words, &on_line) => {}
                Piece::Words(words) => found.push(words.clone()),
            }
        }
    }
    found
}

/// Such as `Name, E-mail`.
fn is_header(line: &str) -> bool {
    let line = line.to_lowercase();
    let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '.');
    words.any(|word| ["email", "emails", "mail", "address", "addresses"].contains(&word))
}

pub fn addresses_among(pieces: &[Piece]) -> Vec<&str> {
    let mut addresses = Vec::new();
    for piece in pieces {
        if let Piece::Address(address) = piece {
            addresses.push(address.as_str());
        }
    }
    addresses
}

/// Whether words read as the name of an address's owner, as `Ana Silva` does beside `asilva@example.com`.
pub fn is_name_of(words: &str, addresses: &[&str]) -> bool {
    let words = words.trim_matches(PUNCTUATION);
    let is_in_an_address = |word: &str| {
        let mut owners = addresses.iter().filter_map(|address| address.split_once('@'));
        word.len() > 1 && owners.any(|(owner, _)| owner.to_lowercase().contains(word))
    };
    words.starts_with(char::is_uppercase) && words.to_lowercase().split(' ').any(is_in_an_address)
}

/// As `ben.example.com` does beside `ana@example.com`.
fn lacks_only_the_at(words: &str, addresses: &[&str]) -> bool {
    let mut domains = addresses.iter().filter_map(|address| address.split_once('@'));
    domains.any(|(_, domain)| words.len() > domain.len() && words.ends_with(domain))
}

/// The parts of a line in order. The name in `Ana Silva <ana@example.com>` is left out.
pub fn pieces(line: &str) -> Vec<Piece> {
    let line = without_display_names(&name(line).replace("mailto:", ""));
    let mut pieces = Vec::new();
    for cell in line.split([',', ';', '\t', '|']) {
        let mut words = Vec::new();
        for word in cell.split_whitespace().flat_map(split_at_heading) {
            if word.contains('@') || word.contains("://") {
                end_words(&mut words, &mut pieces, Piece::Words);
                pieces.push(Piece::Address(word.trim_matches(PUNCTUATION).to_owned()));
            } else if let Some(last) = word.strip_suffix(':').filter(|it| !PREFIXES.contains(it)) {
                words.push(last);
                end_words(&mut words, &mut pieces, Piece::Heading);
            } else if !is_bullet(word) || !words.is_empty() {
                words.push(word);
            }
        }
        end_words(&mut words, &mut pieces, Piece::Words);
    }
    pieces
}

fn end_words(words: &mut Vec<&str>, pieces: &mut Vec<Piece>, piece: fn(String) -> Piece) {
    let text = std::mem::take(words).join(" ");
    let text = text.trim().trim_matches(['"', '\'']);
    if !text.is_empty() && text != "and" {
        pieces.push(piece(text.to_owned()));
    }
}

/// Such as `-` or `1.`.
fn is_bullet(word: &str) -> bool {
    let is_number = word.ends_with(['.', ')']) && !word.contains(char::is_alphabetic);
    is_number || !word.contains(char::is_alphanumeric)
}

/// `finance:` and `ana@example.com`, for `finance:ana@example.com`.
fn split_at_heading(word: &str) -> Vec<&str> {
    let mut parts = word.split_inclusive(':');
    let first = parts.next().unwrap_or_default();
    let rest = word.strip_prefix(first).unwrap_or_default();
    let is_prefix = PREFIXES.contains(&first.trim_matches(PUNCTUATION)) || rest.starts_with("//");
    if rest.contains('@') && !is_prefix { vec![first, rest] } else { vec![word] }
}

fn without_display_names(line: &str) -> String {
    let mut kept = String::new();
    for part in line.split_inclusive('>') {
        let Some((before, address)) = part.rsplit_once('<') else {
            kept.push_str(&part.replace('>', ","));
            continue;
        };
        // A quoted name may hold a comma. Any other starts after the last separator or address.
        let before = before.trim_end_matches(' ');
        let earlier = match before.strip_suffix('"').and_then(|quoted| quoted.rsplit_once('"')) {
            Some((earlier, _name)) => earlier.to_owned(),
            None => {
                let mut words: Vec<_> =
                    before.split_inclusive([' ', ',', ';', '\t', ':']).collect();
                while words.last().is_some_and(|word| !word.contains(['@', ',', ';', '\t', ':'])) {
                    words.pop();
                }
                words.concat()
            }
        };
        kept.push_str(&format!("{earlier},{},", address.trim_end_matches('>')));
    }
    kept
}
