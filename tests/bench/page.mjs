// Times the release page in Chromium: screens, edits, scrolling, memory and the first download.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { SCRATCH, SHAPES, changed, estate, writeWorkspace } from "./estate.mjs";
import { median, printTable, timedClick, withPage } from "./harness.mjs";

const RUNS = 5;
const SCREENS = [
  "Overview", "View as", "Who can", "People", "Roles", "DAGs", "Matrix", "Findings", "Access review", "Changes", "Settings",
];

const link = (page, name) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name });

/** Makes an edit and undoes it, several times. It is done when the top bar has the new count. */
async function edit(page, screen, control) {
  await page.evaluate((hash) => (location.hash = hash), screen);
  const times = [];
  while (times.length < RUNS) {
    times.push(await timedClick(control, ".top-bar"));
    await page.getByRole("banner").getByRole("button", { name: "Undo" }).click();
  }
  return median(times);
}

/** Each screen's first opening. */
async function screens(page) {
  await page.evaluate(() => (location.hash = "/import"));
  const times = [];
  for (const name of SCREENS) {
    times.push([name, await timedClick(link(page, name), name === "Overview" ? ".overview" : ".page h1")]);
  }
  return Object.fromEntries(times);
}

/** After an edit that lets everyone do things to every DAG by other ways than the buttons. */
async function otherWays(page) {
  await page.evaluate(() => (location.hash = "/roles?role=UserNoDags"));
  await page.getByRole("checkbox", { name: "can_edit on DAGs" }).click();
  return timedClick(link(page, "Changes"), ".page h1");
}

/** From the click to the download. A worker makes the file. */
async function download(page, name) {
  await link(page, "Access review").click();
  const button = page.getByRole("button", { name });
  await button.waitFor();
  const start = performance.now();
  await Promise.all([page.waitForEvent("download", { timeout: 120_000 }), button.dispatchEvent("click")]);
  return performance.now() - start;
}

/** Opens a second workspace, and compares it with the first. */
async function compare(page, workspace) {
  await link(page, "Settings").click();
  await page.getByRole("banner").locator("[type=file]").setInputFiles(join(SCRATCH, workspace));
  await page.locator(".running-count").waitFor({ state: "hidden" });
  await page.getByText("Saved in this browser").waitFor();
  return timedClick(link(page, "Compare"), ".compared");
}

/** Frames a second while scrolling 40 px a frame, down and across. */
async function scrolling(page, screen, selector) {
  await page.evaluate((hash) => (location.hash = hash), screen);
  return page.locator(selector).first().evaluate(async (scroller) => {
    const frame = () => new Promise(requestAnimationFrame);
    await new Promise((idle) => setTimeout(idle, 700));
    const start = await frame();
    let end = start;
    for (let count = 0; count < 120; count += 1) {
      scroller.scrollBy(40, 40);
      end = await frame();
    }
    return Math.round(120_000 / (end - start));
  });
}

/** The page's process, as Linux counts the memory that it shares with no other. */
async function megabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const own = ({ id }) => /^Anonymous:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1] * 1.024e-3;
  return process.platform === "linux" ? Math.max(...processInfo.filter(({ type }) => type === "renderer").map(own)) : "";
}

async function collected(page) {
  await page.requestGC();
  await page.waitForTimeout(3000);
}

async function measure(page, browser, shape, size) {
  const environment = estate(shape, size);
  const { email, roles } = environment.users.find((user) => user.roles[0] === "UserNoDags");
  const workspace = writeWorkspace(`${shape}-${size}`, environment);
  const other = writeWorkspace(`${shape}-${size}-other`, changed(environment));
  await page.goto(`?open=${workspace}`);
  await page.locator(".page h1").waitFor();
  const opened = await page.evaluate(() => performance.now());
  const person = [`/people?person=${email}`, page.getByRole("button", { name: `Remove ${roles[1]}` })];
  const dag = ["/dags?dag=dag_000001", page.getByRole("button", { name: "Remove the DAG" })];
  const everyone = ["/roles?role=UserNoDags", page.getByRole("checkbox", { name: "can_delete on DAGs" })];
  const figures = {
    "Load the page and the workspace": opened,
    "Edit: take a role from a person": await edit(page, ...person),
    "Edit: remove a DAG": await edit(page, ...dag),
    "Edit: a permission of everyone's role": await edit(page, ...everyone),
  };
  await page.evaluate((hash) => (location.hash = hash), person[0]);
  figures["An edit, and all findings"] = await timedClick(person[1], ".page h1", "/findings");
  await page.evaluate((hash) => (location.hash = hash), `/view-as?person=${email}&show=all`);
  const denial = page.getByRole("link", { name: /^trigger .*: denied/ }).first();
  figures["Why, with its smallest fixes"] = await timedClick(denial, ".screen");
  await page.evaluate((hash) => (location.hash = hash), everyone[0]);
  await everyone[1].click();
  for (const [name, ms] of Object.entries(await screens(page))) figures[`Open ${name}`] = ms;
  return {
    ...figures,
    "Scroll the matrix (frames a second)": await scrolling(page, "/matrix?by=dags", ".matrix"),
    "Scroll People (frames a second)": await scrolling(page, "/people", ".windowed-scroller"),
    "Scroll View as (frames a second)": await scrolling(page, "/view-as?show=all", ".windowed-scroller"),
    "Memory afterwards (MB)": await megabytes(browser),
    "Memory once garbage is collected (MB)": await collected(page).then(() => megabytes(browser)),
    "Open Changes, with another way to every DAG": await otherWays(page),
    "The access review's report": await download(page, "Download the report"),
    "The access review's workbook": await download(page, "Download the workbook"),
    "Open Compare": await compare(page, other),
  };
}

async function firstVisit(page) {
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  await page.goto("./", { waitUntil: "networkidle" });
  const files = await Promise.all(bodies);
  const kB = (compress) => Math.round(files.reduce((sum, file) => sum + compress(file).length, 0) / 1000);
  const [gzip, brotli] = [kB((file) => gzipSync(file, { level: 9 })), kB(brotliCompressSync)];
  console.log(`First visit: ${gzip} kB gzipped, or ${brotli} kB with brotli, in ${files.length} files\n`);
}

await withPage(firstVisit);
const cases = [["teams", 500], ["teams", 1000], ...Object.keys(SHAPES).map((shape) => [shape, 10_000])];
const columns = [];
for (const [shape, size] of cases.filter(([name, many]) => `${name}-${many}`.includes(process.argv[2] ?? ""))) {
  const heading = SHAPES[shape].label + (size < 10_000 ? `, ${size.toLocaleString("en")}` : "");
  columns.push([heading, await withPage((page, browser) => measure(page, browser, shape, size))]);
}
printTable("Milliseconds", columns);
