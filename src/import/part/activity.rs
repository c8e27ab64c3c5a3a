//! Airflow's event log, and the sign-ins in the REST API's list of users.
//!
//! Of a row only its time, its owner, its DAG and the ability behind its event are taken. Its
//! `extra` may hold a run's conf, and so secrets.

use super::flaw_in;
use super::sheet::flag;
use crate::catalog::{Effect, abilities_of_event};
use crate::import::report::Flaw;
use crate::import::text::{Record, is_among, scalar};
use crate::model::{DagAbility, DagId, Login, Moment, Text, UsedAbility, User};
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

pub fn log<'a>(first: Record<'a>, records: impl Iterator<Item = Record<'a>>) -> Result<Log, Flaw> {
    let column = |names| Column::new(first, names);
    let (id, when, event) = (column(&["eventlogid", "id"]), column(WHEN), column(&["event"]));
    let (owner, extra) = (column(OWNER), column(&["extra"]));
    let dag = column(&["dagid", "dag"]);
    if dag.0.is_none() {
        let why = "the log has no column of DAG ids; copy it from the list of all audit logs";
        return Err(Flaw::damaged(None, why));
    }
    let mut abilities = FxHashMap::<Cow<'a, str>, Vec<UsedAbility>>::default();
    let mut log = Log::default();
    for (index, record) in records.enumerate() {
        let at = moment(&when.of(record)).ok_or_else(|| {
            flaw_in(record, index, "has no time that starts with a date such as 2027-01-31")
        })?;
        let (event, owner, dag) = (event.of(record), owner.of(record), dag.of(record));
        // A task logs these two as well, under the name of its DAG's owner. A person's row has
        // their Google account, or the form that they confirmed.
        let is_a_tasks = matches!(&*event, "success" | "failed")
            && !owner.starts_with(User::SUBJECT_PREFIX)
            && !extra.of(record).contains("confirmed");
        let candidates = abilities.entry(event).or_insert_with_key(|event| abilities_of(event));
        let ability = likeliest(candidates, !dag.is_empty());
        let deed = ability.filter(|_| !is_a_tasks && !owner.is_empty()).map(|ability| {
            let is_on_dag = matches!(ability, UsedAbility::OnDag(_)) && !dag.is_empty();
            Deed { owner: (*owner).into(), ability, dag: is_on_dag.then(|| (*dag).into()) }
        });
        log.rows.push(Row { id: id.of(record).parse().ok(), at, deed });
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

/// `2027-01-04T15:20:00.5+00:00`, or `2027-01-04, 15:20:00` as the UI shows it. A zone is not
/// applied: the API gives UTC.
fn moment(text: &str) -> Option<Moment> {
    let (day, time) = text.trim().split_at_checked(10)?;
    let time = time.trim_start_matches(['T', ' ', ',']);
    let mut parts = time.split(':').map(|part| part.get(..2).unwrap_or(part).parse::<u32>());
    let mut next = || parts.next().and_then(Result::ok).unwrap_or(0);
    Some(Moment { day: day.parse().ok()?, second: next() * 3600 + next() * 60 + next() })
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
            inactive: !active.is_empty() && flag(&active) == Some(false),
        };
        (record.text(&["username"]).trim().into(), login)
    };
    records.map(login).collect()
}
