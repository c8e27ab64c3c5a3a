//! Each spreadsheet's columns as they were read, for the user to correct.

use super::session::Session;
use crate::browser;
use crate::widgets::{Button, Card, Select};
use leptos::{html, prelude::*};
use rolecall::import::{Column, ColumnChoice, ImportReport, Meaning, SheetReading, TabChoice};
use rolecall::present::import::meanings;
use rolecall::text::query::Choice;
use rolecall::text::words::{capitalized, count};

/// A sheet may have a column for each of a thousand roles. Those in question always show.
const FIRST_COLUMNS: usize = 12;
const MORE_COLUMNS: usize = 100;

pub fn view(session: Session, report: &ImportReport) -> AnyView {
    let tabs = report.workbooks.iter().map(|workbook| tab_picker(session, workbook));
    let sheets = report.sheets.iter().map(|sheet| columns(session, sheet.clone()));
    tabs.chain(sheets).collect::<Vec<_>>().into_any()
}

fn tab_picker(session: Session, workbook: &TabChoice) -> AnyView {
    let mut choices: Vec<_> = workbook.tabs.iter().map(|tab| Choice::new(tab, "")).collect();
    if workbook.chosen.is_none() {
        choices.insert(0, Choice { label: "Choose…".into(), ..Choice::new("", "") });
    }
    let value = workbook.chosen.clone().unwrap_or_default();
    let on_change = move |tab| session.pending.write().sheets.tab = Some(tab);
    view! {
        <Card title=format!("Tabs of {}", workbook.file) lead="Several of them list people.">
            <div class="import-release"><Select label="Read the tab" choices value on_change /></div>
        </Card>
    }
    .into_any()
}

fn columns(session: Session, sheet: SheetReading) -> AnyView {
    let title = format!("Columns of {}", sheet.file);
    let lead = if sheet.questions().next().is_some() {
        "Say what the marked columns hold. Rolecall does not guess who gets a role."
    } else {
        "The sheet sets the roles of the people in it, and removes nobody."
    };
    let shown = RwSignal::new(FIRST_COLUMNS);
    let rows = move || {
        let is_shown =
            |(at, column): &(usize, &Column)| *at < shown.get() || column.meaning.is_err();
        let columns = sheet.columns.iter().enumerate().filter(is_shown);
        let rows: Vec<_> = columns.map(|(_, column)| row(session, &sheet.file, column)).collect();
        let hidden = sheet.columns.len() - rows.len();
        let more = (hidden > 0).then(|| {
            let label = format!("Show more ({} left)", count(hidden, "column"));
            view! { <div class="row"><Button on:click=move |_| *shown.write() += MORE_COLUMNS>{label}</Button></div> }.into_any()
        });
        view! { <div class="import-sheet">{rows}</div> {more} }.into_any()
    };
    view! { <Card title lead>{rows}</Card> }.into_any()
}

fn row(session: Session, file: &str, column: &Column) -> AnyView {
    let (file, heading) = (file.to_owned(), column.heading.clone());
    // A correction reads the files again and draws the columns anew, which would lose the focus.
    let was_corrected = session
        .pending
        .read_untracked()
        .sheets
        .columns
        .last()
        .is_some_and(|last| last.file.as_ref() == Some(&file) && last.column == heading);
    let group = NodeRef::<html::Div>::new();
    group.on_load(move |group| {
        if was_corrected && let Ok(Some(select)) = group.query_selector("select") {
            browser::focus(&select);
        }
    });
    let on_change = move |id: String| {
        if let Some(meaning) = Meaning::from_id(&id) {
            let choice =
                ColumnChoice { file: Some(file.clone()), column: heading.clone(), meaning };
            session.pending.write().sheets.columns.push(choice);
        }
    };
    let value = column.meaning.as_ref().map_or("", |meaning| meaning.id()).to_owned();
    let question = column.meaning.as_ref().err().map(|it| format!("{}.", capitalized(&it.why)));
    let examples = match column.examples.join(" · ") {
        examples if examples.is_empty() => "Empty".to_owned(),
        examples => examples,
    };
    let (heading, choices) = (column.heading.clone(), meanings(column));
    view! {
        <div node_ref=group role="group" aria-label=heading.clone() class:open=question.is_some()>
            <strong class="truncate">{heading.clone()}</strong>
            <p class="muted truncate">{examples}</p>
            <Select label="Read as" choices value on_change compact=true />
            <p class="import-question">{question.clone()}</p>
        </div>
    }
    .into_any()
}
