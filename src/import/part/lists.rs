//! What the parts of one import show only together: whether pages add up to a whole list, and
//! whether two files are one list at two different times.

use super::{Extent, Found, Part, people::Source};
use crate::import::report::{Flaw, ImportError, ImportReport, Kind};
use crate::text::words::number;
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

/// Marks each list that may lack something, so that it removes nothing.
pub fn mark_partial(found: &mut [Found], report: &mut ImportReport) {
    let mut paged = BTreeMap::<Kind, BTreeSet<String>>::new();
    for page in found.iter().filter(|found| matches!(found.extent, Extent::Page { .. })) {
        paged.entry(page.part.kind()).or_default().extend(entries(&page.part).into_keys());
    }
    for Found { file, part, extent } in found {
        match *extent {
            Extent::Whole => continue,
            Extent::Page { total } => {
                let given = paged.get(&part.kind()).map_or(0, BTreeSet::len);
                if given >= total {
                    continue;
                }
                let (given, total) = (number(given), number(total));
                let why = format!(
                    "the pages that were given list {given} of {total}; the rest stay as they were known"
                );
                report.problems.push(Flaw::skipped(None, why).of(file));
            }
            Extent::MayBeCutOff => report.note(format!(
                "The list in {file} may not be whole, so nothing is removed for being absent from it; -o json is exact."
            )),
        }
        match part {
            Part::People(people) => people.source = Source::PartOfList,
            Part::Roles(roles) => roles.is_partial = true,
            Part::Dags { is_partial, .. } => *is_partial = true,
            Part::Group(group) => group.is_partial = true,
            _ => {}
        }
    }
}

/// Refuses two states of one environment, since a blend of them never existed.
pub fn check_one_state(found: &[Found]) -> Result<(), ImportError> {
    let mut firsts = BTreeMap::<String, &Found>::new();
    for later in found.iter().filter(|found| found.extent == Extent::Whole) {
        let Some(subject) = subject(&later.part) else { continue };
        match firsts.entry(subject) {
            Entry::Vacant(first) => drop(first.insert(later)),
            Entry::Occupied(first) if disagree(first.get(), later) => {
                return Err(ImportError::TwoStates {
                    subject: first.key().clone(),
                    files: [first.get().file.clone(), later.file.clone()],
                });
            }
            Entry::Occupied(_) => {}
        }
    }
    Ok(())
}

/// What a part claims to give all of.
fn subject(part: &Part) -> Option<String> {
    match part {
        Part::Descriptions(all) => Some(match &*all.first()?.address.name {
            "" => "the environment".to_owned(),
            name => format!("the environment {name}"),
        }),
        Part::People(people) if people.source == Source::WholeList => Some("the users".into()),
        Part::Roles(roles) if roles.is_whole() && roles.has_permissions => {
            Some("the permissions".into())
        }
        Part::Dags { .. } => Some("the DAGs".into()),
        Part::Policy(policy) => Some(format!("the policy of the {}", policy.scope.name())),
        Part::Group(group) => Some(format!("the members of {}", group.address.as_ref()?)),
        Part::RoleBindings(_) => Some("the role bindings".into()),
        _ => None,
    }
}

fn disagree(a: &Found, b: &Found) -> bool {
    if let (Part::Descriptions(ours), Part::Descriptions(theirs)) = (&a.part, &b.part) {
        let Some((ours, theirs)) = ours.first().zip(theirs.first()) else { return false };
        // Each archive of the collecting script has one description.
        let are_archives = folder(&a.file).zip(folder(&b.file)).is_some_and(|(a, b)| a != b);
        return ours.address.may_be(&theirs.address)
            && (are_archives || !ours.has_settings_of(theirs));
    }
    let (ours, theirs) = (entries(&a.part), entries(&b.part));
    // Lists with little in common are pieces, such as one for each team.
    let shared = ours.keys().filter(|name| theirs.contains_key(*name)).count();
    let are_pieces = matches!(a.part, Part::People(_) | Part::Dags { .. } | Part::Policy(_))
        && shared * 2 <= ours.len().min(theirs.len());
    ours != theirs && !are_pieces
}

fn folder(file: &str) -> Option<&str> {
    file.rsplit_once('/').map(|(folder, _)| folder)
}

/// What a list says of each name in it. Spaces are left out, since a wrapped table may lose them.
fn entries(part: &Part) -> BTreeMap<String, BTreeSet<String>> {
    fn solid(items: impl IntoIterator<Item = impl ToString>) -> BTreeSet<String> {
        items.into_iter().map(|item| item.to_string().replace(' ', "")).collect()
    }
    let bare = |name: String| (name, BTreeSet::new());
    match part {
        Part::People(people) => {
            people.users.iter().map(|user| (user.email.to_string(), solid(&user.roles))).collect()
        }
        Part::Roles(roles) => {
            roles.held.iter().map(|(role, held)| (role.replace(' ', ""), solid(held))).collect()
        }
        Part::Dags { dags, .. } => dags.iter().map(|dag| bare(dag.id.to_string())).collect(),
        Part::Policy(policy) => {
            policy.bindings.iter().map(|it| bare(format!("{} {}", it.member, it.role))).collect()
        }
        Part::Group(group) => group.members.iter().map(|it| bare(it.address.clone())).collect(),
        Part::RoleBindings(bindings) => {
            bindings.iter().map(|it| (it.role.to_string(), solid(&it.members))).collect()
        }
        _ => BTreeMap::new(),
    }
}
