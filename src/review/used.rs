//! The access that a change takes away although it was in use: who would notice.

use crate::engine::{Engine, Question, Verdict, View, Who};
use crate::model::{Dag, DagAbility, DagId, Date, Email, Table, Use, UsedAbility};
use crate::text::words::{count, number};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt::Write;

/// How many lines the text has for each team.
const MOST_LINES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UsedAccess {
    /// What the event log covers. Without one nothing is known, and `lost` is empty.
    pub period: Option<String>,
    /// By person, then ability, then DAG.
    pub lost: Vec<LostUse>,
    /// How many usernames of the log no known user has. What they did cannot be judged.
    pub strangers: usize,
    /// Whether the log has usernames and all are strangers, so that an empty `lost` shows nothing.
    pub matches_nobody: bool,
}

/// Something that a person did, and could not do again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostUse {
    pub email: Email,
    pub ability: UsedAbility,
    /// Missing for what is not done to a DAG, and for a bulk action whose DAGs were not logged.
    pub dag: Option<DagId>,
    /// The DAG's top folder before the change.
    pub team: Option<String>,
    pub count: u32,
    pub last: Date,
    /// Otherwise they may lose it.
    pub is_certain: bool,
}

impl UsedAccess {
    /// The log is the one that `before` has, or else that of `after`.
    pub fn between(before: &Engine, after: &Engine) -> Self {
        let has_log = |engine: &&Engine| !engine.environment().usage.periods.is_empty();
        let Some(logged) = [before, after].into_iter().find(has_log) else {
            return Self::default();
        };
        let usage = &logged.environment().usage;
        let strangers = usage.strangers(before.environment().users.iter());
        let matches_nobody = strangers > 0 && strangers == usage.uses.len();
        let mut used = Self { period: usage.period(), lost: Vec::new(), strangers, matches_nobody };
        if std::ptr::eq(before, after) {
            return used;
        }
        let (mut old_views, mut new_views) = (Views::new(before), Views::new(after));
        for user in before.environment().users.iter() {
            let uses = usage.of(user);
            if uses.is_empty() {
                continue;
            }
            let (old, new) = (old_views.of(&user.email), new_views.of(&user.email));
            for deed in uses {
                let Some(is_certain) = loss(deed, old, new, &before.environment().dags) else {
                    continue;
                };
                let dag = deed.dag.as_ref().and_then(|dag| before.environment().dags.get(dag));
                used.lost.push(LostUse {
                    email: user.email.clone(),
                    ability: deed.ability,
                    dag: deed.dag.clone(),
                    team: dag.and_then(|dag| dag.file.as_ref()?.folder()).map(String::from),
                    count: deed.count,
                    last: deed.last,
                    is_certain,
                });
            }
        }
        used
    }

    /// What concerns no team's DAG is under `None`.
    pub fn by_team(&self) -> BTreeMap<Option<&str>, Vec<&LostUse>> {
        let mut teams = BTreeMap::<_, Vec<_>>::new();
        for lost in &self.lost {
            teams.entry(lost.team.as_deref()).or_default().push(lost);
        }
        teams
    }

    /// Nothing without a log.
    pub fn summary(&self) -> Option<String> {
        let period = self.period.as_ref()?;
        let people = self.lost.chunk_by(|a, b| a.email == b.email).count();
        let actions: usize = self.lost.iter().map(|lost| lost.count as usize).sum();
        let is_certain = self.lost.iter().all(|lost| lost.is_certain);
        let effect = match people {
            0 => format!("Nobody loses anything that the log of {period} shows them using."),
            _ => format!(
                "{} by {} in the log of {period} {} be refused.",
                count(actions, "action"),
                count(people, "person"),
                if is_certain { "would" } else { "would or may" },
            ),
        };
        let left_out = match self.strangers {
            0 => String::new(),
            some => format!(" That leaves out {} that no known user has.", count(some, "username")),
        };
        Some(format!("{effect}{left_out} Airflow does not log views."))
    }

    /// Empty without a log.
    pub fn to_text(&self) -> String {
        let Some(summary) = self.summary() else { return String::new() };
        let mut text = summary + "\n";
        for (team, mut lost) in self.by_team() {
            let _ = writeln!(text, "\nIn use: {}", team.unwrap_or("outside any folder"));
            lost.sort_by_key(|lost| std::cmp::Reverse(lost.count));
            for lost in lost.iter().take(MOST_LINES) {
                let _ = writeln!(text, "  ! {}", lost.sentence());
            }
            if lost.len() > MOST_LINES {
                let _ = writeln!(text, "    and {} more", number(lost.len() - MOST_LINES));
            }
        }
        text + "\n"
    }

    pub fn to_json(&self) -> Value {
        self.lost.iter().map(LostUse::to_json).collect()
    }

    /// A review's JSON, with `used`, `used_period` and `used_unmatched`. Without a log the period is null.
    pub fn added_to(&self, mut review: Value) -> Value {
        if let Some(fields) = review.as_object_mut() {
            fields.insert("used".into(), self.to_json());
            fields.insert("used_period".into(), json!(self.period));
            fields.insert("used_unmatched".into(), self.strangers.into());
        }
        review
    }
}

impl LostUse {
    pub fn to_json(&self) -> Value {
        let Self { email, ability, dag, count, last, .. } = self;
        let mut json =
            json!({"email": email, "ability": ability, "dag": dag, "count": count, "last": last});
        if let Some(fields) = json.as_object_mut().filter(|_| !self.is_certain) {
            fields.insert("unknown".into(), true.into());
        }
        json
    }

    /// Nothing for a bulk action, which is about no one DAG.
    pub fn question(&self) -> Option<Question> {
        question(self.ability, self.dag.as_ref())
    }

    /// `ben@example.com can no longer trigger payroll: 3 times, last on 2027-01-04`
    pub fn sentence(&self) -> String {
        let deed = match (self.question(), self.ability) {
            (Some(question), _) => question.verb(),
            (None, UsedAbility::OnDag(ability)) => format!("{} some DAGs, in bulk", ability.verb()),
            (None, UsedAbility::Elsewhere(ability)) => ability.verb().to_owned(),
        };
        let modal = if self.is_certain { "can no longer" } else { "may no longer be able to" };
        let times = count(self.count as usize, "time");
        format!("{} {modal} {deed}: {times}, last on {}", self.email, self.last)
    }
}

fn question(ability: UsedAbility, dag: Option<&DagId>) -> Option<Question> {
    match ability {
        UsedAbility::OnDag(ability) => Some(Question::Dag(ability, dag?.clone())),
        UsedAbility::Elsewhere(ability) => Some(ability.into()),
    }
}

/// Whether a loss is certain, if there is one. The log does not say whether a row came from the
/// UI's button, so for someone who is refused that, the other ways to its effect count.
fn loss(deed: &Use, old: &View<'_>, new: &View<'_>, dags: &Table<Dag>) -> Option<bool> {
    let Some(question) = question(deed.ability, deed.dag.as_ref()) else {
        let UsedAbility::OnDag(ability) = deed.ability else { return None };
        return loss_in_bulk(ability, old, new, dags);
    };
    let mut has = new.answer(&question);
    if has == Verdict::Allow {
        return None;
    }
    let mut had = old.answer(&question);
    if had == Verdict::Deny {
        (had, has) = (old.by_any_way(&question), new.by_any_way(&question));
    }
    if has < had { Some(has == Verdict::Deny) } else { None }
}

/// It may have been about any of the earlier `dags` that they could do it to.
fn loss_in_bulk(
    ability: DagAbility,
    old: &View<'_>,
    new: &View<'_>,
    dags: &Table<Dag>,
) -> Option<bool> {
    if new.on_other_dags().of(ability) == Verdict::Allow {
        return None;
    }
    let is_lost = |&at: &u32| {
        let had = old.at(at as usize).of(ability);
        dags.at(at as usize).is_some_and(|dag| new.on(&dag.id).of(ability) < had)
    };
    if !old.dags(|access| access.of(ability) != Verdict::Deny).iter().any(is_lost) {
        return None;
    }
    let left = new.tally(ability);
    Some(left.allowed + left.unknown == 0)
}

/// People of one cohort share a view, which takes far longer to make than to ask.
struct Views<'e> {
    engine: &'e Engine,
    made: FxHashMap<Viewer, View<'e>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Viewer {
    Cohort(usize),
    /// Someone whose record is deleted, and whom nothing else names.
    Stranger(Email),
}

impl<'e> Views<'e> {
    fn new(engine: &'e Engine) -> Self {
        Self { engine, made: FxHashMap::default() }
    }

    fn of(&mut self, email: &Email) -> &View<'e> {
        let people = self.engine.people();
        let place = people.binary_search_by(|person| person.email.cmp(email)).ok();
        let viewer = match place.and_then(|place| people.get(place)) {
            Some(person) => Viewer::Cohort(person.cohort),
            None => Viewer::Stranger(email.clone()),
        };
        let who = Who::Person(email.clone());
        self.made.entry(viewer).or_insert_with(|| self.engine.view(&who))
    }
}
