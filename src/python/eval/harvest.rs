//! Collects the DAGs that a file leaves behind, as Airflow does once it has run the file.

use super::{
    Evaluator, Flow, GLOBALS, REGISTERED_DAGS,
    dags::{Standing, Suspect},
    data::{Dict, Key, Kind, Ref, Value},
    packages::Trust,
};
use crate::model::{
    AccessControl, AccessEntry, Actions, Cause, Dag, DagId, DagRight, Dependency, IdPattern, Text,
    UnnamedDag,
};
use crate::python::{
    Skip, Skipped,
    loader::Adoption,
    reading::{agree, unread},
};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Definitions {
    pub dags: Vec<Dag>,
    pub unnamed: Vec<UnnamedDag>,
    pub caveat: Option<Skipped>,
}

/// A DAG object that Airflow may find.
struct Candidate {
    id: Result<DagId, Doubt>,
    /// 0 if another file defines it.
    line: u32,
    access_control: AccessControl,
}

/// The line at which a value became unknown, or 0, and the cause.
type Doubt = (u32, Dependency);

const MALFORMED: Doubt = (0, Dependency::ValueType);

impl Evaluator<'_> {
    pub(super) fn harvest(&mut self) -> Flow<Definitions> {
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

        let mut found = Definitions::default();
        for Candidate { id, line, access_control } in candidates.into_values() {
            let (id, cause) = match &id {
                Ok(id) if certain.contains(id) => {
                    let dag = Dag::new(id.clone(), self.path.into(), access_control);
                    found.dags.push(Dag { line: Some(line).filter(|&line| line > 0), ..dag });
                    continue;
                }
                Ok(id) => (IdPattern((**id).into()), Cause::MayNotExist),
                Err((_, cause)) => (IdPattern::default(), Cause::DependsOn(*cause)),
            };
            let place = UnnamedDag::new(self.path.into(), line.max(1), cause);
            found.unnamed.push(UnnamedDag { id, access_control, ..place });
        }
        let is_barren = found.dags.is_empty() && found.unnamed.is_empty();
        for line in self.suspected_lines(is_barren) {
            found.unnamed.push(unread(
                self.path.into(),
                line.max(1),
                Cause::OutsideCodeMayDefineDags,
            ));
        }
        found.unnamed.sort_by_key(|unnamed| unnamed.line);
        found.unnamed.dedup();
        found.caveat = self.effects.misfit.map(|(line, why)| Skipped {
            file: self.path.into(),
            line: Some(line),
            why: Skip::Caveat(why),
        });
        Ok(found)
    }

    /// A file that passes for a DAG file but shows no DAG gets no benefit of the doubt.
    fn suspected_lines(&self, is_barren: bool) -> impl Iterator<Item = u32> + use<> {
        let standing = |it: &&Suspect| it.standing != Standing::Cleared;
        let mut lines =
            BTreeSet::from_iter(self.suspects.iter().filter(standing).map(|it| it.line));
        for (key, entry) in self.dict_at(GLOBALS).into_iter().flat_map(|globals| &globals.entries) {
            let is_result = entry.value.kind().is_some();
            let is_like_dag =
                matches!(key, Key::Str(name) if &**name == "dag" || name.ends_with("_dag"));
            if is_like_dag
                && entry.value.trust() == Some(Trust::Foreign)
                && (is_result || is_barren && lines.is_empty())
            {
                lines.extend(entry.value.origin().map(|(line, _)| line));
            }
        }
        if is_barren && lines.is_empty() {
            lines.extend(self.suspects.first().map(|suspect| suspect.line));
        }
        lines.into_iter()
    }

    fn candidate(&mut self, dag: &Value) -> Flow<Candidate> {
        let line =
            self.own_attribute(dag, "_line_").and_then(|line| line.as_int()?.try_into().ok());
        self.at.line = line.unwrap_or(0);
        let (id, access_control) =
            (self.attribute(dag, "dag_id")?, self.attribute(dag, "access_control")?);
        let id = self.known_text(&id).map(|id| DagId::from(&*id));
        Ok(Candidate {
            id,
            line: self.at.line,
            access_control: self.access_control(&access_control),
        })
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
        match resources.get(&Key::from(DagRight::DAGS)) {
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
