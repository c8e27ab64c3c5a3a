//! Reads who is in which team, from lines such as `finance: ana@example.com, ben@example.com`.
//!
//! A line decides who gets a role, so one that can be read in two ways is refused.

use crate::change::ChangeError;
use crate::change::directory::Directory;
use crate::change::team_groups::can_be_team;
use crate::engine::Engine;
use crate::model::{Email, RoleName};
use crate::text::pasted::{self, Header, Piece};
use std::collections::{BTreeMap, BTreeSet};

/// Each of these people is in each of these teams.
#[derive(Default)]
struct Assignment<'a> {
    folders: Vec<&'a str>,
    addresses: Vec<&'a str>,
    /// Whether it starts with its folders and a colon.
    has_heading: bool,
}

#[derive(Default)]
pub struct Teams {
    /// Each person's folders.
    pub of_people: BTreeMap<Email, Vec<RoleName>>,
    /// Every folder that a line names, with people or without.
    pub folders: BTreeSet<RoleName>,
}

pub fn read(engine: &Engine, text: &str) -> Result<Teams, ChangeError> {
    let (directory, known) = (Directory::new(engine), engine.environment().folders());
    let (mut teams, mut header) = (Teams::default(), None);
    for (number, line) in (1..).zip(text.lines()) {
        header = header.or_else(|| Header::read(line));
        if pasted::has_address_columns(line, header) {
            return Err(pasted::SeveralColumns(number).into());
        }
        let pieces = pasted::pieces(line);
        for Assignment { folders, addresses, .. } in assignments(&pieces, &known, number)? {
            if let Some(folder) = folders.iter().find(|folder| !can_be_team(engine, folder)) {
                return Err(ChangeError::FolderWithoutRole((*folder).to_owned()));
            }
            teams.folders.extend(folders.iter().map(|&folder| RoleName::from(folder)));
            for address in addresses {
                for email in directory.people_at(address)? {
                    let roles = folders.iter().map(|&folder| RoleName::from(folder));
                    teams.of_people.entry(email).or_default().extend(roles);
                }
            }
        }
    }
    Ok(teams)
}

fn assignments<'a>(
    pieces: &'a [Piece],
    known: &BTreeSet<&'a str>,
    line: usize,
) -> Result<Vec<Assignment<'a>>, ChangeError> {
    let addresses = pasted::addresses_among(pieces);
    let (mut found, mut current) = (Vec::new(), Assignment::default());
    let (mut stray, mut follows_address) = (None, false);
    for piece in pieces {
        let (words, is_heading) = match piece {
            Piece::Address(address) => {
                // In `ana@… finance ben@…`, ben may be in finance or in what follows.
                if !follows_address && !current.addresses.is_empty() {
                    found.push(std::mem::take(&mut current));
                }
                current.addresses.push(address);
                follows_address = true;
                continue;
            }
            Piece::Heading(words) => (words, true),
            Piece::Words(words) => (words, false),
        };
        let Some(folders) = folders_named(known, words) else {
            if !pasted::is_name_of(words, &addresses) {
                stray.get_or_insert(words);
            }
            continue;
        };
        if follows_address && !current.folders.is_empty() {
            found.push(std::mem::take(&mut current));
        }
        current.has_heading |= is_heading && current.addresses.is_empty();
        current.folders.extend(folders);
        follows_address = false;
    }
    found.push(current);

    if found.iter().all(|each| each.folders.is_empty()) {
        if addresses.is_empty() {
            // A title, a header row or an empty line.
            return Ok(Vec::new());
        }
        let folders = known.iter().map(|&folder| folder.to_owned()).collect();
        return Err(ChangeError::LineWithoutFolder { line, folders });
    }
    if let Some(text) = stray {
        return Err(ChangeError::StrayText { line, text: text.clone() });
    }
    if found.len() > 1 && !found.iter().all(|each| each.has_heading) {
        return Err(ChangeError::AmbiguousLine(line));
    }
    Ok(found)
}

/// The folder with this name, or else a folder for each word, as in `finance and marketing`.
fn folders_named<'a>(known: &BTreeSet<&'a str>, words: &str) -> Option<Vec<&'a str>> {
    if let Some(folder) = folder_named(known, words) {
        return Some(vec![folder]);
    }
    let words = words.split(' ').filter(|word| !["and", "&", "+", "/", "-"].contains(word));
    words.map(|word| folder_named(known, word)).collect()
}

/// The folder as it is spelt, or the only one that differs by case.
fn folder_named<'a>(known: &BTreeSet<&'a str>, typed: &str) -> Option<&'a str> {
    let typed = typed.trim_start_matches("dags/").trim_end_matches('/');
    if let Some(folder) = known.get(typed) {
        return Some(folder);
    }
    let alike: Vec<_> = known.iter().filter(|folder| folder.eq_ignore_ascii_case(typed)).collect();
    if let [only] = alike[..] { Some(only) } else { None }
}
