//! Puts people's addresses in place of the ids in an audit log.

use crate::model::{Email, Environment, User};
use crate::text::words::{count, number};
use rustc_hash::FxHashMap;

/// How Google's ids are introduced: as they are, and in a URL.
const PREFIXES: [&str; 2] = [User::SUBJECT_PREFIX, "accounts.google.com%3A"];
/// A number of this length is taken for an id even without its prefix. Timestamps are shorter.
const ID_DIGITS: usize = 21;
const UNKNOWN: &str = " (unknown)";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resolved {
    /// The text as it came, but for the ids.
    pub text: String,
    /// In the order in which they first occur.
    pub ids: Vec<Subject>,
    /// Whether a spreadsheet has turned an id into something like `1.04E+20`.
    pub has_rounded_ids: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub id: String,
    pub person: Option<Email>,
    pub mentions: usize,
}

/// The text may have any shape: a list of ids, CSV, JSON, or rows copied from Airflow's table.
pub fn resolve(environment: &Environment, text: &str) -> Resolved {
    let people: FxHashMap<&str, &Email> = (environment.users.iter())
        .filter_map(|user| Some((user.username.strip_prefix(User::SUBJECT_PREFIX)?, &user.email)))
        .collect();
    let mut resolved = Resolved {
        has_rounded_ids: text.contains("E+20") || text.contains("e+20"),
        ..Resolved::default()
    };
    let mut places = FxHashMap::default();
    let mut rest = text;
    while let Some((before, id, after)) = next_number(rest) {
        rest = after;
        resolved.text.push_str(before);
        let prefix = PREFIXES.iter().map(|prefix| prefix.len()).zip(PREFIXES).find_map(
            |(length, prefix)| {
                let start = resolved.text.len().checked_sub(length)?;
                resolved.text.get(start..)?.eq_ignore_ascii_case(prefix).then_some(start)
            },
        );
        let stands_alone =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        let person = people.get(id).copied();
        if prefix.is_none() && !(stands_alone && id.len() == ID_DIGITS) {
            resolved.text.push_str(id);
            continue;
        }
        match person {
            Some(email) => {
                resolved.text.truncate(prefix.unwrap_or(resolved.text.len()));
                resolved.text.push_str(email);
            }
            None => {
                resolved.text.extend([id, if after.starts_with(UNKNOWN) { "" } else { UNKNOWN }])
            }
        }
        let place = *places.entry(id).or_insert_with(|| {
            resolved.ids.push(Subject { id: id.to_owned(), person: person.cloned(), mentions: 0 });
            resolved.ids.len() - 1
        });
        resolved.ids.get_mut(place).into_iter().for_each(|subject| subject.mentions += 1);
    }
    resolved.text.push_str(rest);
    resolved
}

/// The text before the first run of digits, that run, and the text after it.
fn next_number(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at_checked(text.find(|c: char| c.is_ascii_digit())?)?;
    let (digits, after) =
        rest.split_at_checked(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()))?;
    Some((before, digits, after))
}

impl Resolved {
    pub fn summary(&self) -> String {
        let unknown = self.ids.iter().filter(|subject| subject.person.is_none()).count();
        let found = match (self.ids.len(), unknown) {
            (0, _) => format!(
                "No id was found. One looks like {}104857600000000000001.",
                User::SUBJECT_PREFIX
            ),
            (all, 0) => format!("{} resolved.", count(all, "id")),
            (all, _) => format!(
                "{} of {} resolved. An unknown one belongs to a deleted user, to someone who first signed in after the export, or to another environment.",
                number(all - unknown),
                count(all, "id")
            ),
        };
        match self.has_rounded_ids {
            true => {
                found
                    + " A spreadsheet has rounded some ids to the form 1.04E+20: paste them from the original."
            }
            false => found,
        }
    }
}
