//! View as: a schematic of Airflow as one person gets it.

mod abilities;
mod dag_list;
mod menu_bar;
mod person;

use super::why::WhyPanel;
use crate::router::{Router, use_router};
use crate::shared::Shared;
use crate::store::use_store;
use crate::widgets::{Page, Picker, Select, Tabs};
use leptos::prelude::*;
use rolecall::engine::{Engine, Question, Who};
use rolecall::present::{
    route::{Param, Route},
    view_as::{self, Surface},
};

/// Whose view it is, and what is asked about it.
#[derive(Clone, Copy)]
struct Subject {
    who: Memo<Who>,
    /// The shown engine, or one in which a scenario has come true.
    engine: Memo<Shared<Engine>>,
    is_scenario: Memo<bool>,
    /// The address without its question, so that asking another redraws nothing.
    screen: Memo<Route>,
    /// The DAG and the id of the question whose reasons are open.
    asked: Memo<[String; 2]>,
}

impl Subject {
    fn new(router: Router) -> Self {
        let shown = use_store().shown;
        let [person, played, dag, can] =
            [Param::Person, Param::Scenario, Param::Dag, Param::Can].map(|name| router.param(name));
        let who = Memo::new(move |_| view_as::subject(&shown.get(), &person.get()));
        let scenario =
            Memo::new(move |_| view_as::scenario(&shown.get(), &who.get(), &played.get()));
        let engine = Memo::new(move |_| match scenario.get() {
            Some(scenario) => Shared::new(shown.get().playing(scenario, &who.get())),
            None => shown.get(),
        });
        let screen = Memo::new(move |_| {
            Route::parse(&router.href_with(Param::Person, who.get().id()))
                .with(Param::Dag, "")
                .with(Param::Can, "")
        });
        Self {
            who,
            engine,
            screen,
            is_scenario: Memo::new(move |_| scenario.read().is_some()),
            asked: Memo::new(move |_| [dag.get(), can.get()]),
        }
    }

    fn href(self, question: &Question) -> String {
        view_as::asking(self.screen.get(), &self.who.get(), question).href()
    }

    /// The `aria-current` of a link to this question.
    fn current(self, question: &Question) -> impl Fn() -> Option<&'static str> + use<> {
        let own = [question.dag().map(ToString::to_string).unwrap_or_default(), question.id()];
        move || (*self.asked.read() == own).then_some("true")
    }
}

#[component]
pub fn ViewAs() -> impl IntoView {
    let (router, shown) = (use_router(), use_store().shown);
    let subject = Subject::new(router);
    let Subject { who, engine, is_scenario, .. } = subject;
    let (tab, played) = (router.param(Param::Tab), router.param(Param::Scenario));
    let scenarios = Memo::new(move |_| view_as::scenarios(&shown.get(), &who.get()));
    let actions = move || {
        // A scenario is about one person, so it does not carry over to the next.
        let pick = move |id: String| {
            router.go(router.here().with(Param::Person, &id).with(Param::Scenario, ""));
        };
        view! {
            <Picker
                label="Person"
                value=Signal::derive(move || who.get().to_string())
                choices=move || view_as::subjects(&shown.get())
                on_pick=pick
            />
        }
    };
    let scenario = move || {
        view! {
            <Select
                label="Sign-in scenario"
                compact=true
                choices=scenarios.get()
                value=played
                on_change=move |id: String| router.set(Param::Scenario, &id)
            />
        }
    };
    let body = move || match tab.get().as_str() {
        "console" => view! { <dag_list::DagList subject surface=Surface::Console /> }.into_any(),
        "other" => view! { <abilities::OtherAbilities subject /> }.into_any(),
        _ => view! {
            <dag_list::DagList subject surface=Surface::Airflow />
        }
        .into_any(),
    };
    let tabs = vec![("", "Airflow UI"), ("console", "Cloud console"), ("other", "Other abilities")];
    view! {
        <Page
            title="View as"
            lead="Airflow as one person gets it. Pick any mark to see why."
            actions=move || view! { <div class="subject-picker">{actions()}</div> }
            panel=move || view! { <WhyPanel engine who imagined=is_scenario /> }
        >
            <person::Person subject />
            <Tabs label="Where" param=Param::Tab options=tabs />
            {body}
            <div class="view-as-foot">
                <person::Assumptions engine />
                <details class="assumptions scenarios" open=is_scenario.get_untracked()>
                    <summary>"What if their sign-in were different?"</summary>
                    {scenario}
                </details>
            </div>
        </Page>
    }
}
