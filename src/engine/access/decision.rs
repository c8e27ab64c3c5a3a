//! An answer with its reasons, gate by gate.

use super::{
    Engine, IamReason, Question, SignIn, Verdict, Who, iam,
    index::{doubted_from, is_withheld},
};
use crate::catalog::{Clause, Feature, Rule, Term, Way};
use crate::engine::state::Origin;
use crate::model::{Basis, DagGrants, DagId, DagRight, Held, IamPermission, Permission, RoleName};

#[derive(Clone, Debug)]
pub struct Decision<'e> {
    pub verdict: Verdict,
    pub iam: Vec<IamGate>,
    /// Missing when the question never reaches Airflow.
    pub sign_in: Option<SignIn<'e>>,
    pub roles: Vec<(&'e RoleName, Verdict)>,
    /// What Airflow checks. Missing when it checks nothing, or has no such thing.
    pub rule: Option<&'e Rule>,
    /// One for each clause of the rule.
    pub needs: Vec<Need<'e>>,
    /// False for a DAG or a feature that the environment does not have.
    pub exists: bool,
    /// The requests that come nearer to allowed than the button does, the certain ones first.
    pub other_ways: Vec<OtherWay<'e>>,
}

#[derive(Clone, Debug)]
pub struct OtherWay<'e> {
    pub way: &'e Way,
    pub verdict: Verdict,
    pub needs: Vec<Need<'e>>,
}

/// An IAM permission that is needed, and every way in which they have it.
#[derive(Clone, Debug)]
pub struct IamGate {
    pub permission: IamPermission,
    pub reasons: Vec<IamReason>,
}

impl IamGate {
    pub fn verdict(&self) -> Verdict {
        self.reasons.iter().map(|reason| reason.verdict).max().unwrap_or_default()
    }
}

/// A clause of the rule, and every way in which their roles meet it.
#[derive(Clone, Debug)]
pub struct Need<'e> {
    pub clause: &'e Clause,
    pub holders: Vec<Holder<'e>>,
}

impl Need<'_> {
    pub fn verdict(&self) -> Verdict {
        self.holders.iter().map(|holder| holder.verdict).max().unwrap_or_default()
    }

    /// Whether it is about the DAG itself, and not about runs, tasks or pages.
    pub fn is_about_the_dag(&self) -> bool {
        self.clause.on_dag.iter().any(|right| !right.is_on_runs())
    }
}

/// A role that meets a clause, or may.
#[derive(Clone, Debug)]
pub struct Holder<'e> {
    pub role: &'e RoleName,
    pub verdict: Verdict,
    pub holding: Holding<'e>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holding<'e> {
    Global(&'e Permission),
    OnDag {
        dag: DagId,
        right: DagRight,
        origin: Origin,
    },
    /// The role's name is enough.
    Name,
    /// The role was not exported.
    Unknown,
}

impl Engine {
    pub fn explain(&self, who: &Who, question: &Question) -> Decision<'_> {
        let enter = IamPermission::GetEnvironment;
        let (permissions, rule) = match question {
            Question::Dag(ability, _) => (vec![enter], self.catalog().dag_rule(*ability)),
            Question::Console(action, _) => {
                (vec![enter, action.needs().0], self.catalog().dag_rule(action.needs().1))
            }
            Question::Feature(Feature::Detour(detour)) => (vec![detour.permission()], None),
            Question::Feature(feature) => (vec![enter], self.rule_for(feature)),
        };
        let in_airflow = permissions.contains(&enter);
        let exists = !in_airflow
            || rule.is_some()
                && question.dag().is_none_or(|dag| self.environment.dags.contains(dag));
        let rule = rule.filter(|_| exists && self.settings.rbac);
        let roles = if in_airflow { self.roles_of(who) } else { Vec::new() };
        let gate = |permission| IamGate { permission, reasons: self.iam_reasons(who, permission) };
        let view = self.view(who);
        let other_way = |(way, verdict): (&'static Way, Verdict)| OtherWay {
            way,
            verdict,
            needs: self.needs(who, &way.rule, question.dag()),
        };
        Decision {
            verdict: view.answer(question),
            other_ways: view.other_ways(question).into_iter().map(other_way).collect(),
            iam: permissions.into_iter().map(gate).collect(),
            sign_in: in_airflow.then(|| self.sign_in(who)),
            needs: rule.map(|rule| self.needs(who, rule, question.dag())).unwrap_or_default(),
            roles,
            rule,
            exists,
        }
    }

    /// How someone's roles meet each clause of a rule.
    pub fn needs<'e>(&'e self, who: &Who, rule: &'e Rule, dag: Option<&DagId>) -> Vec<Need<'e>> {
        let roles = self.roles_of(who);
        let need = |clause| Need {
            clause,
            holders: roles
                .iter()
                .flat_map(|&(role, held)| self.holders(role, held, clause, dag))
                .collect(),
        };
        rule.needs.iter().map(need).collect()
    }

    /// Every way in which someone holds an IAM permission, or may, with the certain ones first.
    pub fn iam_reasons(&self, who: &Who, permission: IamPermission) -> Vec<IamReason> {
        iam::reasons(self.address(who), permission, &self.environment)
    }

    fn holders<'e>(
        &'e self,
        name: &'e RoleName,
        membership: Verdict,
        clause: &'e Clause,
        dag: Option<&DagId>,
    ) -> Vec<Holder<'e>> {
        let role = self.environment.roles.get(name);
        let basis = role.map_or(Basis::Unknown, |role| role.basis);
        let on = |grants: &DagGrants, right| {
            let Held { certain: rights, maybe } = grants.of(name);
            let doubted =
                grants.doubt >= doubted_from(basis) && self.catalog().dag_rights.contains(right);
            let verdict =
                Verdict::from_bounds(rights.contains(right), maybe.contains(right) || doubted);
            (verdict != Verdict::Deny).then(|| {
                (
                    verdict,
                    Holding::OnDag {
                        dag: grants.dag.clone(),
                        right,
                        origin: self.origin(name, &grants.dag, right),
                    },
                )
            })
        };
        let is_offered = |term: &&Term| match term {
            Term::Global(permission) => !is_withheld(permission, &self.environment),
            _ => true,
        };
        let mut found = Vec::new();
        for term in clause.terms.iter().filter(is_offered) {
            match term {
                Term::Global(permission)
                    if role.is_some_and(|role| role.permissions.contains(permission)) =>
                {
                    found.push((Verdict::Allow, Holding::Global(permission)))
                }
                Term::Role(named) if named == name => found.push((Verdict::Allow, Holding::Name)),
                Term::OnDag(right) => {
                    found.extend(dag.and_then(|dag| on(self.environment.grants.get(dag)?, *right)))
                }
                Term::OnAnyDag(right) => found
                    .extend(self.environment.grants.iter().filter_map(|grants| on(grants, *right))),
                Term::Global(_) | Term::Role(_) => {}
            }
        }
        if found.is_empty()
            && basis == Basis::Unknown
            && clause.terms.iter().filter(is_offered).any(|term| !matches!(term, Term::Role(_)))
        {
            found.push((Verdict::Unknown, Holding::Unknown));
        }
        found
            .into_iter()
            .map(|(verdict, holding)| Holder {
                role: name,
                verdict: verdict.and(membership),
                holding,
            })
            .collect()
    }

    /// Why a role holds a right on a DAG. A deleted DAG asks for nothing.
    pub fn origin(&self, role: &str, dag: &str, right: DagRight) -> Origin {
        let declared = self.environment.dags.get(dag).map(|dag| self.declared(dag));
        declared.map_or(Origin::ByHand, |declared| declared.origin(role, right))
    }
}
