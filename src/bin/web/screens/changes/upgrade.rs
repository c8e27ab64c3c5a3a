//! What to mend before the version that the draft previews.

use crate::screens::{findings::fix_effects, review::ReviewList};
use crate::shared::Shared;
use crate::store::{Store, use_store};
use crate::widgets::{Badge, Button, Card, CopyButton, Kind, Notice};
use leptos::prelude::*;
use rolecall::present::workspace::{UpgradeChecklist, UpgradeItem};
use rolecall::review::Review;
use rolecall::text::{label::Tone, words::count};

const MOST_ITEMS: usize = 50;

pub fn checklist() -> AnyView {
    let store = use_store();
    let previewed = store.draft.get();
    let checklist = UpgradeChecklist::new(&store.peek(), &previewed);
    let (text, headcount) = (checklist.to_text(), checklist.headcount);
    let share = move || view! { <CopyButton text=text.clone() label="Copy the summary" kind=Kind::Plain /> };
    let part = |(heading, items): (&'static str, &[UpgradeItem])| {
        let hidden = items.len().saturating_sub(MOST_ITEMS);
        let more = (hidden > 0).then(|| format!("The summary has {}.", count(hidden, "more item")));
        let items: Vec<_> =
            items.iter().take(MOST_ITEMS).map(|each| item(store, each.clone())).collect();
        (!items.is_empty())
            .then(|| view! { <h3>{heading}</h3> {items} <p class="muted">{more}</p> }.into_any())
    };
    let (besides, gains) = (checklist.besides.join(" "), checklist.gains.join(" "));
    let parts: Vec<_> = checklist.parts().into_iter().map(part).collect();
    let review =
        Shared::new(Review::of((*store.diff.get()).clone(), &store.current.get(), &previewed));
    view! {
        <Card title=checklist.title.clone() lead=checklist.lead() actions=share>
            <p><strong>{headcount.headline()}</strong> " " {besides}</p>
            <p class="muted">{gains}</p>
            {parts}
            <Notice>"This covers access only, and no other change that the DAGs' code may need. Fixes stay in the draft: end the preview to get their plan."</Notice>
            <details class="cause">
                <summary>"Every change, menus included"</summary>
                <ReviewList review linked=true plain=true />
            </details>
        </Card>
    }
    .into_any()
}

fn item(store: Store, item: UpgradeItem) -> AnyView {
    let advice = item.advice();
    let UpgradeItem { subject, problem, fails_to_import, fix, is_fixable_now, effects } = item;
    let label = subject.clone();
    let button = fix.filter(|_| is_fixable_now).map(|fix| {
        let apply = move |_| store.edit(format!("Applied: {}", fix.label), fix.edits.clone());
        view! { <Button on:click=apply>"Fix now"</Button> }
    });
    view! {
        <div class="reason" role="group" aria-label=label>
            <div class="grow">
                <p class="wrap">
                    <strong>{subject}</strong>
                    {fails_to_import.then(|| view! { <Badge tone=Tone::Bad>"Fails to import"</Badge> })}
                </p>
                <p>{problem}</p>
                <p class="muted">{advice}</p>
                {effects.map(fix_effects)}
            </div>
            {button}
        </div>
    }
    .into_any()
}
