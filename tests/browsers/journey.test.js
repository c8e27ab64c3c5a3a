// The main journey, in each browser that the Playwright tests do not cover.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Key } from "selenium-webdriver";
import { FIREFOX, WEBKIT } from "./drivers.js";
import { Page } from "./page.js";
import { serve } from "./site.js";

const sample = (path) => fileURLToPath(new URL(`../imports/${path}`, import.meta.url));
const PREVIEW = `//section[@aria-label="Preview"]`;

/** Runs `steps` in a new browser, on the example. Any error in the page fails the test. */
function inBrowser({ name, start }, title, steps) {
  test(`${name}: ${title}`, { timeout: 600_000 }, async (context) => {
    const home = mkdtempSync(join(tmpdir(), "rolecall-browser-"));
    const site = await serve();
    let driver;
    context.after(async () => {
      await driver?.quit();
      site.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
    driver = await start(home);
    context.diagnostic(`${name} ${(await driver.getCapabilities()).getBrowserVersion()}`);
    await driver.manage().window().setRect({ width: 1360, height: 940 });
    await driver.get(site.url);
    const page = new Page(driver, home);
    await steps(page);
    assert.equal(await page.errors(), "");
  });
}

async function importExportsAndZip(page) {
  const exports = sample("cases/2.11.2-stored-1/input");
  await page.press("Import your own");
  await page.choose("Choose files", readdirSync(exports).map((file) => join(exports, file)));
  await page.shows("10 people", ".import-decision");
  await page.press("Import", PREVIEW);
  await page.shows("The import is in.");

  await page.choose("Choose files", [sample("collected/whole.zip")]);
  await page.shows("3 people, 9 roles, 2 DAGs", ".import-decision");
  await page.press("Import", PREVIEW);
  await page.press("See the overview");
  await page.shows("3 people and 2 DAGs");
}

async function askWhy(page) {
  await page.goTo("View as");
  await page.pick("Person", "bruno@example.com");
  await page.shows("Sees 1 of 2 DAGs");
  await page.press("trigger payroll: allowed");
  await page.shows("bruno@example.com can trigger payroll", ".side-panel");
  await page.driver.actions().sendKeys(Key.ESCAPE).perform();
  await page.eventually("Why to close", async () => (await page.text(".side-panel")) === "");
}

async function editAndUndo(page) {
  await page.goTo("DAGs");
  await page.press("payroll");
  await page.pick("Move to a folder", "dags/marketing");
  await page.shows("dags/marketing/payroll.py", ".side-panel");
  await page.press("Undo", "//header");
  await page.shows("dags/finance/payroll.py", ".side-panel");
  await page.press("Redo", "//header");
  await page.shows("dags/marketing/payroll.py", ".side-panel");

  await page.goTo("People");
  await page.press("Add people");
  await (await page.find("//dialog//textarea")).sendKeys("zoe@example.com");
  await page.press("Add", "//dialog");
  await page.shows("zoe@example.com", "[role=table]");
}

async function reloadAndExport(page) {
  await page.shows("Saved in this browser");
  await page.reload();
  await page.goTo("Changes");
  await page.shows("bruno@example.com can no longer view or trigger payroll");
  await page.press("Script", `//nav[@aria-label="Forms of the plan"]`);
  await page.shows("rolecall-plan.sh");
  await page.press("Download");
  await page.downloaded("rolecall-plan.sh", "marketing/payroll.py");

  await page.goTo("Access review");
  await page.press("Download the report");
  await page.downloaded("access-review.html", "users.json");
}

async function keepThePlace(page) {
  const offset = () => page.run(() => document.querySelector(".windowed-scroller")?.scrollTop);
  const isKept = async () => {
    await page.shows("Current", "header [aria-pressed=true]");
    await page.eventually("the scroll position", async () => (await offset()) === 300);
  };
  await page.press("Current", "//header");
  await page.goTo("DAGs");
  await page.driver.executeAsyncScript((done) => {
    const list = document.querySelector(".windowed-scroller");
    list.addEventListener("scroll", () => done());
    list.scrollTop = 300;
  });
  await page.goTo("Settings");
  await page.driver.navigate().back();
  await isKept();
  await page.reload();
  await isKept();
}

for (const browser of [FIREFOX, WEBKIT]) {
  inBrowser(browser, "exports are imported, explained and edited, and give a plan and a report", async (page) => {
    await importExportsAndZip(page);
    await askWhy(page);
    await editAndUndo(page);
    await reloadAndExport(page);
  });
  inBrowser(browser, "Back and a reload keep the side and the scroll position", keepThePlace);
}

inBrowser(WEBKIT, "a dropped folder comes without its .airflowignore, so a zip is asked for", async (page) => {
  await page.press("Import your own");
  // WebDriver cannot drag from the desktop, but it can put a folder into a file input.
  const input = await page.run(() => document.body.appendChild(Object.assign(document.createElement("input"), { type: "file" })));
  await input.sendKeys(sample("styles"));
  await page.eventually("the folder", () => page.run((from) => from.files.length, input));
  const drop = (from, onto) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(from.files[0]);
    onto.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  await page.run(drop, input, await page.find(`//div[@class="file-drop"]`));
  await page.shows("Zip the folder");
  await page.shows("0 DAGs", ".import-decision");
});
