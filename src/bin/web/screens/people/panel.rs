//! One person: their roles, their sign-in and their IAM access.

use super::dialogs;
use crate::router::use_router;
use crate::store::{Store, use_store};
use crate::widgets::{
    Button, Chip, Icon, IconButton, Kind, LinkButton, Notice, Picker, Section, SidePanel, badge,
    opens,
};
use leptos::prelude::*;
use rolecall::change;
use rolecall::model::{Email, Text};
use rolecall::present::{
    choices::{self, role_route},
    people::{self, Entry, HeldRole, Row, groups::Memberships},
    route::{Param, Place},
};
use rolecall::text::label::Tone;

/// `name` is an address, a username or a numeric id. Anyone may be asked about, known or not.
pub fn of(name: String) -> AnyView {
    let (store, router) = (use_store(), use_router());
    let known = store.shown.get_untracked().find_person(&name).map(|person| person.email.clone());
    let email = known.unwrap_or_else(|| name.into());
    let (title, view_as) = (email.to_string(), Place::ViewAs.with(Param::Person, &email).href());
    let person = Person { store, email: StoredValue::new(email) };
    view! {
        <SidePanel title on_close=move || router.set(Param::Person, "")>
            <div class="row">
                <span class="grow muted">{move || person.row().name}</span>
                <LinkButton href=view_as icon=Icon::Eye>"View as them"</LinkButton>
            </div>
            <Section title="Roles">
                {move || person.roles()}
                <Picker
                    label="Give them a role"
                    choices=move || choices::roles(&store.draft.get())
                    on_pick=move |role: String| person.set_role(&role, true)
                />
            </Section>
            {move || person.groups()}
            <Section title="Sign-in">{move || person.sign_in()}</Section>
            <Section title="IAM">{move || person.iam()}</Section>
        </SidePanel>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Person {
    store: Store,
    email: StoredValue<Email>,
}

impl Person {
    fn row(self) -> Row {
        Row::new(&self.store.shown.get(), &self.store.current.get(), &self.email.read_value())
    }

    fn set_role(self, role: &str, held: bool) {
        super::set_role(self.store, &[self.email.get_value()], role, held);
    }

    fn roles(self) -> AnyView {
        let chip = |HeldRole { role, text, tone }| {
            let href = role_route(&role).href();
            view! { <Chip text tone href on_remove=move || self.set_role(&role, false) /> }
        };
        let roles = self.row().roles;
        let none = roles.is_empty().then_some("They have no role.");
        view! { <div class="wrap">{roles.into_iter().map(chip).collect_view()}</div> <p class="muted">{none}</p> }.into_any()
    }

    fn groups(self) -> Option<AnyView> {
        let memberships = Memberships::new(&self.store.shown.get());
        let chip = |group: &Text| view! { <Chip text=group.to_string() href=Place::People.with(Param::Group, group).href() /> };
        let chips: Vec<_> = memberships.of(&self.email.read_value()).iter().map(chip).collect();
        (!chips.is_empty()).then(|| {
            view! { <Section title="Groups"><div class="wrap">{chips}</div></Section> }.into_any()
        })
    }

    fn sign_in(self) -> AnyView {
        let Row { sign_in, sign_in_story, is_active, .. } = self.row();
        let email = self.email.get_value();
        let engine = self.store.shown.get();
        let last_active = people::has_activity(&engine)
            .then(|| format!("Last active: {}", people::last_active(&engine, &email)));
        let activates = is_active == Some(false);
        let toggle = move |_| {
            self.store.propose(|draft| {
                change::people::set_active(draft, &[self.email.get_value()], activates)
            })
        };
        let remove = opens(move |on_close| dialogs::remove(vec![email.clone()], || (), on_close));
        view! {
            <div>{badge(sign_in)}</div>
            <p>{sign_in_story}</p>
            {last_active.map(|text| view! { <p class="muted">{text}</p> })}
            <div class="row">
                <Button on:click=toggle>{if activates { "Reactivate" } else { "Deactivate" }}</Button>
                <Button kind=Kind::Danger disabled=is_active.is_none() on:click=remove>"Delete the record…"</Button>
            </div>
        }
        .into_any()
    }

    fn iam(self) -> AnyView {
        let (store, engine, email) = (self.store, self.store.shown.get(), self.email.get_value());
        let entry = |Entry { text, revoke }| {
            let revoke = revoke.map(|proposal| {
                let on_click = move |_| store.propose(|_| proposal.clone());
                view! { <IconButton icon=Icon::Trash label="Remove this binding" on:click=on_click /> }
            });
            view! { <div class="row"><p class="grow">{text}</p> {revoke}</div> }
        };
        let entries = people::entries(&engine, &email);
        let detours = people::detours(&engine, &email)
            .map(|text| view! { <Notice tone=Tone::Warn>{text}</Notice> });
        let let_in = entries.is_empty().then(|| {
            let grant = move |_| store.propose(|_| change::people::grant_entry(&email));
            view! {
                <p>"No binding lets them open Airflow."</p>
                <div><Button on:click=grant>"Grant " {change::people::ENTRY_ROLE}</Button></div>
            }
        });
        view! { <div>{badge(self.row().iam)}</div> {entries.into_iter().map(entry).collect_view()} {let_in} {detours} }.into_any()
    }
}
