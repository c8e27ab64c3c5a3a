// Imports 10,000 people and 5,000 DAG files: in the page as a zip and as a folder, and with the command line.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROLECALL, SCRATCH, estate, writeExports } from "./estate.mjs";
import { median, printTable, withPage } from "./harness.mjs";

const RUNS = 5;
const EVENTS = 200_000;

/** A file of the usual length, about 1.7 kB, with ten tasks. */
function source({ id, readers }) {
  const task = (number) => `    step_${number} = BashOperator(
        task_id="step_${number}", bash_command=f"load --table={TABLE} --part=${number}", retries=2
    )`;
  const steps = [...Array(10).keys()];
  return `"""Loads one table."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.operators.bash import BashOperator

TABLE = "${id}"
READERS = ${JSON.stringify(readers)}
DEFAULTS = {"owner": "data", "retries": 1, "retry_delay": timedelta(minutes=5)}

with DAG(
    TABLE,
    start_date=datetime(2024, 1, 1),
    default_args=DEFAULTS,
    access_control={role: {"can_read"} for role in READERS},
) as dag:
${steps.map(task).join("\n")}
    ${steps.map((number) => `step_${number}`).join(" >> ")}
`;
}

function writeInputs() {
  const { users, dags } = estate("declared", 10_000);
  const half = dags.slice(0, 5_000);
  const [folder, zip] = [writeExports("import", { users, dags: half }), join(SCRATCH, "import.zip")];
  for (const dag of half) writeFileSync(join(folder, "dags", dag.folder, `${dag.id}.py`), source(dag));
  execFileSync("python3", ["-m", "zipfile", "-c", zip, folder]);
  return { folder, zip };
}

/** The same people and DAGs with no source, and a log in which each person works on a few DAGs. */
function writeWithLog() {
  const { users, dags } = estate("teams", 10_000);
  const folder = writeExports("logged", { users, dags: dags.slice(0, 5_000) });
  const event = (_, number) => ({
    event_log_id: number,
    when: new Date(Date.UTC(2027, 0, 1) + number * 25_000).toISOString(),
    event: ["trigger", "clear", "paused"][number % 3],
    owner: `accounts.google.com:1${String(number % users.length).padStart(20, "0")}`,
    dag_id: dags[(number + Math.floor(number / 100_000)) % 5_000].id,
  });
  const log = { event_logs: Array.from({ length: EVENTS }, event), total_entries: EVENTS };
  writeFileSync(join(folder, "event-log.json"), JSON.stringify(log));
  return { logged: folder, member: users.find(({ roles }) => roles[0] === "UserNoDags") };
}

/** In the page: the time from the next `event` until `selector` has been painted, and the longest task. */
function watch([event, selector]) {
  globalThis.measured = new Promise((resolve) => {
    const measure = ({ timeStamp }) => {
      let longest = 0;
      const note = (tasks) => (longest = Math.max(longest, ...tasks.map(({ duration }) => duration)));
      new PerformanceObserver((list) => note(list.getEntries())).observe({ type: "longtask" });
      const finish = () => {
        const took = performance.now() - timeStamp;
        // Saving follows the paint, and counts as a task.
        setTimeout(() => resolve({ took, longest }), 1500);
      };
      const look = () => (document.querySelector(selector) ? setTimeout(finish) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    };
    addEventListener(event, measure, { capture: true, once: true });
  });
}

async function timed(page, event, selector, act) {
  await page.evaluate(watch, [event, selector]);
  await act();
  return page.evaluate(() => globalThis.measured);
}

/** Each run has a new profile, so it also fetches and compiles the worker. */
async function inPage(label, path, afterwards = async () => ({})) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const figures = await withPage(async (page) => {
      await page.goto("#/import");
      const read = await timed(page, "change", ".import-decision", () => page.getByLabel(label).setInputFiles(path));
      await page.getByRole("heading", { name: /10,000 people.*5,000 DAGs/ }).waitFor();
      const accept = page.getByRole("button", { name: "Import", exact: true });
      const accepted = await timed(page, "click", ".page > .notice", () => accept.click());
      return {
        "To the preview": read.took,
        "Accepting it": accepted.took,
        "Longest task of the page": Math.max(read.longest, accepted.longest),
        ...(await afterwards(page)),
      };
    });
    runs.push(figures);
  }
  return Object.fromEntries(Object.keys(runs[0]).map((row) => [row, median(runs.map((figures) => figures[row]))]));
}

/** Takes a team's role from someone, until the top bar has the new count. */
async function editOf({ email, roles }, page) {
  await page.evaluate((hash) => (location.hash = hash), `/people?person=${email}`);
  const remove = page.getByRole("button", { name: `Remove ${roles[1]}` });
  await remove.waitFor();
  await page.waitForTimeout(2000);
  const took = await remove.evaluate(async (button) => {
    const bar = document.querySelector(".top-bar");
    const [before, start] = [bar.textContent, performance.now()];
    button.click();
    do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    while (bar.textContent === before && performance.now() - start < 60_000);
    return performance.now() - start;
  });
  return { "An edit, to the repaint": took };
}

function onCommandLine(path) {
  const output = join(SCRATCH, "imported.json");
  const times = Array.from({ length: RUNS }, () => {
    rmSync(output, { force: true });
    const start = performance.now();
    execFileSync(ROLECALL, ["import", path, "-o", output], { stdio: "pipe" });
    return performance.now() - start;
  });
  return { "`rolecall import`": median(times) };
}

const { folder, zip } = writeInputs();
printTable("10,000 people and 5,000 DAG files (ms)", [
  ["A zip", { ...(await inPage("Choose files", zip)), ...onCommandLine(zip) }],
  ["A folder", { ...(await inPage("Choose a folder", folder)), ...onCommandLine(folder) }],
]);

const { logged, member } = writeWithLog();
printTable("The same with 200,000 events, and no DAG source (ms)", [
  ["A folder", { ...(await inPage("Choose a folder", logged, (page) => editOf(member, page))), ...onCommandLine(logged) }],
]);
