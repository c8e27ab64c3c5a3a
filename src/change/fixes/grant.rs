//! Ways to allow what is denied. They are only candidates until they have been tried.

use crate::catalog::{Clause, Revocation, Term, predefined_iam_role};
use crate::change::access_control::{widened, writable};
use crate::change::{Proposal, dags::move_to, grants::by_hand, iam, people, roles, settings};
use crate::engine::{Decision, Engine, Question, SignIn, Verdict, Who};
use crate::model::{Dag, DagGrants, DagRight, DagRights, Edit, Permission, Role, RoleName, Scope};
use crate::text::words::{capitalized, list};

/// From the narrowest on. Each holds permissions that the ones before it lack.
const IAM_ROLES: [(&str, Scope); 5] = [
    ("roles/composer.viewer", Scope::Project),
    ("roles/composer.user", Scope::Project),
    ("roles/composer.admin", Scope::Project),
    ("roles/storage.objectViewer", Scope::Bucket),
    ("roles/storage.objectCreator", Scope::Bucket),
];

/// Part of a fix: one way past one obstacle.
#[derive(Clone, Default)]
struct Way {
    /// Clauses in the imperative.
    steps: Vec<String>,
    edits: Vec<Edit>,
    /// To be given to the person.
    roles: Vec<RoleName>,
}

impl Way {
    fn new(step: String, edits: Vec<Edit>) -> Option<Self> {
        (!edits.is_empty()).then(|| Self { steps: vec![step], edits, roles: Vec::new() })
    }

    fn giving(role: &Role) -> Self {
        Self { roles: vec![role.name.clone()], ..Self::default() }
    }

    fn and(mut self, other: Self) -> Self {
        self.steps.extend(other.steps);
        self.edits.extend(other.edits);
        self.roles.extend(other.roles);
        self.roles.dedup();
        self
    }
}

struct Denial<'a> {
    engine: &'a Engine,
    who: &'a Who,
    decision: &'a Decision<'a>,
    dag: Option<&'a Dag>,
    grants: DagGrants,
    /// The role that new grants go to: their own with the fewest members, or a new one.
    grantee: RoleName,
}

pub fn candidates(
    engine: &Engine,
    who: &Who,
    question: &Question,
    decision: &Decision<'_>,
) -> Vec<Proposal> {
    if matches!(decision.sign_in, Some(SignIn::AddressTooLong { .. })) {
        return Vec::new();
    }
    let dag = question.dag().and_then(|dag| engine.environment().dags.get(dag));
    let grants = engine.environment().grants_on(question.dag().unwrap_or(&"".into()));
    let grantee = grantee(engine, who, question, decision);
    let denial = Denial { engine, who, decision, dag, grants, grantee };
    let entry = denial.entry();
    denial.ways().into_iter().map(|way| denial.finish(entry.clone().and(way))).collect()
}

fn grantee(engine: &Engine, who: &Who, question: &Question, decision: &Decision<'_>) -> RoleName {
    let environment = engine.environment();
    let held = decision.roles.iter().filter(|(_, held)| *held == Verdict::Allow);
    // Someone new has one role, and can be given no second.
    let own = held
        .map(|(role, _)| *role)
        .filter(|role| who.email().is_none() || !engine.settings().is_built_in(role));
    let members = |role: &&RoleName| {
        environment.users.iter().filter(|user| user.roles.contains(*role)).count()
    };
    own.min_by_key(members).cloned().unwrap_or_else(|| {
        let about = question.dag().map_or_else(|| question.id(), |dag| dag.to_string());
        let about: String = about.chars().take(RoleName::MAX_CHARS - 10).collect();
        let names = (1..).map(|number| match number {
            1 => format!("{about}_access"),
            _ => format!("{about}_access{number}"),
        });
        names.into_iter().find(|name| !environment.roles.contains(name)).unwrap_or_default().into()
    })
}

/// The right on one DAG that would meet a clause.
fn right(clause: &Clause) -> Option<DagRight> {
    clause.terms.iter().find_map(|term| match term {
        Term::OnDag(right) | Term::OnAnyDag(right) => Some(*right),
        Term::Global(_) | Term::Role(_) => None,
    })
}

fn permission(clause: &Clause) -> Option<&Permission> {
    clause.terms.iter().find_map(|term| match term {
        Term::Global(permission) => Some(permission),
        _ => None,
    })
}

impl Denial<'_> {
    /// Past IAM and sign-in. What is only in doubt, such as a condition, is left as it is.
    fn entry(&self) -> Way {
        let mut way = Way::default();
        let Some(email) = self.who.email() else { return way };
        let closed = self.decision.iam.iter().filter(|gate| gate.verdict() == Verdict::Deny);
        let needed: Vec<_> = closed.map(|gate| gate.permission).collect();
        let suffices = |(role, _): &(&str, Scope)| {
            predefined_iam_role(role)
                .is_some_and(|held| needed.iter().all(|each| held.contains(each)))
        };
        if !needed.is_empty()
            && let Some((role, scope)) = IAM_ROLES.into_iter().find(suffices)
        {
            way.steps.push(format!("grant {email} {role} on the {}", scope.name()));
            way.edits.extend(iam::bind_person(email, role, scope).edits);
        }
        match self.decision.sign_in {
            Some(SignIn::Inactive(_)) => {
                way.steps.push(format!("reactivate {email}"));
                way.edits.extend(
                    people::set_active(self.engine, std::slice::from_ref(email), true).edits,
                );
            }
            Some(SignIn::Collision(_)) => way.steps.push(format!("register {email} again")),
            _ => {}
        }
        way
    }

    fn ways(&self) -> Vec<Way> {
        let unmet = self.decision.needs.iter().filter(|need| need.verdict() != Verdict::Allow);
        let unmet: Vec<_> = unmet.map(|need| need.clause).collect();
        if unmet.is_empty() {
            return vec![Way::default()];
        }
        let is_on_dag = |clause: &&Clause| {
            self.dag.is_some() && right(clause).is_some_and(|right| !right.is_on_runs())
        };
        let (on_dag, general): (Vec<_>, Vec<_>) = unmet.iter().copied().partition(is_on_dag);
        let mut ways = Vec::new();
        for first in self.to_the_dag(&on_dag) {
            let given =
                first.roles.iter().filter_map(|role| self.engine.environment().roles.get(role));
            let is_left = |clause: &&Clause| !given.clone().any(|role| self.meets(role, clause));
            let left: Vec<_> = general.iter().copied().filter(is_left).collect();
            ways.extend(self.to_permissions(&left).into_iter().map(|then| first.clone().and(then)));
        }
        // The nested form gives rights on one DAG's runs, which no global permission can.
        if !general.is_empty() && unmet.iter().all(|clause| right(clause).is_some()) {
            ways.extend(self.by_access_control(&unmet));
        }
        ways.extend(self.narrowest(&unmet, true).first().map(|role| Way::giving(role)));
        ways
    }

    fn to_the_dag(&self, clauses: &[&Clause]) -> Vec<Way> {
        let Some(dag) = self.dag.filter(|_| !clauses.is_empty()) else {
            return vec![Way::default()];
        };
        let mut ways: Vec<_> =
            self.narrowest(clauses, false).into_iter().take(2).map(Way::giving).collect();
        ways.extend(self.by_access_control(clauses));
        ways.extend(self.by_hand(dag, clauses));
        ways.extend(self.by_moving(dag));
        ways.extend(self.by_permissions(clauses));
        ways
    }

    fn to_permissions(&self, clauses: &[&Clause]) -> Vec<Way> {
        if clauses.is_empty() {
            return vec![Way::default()];
        }
        let by_role = self.narrowest(clauses, false).first().map(|role| Way::giving(role));
        by_role.into_iter().chain(self.by_permissions(clauses)).collect()
    }

    fn by_access_control(&self, clauses: &[&Clause]) -> Option<Way> {
        let (dag, role, catalog) = (self.dag?, &self.grantee, self.engine.catalog());
        let rights = self.rights(clauses);
        let edits = widened(self.engine, dag, &[(role, rights)]);
        let step = format!("give {role} {} in the DAG's access_control", self.spelt(rights, dag));
        Way::new(step, edits)
            .filter(|_| (rights - writable(catalog)).is_empty())
            .map(|way| self.carried(way))
    }

    /// Only where no sync strips it: the DAG asks for it, or keeps what it does not ask for.
    fn by_hand(&self, dag: &Dag, clauses: &[&Clause]) -> Option<Way> {
        let rights = self.rights(clauses);
        let declared = self.engine.declared(dag);
        let mut held = self.decision.roles.iter().map(|(role, _)| *role);
        let asked_for = held.find(|role| (rights - declared.rights_of(role)).is_empty());
        if asked_for.is_none() && declared.others != Revocation::Keeps {
            return None;
        }
        let role = asked_for.unwrap_or(&self.grantee);
        let way = Way::new(
            format!("give {role} {}", self.spelt(rights, dag)),
            by_hand(role, &dag.id, rights, true),
        )?;
        Some(if asked_for.is_some() { way } else { self.carried(way) })
    }

    fn by_moving(&self, dag: &Dag) -> Option<Way> {
        let environment = self.engine.environment();
        self.engine.settings().per_folder?;
        let is_team = |role: &&RoleName| {
            !self.engine.settings().is_built_in(role)
                && environment.dags.iter().any(|dag| dag.folder() == Some(role))
        };
        let team = self.decision.roles.iter().map(|(role, _)| *role).find(is_team)?;
        let moved = move_to(environment, std::slice::from_ref(&dag.id), team).ok()?;
        Way::new(format!("move {} to dags/{team}", dag.id), moved.edits)
    }

    fn by_permissions(&self, clauses: &[&Clause]) -> Option<Way> {
        let permissions: Vec<_> =
            clauses.iter().map(|clause| permission(clause)).collect::<Option<_>>()?;
        let step = format!("give {} {}", self.grantee, list(&permissions, "and"));
        Way::new(step, roles::permissions(&self.grantee, permissions, true))
            .map(|way| self.carried(way))
    }

    /// With the right to read, if they lack it: an action is of little use on a DAG that does not open.
    fn rights(&self, clauses: &[&Clause]) -> DagRights {
        let mut held = self
            .decision
            .roles
            .iter()
            .filter_map(|(role, _)| self.engine.environment().roles.get(role));
        let reads = held.any(|role| {
            self.engine.is_wide(role) || self.grants.of(&role.name).certain.contains(DagRight::Read)
        });
        let needed: DagRights = clauses.iter().filter_map(|clause| right(clause)).collect();
        if reads { needed } else { needed | DagRight::Read.into() }
    }

    fn spelt(&self, rights: DagRights, dag: &Dag) -> String {
        list(rights.iter().map(|right| self.engine.catalog().spell(right, &dag.id)), "and")
    }

    /// A grantee that is new has to be given to them.
    fn carried(&self, mut way: Way) -> Way {
        if !self.engine.environment().roles.contains(&self.grantee) {
            way.roles.push(self.grantee.clone());
        }
        way
    }

    fn meets(&self, role: &Role, clause: &Clause) -> bool {
        clause.terms.iter().any(|term| match term {
            Term::Global(permission) => self.engine.confers(role, permission),
            Term::OnDag(right) | Term::OnAnyDag(right) => {
                self.grants.of(&role.name).certain.contains(*right)
            }
            Term::Role(name) => *name == role.name,
        })
    }

    /// The roles that meet all of the clauses, among those that open every DAG or the others.
    fn narrowest(&self, clauses: &[&Clause], wide: bool) -> Vec<&Role> {
        let roles = self.engine.environment().roles.iter();
        let fitting = roles.filter(|role| clauses.iter().all(|clause| self.meets(role, clause)));
        let mut roles: Vec<_> = fitting.filter(|role| self.engine.is_wide(role) == wide).collect();
        roles.sort_by_cached_key(|role| {
            (self.engine.dags_granted(&role.name), role.permissions.len())
        });
        roles
    }

    fn finish(&self, Way { mut steps, mut edits, roles }: Way) -> Proposal {
        if roles.contains(&self.grantee) && !self.engine.environment().roles.contains(&self.grantee)
        {
            steps.insert(0, format!("create the role {}", self.grantee));
            edits.insert(0, roles::ensure(&self.grantee));
        }
        let names =
            format!("the role{} {}", if roles.len() == 1 { "" } else { "s" }, list(&roles, "and"));
        if let Some(email) = self.who.email() {
            if !roles.is_empty() {
                steps.push(format!("give {email} {names}"));
            }
            if !roles.is_empty() || matches!(self.decision.sign_in, Some(SignIn::Collision(_))) {
                // Someone with no record keeps the role that their first sign-in would give.
                let held = self.decision.roles.iter().map(|(role, _)| &***role);
                let all: Vec<_> = held.chain(roles.iter().map(|role| &**role)).collect();
                edits.extend(people::give_roles(self.engine, email, &all));
            }
        } else if let Some(role) = roles.first() {
            steps.push(format!("register newcomers as {role}"));
            edits.extend(settings::register_as(self.engine.settings(), role));
        }
        Proposal { label: capitalized(&steps.join("; ")), edits }
    }
}
