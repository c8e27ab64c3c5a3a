//! Everyone whom an environment knows, grouped by standing.

use super::standing::Standing;
use super::{Engine, Question, SignIn, Verdict, View, Who};
use crate::model::{Email, IamPermission, Permission, RoleName, User};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, collections::BTreeSet};

/// Someone with a user record, or named by IAM or a role binding.
#[derive(Clone, Debug)]
pub struct Person {
    pub email: Email,
    /// Their number among [`Engine::cohorts`].
    pub cohort: usize,
}

impl Person {
    pub fn who(&self) -> Who {
        Who::Person(self.email.clone())
    }
}

/// People who get the same answer to every question.
#[derive(Debug)]
pub struct Cohort {
    pub(in crate::engine) standing: Standing,
    /// Positions among [`Engine::people`].
    pub members: Vec<usize>,
}

/// What someone has on their way in: from IAM, at sign-in, and once signed in.
pub struct Admission<'e> {
    /// For each of [`IamPermission::ALL`].
    pub iam: [Verdict; IamPermission::ALL.len()],
    pub sign_in: SignIn<'e>,
    pub roles: Vec<(&'e RoleName, Verdict)>,
}

/// The address that IAM knows them by. `listed` is their record.
fn address<'a>(who: &'a Who, listed: Option<&'a User>) -> Option<&'a str> {
    listed.map(User::owner).or(who.email().map(|email| &**email))
}

impl Engine {
    pub(in crate::engine) fn gather_people(&self) -> (Vec<Person>, Vec<Cohort>) {
        let users = &self.environment.users;
        let has_record = |email: &Email| {
            users.contains(email) || self.records.find(email, &self.environment).is_some()
        };
        let strangers: BTreeSet<Email> =
            self.iam.named().chain(self.bound.named()).filter(|email| !has_record(email)).collect();
        let mut strangers = strangers.into_iter().peekable();
        let mut people = Vec::with_capacity(users.len() + strangers.len());
        let mut numbers = FxHashMap::<Standing, usize>::default();
        let mut members = Vec::<Vec<usize>>::new();
        let mut add = |email: Email, listed: Option<&User>| {
            let standing = self.standing_with(&Who::Person(email.clone()), listed);
            let cohort = *numbers.entry(standing).or_insert(members.len());
            match members.get_mut(cohort) {
                Some(others) => others.push(people.len()),
                None => members.push(vec![people.len()]),
            }
            people.push(Person { email, cohort });
        };
        for user in users.iter() {
            while let Some(stranger) = strangers.next_if(|stranger| *stranger < user.email) {
                add(stranger, None);
            }
            add(user.email.clone(), Some(user));
        }
        for stranger in strangers {
            add(stranger, None);
        }
        let mut cohorts: Vec<_> = members
            .into_iter()
            .map(|members| Cohort { standing: Standing::default(), members })
            .collect();
        for (standing, number) in numbers {
            if let Some(cohort) = cohorts.get_mut(number) {
                cohort.standing = standing;
            }
        }
        (people, cohorts)
    }

    fn listed(&self, who: &Who) -> Option<&User> {
        self.environment.users.get(who.email()?)
    }

    /// The address that IAM knows them by. A newcomer has none.
    pub(in crate::engine) fn address<'a>(&'a self, who: &'a Who) -> Option<&'a str> {
        address(who, self.listed(who))
    }

    pub(in crate::engine) fn standing(&self, who: &Who) -> Standing {
        self.standing_with(who, self.listed(who))
    }

    /// [`Self::standing`], without a search if their cohort is known.
    pub(in crate::engine) fn standing_in(
        &self,
        cohort: Option<usize>,
        who: &Who,
    ) -> Cow<'_, Standing> {
        match cohort.and_then(|number| self.cohorts.get(number)) {
            Some(cohort) => Cow::Borrowed(&cohort.standing),
            None => Cow::Owned(self.standing(who)),
        }
    }

    fn standing_with(&self, who: &Who, listed: Option<&User>) -> Standing {
        let address = address(who, listed);
        let sign_in = self.records.sign_in(who, listed, &self.environment, &self.settings);
        let roles = self.roles_after(sign_in, address).into_iter();
        Standing {
            iam: self.iam.of(address),
            sign_in: sign_in.verdict(),
            roles: roles.map(|(role, held)| (self.index.number(role), held)).collect(),
        }
    }

    fn roles_after<'a>(
        &'a self,
        sign_in: SignIn<'a>,
        address: Option<&str>,
    ) -> Vec<(&'a RoleName, Verdict)> {
        if self.environment.role_bindings.is_empty() {
            sign_in.roles().map(|role| (role, Verdict::Allow)).collect()
        } else {
            // A binding is matched against the record's e-mail column, whatever its username.
            self.bound.of(sign_in.user().map(|user| &*user.email).or(address))
        }
    }

    /// For each of [`IamPermission::ALL`].
    pub fn iam_verdicts(&self, who: &Who) -> [Verdict; IamPermission::ALL.len()] {
        self.admission(who).iam
    }

    pub fn admission(&self, who: &Who) -> Admission<'_> {
        let listed = self.listed(who);
        let address = address(who, listed);
        let held = self.iam.of(address);
        let sign_in = self.records.sign_in(who, listed, &self.environment, &self.settings);
        Admission {
            iam: IamPermission::ALL.map(|permission| held.get(permission as u8)),
            sign_in,
            roles: self.roles_after(sign_in, address),
        }
    }

    /// What happens at their next sign-in.
    pub fn sign_in(&self, who: &Who) -> SignIn<'_> {
        self.records.sign_in(who, self.listed(who), &self.environment, &self.settings)
    }

    /// The roles that they have once signed in. A role binding can make one uncertain.
    pub fn roles_of(&self, who: &Who) -> Vec<(&RoleName, Verdict)> {
        let listed = self.listed(who);
        let sign_in = self.records.sign_in(who, listed, &self.environment, &self.settings);
        self.roles_after(sign_in, address(who, listed))
    }

    /// What their certain roles hold that is not tied to one DAG.
    pub fn permissions_of(&self, who: &Who) -> BTreeSet<&Permission> {
        let roles = self.roles_of(who).into_iter().filter(|(_, held)| *held == Verdict::Allow);
        let permissions = roles
            .filter_map(|(role, _)| self.environment.roles.get(role))
            .flat_map(|role| &role.permissions);
        permissions.filter(|held| !super::index::is_withheld(held, &self.environment)).collect()
    }

    /// In the order of their addresses. Newcomers are not among them.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// Finds someone by address in any case, by username or by numeric id.
    pub fn find_person(&self, name: &str) -> Option<&Person> {
        let name = name.trim();
        let exact = |email: &str| {
            self.people.get(self.people.binary_search_by(|person| (*person.email).cmp(email)).ok()?)
        };
        let is_username = |user: &&User| {
            user.username.eq_ignore_ascii_case(name)
                || user.username.strip_prefix(User::SUBJECT_PREFIX) == Some(name)
        };
        exact(name)
            .or_else(|| self.people.iter().find(|person| person.email.eq_ignore_ascii_case(name)))
            .or_else(|| exact(&self.environment.users.iter().find(is_username)?.email))
    }

    /// One for each entry point that has its own registration role.
    pub fn newcomers(&self) -> impl Iterator<Item = Who> + use<> {
        self.settings.entry_points().iter().map(|&entry| Who::Newcomer(entry))
    }

    pub fn cohorts(&self) -> &[Cohort] {
        &self.cohorts
    }

    pub fn members<'a>(&'a self, cohort: &'a Cohort) -> impl Iterator<Item = &'a Person> {
        cohort.members.iter().filter_map(|&position| self.people.get(position))
    }

    pub fn cohort_view(&self, cohort: &Cohort) -> View<'_> {
        View::new(self, &cohort.standing)
    }

    /// Asks once for each cohort, and gives each person their answer.
    pub fn ask_everyone<T: Clone>(&self, ask: impl Fn(&View<'_>) -> T) -> Vec<(&Person, T)> {
        let answers: Vec<T> =
            self.cohorts.iter().map(|cohort| ask(&self.cohort_view(cohort))).collect();
        self.people
            .iter()
            .filter_map(|person| Some((person, answers.get(person.cohort)?.clone())))
            .collect()
    }

    /// Everyone who can, or for whom it is unknown.
    pub fn who_can(&self, question: &Question) -> Vec<(&Person, Verdict)> {
        let mut answers = self.ask_everyone(|view| view.answer(question));
        answers.retain(|(_, verdict)| *verdict != Verdict::Deny);
        answers
    }
}
