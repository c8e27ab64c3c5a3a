//! The access review: its two files, and the way back for the workbook.

use super::import::worker::{self, Answer, ImportJob, Job, NamedBlob, News, Running};
use crate::browser;
use crate::store::{Store, use_store};
use crate::widgets::{Badge, Button, Card, FileInput, Icon, Kind, Page};
use leptos::{prelude::*, task::spawn_local};
use rolecall::change::revocations;
use rolecall::export::report::FILES;
use rolecall::present::report::{Progress, returned};
use rolecall::present::route::Place;
use rolecall::text::label::Tone;
use web_sys::File;

/// One job at a time, which ends when the screen closes.
#[derive(Clone, Copy)]
struct Work {
    store: Store,
    running: StoredValue<Option<Running>, LocalStorage>,
    is_busy: RwSignal<bool>,
}

impl Work {
    fn start(self, job: &Job, files: Vec<NamedBlob>) {
        let started = worker::start(job, files, move |news| {
            let result = match news {
                News::Progress { .. } => return,
                News::Done(answer) => self.take(answer),
                News::Failed(failure) => Err(failure.to_string()),
            };
            self.is_busy.set(false);
            self.store.report(result);
        });
        self.is_busy.set(started.is_ok());
        match started {
            Ok(running) => self.running.set_value(Some(running)),
            Err(failure) => self.store.report(Err(failure.to_string())),
        }
    }

    fn take(self, answer: Answer) -> Result<(), String> {
        let [report_name, workbook_name] = FILES;
        match answer {
            Answer::Report(page) => browser::download(report_name, &page?),
            Answer::Workbook(bytes) => browser::download_bytes(workbook_name, &bytes?),
            Answer::Policy(_) => {}
            Answer::Import { report, workspace } => {
                let label = returned(&report, workspace.err())?;
                let drafted = revocations::draft(&self.store.peek(), &report.revoked);
                self.store.commit(label, drafted.map_err(|error| error.to_string())?);
            }
        }
        Ok(())
    }

    fn report(self, earlier: Option<String>) {
        self.start(&Job::Report { workspace: self.store.peek().to_json(), earlier }, Vec::new());
    }
}

pub fn screen() -> AnyView {
    let store = use_store();
    let work = Work { store, running: StoredValue::new_local(None), is_busy: RwSignal::new(false) };
    let compare = move |files: Vec<File>| {
        spawn_local(async move {
            if let Some(file) = files.first() {
                work.report(Some(browser::read_text(file).await.unwrap_or_default()));
            }
        });
    };
    let make_workbook =
        move |_| work.start(&Job::Workbook { workspace: store.peek().to_json() }, Vec::new());
    let bring_back = move |files: Vec<File>| {
        let named =
            files.into_iter().map(|file| NamedBlob { path: file.name(), blob: file.into() });
        let job = ImportJob { base: Some(store.peek().to_json()), ..ImportJob::default() };
        work.start(&Job::Import(job), named.collect());
    };
    view! {
        <Page title="Access review" lead="Of the environment as it is today. The draft is not part of it.">
            <div class="stack review-steps">
                <Card title="1. The report" lead="One printable page for the auditor: privileged access, findings, expectations, and what it all rests on.">
                    <div class="row wrap">
                        <Button kind=Kind::Primary icon=Icon::Download disabled=work.is_busy on:click=move |_| work.report(None)>"Download the report"</Button>
                        <FileInput label="With changes since an earlier workspace…" on_files=compare />
                    </div>
                </Card>
                <Card title="2. The workbook" lead="A sheet for each team, and a row for each person. Team leads write Keep or Revoke.">
                    <div class="row wrap">
                        <Button icon=Icon::Download disabled=work.is_busy on:click=make_workbook>"Download the workbook"</Button>
                    </div>
                </Card>
                <Card title="3. The decisions" lead="Revocations go into the draft, and the next report says which were carried out.">
                    <div class="row wrap"><FileInput label="Open filled-in workbooks…" multiple=true on_files=bring_back /></div>
                    {move || progress(store)}
                </Card>
            </div>
        </Page>
    }
    .into_any()
}

fn progress(store: Store) -> Option<AnyView> {
    let Progress { summary, pending } =
        Progress::of(&store.workspace(), &store.current.get(), &store.draft.get())?;
    let row = |(what, is_drafted): (String, bool)| {
        let (tone, status) =
            if is_drafted { (Tone::Accent, "In the draft") } else { (Tone::Warn, "Still held") };
        view! { <li><span class="grow">{what}</span><Badge tone>{status}</Badge></li> }.into_any()
    };
    let to_plan = pending.iter().any(|(_, is_drafted)| *is_drafted).then(|| {
        view! { " " <a class="link" href=Place::Changes.route().href()>"Review the plan"</a> }
            .into_any()
    });
    let list = view! {
        <p>{summary}{to_plan}</p>
        <ul class="import-lines">{pending.into_iter().map(row).collect::<Vec<_>>()}</ul>
    };
    Some(list.into_any())
}
