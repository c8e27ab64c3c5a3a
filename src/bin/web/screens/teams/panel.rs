//! One team or role: its members, its readers, and who is out of step.

use super::{Shown, edit, table, try_edit};
use crate::router::use_router;
use crate::screens::settings::group_dialog;
use crate::store::use_store;
use crate::widgets::{
    Button, Chip, FormDialog, Icon, Kind, Notice, Picker, Section, SidePanel, TextField,
    WindowedList, opens,
};
use leptos::prelude::*;
use rolecall::change::teams::{self, Roster};
use rolecall::model::{MemberId, RoleName};
use rolecall::present::{
    choices::{folder_route, person_route, role_route},
    route::{Param, Place},
    teams::{Entry, Row, member_choices},
};
use rolecall::text::{label::Tone, words::count};

pub fn of_chosen_row(board: Shown) -> AnyView {
    let router = use_router();
    let chosen = router.param(Param::Team);
    let row = Memo::new(move |_| {
        let chosen = chosen.read();
        board.get().rows.iter().find(|row| *row.role == **chosen).cloned()
    });
    // The pickers must outlast a change of the lists, so that the focus stays in them.
    let rosters = Memo::new(move |_| row.get().map(|row| Row { drift: Vec::new(), ..row }));
    let panel = move || {
        let Row { role, members, readers, dags, .. } = rosters.get()?;
        let out_of_step = move || row.get().map(|row| row.drift).unwrap_or_default();
        let drift = move |at: usize| {
            let board = board.get();
            out_of_step()
                .get(at)
                .and_then(|&at| board.compiled.drift.get(at))
                .map(table::drift)
                .into_any()
        };
        let title = role.to_string();
        Some(view! {
            <SidePanel title on_close=move || router.set(Param::Team, "")>
                {links(&role, dags)}
                {roster(board, members, "Members", "Add a member")}
                {readers.map(|readers| roster(board, readers, "Readers", "Add a reader"))}
                <Section title="Out of step">
                    <WindowedList label="Out of step here" len=move || out_of_step().len() row=drift row_height=64 empty=|| view! { <p class="nobody">"Nobody"</p> } />
                </Section>
                {dags.map(|_| remove_button(role))}
            </SidePanel>
        })
    };
    panel.into_any()
}

fn links(role: &RoleName, dags: Option<usize>) -> AnyView {
    let folder = dags.map(|dags| {
        view! { <Chip text=format!("dags/{role}: {}", count(dags, "DAG")) href=folder_route(role).href() /> }
    });
    view! { <div class="wrap">{folder} <Chip text=format!("The role {role}") href=role_route(role).href() /></div> }.into_any()
}

fn remove_button(team: RoleName) -> AnyView {
    let store = use_store();
    let remove = move |_| {
        let label = format!("Removed the team {team}. Whoever holds its role keeps it");
        edit(store, label, |policy, _| teams::remove_team(policy, &team));
    };
    view! { <div><Button kind=Kind::Danger icon=Icon::Trash on:click=remove>"Remove the team"</Button></div> }.into_any()
}

fn roster(board: Shown, roster: Roster, title: &'static str, add_label: &'static str) -> AnyView {
    let store = use_store();
    let pasted = roster.clone();
    let paste = opens(move |on_close| paste_dialog(pasted.clone(), add_label, on_close));
    let roster = StoredValue::new(roster);
    let members = move || {
        let (board, engine, roster) = (board.get(), store.shown.get(), roster.get_value());
        let entries: Vec<_> = board
            .listed(&roster)
            .iter()
            .map(|member| (member, Entry::new(&engine, member)))
            .collect();
        let chips: Vec<_> =
            entries.iter().map(|(member, entry)| chip(&roster, member, entry)).collect();
        let unlisted: Vec<_> = entries
            .iter()
            .filter(|(_, entry)| entry.tone == Tone::Warn)
            .map(|(_, entry)| unlisted_notice(entry))
            .collect();
        let is_own =
            store.workspace().policy().is_some_and(|policy| roster.is_own(policy, &engine));
        view! {
            <div class="wrap">{chips}</div>
            {unlisted}
            {is_own.then(|| view! { <small>"This list is this environment's own."</small> })}
        }
    };
    let on_pick = move |text: String| {
        store.report(try_edit(store, |policy, draft| {
            teams::add_members(policy, draft, &roster.read_value(), &text)?;
            Ok(format!("Added {text} to the policy"))
        }));
    };
    view! {
        <Section title>
            {members}
            <div class="row">
                <div class="grow"><Picker label=add_label choices=move || member_choices(&store.draft.get()) on_pick free=true /></div>
                <Button on:click=paste>"Paste a list…"</Button>
            </div>
        </Section>
    }
    .into_any()
}

fn chip(roster: &Roster, member: &MemberId, entry: &Entry) -> AnyView {
    let (store, roster, member) = (use_store(), roster.clone(), member.clone());
    let route = if entry.is_group {
        Place::People.with(Param::Group, &entry.address)
    } else {
        person_route(&entry.address)
    };
    let label = format!("Removed {} from the policy", entry.text());
    let on_remove = move || {
        edit(store, label.clone(), |policy, draft| {
            teams::remove_member(policy, draft, &roster, &member)
        })
    };
    view! { <Chip text=entry.text() tone=entry.tone href=route.href() on_remove /> }.into_any()
}

fn unlisted_notice(entry: &Entry) -> AnyView {
    let group = entry.address.clone();
    let text = format!("The members of {group} are not known.");
    let list = opens(move |on_close| group_dialog(group.clone(), on_close));
    view! {
        <Notice tone=Tone::Warn><span class="grow">{text}</span> <Button on:click=list>"List them…"</Button></Notice>
    }
    .into_any()
}

fn paste_dialog(roster: Roster, title: &'static str, on_close: Callback<()>) -> AnyView {
    let (store, text) = (use_store(), RwSignal::new(String::new()));
    let on_submit = move || {
        try_edit(store, |policy, draft| {
            teams::add_members(policy, draft, &roster, &text.get())?;
            Ok("Added a list to the policy".to_owned())
        })
    };
    view! {
        <FormDialog title submit="Add" on_submit on_close>
            <TextField label="Groups and people" value=text multiline=true placeholder="group:finance@example.com" hint="As you have them." />
        </FormDialog>
    }
    .into_any()
}
