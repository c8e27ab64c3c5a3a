//! Collects the DAGs that a file leaves behind, as Airflow does once it has run the file.

use super::data::{Dict, Key, Kind, Object, Ref, Value};
use super::{
    Effects, Evaluator, Flow, Further, GLOBALS, REGISTERED_DAGS, names::STARRED, packages::Trust,
};
use crate::model::{AccessControl, AccessEntry, Actions, Cause, Dag, DagId, DagRight, Dependency};
use crate::model::{IdPattern, Schedule, Text, UnnamedDag};
use crate::python::reading::{Findings, agree, unread};
use crate::python::{Skip, Skipped, loader::Adoption};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A DAG object that Airflow may find.
struct Candidate {
    id: Result<DagId, Doubt>,
    pattern: IdPattern,
    schedule: Schedule,
    /// 0 if another file defines it.
    line: u32,
    access_control: AccessControl,
}

/// The line at which a value became unknown, or 0, and the cause.
type Doubt = (u32, Dependency);

const MALFORMED: Doubt = (0, Dependency::ValueType);

impl Evaluator<'_> {
    pub(super) fn harvest(&mut self, file: &str) -> Flow<Findings> {
        let tables = [GLOBALS, REGISTERED_DAGS]
            .map(|table| self.dict_at(table).cloned().unwrap_or_default());
        let mut candidates = BTreeMap::new();
        let (known, unknown): (Vec<_>, Vec<_>) =
            tables.iter().flat_map(Dict::values).partition(|it| it.is_listed());
        for object in known.into_iter().flat_map(Value::holds).chain(&self.within(unknown)) {
            if let Some(at) =
                object.address().filter(|at| self.is_dag(object) && !candidates.contains_key(at))
            {
                candidates.insert(at, self.candidate(object)?);
                self.afford(1)?;
            }
        }
        let entries = tables.iter().flat_map(|table| table.entries.values());
        let certain: FxHashSet<_> = entries
            .filter(|entry| entry.is_certain)
            .filter_map(|it| sole_id(&it.value, &candidates))
            .collect();

        let Effects { misfit, error, out_of_order, lost_track, .. } = self.effects;
        let unfollowed = Cause::DependsOn(Dependency::UnfollowedPython);
        let mut found = Findings::default();
        for Candidate { id, pattern, schedule, line, mut access_control } in
            candidates.into_values()
        {
            if let Some(line) = lost_track.or(out_of_order) {
                access_control = AccessControl::computed(line.max(1), unfollowed.clone());
            }
            let cause = match id {
                Ok(id) if certain.contains(&id) && error.or(out_of_order).is_none() => {
                    let dag = Dag::new(id, file.into(), access_control);
                    found.dags.push(Dag { line: Some(line).filter(|&it| it > 0), schedule, ..dag });
                    continue;
                }
                Ok(_) => Cause::MayNotExist,
                Err((_, cause)) => Cause::DependsOn(cause),
            };
            let place = UnnamedDag::new(file.into(), line.max(1), cause);
            let place = UnnamedDag { id: pattern, access_control, schedule, ..place };
            if !found.unnamed.iter().rev().take(100).any(|it| *it == place) {
                found.unnamed.push(place);
            }
        }
        let outside = |line| unread(file, line, Cause::OutsideCodeMayDefineDags);
        if let Some(line) = lost_track.or(out_of_order) {
            found.unnamed.push(unread(file, line, unfollowed));
        } else if let Some(line) = self.effects.dag_factory.or(self.foreign_global_like_dag()) {
            found.unnamed.push(outside(line));
        } else if found.dags.is_empty() && found.unnamed.is_empty() {
            found.unless_imported = self.effects.outside_call.or(self.only_imports()).map(outside);
        }
        if found.unless_imported.is_some() {
            found.inputs.further = Further::AllButDagFiles;
        }
        found.unnamed.sort_by_key(|unnamed| unnamed.line);
        let caveat =
            misfit.or(error.map(|line| (line, "it seems to raise an error when Airflow loads it")));
        found.skipped = caveat.map(|(line, why)| Skipped {
            file: file.into(),
            line: Some(line),
            why: Skip::Caveat(why),
        });
        Ok(found)
    }

    /// The line of a global such as `sales_dag` that outside code made.
    fn foreign_global_like_dag(&self) -> Option<u32> {
        let global = self.dict_at(GLOBALS)?.entries.values().find(|entry| {
            let name = entry.key.pattern();
            let is_result =
                entry.value.kind().is_some() && entry.value.trust() == Some(Trust::Foreign);
            is_result && (name == "dag" || name.ends_with("_dag"))
        });
        Some(global?.value.origin()?.0)
    }

    /// A file that imports outside code and does nothing with it must be importing DAGs.
    fn only_imports(&self) -> Option<u32> {
        let globals = Vec::from_iter(self.dict_at(GLOBALS)?.values());
        let is_foreign = |it: &Value| it.trust() == Some(Trust::Foreign);
        let is_code = |it: &&Value| {
            it.address().is_some_and(|at| !at.is_imported)
                && self.object(it).is_some_and(Object::is_callable)
        };
        let is_idle = globals.iter().any(|it| is_foreign(it)) && !globals.iter().any(is_code);
        if is_idle || self.read(GLOBALS, STARRED).is_some_and(|it| is_foreign(&it)) {
            Some(1)
        } else {
            None
        }
    }

    fn candidate(&mut self, dag: &Value) -> Flow<Candidate> {
        let line =
            self.own_attribute(dag, "_line_").and_then(|line| line.as_int()?.try_into().ok());
        self.at.line = line.unwrap_or(0);
        let (id, access_control) =
            (self.attribute(dag, "dag_id")?, self.attribute(dag, "access_control")?);
        let schedule = self.attribute(dag, "timetable")?;
        Ok(Candidate {
            pattern: IdPattern(self.text(&id).as_deref().unwrap_or(id.pattern()).into()),
            id: self.known_text(&id).map(|id| DagId::from(&*id)),
            schedule: self.schedule(&schedule),
            line: self.at.line,
            access_control: self.access_control(&access_control),
        })
    }

    fn schedule(&self, value: &Value) -> Schedule {
        let is_asset = |name: &str| name.contains("Asset") || name.contains("Dataset");
        let is_plain = value.trust() < Some(Trust::Meddling)
            && value.holds().iter().all(|it| it.outside_name().is_some_and(|name| !is_asset(name)));
        match (value.origin(), self.seq(value)) {
            _ if self.has_method(value, "_is_asset_") => Schedule::OnAssets,
            (_, Some(assets)) if !assets.items.is_empty() => Schedule::OnAssets,
            (
                Some((
                    _,
                    Dependency::OutsideCode
                    | Dependency::UnfollowedPython
                    | Dependency::FileAtRunTime,
                )),
                _,
            ) => Schedule::Computed,
            _ if is_plain => Schedule::NotOnAssets,
            _ => Schedule::Computed,
        }
    }

    fn access_control(&self, value: &Value) -> AccessControl {
        let read = |value: &Value| match value {
            Value::None => AccessControl::Absent,
            _ => self.roles(value).map_or_else(|doubt| self.computed_at(doubt), AccessControl::Map),
        };
        let mut options =
            if value.kind() == Some(Kind::Choice) { value.holds() } else { &[] }.iter().map(read);
        let mut agreed = options.next().unwrap_or_else(|| read(value));
        let (line, cause) = value.origin().unwrap_or((0, Dependency::Condition));
        for option in options {
            agree(&mut agreed, &option, self.line_or_own(line), Cause::DependsOn(cause));
        }
        agreed
    }

    fn computed_at(&self, (line, cause): Doubt) -> AccessControl {
        AccessControl::computed(self.line_or_own(line), Cause::DependsOn(cause))
    }

    fn line_or_own(&self, line: u32) -> u32 {
        if line == 0 { self.at.line.max(1) } else { line }
    }

    fn roles(&self, value: &Value) -> Result<Vec<AccessEntry>, Doubt> {
        let roles = self.known_dict(value)?.entries.values().map(|role| {
            let line = [role.line, self.at.line].into_iter().find(|&line| line > 0);
            Ok(AccessEntry {
                role: (*self.known_text(&role.key)?).into(),
                actions: self.actions(&role.value)?,
                line,
            })
        });
        roles.collect()
    }

    fn actions(&self, value: &Value) -> Result<Actions, Doubt> {
        // The releases that know the nested form take anything but a list or a set for it.
        let nests = matches!(self.adoption, Adoption::Nests | Adoption::NestsAndCopies);
        if nests && self.seq(value).is_some_and(|seq| !seq.is_mutable()) {
            return Err(MALFORMED);
        }
        if self.dict(value).is_none() {
            return self.known_texts(value).map(Actions::Flat);
        }
        let Dict { entries: resources, was_flat, .. } = self.known_dict(value)?;
        match resources.get(DagRight::DAGS) {
            Some(only) if *was_flat && resources.len() == 1 => {
                self.known_texts(&only.value).map(Actions::Flat)
            }
            _ => (resources.iter())
                .map(|(key, it)| match key {
                    Key::Str(resource) => {
                        Ok((Text::from(&**resource), self.known_texts(&it.value)?))
                    }
                    _ => Err(MALFORMED),
                })
                .collect::<Result<_, _>>()
                .map(Actions::Nested),
        }
    }

    fn known_dict(&self, value: &Value) -> Result<&Dict, Doubt> {
        let dict = self.dict(value).ok_or_else(|| doubt(value))?;
        self.at.spend(dict.entries.len());
        match (&dict.rest, dict.entries.values().find(|entry| !entry.is_certain)) {
            (Some(rest), _) => Err(doubt(rest)),
            (_, Some(unsure)) => Err((unsure.line, Dependency::Condition)),
            _ => Ok(dict),
        }
    }

    fn known_texts(&self, value: &Value) -> Result<Vec<Text>, Doubt> {
        let seq = self.seq(value).ok_or_else(|| doubt(value))?;
        self.at.spend(seq.items.len());
        let texts = seq.items.iter().map(|item| self.known_text(item));
        seq.rest.as_ref().map_or_else(|| texts.collect(), |rest| Err(doubt(rest)))
    }

    fn known_text(&self, value: &Value) -> Result<Text, Doubt> {
        self.text(value).map(|text| Text::from(&*text)).ok_or_else(|| doubt(value))
    }
}

fn doubt(value: &Value) -> Doubt {
    value.origin().unwrap_or(MALFORMED)
}

/// The id that a value has, whichever DAG it is.
fn sole_id(value: &Value, candidates: &BTreeMap<Ref, Candidate>) -> Option<DagId> {
    let id_of = |option: &Value| candidates.get(&option.address()?)?.id.as_ref().ok();
    let id = value.holds().iter().map(id_of).reduce(|a, b| a.filter(|_| a == b))?;
    id.filter(|_| value.is_listed()).cloned()
}
