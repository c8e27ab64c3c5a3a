//! Tries candidate fixes on the draft, and keeps those that work and last.

use super::{Impact, after, grant, revoke, weight};
use crate::change::{Proposal, distinct};
use crate::engine::{Decision, Diff, Engine, Holding, Question, Rest, Verdict, Who};
use crate::review::Review;
use crate::text::words::count;
use crate::workspace::Workspace;
use std::cmp::Reverse;

const MOST_OFFERS: usize = 4;
/// Of the gains, and of the losses.
const GIST_LINES: usize = 2;

/// A fix that turns one answer around.
#[derive(Clone, Debug)]
pub struct Offer {
    pub fix: Proposal,
    /// The answer afterwards. It is unknown where an IAM condition or the like has the last word.
    pub verdict: Verdict,
    pub impact: Impact,
    pub reach: Reach,
}

/// How much a fix changes, over all people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    opens: usize,
    closes: usize,
}

impl Offer {
    /// What it changes in a few sentences, the largest effect first.
    pub fn gist(&self) -> Vec<String> {
        let review = &self.impact.review;
        let (mut shown, mut more) = (Vec::new(), self.impact.side_effects.len());
        for is_gain in [true, false] {
            let sections = review.sections.iter().filter(|section| section.is_gain == is_gain);
            let mut lines: Vec<_> = sections.flat_map(|section| &section.lines).collect();
            lines.sort_by_cached_key(|line| Reverse(weight::of_line(review, line)));
            more += lines.len().saturating_sub(GIST_LINES);
            shown.extend(lines.into_iter().take(GIST_LINES));
        }
        shown.sort_by_cached_key(|line| Reverse(weight::of_line(review, line)));
        let sentence = |line| review.sentence(&weight::weightiest_first(line));
        let mut gist: Vec<_> = shown.into_iter().map(sentence).collect();
        if more > 0 {
            gist.push(format!("And {}", count(more, "more change")));
        }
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
    candidates.into_iter().map(move |Proposal { label, edits }| {
        let fix = Proposal { label, edits: distinct(edits) };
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
        let reach =
            Reach { opens: weight::of_diff(&diff, true), closes: weight::of_diff(&diff, false) };
        let impact = Impact::with(Review::of(diff, draft, &after), draft, &after, &fix.edits);
        Some(Offer { fix, verdict, impact, reach })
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
    if later.grants.shares(&now.grants) {
        return true;
    }
    let verdict = Engine::new(later).check(who, question);
    // A sync of what was not read makes every grant unknown, and nothing speaks against these.
    verdict == decision.verdict || verdict == Verdict::Unknown && has_unread
}
