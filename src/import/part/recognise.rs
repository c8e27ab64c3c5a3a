//! Which part a block of text is.

use super::{
    Extent, Found, Group, Origin, Part, activity, dags, description, flaw_in, iam, people, roles,
};
use crate::import::report::Flaw;
use crate::import::text::{Block, Record, Sheet, Table};

pub fn parts(block: Block, origin: Origin<'_>) -> Result<Vec<Found>, Flaw> {
    let mut extent = Extent::Whole;
    let part = match block {
        Block::Document(value) => return of_document(Record::new(&value), origin),
        Block::Objects(objects) => {
            dags::listing(objects.iter().map(String::as_str)).map(Part::Listing)
        }
        Block::Permissions(lists) => Some(Part::Roles(roles::from_ui(&lists, origin)?)),
        Block::Sheet(sheet) if sheet.rows.is_empty() => None,
        Block::Sheet(sheet) => Some(Part::Sheet(sheet)),
        Block::Table(table) if table.has(&["event"]) => {
            let records = table.records();
            let is_log = records.first().is_some_and(|&first| activity::is_log(first));
            if is_log { Some(Part::Log(activity::log(&records)?)) } else { None }
        }
        Block::Table(table) => {
            let part = of_records(&table.records(), Some(&table), origin)?;
            if table.may_be_cut_off && !matches!(part, Some(Part::Sheet(_))) {
                extent = Extent::MayBeCutOff;
            }
            part
        }
    };
    Ok(part.map(|part| origin.found(part, extent)).into_iter().collect())
}

/// Airflow's REST API and Google's wrap a list in an object, which says whether there is more.
fn unwrapped(document: Record<'_>) -> (Record<'_>, Extent) {
    let mut items = document.items();
    let (Some(only), None) = (items.next(), items.next()) else {
        return (document, Extent::Whole);
    };
    if only.has("email") || only.has("dagid") {
        // What the API gives for one user or one DAG is no list at all.
        let is_list = document.value.is_array();
        return (document, if is_list { Extent::Whole } else { Extent::MayBeCutOff });
    }
    let is_list = |inner: &Record<'_>| {
        inner.value.is_array() && inner.items().all(|item| item.value.is_object())
    };
    let inner = only.get(&["users", "roles", "dags", "memberships", "environments", "eventlogs"]);
    let Some(list) = inner.filter(|inner| is_list(inner) && !only.has("preferredmemberkey")) else {
        return (document, Extent::Whole);
    };
    let total: usize = only.text(&["totalentries"]).parse().unwrap_or(0);
    if total > list.items().count() {
        (list, Extent::Page { total })
    } else if !only.text(&["nextpagetoken", "nextcursor"]).is_empty() {
        (list, Extent::MayBeCutOff)
    } else {
        (list, Extent::Whole)
    }
}

/// The YAML of several commands, written to one file, runs together into one list or one map.
fn of_document(document: Record<'_>, origin: Origin<'_>) -> Result<Vec<Found>, Flaw> {
    let (list, extent) = unwrapped(document);
    let Some(first) = list.items().next() else {
        let group = iam::group_address(origin).map(|address| Part::Group(Group::empty(address)));
        return Ok(group.map(|part| origin.found(part, extent)).into_iter().collect());
    };
    if !first.value.is_object() && first.value.as_str().is_none() {
        return Ok(Vec::new());
    }
    let records: Vec<_> = list.items().collect();
    if activity::is_log(first) {
        let mut log = activity::log(&records)?;
        if let Extent::Page { total } = extent {
            log.total = total;
        }
        return Ok(vec![origin.found(Part::Log(log), Extent::Whole)]);
    }
    let shape = |record: &Record<'_>| {
        (
            record.value.is_object(),
            ["roles", "dagid", "resource", "config"].map(|key| record.has(key)),
        )
    };
    // Each policy stands alone, unless `--flatten` has made many documents of one.
    let is_policy =
        |record: &Record<'_>| record.get(&["bindings"]).is_some_and(|list| list.value.is_array());
    let mut parts = Vec::new();
    let mut stray = None;
    let mut index = 0;
    for run in records.chunk_by(|a, b| shape(a) == shape(b) && !is_policy(a)) {
        match of_records(run, None, origin)? {
            Some(part) => parts.push(part),
            None => stray = stray.or(Some(index)),
        }
        index += run.len();
    }
    if let Some(index) = stray.filter(|_| !parts.is_empty()) {
        return Err(flaw_in(first, index, "is not like the others"));
    }
    if description::is_one(first) && is_policy(&first) {
        parts.extend(iam::recognise(first, &[first], origin)?);
    }
    let mut found: Vec<_> = parts.into_iter().map(|part| origin.found(part, extent)).collect();
    if activity::has_logins(first) {
        found.push(origin.found(Part::Logins(activity::logins(list.items())), Extent::Whole));
    }
    Ok(found)
}

/// The first record says what the list is.
fn of_records(
    records: &[Record<'_>],
    table: Option<&Table>,
    origin: Origin<'_>,
) -> Result<Option<Part>, Flaw> {
    let Some(&first) = records.first() else { return Ok(None) };
    let part = if description::is_one(first) {
        Part::Descriptions(
            records.iter().map(|&record| description::read(record)).collect::<Result<_, _>>()?,
        )
    } else if dags::is_one(first) {
        Part::Dags { dags: dags::read(records)?, is_partial: false }
    } else if let Some(part) = iam::recognise(first, records, origin)? {
        part
    } else if people::is_airflows(first, table) {
        Part::People(people::read(records, table)?)
    } else if people::is_one(first, table) {
        Part::Sheet(Sheet::of_records(records))
    } else if let Some(roles) = roles::read(records, table, origin)? {
        Part::Roles(roles)
    } else {
        let urls = records.iter().filter_map(|record| record.get(&["url", "storageurl"]));
        let objects = urls.filter_map(|url| url.value.as_str()?.strip_prefix("gs://"));
        return Ok(dags::listing(objects).map(Part::Listing));
    };
    Ok(Some(part))
}
