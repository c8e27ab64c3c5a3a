//! Reads the files of `recorded/`, whose format `tests/airflow/README.md` describes.

use super::{
    Behaviour, Catalog, Clause, Composer, DagTrait, Effect, Feature, Menu, NO_DAG, Rule, Term,
    TermSet, Way,
};
use crate::model::{Ability, Basis, DagAbility, DagRights, Permission, Release, Role, Text};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Recording {
    roles: BTreeMap<Text, BTreeMap<Text, Vec<Text>>>,
    dag_pairs: Vec<Text>,
    dag_abilities: BTreeMap<Text, Measured>,
    abilities: BTreeMap<Text, Measured>,
    menus: Vec<Measured>,
}

#[derive(Deserialize)]
struct Routes {
    every_route: bool,
    /// Further abilities, on DAGs or not.
    abilities: BTreeMap<Text, Measured>,
    ways: Vec<Measured>,
    /// The abilities that each event of the log may stand for.
    events: BTreeMap<Text, Vec<Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Measured {
    request: Text,
    group: Option<Text>,
    label: Text,
    ability: Text,
    how: Text,
    when: Option<DagTrait>,
    needs: Vec<Vec<Text>>,
}

pub fn read(release: Release, json: &str, ways: &str) -> Result<Catalog, String> {
    let recording: Recording = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let routes: Routes = serde_json::from_str(ways).map_err(|error| error.to_string())?;
    let button = |id: &str| {
        let sections = [&recording.dag_abilities, &recording.abilities, &routes.abilities];
        sections.into_iter().find_map(|section| section.get(id))
    };
    let mut catalog = Catalog {
        release,
        behaviour: Behaviour::of(release),
        roles: recording.roles.iter().map(|(name, held)| role(name, held)).collect(),
        dag_rights: DagRights::NONE,
        dag_abilities: Vec::new(),
        features: Vec::new(),
        ways: Vec::new(),
        events: BTreeMap::new(),
        has_every_route: routes.every_route,
        terms: Vec::new(),
    };
    for pair in &recording.dag_pairs {
        if let Term::OnDag(right) = term(pair)? {
            catalog.dag_rights = catalog.dag_rights | right.into();
        }
    }
    for ability in DagAbility::ALL {
        if let Some(measured) = button(ability.id()) {
            catalog.dag_abilities.push((ability, rule(measured, &mut catalog.terms)?));
        }
    }
    let abilities = Ability::ALL
        .into_iter()
        .filter_map(|ability| Some((Feature::Ability(ability), button(ability.id())?)));
    let menus = recording.menus.iter().map(|menu| {
        (Feature::Menu(Menu { group: menu.group.clone(), label: menu.label.clone() }), menu)
    });
    for (feature, measured) in abilities.chain(menus) {
        catalog.features.push((feature, rule(measured, &mut catalog.terms)?));
    }
    for measured in &routes.ways {
        catalog.ways.push(Way {
            effect: Effect::named(&measured.ability).ok_or(&*measured.ability)?,
            how: measured.how.clone(),
            when: measured.when,
            rule: rule(measured, &mut catalog.terms)?,
        });
    }
    for (event, abilities) in &routes.events {
        let effects = abilities.iter().map(|id| Effect::named(id).ok_or(&**id));
        catalog.events.insert(event.clone(), effects.collect::<Result<_, _>>()?);
    }
    Ok(catalog)
}

fn role(name: &str, held: &BTreeMap<Text, Vec<Text>>) -> Role {
    let permissions = held.iter().flat_map(|(resource, actions)| {
        actions.iter().map(|action| Permission::new(action, resource))
    });
    Role { name: name.into(), basis: Basis::Known, permissions: permissions.collect() }
}

fn rule(measured: &Measured, numbered: &mut Vec<Term>) -> Result<Rule, String> {
    let needs = measured.needs.iter().map(|terms| clause(terms, numbered));
    Ok(Rule { request: measured.request.clone(), needs: needs.collect::<Result<_, _>>()? })
}

fn clause(terms: &[Text], numbered: &mut Vec<Term>) -> Result<Clause, String> {
    let mut clause = Clause { terms: Vec::new(), anywhere: 0, on_dag: DagRights::NONE };
    let aliases = terms.iter().filter_map(|text| Composer::alias(text));
    for text in terms.iter().map(|text| &**text).chain(aliases) {
        if text == "lacks DAG:{any}" {
            clause.anywhere |= NO_DAG;
            continue;
        }
        let term = term(text)?;
        match term {
            Term::OnDag(right) => clause.on_dag = clause.on_dag | right.into(),
            _ => clause.anywhere |= bit(&term, numbered)?,
        }
        clause.terms.push(term);
    }
    Ok(clause)
}

fn bit(term: &Term, numbered: &mut Vec<Term>) -> Result<TermSet, &'static str> {
    let number = numbered.iter().position(|each| each == term).unwrap_or_else(|| {
        numbered.push(term.clone());
        numbered.len() - 1
    });
    TermSet::checked_shl(1, number as u32)
        .filter(|bit| *bit != NO_DAG)
        .ok_or("more terms than a TermSet has bits")
}

fn term(text: &str) -> Result<Term, String> {
    let (action, resource) = text.split_once(' ').ok_or(text)?;
    let permission = Permission::new(action, resource);
    Ok(match permission.on_dag() {
        _ if action == "role" => Term::Role(resource.into()),
        Some(("{dag}", right)) => Term::OnDag(right),
        Some(("{any}", right)) => Term::OnAnyDag(right),
        _ if resource.contains('{') => return Err(text.to_owned()),
        _ => Term::Global(permission),
    })
}
