//! Who gains and who loses what: a table by team if many do, and sentences that open down to the person and the DAG.

mod used;

use crate::shared::Shared;
use crate::store::{engine_for, use_store};
use crate::widgets::{Badge, Button, Icon, Kind, WindowedList};
use leptos::prelude::*;
use rolecall::engine::{Engine, Who};
use rolecall::model::Environment;
use rolecall::present::view_as::why_route;
use rolecall::review::{BeforeAndAfter, Line, Review, Section, TeamChange};
use rolecall::text::{
    label::Tone,
    words::{count, number},
};

/// How many causes are shown at first, and how many each press of the button adds.
const PAGE: usize = 8;
const MOST_TEAMS: usize = 40;

#[component]
pub fn ReviewList(
    review: Shared<Review>,
    /// Links each answer to its reasons, which is right only if the review ends at the draft.
    #[prop(optional)]
    linked: bool,
    /// Only the sentences, however large the change.
    #[prop(optional)]
    plain: bool,
) -> AnyView {
    if plain || !(review.has_log() || review.is_large()) {
        return sentences(review, linked);
    }
    let [before, after] = review.environments().each_ref().map(engine_of);
    let in_use = used::lost_in_use(&before, after.clone(), linked);
    if !review.is_large() {
        return view! { {in_use} {sentences(review, linked)} }.into_any();
    }
    let teams = team_table(review.by_team(&before, &after));
    view! {
        {in_use}
        {teams}
        <details class="cause">
            <summary>"Every change, by cause"</summary>
            {sentences(review, linked)}
        </details>
    }
    .into_any()
}

/// One of the store's engines if it is for this environment, since building one takes a while.
fn engine_of(environment: &Environment) -> Shared<Engine> {
    let store = use_store();
    engine_for(
        environment,
        [Some(&store.current.get_untracked()), Some(&store.draft.get_untracked())],
    )
}

fn team_table(teams: Vec<TeamChange>) -> AnyView {
    let hidden = teams.len().saturating_sub(MOST_TEAMS);
    let dags = |label: &'static str, change: BeforeAndAfter| {
        let (before, after) =
            (change.before.to_string(), change.after.to_string() + &change.hidden_change());
        let has_changed = change.has_changed();
        view! {
            <td class="number" data-label=label>
                <span class="muted">{has_changed.then(|| format!("{before} → "))}</span>
                <span class:changed=has_changed>{after}</span>
            </td>
        }
    };
    let row = |team: TeamChange| {
        let besides = team.besides_dags();
        view! {
            <tr>
                <th scope="row">{team.name}</th>
                <td class="number" data-label="People">{number(team.people)}</td>
                {dags("DAGs to view", team.view)}
                {dags("DAGs to trigger", team.trigger)}
                <td class="muted">{besides}</td>
            </tr>
        }
    };
    let headings = ["Team", "People", "DAGs to view", "DAGs to trigger", "Besides DAGs"];
    view! {
        <h3>"Each team, before and after"</h3>
        <table class="teams" aria-label="By team, before and after">
            <thead><tr>{headings.into_iter().map(|text| view! { <th scope="col">{text}</th> }).collect_view()}</tr></thead>
            <tbody>{teams.into_iter().take(MOST_TEAMS).map(row).collect_view()}</tbody>
        </table>
        <p class="muted">{(hidden > 0).then(|| format!("And {}.", count(hidden, "more team")))}</p>
    }
    .into_any()
}

fn sentences(review: Shared<Review>, linked: bool) -> AnyView {
    let review = StoredValue::new(review);
    let kind = move |is_gain: bool| {
        let shown = RwSignal::new(PAGE);
        let of_kind = move |section: &&Section| section.is_gain == is_gain;
        let total = review.read_value().sections.iter().filter(of_kind).count();
        let section = move |at: usize| {
            let section = review.read_value().sections.iter().filter(of_kind).nth(at)?.clone();
            Some(cause(review.get_value(), section, linked))
        };
        view! {
            <For each=move || 0..total.min(shown.get()) key=|at| *at children=section />
            <Show when=move || shown.get().lt(&total)>
                <Button kind=Kind::Quiet icon=Icon::ChevronDown on:click=move |_| *shown.write() += 4 * PAGE>
                    {move || format!("{} more", number(total.saturating_sub(shown.get())))}
                    {if is_gain { " with gains" } else { " with losses" }}
                </Button>
            </Show>
        }
    };
    view! { <div class="review">{kind(true)} {kind(false)}</div> }.into_any()
}

fn cause(review: Shared<Review>, section: Section, linked: bool) -> impl IntoView {
    let (tone, word) =
        if section.is_gain { (Tone::Accent, "+ Gain") } else { (Tone::Bad, "− Loss") };
    let lines = section.lines.into_iter().map(|line| sentence(review.clone(), line, linked));
    view! {
        <div class="cause">
            <p class="row">
                <Badge tone>{word}</Badge>
                <span class="muted">{section.cause.to_string()}</span>
            </p>
            {lines.collect_view()}
        </div>
    }
}

fn sentence(review: Shared<Review>, line: Line, linked: bool) -> impl IntoView {
    let (text, labels) = (review.sentence(&line), line.labels().join(", "));
    let opened = RwSignal::new(false);
    let line = Shared::new(line);
    view! {
        <details on:toggle=move |_| opened.set(true)>
            <summary>{text}</summary>
            <small>{labels}</small>
            {move || opened.get().then(|| details(review.clone(), line.clone(), linked))}
        </details>
    }
}

/// The people of a line, beside what it means for the one who is picked.
fn details(review: Shared<Review>, line: Shared<Line>, linked: bool) -> impl IntoView {
    let people: Vec<(Who, usize)> =
        review.people(&line).into_iter().map(|(who, dags)| (who.clone(), dags)).collect();
    let (len, people) = (people.len(), StoredValue::new(people));
    let picked = RwSignal::new(0);
    let who = move |at: usize| people.read_value().get(at).cloned();
    let answers = Memo::new(move |_| {
        let (who, _) = who(picked.get())?;
        Some(Shared::new((review.questions(&line, &who), who)))
    });
    let person = move |at| {
        let row = who(at).map(|(who, dags)| {
            view! {
                <button type="button" class="row-link truncate grow" on:click=move |_| picked.set(at)>
                    {who.to_string()}
                </button>
                <small>{(dags > 0).then(|| count(dags, "DAG"))}</small>
            }
        });
        row.into_any()
    };
    let answer = move |at: usize| {
        let link = answers.get().and_then(|answers| {
            let (questions, who) = &*answers;
            let question = questions.get(at)?;
            let label = question.dag().map_or_else(|| question.verb(), ToString::to_string);
            let href = linked.then(|| why_route(who, question).href());
            Some(view! { <a class="truncate" class:link=linked href=href>{label}</a> })
        });
        link.into_any()
    };
    view! {
        <div class="line-details">
            <WindowedList label="People" len row=person row_height=30 current=move || Some(picked.get()) />
            <WindowedList
                label="What changes for them"
                len=move || answers.get().map_or(0, |answers| answers.0.len())
                row=answer
                row_height=30
            />
        </div>
    }
}
