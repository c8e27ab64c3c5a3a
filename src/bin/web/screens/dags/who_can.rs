use crate::router::use_router;
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Section, VerdictMark, WindowedList};
use leptos::prelude::*;
use rolecall::model::DagAbility;
use rolecall::present::{dags::who_can::WhoCanOnDags, route::Param};

/// Each ability with its number of people, and the people of the chosen one. `dags` gives positions.
pub fn section(title: &'static str, dags: Callback<(), Vec<usize>>) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let ability = router.param(Param::Can);
    let answers = Memo::new(move |_| {
        let ability = ability.read().parse().unwrap_or(DagAbility::View);
        Shared::new(WhoCanOnDags::new(&store.shown.get(), dags.run(()), ability))
    });
    let abilities = move || {
        let answers = answers.get();
        let button = |&(ability, ref count): &(DagAbility, String)| {
            let pressed = (ability == answers.ability).to_string();
            view! {
                <button type="button" aria-pressed=pressed on:click=move |_| router.replace(Param::Can, ability.id())>
                    {ability.label()} " " <span class="number">{count.clone()}</span>
                </button>
            }
        };
        answers.counts.iter().map(button).collect_view()
    };
    let row = move |at: usize| {
        let answers = answers.get();
        let row = answers.holders.get(at).map(|holder| {
            let href = answers.why(&store.shown.get(), holder).href();
            view! {
                <VerdictMark verdict=holder.verdict() />
                <a class="row-link truncate grow" href=href title="See why">{holder.who.to_string()}</a>
                <small>{holder.share()}</small>
            }
        });
        row.into_any()
    };
    view! {
        <Section title>
            <div class="abilities" role="group" aria-label="Ability">{abilities}</div>
            <WindowedList
                label="People who can"
                len=move || answers.get().holders.len()
                row
                row_height=30
                empty=|| view! { <p class="nobody">"Nobody"</p> }
            />
        </Section>
    }
    .into_any()
}
