//! A line of the review as a sentence.

use super::{Line, Review, What};
use crate::catalog::{Catalog, Feature};
use crate::engine::{DagSet, Verdict, Who};
use crate::model::{Dag, DagAbility};
use crate::text::words::{count, list, number, some_of};

impl Review {
    /// Such as "12 people can no longer trigger 30 DAGs in finance".
    pub fn sentence(&self, line: &Line) -> String {
        let modal = match (line.before, line.after) {
            (Verdict::Deny, Verdict::Allow) => "can now",
            (Verdict::Deny, _) => "may now be able to",
            (Verdict::Unknown, Verdict::Allow) => "can now for certain",
            (Verdict::Unknown, _) => "now certainly cannot",
            (Verdict::Allow, Verdict::Deny) => "can no longer",
            (Verdict::Allow, _) => "may no longer be able to",
        };
        let deed = match &line.what {
            What::OnDags(abilities) => {
                format!("{} {}", self.verbs(abilities, line.after > line.before), self.object(line))
            }
            What::Features(features) => deeds(features),
        };
        format!("{} {modal} {deed}", self.subject(line))
    }

    fn verbs(&self, abilities: &[DagAbility], is_gain: bool) -> String {
        let [before, after] = &self.environments;
        let release = if is_gain { after.release } else { before.release };
        let (all, conjunction) = if is_gain { ("everything", "and") } else { ("anything", "or") };
        if abilities.len() == Catalog::of(release).dag_abilities.len() {
            return format!("do {all} with");
        }
        weightiest(abilities, conjunction)
    }

    fn subject(&self, line: &Line) -> String {
        let everyone = line.parts.iter().flat_map(|(group, _)| self.members(*group));
        let (people, newcomers): (Vec<&Who>, Vec<&Who>) =
            everyone.partition(|who| who.email().is_some());
        let named = match people.len() {
            0 => None,
            1 | 2 if newcomers.is_empty() => Some(list(&people, "and")),
            many => Some(count(many, "person")),
        };
        match (named, newcomers.first()) {
            (Some(named), None) => named,
            (Some(named), Some(_)) => format!("{named} and someone new"),
            (None, newcomer) => newcomer.map(ToString::to_string).unwrap_or_default(),
        }
    }

    fn object(&self, line: &Line) -> String {
        let all = self.diff.union(line.parts.iter().flat_map(|(_, sets)| sets));
        let total = self.count(&all);
        let each = line.parts.iter().map(|(_, sets)| self.count(sets));
        let (least, most) = (each.clone().min().unwrap_or(0), each.max().unwrap_or(0));
        let dags = count(total, "DAG") + &self.place(&all);
        match (least, most) {
            _ if least == total && total <= 2 => {
                list(all.iter().flat_map(|set| self.diff.dags(set)), "and")
            }
            _ if least == total => dags,
            _ if least == most => format!("{} each of {dags}", number(most)),
            _ => format!("{} to {} each of {dags}", number(least), number(most)),
        }
    }

    /// " in finance", where the DAGs are in no more than two folders.
    fn place(&self, sets: &[DagSet]) -> String {
        let mut folders = Vec::new();
        for id in sets.iter().flat_map(|set| self.diff.dags(set)) {
            match self
                .environments
                .iter()
                .rev()
                .find_map(|side| side.dags.get(id))
                .and_then(Dag::folder)
            {
                Some(folder) if folders.contains(&folder) => {}
                Some(folder) if folders.len() < 2 => folders.push(folder),
                _ => return String::new(),
            }
        }
        folders.sort_unstable();
        format!(" in {}", list(folders, "and"))
    }
}

impl Line {
    /// Every ability or menu entry of the line, of which the sentence may name only the weightiest.
    pub fn labels(&self) -> Vec<String> {
        match &self.what {
            What::OnDags(abilities) => {
                abilities.iter().map(|ability| ability.label().to_owned()).collect()
            }
            What::Features(features) => features.iter().map(Feature::label).collect(),
        }
    }
}

fn weightiest(abilities: &[DagAbility], conjunction: &str) -> String {
    use DagAbility::*;
    let weighty: Vec<_> =
        abilities.iter().filter(|ability| matches!(ability, View | Trigger | Delete)).collect();
    let named = if abilities.len() <= 3 || weighty.is_empty() {
        abilities.iter().take(3).collect()
    } else {
        weighty
    };
    list(named.into_iter().map(|ability| ability.verb()), conjunction)
}

fn deeds(features: &[Feature]) -> String {
    let (menus, others): (Vec<_>, Vec<_>) =
        features.iter().partition(|feature| matches!(feature, Feature::Menu(_)));
    let menus = match menus.as_slice() {
        [] => None,
        [menu] => Some(menu.verb()),
        many => Some(format!("see {} menu entries", many.len())),
    };
    let deeds: Vec<_> = others.into_iter().map(Feature::verb).chain(menus).collect();
    some_of(deeds.iter(), 3)
}
