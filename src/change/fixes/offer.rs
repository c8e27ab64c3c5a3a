//! Tries candidate fixes on the draft, and keeps those that work and last.

use super::{Fix, Impact, after, distinct, grant, revoke};
use crate::catalog::Feature;
use crate::engine::{
    DagAccess, DagSet, Decision, Diff, Engine, Holding, Question, Rest, Verdict, Who,
};
use crate::model::DagAbility;
use crate::review::Review;
use crate::text::words::count;
use crate::workspace::Workspace;

const MOST_OFFERS: usize = 4;
/// Of the gains, and of the losses.
const GIST_LINES: usize = 2;
/// Connections or users weigh more than one ability on one DAG, and a menu entry no more.
const FEATURE_WEIGHT: usize = 100;
/// A permission on all DAGs also opens those that are yet to come.
const FUTURE_DAGS: usize = 100;

/// A fix that turns one answer around.
#[derive(Clone, Debug)]
pub struct Offer {
    pub fix: Fix,
    /// The answer afterwards. It is unknown where an IAM condition or the like has the last word.
    pub verdict: Verdict,
    pub preview: Impact,
    /// How much it opens and how much it closes, over all people.
    pub reach: (usize, usize),
}

impl Offer {
    /// What it changes, in a few sentences.
    pub fn gist(&self) -> Vec<String> {
        let review = &self.preview.review;
        let (mut gist, mut more) = (Vec::new(), self.preview.side_effects.len());
        for is_gain in [true, false] {
            let sections = review.sections.iter().filter(|section| section.is_gain == is_gain);
            let mut lines = sections.flat_map(|section| &section.lines);
            gist.extend(lines.by_ref().take(GIST_LINES).map(|line| review.sentence(line)));
            more += lines.count();
        }
        gist.extend((more > 0).then(|| format!("And {}", count(more, "more change"))));
        gist
    }
}

/// One item for each candidate, worked out when it is asked for, so that a page can paint between.
///
/// `draft` is the engine of the workspace's draft. An unknown answer has no candidates.
pub fn trials<'a>(
    workspace: &'a Workspace,
    draft: &'a Engine,
    who: &'a Who,
    question: &'a Question,
) -> impl Iterator<Item = Option<Offer>> + 'a {
    let decision = draft.explain(who, question);
    let candidates = match decision.verdict {
        Verdict::Deny if decision.exists => grant::candidates(draft, who, question, &decision),
        Verdict::Allow => revoke::candidates(draft, who, &decision),
        _ => Vec::new(),
    };
    let opens = decision.verdict == Verdict::Deny;
    candidates.into_iter().map(move |Fix { label, edits }| {
        let fix = Fix { label, edits: distinct(edits) };
        let after = after(workspace, &fix.edits).ok()?;
        let decision = after.explain(who, question);
        let is_met = decision.needs.iter().all(|need| need.verdict() == Verdict::Allow);
        let verdict = decision.verdict;
        let works =
            if opens { is_met && verdict != Verdict::Deny } else { verdict == Verdict::Deny };
        if !works || !lasts(&after, who, question, &decision) {
            return None;
        }
        let diff = Diff::between(draft, &after);
        let reach = (weight(&diff, true), weight(&diff, false));
        let preview = Impact::with(Review::of(diff, draft, &after), draft, &after, &fix.edits);
        Some(Offer { fix, verdict, preview, reach })
    })
}

/// The few that open least, and of those close least.
pub fn best(trials: impl IntoIterator<Item = Option<Offer>>) -> Vec<Offer> {
    let mut offers: Vec<_> = trials.into_iter().flatten().collect();
    offers.sort_by_key(|offer| (offer.reach, offer.fix.edits.len()));
    offers.dedup_by(|a, b| a.fix.edits == b.fix.edits);
    offers.truncate(MOST_OFFERS);
    offers
}

/// Whether the answer outlives the next sync of the DAGs that it rests on. The engine itself
/// refuses what a role sync would undo.
fn lasts(engine: &Engine, who: &Who, question: &Question, decision: &Decision<'_>) -> bool {
    let holders = decision.needs.iter().flat_map(|need| &need.holders);
    let granting = holders.filter_map(|holder| match &holder.holding {
        Holding::OnDag { dag, .. } => Some(dag),
        _ => None,
    });
    let (now, mut has_unread) = (engine.environment(), false);
    let mut later = now.clone();
    for dag in granting.chain(question.dag()).filter_map(|dag| now.dags.get(dag)) {
        let declared = engine.declared(dag);
        has_unread |= declared.rest != Rest::Nothing;
        later.store_grants(declared.sync(&now.grants_on(&dag.id), None));
    }
    later.grants.shares(&now.grants) || {
        let verdict = Engine::new(later).check(who, question);
        // A sync of what was not read makes every grant unknown, and nothing speaks against these.
        verdict == decision.verdict || verdict == Verdict::Unknown && has_unread
    }
}

fn weight(diff: &Diff, gains: bool) -> usize {
    let moved = |before: Verdict, after: Verdict| before != after && (after > before) == gains;
    let abilities = |before: DagAccess, after: DagAccess| {
        DagAbility::ALL.iter().filter(|&&each| moved(before.of(each), after.of(each))).count()
    };
    let dags = |set: &DagSet| match set {
        DagSet::Cell(_) => diff.count(set),
        DagSet::AllBut(_) => diff.count(set) + FUTURE_DAGS,
    };
    let weights = diff.groups.iter().map(|group| {
        let on_dags = group.dags.iter();
        let on_dags =
            on_dags.map(|change| abilities(change.before, change.after) * dags(&change.dags));
        let features = group.features.iter().filter(|change| moved(change.before, change.after));
        let features = features.map(|change| match change.feature {
            Feature::Menu(_) => 1,
            Feature::Ability(_) | Feature::Detour(_) => FEATURE_WEIGHT,
        });
        group.people.len().saturating_mul(on_dags.chain(features).sum())
    });
    weights.fold(0, usize::saturating_add)
}
