//! Adds event logs and sign-ins to what is known of usage.
//!
//! The rows themselves are not kept, so a later log is told from an earlier one by time. Say Ana's
//! 5 triggers up to March 10 are known, and a log from March 1 has 4: 1 before March 10 and 3 after.
//! Only the 3 are new, which makes 8.

use crate::import::ImportReport;
use crate::import::part::{Activity, Deed, Row};
use crate::model::{Assumption, Date, Environment, Period, Text, Usage, Use, User};
use crate::text::words::{count, number, some_of};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// After the people, whom it may mark as inactive.
pub fn join(environment: &mut Environment, activity: &Activity, report: &mut ImportReport) {
    let renamed = renamed(environment);
    if environment.usage.uses.keys().any(|owner| renamed.contains_key(owner)) {
        rename_owners(Arc::make_mut(&mut environment.usage), &renamed);
    }
    if !activity.logs.is_empty() {
        add_logs(Arc::make_mut(&mut environment.usage), activity, &renamed, report);
        note_strangers(environment, report);
    }
    if !activity.logins.is_empty() {
        Arc::make_mut(&mut environment.usage).logins.extend(activity.logins.clone());
    }
    let logins = &environment.usage.logins;
    if logins.is_empty() {
        return;
    }
    // What was set by hand stands until a newer list says otherwise.
    let inactive = |user: &User| match activity.logins.get(&user.username) {
        Some(login) => login.inactive,
        None => {
            user.inactive
                || activity.has_users && logins.get(&user.username).is_some_and(|it| it.inactive)
        }
    };
    environment.users.update(|user| user.inactive != inactive(user), |user| user.inactive ^= true);
    if environment.users.iter().all(|user| logins.contains_key(&user.username)) {
        environment.set_assumed(Assumption::EveryoneActive, false);
    }
}

/// Each person's username, by their address. Someone who was registered by address is logged under
/// it until their first sign-in renames them.
type Renamed = FxHashMap<Text, Text>;

fn renamed(environment: &Environment) -> Renamed {
    let taken: FxHashSet<&str> = environment.users.iter().map(|user| &*user.username).collect();
    let users = environment.users.iter().filter(|user| !taken.contains(&*user.email));
    users.map(|user| (Text::from(&*user.email), user.username.clone())).collect()
}

/// For a log that was imported before the list of users that has the new names.
fn rename_owners(usage: &mut Usage, renamed: &Renamed) {
    for (address, username) in renamed {
        let Some(earlier) = usage.uses.remove(address) else { continue };
        let uses = usage.uses.entry(username.clone()).or_default();
        uses.extend(earlier);
        uses.sort_by(|a, b| (&a.ability, &a.dag).cmp(&(&b.ability, &b.dag)));
        uses.dedup_by(|other, kept| {
            let is_same = other.ability == kept.ability && other.dag == kept.dag;
            if is_same {
                kept.count = kept.count.saturating_add(other.count);
                kept.last = kept.last.max(other.last);
            }
            is_same
        });
    }
}

/// Rows with ids are pages of one log, and each counts once. Any other log stands alone.
fn add_logs(usage: &mut Usage, activity: &Activity, renamed: &Renamed, report: &mut ImportReport) {
    let rows = activity.logs.iter().flat_map(|log| &log.rows);
    let mut seen = FxHashSet::default();
    let numbered: Vec<&Row> =
        rows.filter(|row| row.id.is_some() && seen.insert((row.id, row.at.day))).collect();
    let total = activity.logs.iter().map(|log| log.total).max().unwrap_or(0);
    if total > numbered.len() {
        let (given, total) = (number(numbered.len()), number(total));
        report.note(format!(
            "The event log has {given} of Airflow's {total} rows: what the others show is not known."
        ));
    }
    if activity.logs.iter().flat_map(|log| &log.rows).all(|row| row.deed.is_none()) {
        report.note("No row of the event log is something that a person did.".to_owned());
    }
    let unnumbered = activity.logs.iter().flat_map(|log| &log.rows).filter(|row| row.id.is_none());
    note_unknown_events(numbered.iter().copied().chain(unnumbered), report);
    add_log(usage, &numbered, renamed);
    for log in &activity.logs {
        let rows: Vec<&Row> = log.rows.iter().filter(|row| row.id.is_none()).collect();
        add_log(usage, &rows, renamed);
    }
}

fn note_unknown_events<'a>(rows: impl Iterator<Item = &'a Row>, report: &mut ImportReport) {
    let events: Vec<&str> = rows.filter_map(|row| row.unknown_event.as_deref()).collect();
    if !events.is_empty() {
        let rows = count(events.len(), "row");
        let names: BTreeSet<&str> = events.into_iter().collect();
        let names = some_of(names.iter(), 5);
        report.note(format!(
            "No ability is known for {names}, so the event log is read without {rows} by people."
        ));
    }
}

struct Tally {
    all: u32,
    /// In no period that was covered before.
    new: u32,
    last: Date,
}

fn add_log(usage: &mut Usage, rows: &[&Row], renamed: &Renamed) {
    let times = || rows.iter().map(|row| row.at);
    let Some((from, to)) = times().min().zip(times().max()) else { return };
    let mut tallies = FxHashMap::<_, Tally>::default();
    for row in rows {
        let Some(Deed { owner, ability, dag }) = &row.deed else { continue };
        let deed = (renamed.get(owner).unwrap_or(owner), ability, dag);
        let tally = tallies.entry(deed).or_insert(Tally { all: 0, new: 0, last: row.at.day });
        tally.all += 1;
        tally.new += u32::from(!usage.periods.iter().any(|period| period.contains(row.at)));
        tally.last = tally.last.max(row.at.day);
    }
    // In order, so that a person's list mostly grows at its end.
    let mut tallies: Vec<_> = tallies.into_iter().collect();
    tallies.sort_unstable_by_key(|(deed, _)| *deed);
    for ((owner, ability, dag), tally) in tallies {
        let uses = usage.uses.entry(owner.clone()).or_default();
        let place =
            uses.binary_search_by(|known| (&known.ability, &known.dag).cmp(&(ability, dag)));
        match place.map(|place| uses.get_mut(place)) {
            Ok(Some(known)) => {
                // An earlier log may have been filtered, and so have missed rows of its period.
                known.count = known.count.saturating_add(tally.new).max(tally.all);
                known.last = known.last.max(tally.last);
            }
            Ok(None) => {}
            Err(place) => uses.insert(
                place,
                Use { ability: *ability, dag: dag.clone(), count: tally.all, last: tally.last },
            ),
        }
    }
    cover(&mut usage.periods, Period { from, to });
}

fn cover(periods: &mut Vec<Period>, new: Period) {
    periods.push(new);
    periods.sort_unstable();
    periods.dedup_by(|later, earlier| {
        let overlaps = later.from <= earlier.to;
        if overlaps {
            earlier.to = earlier.to.max(later.to);
        }
        overlaps
    });
}

fn note_strangers(environment: &Environment, report: &mut ImportReport) {
    let strangers = environment.usage.strangers(environment.users.iter());
    if strangers > 0 {
        let strangers = count(strangers, "username");
        report.note(format!(
            "The event log has {strangers} that no known user has. What they did counts once a list of users names them."
        ));
    }
}
