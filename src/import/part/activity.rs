//! Airflow's event log, and the sign-ins in the REST API's list of users.
//!
//! Of a row only its time, its owner, its DAG and the ability behind its event are taken. Its
//! `extra` may hold a run's conf, and so secrets.

use super::flaw_in;
use super::sheet::is_active;
use crate::catalog::{Effect, abilities_of_event};
use crate::import::report::Flaw;
use crate::import::text::{Record, is_among, scalar};
use crate::model::{DagAbility, DagId, Date, Login, Moment, Text, UsedAbility, User};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;

const WHEN: &[&str] = &["when", "dttm"];
const OWNER: &[&str] = &["owner", "user"];

#[derive(Debug, Default)]
pub struct Activity {
    pub logs: Vec<Log>,
    /// By username.
    pub logins: BTreeMap<Text, Login>,
    /// Whether the import has Airflow's records of users too.
    pub has_users: bool,
}

#[derive(Debug, Default)]
pub struct Log {
    pub rows: Vec<Row>,
    /// How many rows Airflow said that there are, if it did.
    pub total: usize,
}

#[derive(Debug)]
pub struct Row {
    /// Rows copied from the UI may lack it.
    pub id: Option<u64>,
    pub at: Moment,
    /// Most rows are a task's or the scheduler's, and show only what period the log covers.
    pub deed: Option<Deed>,
    /// The event of a person's row, if no ability is known for it.
    pub unknown_event: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deed {
    pub owner: Text,
    pub ability: UsedAbility,
    pub dag: Option<DagId>,
}

pub fn is_log(record: Record<'_>) -> bool {
    record.has("event") && record.get(WHEN).is_some() && record.get(OWNER).is_some()
}

/// A column under the very key that the first row has for it, which is far quicker to find again.
struct Column<'a>(Option<&'a str>);

impl<'a> Column<'a> {
    fn new(first: Record<'a>, names: &[&str]) -> Self {
        let key =
            |name: &&str| first.fields().map(|(key, _)| key).find(|key| is_among(key, &[name]));
        Self(names.iter().find_map(key))
    }

    /// Empty for what the UI and a database's export show for nothing.
    fn of(&self, record: Record<'a>) -> Cow<'a, str> {
        let field = record.fields().find(|(key, _)| Some(*key) == self.0);
        let text = field.and_then(|(_, field)| scalar(field.value));
        text.filter(|text| !matches!(&**text, "None" | "NULL" | "\\N")).unwrap_or_default()
    }
}

pub fn log<'a>(records: &[Record<'a>]) -> Result<Log, Flaw> {
    let Some(&first) = records.first() else { return Ok(Log::default()) };
    let column = |names| Column::new(first, names);
    let (id, when, event) = (column(&["eventlogid", "id"]), column(WHEN), column(&["event"]));
    let (owner, extra) = (column(OWNER), column(&["extra"]));
    // JSON may leave the key out of a row that is about no DAG.
    let mut dags = records.iter().map(|&record| Column::new(record, &["dagid", "dag"]));
    let Some(dag) = dags.find(|dag| dag.0.is_some()) else {
        let why = "the log has no column of DAG ids; copy it from the list of all audit logs";
        return Err(Flaw::damaged(None, why));
    };
    let mut abilities = FxHashMap::<Cow<'a, str>, Vec<UsedAbility>>::default();
    let mut log = Log::default();
    for (index, &record) in records.iter().enumerate() {
        let at = moment(&when.of(record)).ok_or_else(|| {
            flaw_in(record, index, "has no time that starts with a date such as 2027-01-31")
        })?;
        let (event, owner, dag) = (event.of(record), owner.of(record), dag.of(record));
        // A task logs these two as well, under the name of its DAG's owner. A person's row has
        // their Google account, or the form that they confirmed.
        let is_a_tasks = matches!(&*event, "success" | "failed")
            && !owner.starts_with(User::SUBJECT_PREFIX)
            && !extra.of(record).contains("confirmed");
        let is_unknown =
            owner.starts_with(User::SUBJECT_PREFIX) && abilities_of_event(&event).is_empty();
        let unknown_event = if is_unknown { Some(Text::from(&*event)) } else { None };
        let candidates = abilities.entry(event).or_insert_with_key(|event| abilities_of(event));
        let ability = likeliest(candidates, !dag.is_empty());
        let deed = ability.filter(|_| !is_a_tasks && !owner.is_empty()).map(|ability| {
            let is_on_dag = matches!(ability, UsedAbility::OnDag(_)) && !dag.is_empty();
            Deed { owner: (*owner).into(), ability, dag: is_on_dag.then(|| (*dag).into()) }
        });
        log.rows.push(Row { id: id.of(record).parse().ok(), at, deed, unknown_event });
    }
    Ok(log)
}

fn abilities_of(event: &str) -> Vec<UsedAbility> {
    let ability = |effect: &Effect| match *effect {
        // Only a few views are logged, so counting those would suggest that the rest are unused.
        Effect::OnDag(DagAbility::View) | Effect::ShowsId => None,
        Effect::OnDag(ability) => Some(UsedAbility::OnDag(ability)),
        Effect::Ability(ability) => Some(UsedAbility::Elsewhere(ability)),
    };
    abilities_of_event(event).iter().filter_map(ability).collect()
}

/// A few events are written by routes of several kinds. A row with a DAG is about that DAG.
fn likeliest(candidates: &[UsedAbility], has_dag: bool) -> Option<UsedAbility> {
    let fits = |ability: &&UsedAbility| matches!(ability, UsedAbility::OnDag(_)) == has_dag;
    candidates.iter().find(fits).or(candidates.first()).copied()
}

/// In UTC, from `2027-01-04T15:20:00.5+05:30`, or `2027-01-04, 15:20:00` as the UI shows it.
fn moment(text: &str) -> Option<Moment> {
    const DAY: i32 = 24 * 60 * 60;
    let (day, time) = text.trim().split_at_checked(10)?;
    let day: Date = day.replace('/', "-").parse().ok()?;
    let time = time.trim_start_matches(['T', ' ', ',']);
    let offset = match (time.split_once('+'), time.split_once('-')) {
        (Some((_, east)), _) => seconds(east),
        (_, Some((_, west))) => -seconds(west),
        _ => 0,
    };
    let second = seconds(time) - offset;
    let day = if (0..DAY).contains(&second) { day } else { next_to(day, second.signum())? };
    Some(Moment { day, second: second.rem_euclid(DAY) as u32 })
}

/// Of `15:20:00`, `9:05`, `0530` or `05`, whatever follows it.
fn seconds(time: &str) -> i32 {
    let end = time.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(time.len());
    let fields = time.get(..end).unwrap_or("").split(':');
    let pairs = fields.flat_map(|digits| digits.as_bytes().chunks(2));
    let number = |pair: &[u8]| pair.iter().fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'));
    pairs.zip([3600, 60, 1]).map(|(pair, unit)| number(pair) * unit).sum()
}

/// The day before for a `step` of -1, and the day after for 1.
fn next_to(day: Date, step: i32) -> Option<Date> {
    let text = day.to_string();
    let mut numbers = text.split('-').filter_map(|number| number.parse::<u16>().ok());
    let (year, month, date) = (numbers.next()?, numbers.next()? as u8, numbers.next()? as u8);
    if step > 0 {
        let next_month = Date::new(year, month + 1, 1).or(Date::new(year + 1, 1, 1));
        return Date::new(year, month, date + 1).or(next_month);
    }
    let last_month = (28..=31).rev().find_map(|last| Date::new(year, month - 1, last));
    Date::new(year, month, date - 1).or(last_month).or(Date::new(year - 1, 12, 31))
}

pub fn has_logins(record: Record<'_>) -> bool {
    record.has("username") && record.has("lastlogin")
}

/// By username.
pub fn logins<'a>(records: impl Iterator<Item = Record<'a>>) -> BTreeMap<Text, Login> {
    let login = |record: Record<'_>| {
        let active = record.text(Record::ACTIVE);
        let login = Login {
            last: moment(&record.text(&["lastlogin"])).map(|moment| moment.day),
            inactive: is_active(&active) == Some(false),
        };
        (record.text(&["username"]).trim().into(), login)
    };
    records.map(login).collect()
}
