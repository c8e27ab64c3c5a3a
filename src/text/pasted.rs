//! The one reader of lists as people type them, or paste them from a spreadsheet, a mail or a chat.

/// What may stand around an address in a sentence or a list, and is no part of it.
const PUNCTUATION: &[char] =
    &['"', '\'', '‘', '’', '“', '”', '`', '(', ')', '[', ']', '*', '•', '.', ':', '!', '?'];

/// What parts the cells of a spreadsheet, or of a table in Markdown.
const TABS: [char; 2] = ['\t', '|'];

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

/// A row whose addresses may mean different things, such as a person and their manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0} has addresses in several columns: paste only the column that you mean")]
pub struct SeveralColumns(pub usize);

/// The addresses in a list, without a header row or the names and columns beside them.
///
/// Any other text is returned as if it were an address, so that a mistyped one is refused, not skipped.
pub fn addresses(text: &str) -> Result<Vec<String>, SeveralColumns> {
    let is_one_line = text.trim().lines().count() == 1;
    let (mut found, mut header) = (Vec::new(), None::<Header>);
    for (number, line) in (1..).zip(text.lines()) {
        if found.is_empty()
            && let Some(read) = Header::read(line)
        {
            header = Some(read);
            continue;
        }
        let line = header.and_then(|header| header.address_cell(line)).unwrap_or(line);
        let pieces = pieces(line);
        let on_line = addresses_among(&pieces);
        let is_only_addresses = on_line.len() == pieces.len();
        if has_address_columns(line, header) && !(is_one_line && is_only_addresses) {
            return Err(SeveralColumns(number));
        }
        let is_row = line.trim().contains(TABS) && !on_line.is_empty();
        for piece in &pieces {
            match piece {
                Piece::Address(address) => found.push(address.clone()),
                Piece::Heading(_) => {}
                Piece::Words(words) if is_name_of(words, &on_line) => {
                    // As in `Zoe,zoe@example.com,ben@example.com`.
                    if on_line.len() > 1 && !words.starts_with('(') && !line.contains('<') {
                        return Err(SeveralColumns(number));
                    }
                }
                Piece::Words(words) if is_surname(words, line) => {}
                Piece::Words(words) if is_row && !lacks_only_the_at(words, &on_line) => {}
                Piece::Words(words) => found.push(words.clone()),
            }
        }
    }
    Ok(found)
}

/// A table's first row, such as `Name, E-mail, Manager`.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    separator: char,
    columns: usize,
    /// Missing if several columns are named for addresses.
    address_column: Option<usize>,
}

impl Header {
    pub fn read(line: &str) -> Option<Self> {
        let names_addresses = |cell: &str| {
            let cell = cell.to_lowercase();
            let mut words = cell.split(|letter: char| !letter.is_alphanumeric() && letter != '.');
            words.any(|word| ["email", "emails", "mail", "address", "addresses"].contains(&word))
        };
        if line.contains('@') || !names_addresses(line) {
            return None;
        }
        let separator = ['\t', '|', ';'].into_iter().find(|&it| line.contains(it)).unwrap_or(',');
        let cells: Vec<_> = line.split(separator).map(names_addresses).collect();
        let (first, last) = (cells.iter().position(|&it| it), cells.iter().rposition(|&it| it));
        let address_column = if first == last { first } else { None };
        Some(Self { separator, columns: cells.len(), address_column })
    }

    /// Missing unless the row has the header's columns, and an address in the one for addresses.
    fn address_cell(self, row: &str) -> Option<&str> {
        let cells: Vec<_> = row.split(self.separator).collect();
        let cell = *cells.get(self.address_column?)?;
        if cells.len() == self.columns && cell.contains('@') { Some(cell) } else { None }
    }
}

/// Whether a table's row has addresses in several cells. Without a header, commas only make a list.
pub fn has_address_columns(row: &str, header: Option<Header>) -> bool {
    let separator = header.filter(|header| header.columns > 1).map(|header| header.separator);
    // A tab after a comma is only a space.
    let row = row.replace(",\t", ", ");
    let cells = row.split(|letter| TABS.contains(&letter) || Some(letter) == separator);
    cells.filter(|cell| cell.contains('@')).count() > 1
}

/// As in Outlook's `Díaz, Jo <jo@example.com>`, which has no quotes.
fn is_surname(words: &str, line: &str) -> bool {
    let after = line.split_once(&format!("{words}, ")).map_or("", |(_, after)| after);
    let first_name = after.split_once('<').map(|(name, _)| name.trim());
    words.starts_with(char::is_uppercase)
        && !words.contains('.')
        && first_name.is_some_and(|name| !name.is_empty() && !name.contains(['@', ',', ';']))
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
