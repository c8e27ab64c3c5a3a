//! Finds the data in a file or a pasted terminal, among prompts, banners and log lines.

mod columns;
mod documents;
mod record;
mod ruled;
mod sheet;
mod table;
mod ui_list;
mod value;
mod workbook;

pub use record::{Record, is_among, plain, scalar, unnumbered};
pub use sheet::{Header, Row, Sheet, address};
pub use table::{Table, is_airflows_users};
pub use ui_list::UiList;
pub use workbook::{Tab, tabs as workbook_tabs};

use super::report::Flaw;
use std::borrow::Cow;
use value::Value;

/// One command's output, or one thing that was copied.
#[derive(Debug)]
pub enum Block {
    /// JSON or YAML. Each document of a stream is an item of one list. Null is somebody else's YAML.
    Document(Value),
    Table(Table),
    Sheet(Sheet),
    /// The `gs://` addresses of a listing.
    Objects(Vec<String>),
    Permissions(Vec<UiList>),
}

impl Block {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Document(value) => Record::new(value).items().next().is_none(),
            Self::Table(table) => table.is_empty(),
            Self::Sheet(sheet) => sheet.rows.is_empty(),
            Self::Objects(_) | Self::Permissions(_) => false,
        }
    }
}

/// Text whose log lines are blank, so that the others keep their numbers.
pub struct Text {
    text: String,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl Text {
    pub fn new(decoded: &str) -> Self {
        let mut clean = Self { text: String::with_capacity(decoded.len() + 1), starts: Vec::new() };
        let decoded = without_odd_spaces(decoded);
        for line in decoded.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            let start = clean.text.len();
            clean.starts.push(start);
            push_without_colours(&mut clean.text, line);
            if clean.text.get(start..).is_some_and(is_log) {
                clean.text.truncate(start);
            }
            clean.text.push('\n');
        }
        clean
    }

    fn len(&self) -> usize {
        self.starts.len()
    }

    /// The lines from `first` up to `end`, counted from 0.
    fn span(&self, first: usize, end: usize) -> &str {
        let start = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        self.text.get(start(first)..start(end)).unwrap_or("")
    }

    /// Empty past the end.
    fn line(&self, at: usize) -> &str {
        self.span(at, at + 1).trim_end_matches('\n')
    }

    /// Each block, with the noise just above it: a command there may say what it is about.
    pub fn blocks(&self) -> Result<Vec<(&str, Block)>, Flaw> {
        let mut blocks = Vec::new();
        let (mut at, mut noise) = (0, 0);
        while at < self.len() {
            let found = match self.line(at).trim() {
                "" => None,
                _ => READERS.iter().find_map(|read| read(self, at).transpose()).transpose()?,
            };
            let Some((block, end)) = found else {
                at += 1;
                continue;
            };
            let next = end.max(at + 1);
            if !matches!(block, Block::Document(Value::Null)) {
                blocks.push((self.span(noise, at), block));
                noise = next;
            }
            at = next;
        }
        if blocks.is_empty() {
            let whole = ui_list::read(self).map(Block::Permissions);
            let whole = whole.or_else(|| sheet::without_known_header(self).map(Block::Sheet));
            blocks.extend(whole.map(|block| ("", block)));
        }
        Ok(blocks)
    }

    /// Whether the next command, or its output, begins at a line.
    fn begins_other_output(&self, at: usize) -> bool {
        let line = self.line(at);
        is_prompt(line)
            || documents::begins_json(line)
            || documents::begins_yaml(line)
            || table::is_header(line)
    }

    fn end_of_table(&self, first: usize) -> usize {
        (first..self.len()).find(|&at| self.begins_other_output(at)).unwrap_or(self.len())
    }
}

/// The block that starts at a line, if one does, and the line after its last.
type Found = Result<Option<(Block, usize)>, Flaw>;

const READERS: [fn(&Text, usize) -> Found; 7] = [
    documents::json,
    documents::yaml,
    objects,
    ruled::read,
    columns::aligned,
    columns::single,
    sheet::read,
];

/// `gcloud storage ls`, with or without `--long`.
fn objects(text: &Text, first: usize) -> Found {
    let address = |at: usize| {
        let (before, path) = text.line(at).split_once("gs://")?;
        let is_size_and_date =
            before.chars().all(|c| c.is_ascii_digit() || " \t-:.TZKMGiB".contains(c));
        is_size_and_date.then(|| path.trim_end().trim_end_matches(':').to_owned())
    };
    if address(first).is_none() {
        return Ok(None);
    }
    let is_other = |&at: &usize| address(at).is_none() && !text.line(at).trim().is_empty();
    let end = (first..text.len()).find(is_other).unwrap_or(text.len());
    Ok(Some((Block::Objects((first..end).filter_map(address).collect()), end)))
}

/// Web pages and chats put these in what is copied from them.
fn without_odd_spaces(text: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
    const ZERO_WIDTH: [char; 2] = ['\u{200b}', '\u{feff}'];
    if text.is_ascii() {
        return text.into();
    }
    text.replace(NO_BREAK, " ").replace(ZERO_WIDTH, "").into()
}

fn push_without_colours(clean: &mut String, line: &str) {
    let mut pieces = line.split("\u{1b}[");
    clean.extend(pieces.next());
    clean.extend(
        pieces.filter_map(|piece| Some(piece.split_once(|c: char| c.is_ascii_alphabetic())?.1)),
    );
}

/// `[2027-01-02 17:16:37,843] …` or `2027-01-02T17:51:06.775259Z [warning  ] …`, or a Markdown fence.
fn is_log(line: &str) -> bool {
    let is_dated = |text: &str| {
        text.len() > 13
            && text
                .bytes()
                .zip(*b"0000-00-00")
                .all(|(c, form)| c == form || form == b'0' && c.is_ascii_digit())
    };
    let has_level = |line: &str| {
        let level = line
            .split(' ')
            .skip(1)
            .take(2)
            .any(|word| word.starts_with('[') || matches!(word, "INFO" | "WARNING"));
        level
            && !line.contains('\t')
            && line.split(' ').next().is_some_and(|time| !time.contains([',', ';', '\t']))
    };
    line.strip_prefix('[').is_some_and(is_dated)
        || is_dated(line) && has_level(line)
        || line.starts_with("```")
}

/// `ana@cloudshell:~ (prod)$ gcloud …`, `$ …`, `PS C:\> …`
fn is_prompt(line: &str) -> bool {
    let line = line.trim_end();
    let is_shell = line.split_once('$').is_some_and(|(before, after)| {
        (after.is_empty() || after.starts_with(' '))
            && (before.is_empty() || before.contains(['~', '/']))
            && !before.contains(['|', '\t'])
    });
    is_shell
        || line.starts_with("PS ") && line.contains('>')
        || line.starts_with("gcloud ")
        || line.contains(" % gcloud ")
}
