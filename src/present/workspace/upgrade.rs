//! A preview of another version as a checklist: what to mend in which file and role, before upgrading.

use crate::catalog::Feature;
use crate::change::{
    Proposal,
    access_control::widened,
    fixes::{self, Offer},
};
use crate::check::Location;
use crate::check::findings::{self, Finding, FixEffects, Severity};
use crate::engine::{Diff, Engine, Group, Question, Survey, Verdict, Who};
use crate::model::{Dag, DagAbility, DagId, Edit};
use crate::review::{Headcount, Review, gains_by_other_ways, moves, role_names};
use crate::text::words::{count, list, some_of};
use crate::workspace::Workspace;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Each search for a fix builds several engines.
const MOST_ROLES_WITH_FIXES: usize = 10;
const MOST_GAINS: usize = 3;

#[derive(Clone, Debug)]
pub struct UpgradeChecklist {
    /// "From Airflow 2.11.1 to 3.1.8"
    pub title: String,
    pub headcount: Headcount,
    /// What the headline leaves out, a sentence each.
    pub besides: Vec<String>,
    /// The widest gains, as sentences. Most are abilities that only the other version has.
    pub gains: Vec<String>,
    pub files: Vec<UpgradeItem>,
    pub roles: Vec<UpgradeItem>,
    pub others: Vec<UpgradeItem>,
    /// Whether DAGs that no item is about fail to import on both versions.
    has_old_failures: bool,
}

#[derive(Clone, Debug)]
pub struct UpgradeItem {
    /// A place in a file, some roles, or the kind of a finding.
    pub subject: String,
    pub problem: String,
    pub fails_to_import: bool,
    pub fix: Option<Proposal>,
    /// Whether today's version takes the fix too.
    pub is_fixable_now: bool,
    /// Of a fix of a role, which may give much more than was lost.
    pub effects: Option<FixEffects>,
}

/// The draft without its preview, and with it.
struct Sides<'a> {
    unpreviewed: Workspace,
    today: Engine,
    workspace: &'a Workspace,
    previewed: &'a Engine,
}

impl UpgradeChecklist {
    /// `previewed` is the engine of the draft. The draft's other edits count as done on both sides.
    pub fn new(workspace: &Workspace, previewed: &Engine) -> Self {
        let unpreviewed = workspace.revert(|edit| matches!(edit, Edit::Version { .. }));
        let today = Engine::new(unpreviewed.draft().environment.clone());
        let sides = Sides { unpreviewed, today, workspace, previewed };
        let review = Review::between(&sides.today, previewed);
        let (from, to) = (sides.today.environment().airflow, previewed.environment().airflow);
        let headcount = Headcount::of_what_it_has(review.diff(), &sides.today);
        let mut besides = headcount.besides();
        for gain in gains_by_other_ways(&sides.today, previewed) {
            besides.push(format!("{}.", gain.summary));
        }
        if headcount != review.headcount() {
            besides.push(format!("Abilities that Airflow {from} lacks are not counted."));
        }
        if !sides.unpreviewed.edits().is_empty() {
            besides.push("The draft's other edits count as done before the upgrade.".to_owned());
        }
        let mut checklist = Self {
            title: format!("From Airflow {from} to {to}"),
            headcount,
            besides,
            has_old_failures: false,
            gains: widest_gains(&review),
            files: Vec::new(),
            roles: Vec::new(),
            others: Vec::new(),
        };
        let mut listed_dags = FxHashSet::default();
        for finding in sides.new_findings() {
            let dag = finding.dags.first().and_then(|id| previewed.environment().dags.get(id));
            let mut item = sides.item(finding.kind.title.to_owned(), finding.message, finding.fix);
            if let (Some(location), Some(dag)) = (finding.location, dag) {
                item.subject = location.to_string();
                item.fails_to_import = fails_to_import(previewed, dag);
                listed_dags.insert(&dag.id);
                checklist.files.push(item);
            } else {
                checklist.others.push(item);
            }
        }
        for dag in previewed.environment().dags.iter() {
            if !listed_dags.contains(&dag.id)
                && let Some(item) = sides.wiped_grants(dag)
            {
                listed_dags.insert(&dag.id);
                checklist.files.push(item);
            }
        }
        let old_failures = sides.old_failures(&listed_dags);
        if !old_failures.is_empty() {
            checklist.has_old_failures = true;
            let dags = some_of(old_failures.iter(), 3);
            checklist.besides.push(format!("Failing to import on both versions: {dags}."));
        }
        checklist.roles = sides.losses_by_role(&review, &listed_dags);
        checklist
    }

    pub fn parts(&self) -> [(&'static str, &[UpgradeItem]); 3] {
        [("Files", &self.files), ("Roles", &self.roles), ("The environment", &self.others)]
    }

    /// What there is to do, in a sentence.
    pub fn lead(&self) -> String {
        let items = self.parts().into_iter().flat_map(|(_, items)| items);
        let fixable = items.clone().filter(|item| item.is_fixable_now).count();
        match items.count() {
            0 if self.headcount.losses.perhaps > 0 => {
                "Nothing that is known needs mending.".to_owned()
            }
            0 if self.has_old_failures => "Nothing more needs mending than does today.".to_owned(),
            0 => "Nothing in roles or access_control needs mending.".to_owned(),
            items => format!(
                "{} to look at, of which {fixable} can be fixed before the upgrade.",
                count(items, "thing")
            ),
        }
    }

    /// To paste into a ticket.
    pub fn to_text(&self) -> String {
        let mut sentences = vec![self.headcount.headline()];
        sentences.extend(self.besides.iter().cloned());
        sentences.extend(self.gains.iter().cloned());
        let mut text = format!("{}\n\n{}\n{}\n", self.title, sentences.join(" "), self.lead());
        for (heading, items) in self.parts().into_iter().filter(|(_, items)| !items.is_empty()) {
            let _ = writeln!(text, "\n{heading}");
            for item in items {
                let failure = if item.fails_to_import { "It fails to import. " } else { "" };
                let _ = writeln!(text, "[ ] {}: {failure}{}", item.subject, item.problem);
                if let Some(advice) = item.advice() {
                    let _ = writeln!(text, "    {advice}");
                }
                if let Some(FixEffects { gist, warnings }) = &item.effects {
                    for line in gist.iter().chain(warnings) {
                        let _ = writeln!(text, "      {line}");
                    }
                }
            }
        }
        text + "\nThis covers access only, and no other change that the DAGs' code may need.\n"
    }
}

impl UpgradeItem {
    pub fn advice(&self) -> Option<String> {
        let when = if self.is_fixable_now { "Now" } else { "With the upgrade" };
        Some(format!("{when}: {}", self.fix.as_ref()?.label))
    }
}

fn widest_gains(review: &Review) -> Vec<String> {
    let lines =
        review.gains().flat_map(|section| &section.lines).filter(|line| !line.is_only_menus());
    lines.take(MOST_GAINS).map(|line| review.sentence(line) + ".").collect()
}

fn fails_to_import(engine: &Engine, dag: &Dag) -> bool {
    engine.declared(dag).declarations.iter().any(|declaration| declaration.fault.is_some())
}

/// What the holders of the same roles lose for certain.
#[derive(Default)]
struct Losses {
    people: usize,
    deeds: BTreeSet<String>,
    first: Option<(Who, Question)>,
}

impl Sides<'_> {
    fn item(&self, subject: String, problem: String, fix: Option<Proposal>) -> UpgradeItem {
        let is_fixable_now = fix.as_ref().is_some_and(|fix| self.works_today(&fix.edits));
        UpgradeItem { subject, problem, fails_to_import: false, fix, is_fixable_now, effects: None }
    }

    /// Whether today's version takes the edits, changes by them, and still reads each `access_control`.
    fn works_today(&self, edits: &[Edit]) -> bool {
        let is_readable = |edit: &Edit| {
            let Edit::AccessControl { dag, value } = edit else { return true };
            self.today.environment().dags.get(dag).is_some_and(|dag| {
                !fails_to_import(&self.today, &Dag { access_control: value.clone(), ..dag.clone() })
            })
        };
        let changes = |edited: Workspace| edited.edits() != self.unpreviewed.edits();
        edits.iter().all(is_readable) && self.unpreviewed.edit(edits.to_vec()).is_ok_and(changes)
    }

    /// The errors and warnings that only the other version has.
    fn new_findings(&self) -> Vec<Finding> {
        let find = |engine| findings::find(&Survey::new(engine), self.workspace.current());
        let known: FxHashSet<_> = find(&self.today).into_iter().map(|finding| finding.id).collect();
        let mut found = find(self.previewed);
        found.retain(|finding| finding.severity != Severity::Note && !known.contains(&finding.id));
        found
    }

    /// The DAGs that fail to import on both versions, but for those that are listed.
    fn old_failures(&self, listed: &FxHashSet<&DagId>) -> Vec<&DagId> {
        let fails = |engine: &Engine, id: &DagId| {
            engine.environment().dags.get(id).is_some_and(|dag| fails_to_import(engine, dag))
        };
        let ids = self.previewed.environment().dags.iter().map(|dag| &dag.id);
        ids.filter(|id| !listed.contains(id) && fails(self.previewed, id) && fails(&self.today, id))
            .collect()
    }

    /// The upgrade syncs every DAG, which takes away what was granted by hand.
    fn wiped_grants(&self, dag: &Dag) -> Option<UpgradeItem> {
        let had = self.today.environment().grants.get(&dag.id)?;
        let has = self.previewed.environment().grants_on(&dag.id);
        let mut wiped = Vec::new();
        for grant in &had.roles {
            let rights = grant.rights - has.of(&grant.role).possible();
            if !rights.is_empty() {
                wiped.push((&grant.role, rights));
            }
        }
        if wiped.is_empty() {
            return None;
        }
        let roles = some_of(wiped.iter().map(|(role, _)| role), 3);
        let subject =
            Location::of(dag, None).map_or_else(|| dag.id.to_string(), |at| at.to_string());
        let edits = widened(self.previewed, dag, &wiped);
        let fix = Proposal {
            label: format!("Write {roles} into the access_control of {}", dag.id),
            edits,
        };
        let problem = format!("The upgrade's sync wipes what {roles} was given on {}.", dag.id);
        let item = self.item(subject, problem, Some(fix).filter(|fix| !fix.edits.is_empty()));
        Some(UpgradeItem { fails_to_import: fails_to_import(self.previewed, dag), ..item })
    }

    /// Leaves out the DAGs that are listed by file.
    fn losses_by_role(&self, review: &Review, listed: &FxHashSet<&DagId>) -> Vec<UpgradeItem> {
        let mut by_roles = BTreeMap::<_, Losses>::new();
        for (group, someone) in review.reached() {
            let lost = lost_by(group, review.diff(), listed);
            let Some((_, first)) = lost.first() else { continue };
            let losses = by_roles.entry(self.telling_roles(someone)).or_default();
            losses.people += group.people.len();
            losses.first.get_or_insert_with(|| (someone.clone(), first.clone()));
            losses.deeds.extend(lost.into_iter().map(|(deed, _)| deed));
        }
        let mut items = Vec::new();
        for (roles, Losses { people, deeds, first }) in by_roles {
            let problem =
                format!("{} can no longer {}.", count(people, "person"), some_of(deeds.iter(), 4));
            let asked = first.filter(|_| items.len() < MOST_ROLES_WITH_FIXES);
            let offer = asked.and_then(|(who, question)| self.fix(&who, &question));
            let effects =
                offer.as_ref().map(|it| FixEffects::of(it, self.workspace, self.previewed));
            let item = self.item(roles, problem, offer.map(|offer| offer.fix));
            items.push(UpgradeItem { effects, ..item });
        }
        items
    }

    /// Their roles, without the folders' unless they have no others: teams then share one item.
    fn telling_roles(&self, who: &Who) -> String {
        let mut roles = role_names(&self.today, who);
        let folders = self.today.environment().folders();
        if roles.iter().any(|role| !folders.contains(role)) {
            roles.retain(|role| !folders.contains(role));
        }
        list(roles, "and")
    }

    /// The smallest change of a role's permissions that gives it back, if possible one for today.
    fn fix(&self, who: &Who, question: &Question) -> Option<Offer> {
        let is_of_a_role =
            |edit: &Edit| matches!(edit, Edit::Permission { .. } | Edit::DagGrant { .. });
        let trials = fixes::trials(self.workspace, self.previewed, who, question);
        let offers = fixes::best(
            trials.map(|offer| offer.filter(|offer| offer.fix.edits.iter().all(is_of_a_role))),
        );
        let for_today = offers.iter().find(|offer| self.works_today(&offer.fix.edits));
        for_today.or(offers.first()).cloned()
    }
}

/// Each certain loss in words, with one question that shows it.
fn lost_by(group: &Group, diff: &Diff, listed: &FxHashSet<&DagId>) -> Vec<(String, Question)> {
    let is_lost = |before, after| moves(before, after, false) == Verdict::Allow;
    let mut lost = Vec::new();
    for change in group.features.iter() {
        if is_lost(change.before, change.after) && !matches!(change.feature, Feature::Menu(_)) {
            lost.push((change.feature.verb(), Question::Feature(change.feature.clone())));
        }
    }
    for change in group.dags.iter() {
        let Some(dag) = diff.dags(&change.dags).find(|dag| !listed.contains(dag)) else { continue };
        for ability in DagAbility::ALL {
            if is_lost(change.before.of(ability), change.after.of(ability)) {
                lost.push((
                    format!("{} some DAGs", ability.verb()),
                    Question::Dag(ability, dag.clone()),
                ));
            }
        }
    }
    lost
}
