//! The groups that best stand for a role's holders.

use super::People;
use crate::change::policy::intent::Expansion;
use crate::engine::{Engine, EntryPoint};
use crate::model::{Email, Iam, Member, MemberId, Role, RoleName, fold_case};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A group is used only if it has this many holders for each member who lacks the role.
const HOLDERS_PER_MISFIT: usize = 4;
/// As many as fit on two lines.
const MOST_NEEDLESS_MISFITS: usize = 6;
/// Far above any real directory.
const MOST_LEVELS: usize = 32;
/// So few cost little, however deep they are.
const FEW_GROUPS: usize = 100;

pub(super) struct Groups<'a> {
    engine: &'a Engine,
    /// Those whose members were all read.
    listed: Vec<Group>,
    /// Each person's positions in `listed`.
    of_person: FxHashMap<Email, Vec<usize>>,
    names: BTreeSet<String>,
}

struct Group {
    member: MemberId,
    people: BTreeSet<Email>,
}

/// A role's holders, told in few words.
#[derive(Default)]
pub(super) struct Cover<'a> {
    pub members: Vec<MemberId>,
    /// The holders whom `members` miss.
    pub rest: People<'a>,
    /// Those whom `members` reach, and who do not hold the role.
    pub withheld: Vec<&'a Email>,
}

impl<'a> Cover<'a> {
    /// For the base role, which comes with any team's.
    pub fn by_teams(holders: &People<'a>, in_teams: &People<'a>) -> Self {
        let withheld = in_teams.difference(holders).copied().collect();
        Self { members: Vec::new(), rest: holders - in_teams, withheld }
    }
}

impl<'a> Groups<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let names = engine.environment().group_names();
        let (mut listed, mut of_person) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        let iam = &engine.environment().iam;
        let too_deep = too_deep(iam);
        for address in iam.groups.keys().filter(|address| !too_deep.contains(&***address)) {
            let member = MemberId::from(format!("group:{address}"));
            let Expansion { people, unread } = Expansion::of(engine, &member);
            // A policy could not make an exception for any other member.
            let is_person = |it: &Email| it.validate().is_ok() && !names.contains(&*fold_case(it));
            if unread.is_empty() && member.validate().is_ok() && people.iter().all(is_person) {
                for email in &people {
                    of_person.entry(email.clone()).or_default().push(listed.len());
                }
                listed.push(Group { member, people });
            }
        }
        Self { engine, listed, of_person, names }
    }

    pub fn is_group(&self, email: &Email) -> bool {
        self.names.contains(&*fold_case(email))
    }

    /// Takes the groups with the most holders first, and of those the one named like the role.
    pub fn cover<'s>(&'s self, role: &RoleName, holders: &People<'s>) -> Cover<'s> {
        let mut shares = BTreeMap::<usize, usize>::new();
        for &position in holders.iter().filter_map(|it| self.of_person.get(*it)).flatten() {
            *shares.entry(position).or_default() += 1;
        }
        let mut candidates: Vec<(&Group, usize)> = shares
            .into_iter()
            .filter_map(|(at, share)| Some((self.listed.get(at)?, share)))
            .collect();
        let name = fold_case(role);
        candidates.sort_by_cached_key(|(group, share)| {
            (Reverse(*share), !group.member.contains(&*name), group.people.len())
        });
        let comes_with_sign_in = self.engine.settings().registration(EntryPoint::Ui).role == *role;
        let users = &self.engine.environment().users;
        let mut cover = Cover { rest: holders.clone(), ..Cover::default() };
        let mut withheld = People::new();
        for (group, share) in candidates {
            let is_hopeless = !comes_with_sign_in && group.people.len() > share * 2;
            if is_hopeless {
                continue;
            }
            let reached = group.people.iter().filter(|email| cover.rest.contains(email)).count();
            let misfits: Vec<&Email> = (group.people.iter())
                .filter(|email| !holders.contains(email) && !withheld.contains(email))
                .filter(|email| !comes_with_sign_in || users.contains(email))
                .collect();
            // One person in common may be chance, unless the name agrees too.
            let is_telling = reached > 1 || reached == 1 && group.member.contains(&*name);
            let most_misfits =
                if **role == *Role::ADMIN { 0 } else { reached / HOLDERS_PER_MISFIT };
            if is_telling && misfits.len() <= most_misfits {
                cover.members.push(group.member.clone());
                for email in &group.people {
                    cover.rest.remove(email);
                }
                withheld.extend(misfits);
            }
        }
        // A sign-in gives this role anyway, so groups are worth naming only if they fit well.
        let fits_well =
            withheld.len() <= MOST_NEEDLESS_MISFITS && cover.rest.len() * 2 < holders.len();
        if comes_with_sign_in && !fits_well {
            return Cover { rest: holders.clone(), ..Cover::default() };
        }
        cover.members.sort();
        cover.withheld.extend(withheld);
        cover
    }
}

/// The groups with too many levels of groups below them. To list the people of each group of a long
/// chain would take time by the square, so a first policy names none of these.
fn too_deep(iam: &Iam) -> FxHashSet<&str> {
    let mut deep: FxHashSet<&str> = iam.groups.keys().map(|address| &**address).collect();
    for _ in 0..MOST_LEVELS {
        let is_deep = |member: &MemberId| matches!(member.member(), Member::Group(group) if deep.contains(&*fold_case(group)));
        let deeper = iam.groups.iter().filter(|(_, members)| members.iter().any(is_deep));
        deep = deeper.map(|(address, _)| &**address).collect();
        if deep.len() <= FEW_GROUPS {
            return FxHashSet::default();
        }
    }
    deep
}
