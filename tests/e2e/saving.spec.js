// Nothing is lost: not to a reload, another tab, the browser's storage or a crash.
import { readFileSync } from "node:fs";
import { downloaded, example, expect, expectAccessible, goTo, open, pick, saved, test } from "./fixtures.js";

const ANA = "people?person=ana@example.com";
const panel = (page) => page.getByRole("complementary");
const giveRole = (page, role) => pick(page, "Give them a role", role);
const held = (page, role) => panel(page).getByRole("button", { name: `Remove + ${role}` });
const draftOf = (text) => JSON.parse(text).draft.map(({ membership }) => membership.role);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

const choose = (page, buffer) => page.getByRole("banner").locator("[type=file]").setInputFiles({ name: "w.json", mimeType: "application/json", buffer });
const switcher = (page) => page.getByTitle("Switch environment");
const environments = (page) => page.getByRole("group", { name: "Environments" });

async function switchTo(page, name) {
  await switcher(page).click();
  await environments(page).getByRole("button", { name }).click();
}

/** Opens a copy of the example as the environment `acme/us-east1/NAME`. */
async function add(page, name) {
  const workspace = example();
  Object.assign(workspace.current.address, { project: "acme", location: "us-east1", name });
  workspace.current.collected = "2027-01-04";
  await choose(page, Buffer.from(JSON.stringify(workspace)));
  await expect(switcher(page)).toContainText(name);
}

/** Puts records into the page's storage, and gives all that it then holds. */
function storage(page, records = {}) {
  return page.evaluate(async (entries) => {
    // oxlint-disable-next-line consistent-function-scoping -- it runs in the page
    const done = (request) => new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("rolecall"));
    const table = database.transaction("workspaces", "readwrite").objectStore("workspaces");
    entries.forEach(([key, value]) => table.put(value, key));
    const [keys, values] = await Promise.all([done(table.getAllKeys()), done(table.getAll())]);
    database.close();
    return Object.fromEntries(keys.map((key, at) => [key, values[at]]));
  }, Object.entries(records));
}

test("a reload loses nothing, and a later edit does not write the environment again", async ({ page }) => {
  await open(page, ANA);
  await giveRole(page, "ml");
  await saved(page);
  const marked = `${(await storage(page))["current:"]} `;
  await storage(page, { "current:": marked });
  await giveRole(page, "platform");
  await expect.poll(async () => (await storage(page))["rest:"]).toContain("platform");
  expect((await storage(page))["current:"]).toBe(marked);

  await goTo(page, "Settings");
  await press(page, "Edit names…");
  await page.getByLabel("Location").fill("asia-northeast1");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await storage(page))["current:"]).toContain("asia-northeast1");
  await page.reload();
  await expect(page.getByText("asia-northeast1", { exact: true })).toBeVisible();
  await page.goBack();
  await expect(held(page, "ml")).toBeVisible();
  await expect(held(page, "platform")).toBeVisible();
});

test("a saved file opens again, a bad one changes nothing, and everything can be erased", async ({ page }) => {
  await open(page, ANA);
  await giveRole(page, "ml");
  const file = await downloaded(page, () => press(page, "Save"));
  expect(draftOf(file)).toEqual(["ml"]);
  await saved(page);

  await press(page, "Workspace");
  await press(page, "Erase everything…");
  await Promise.all([page.waitForEvent("load"), press(page, "Erase")]);
  await expect(panel(page)).toContainText("finance");
  await expect(held(page, "ml")).toBeHidden();
  expect(await storage(page)).toEqual({});

  await choose(page, Buffer.from(file));
  await expect(held(page, "ml")).toBeVisible();
  await choose(page, Buffer.from(file.replace('"rolecall": 2', '"rolecall": 3')));
  await expect(page.getByRole("alert")).toContainText("w.json: it has format 3, from a newer Rolecall");
  await choose(page, Buffer.from(file.slice(0, 500)));
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(held(page, "ml")).toBeVisible();

  // The file got a workspace of its own, beside the example.
  await switchTo(page, /^example(?!.*edit)/);
  await expect(held(page, "ml")).toBeHidden();
  // As Windows PowerShell writes a file.
  await choose(page, Buffer.from(`\ufeff${file.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(held(page, "ml")).toBeVisible();
});

test("two tabs follow each other", async ({ page, context }) => {
  const other = await context.newPage();
  await open(page, ANA);
  await open(other, ANA);
  await giveRole(page, "ml");
  await expect(held(other, "ml")).toBeVisible();
  await giveRole(other, "platform");
  await expect(held(page, "platform")).toBeVisible();
  await expect(held(page, "ml")).toBeVisible();
});

test("a tab that missed another's change asks before it overwrites it", async ({ page, context }) => {
  const other = await context.newPage();
  await other.addInitScript(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await open(page, ANA);
  await open(other, ANA);
  await giveRole(other, "platform");
  await saved(other);
  await giveRole(page, "ml");
  await expect(page.getByRole("alert")).toContainText("Another tab saved a different workspace");
  expect((await storage(page))["rest:"]).toContain("platform");

  await press(page, "Use the other tab's");
  await expect(held(page, "platform")).toBeVisible();
  await press(page, "Undo");
  await expect(held(page, "ml")).toBeVisible();
});

test("full storage is reported, keeps the last save whole, and is tried again", async ({ page }) => {
  await open(page, ANA);
  await giveRole(page, "ml");
  await saved(page);
  const before = await storage(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.isFull = true;
    IDBObjectStore.prototype.put = function (value, key) {
      if (window.isFull && key === "stamp:") throw new DOMException("full", "QuotaExceededError");
      return put.call(this, value, key);
    };
  });
  await giveRole(page, "platform");
  await expect(page.getByRole("alert")).toContainText("Your changes are not being saved");
  expect(await storage(page)).toEqual(before);
  expect(draftOf(await downloaded(page, () => press(page, "Save to a file")))).toEqual(["ml", "platform"]);

  await page.evaluate(() => (window.isFull = false));
  await giveRole(page, "analytics");
  await saved(page);
  expect((await storage(page))["rest:"]).toContain("platform");
});

test("the page works where storage is refused, and warns before it is left", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await open(page, ANA);
  await panel(page).click();
  await giveRole(page, "ml");
  await expect(held(page, "ml")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("Your changes are not being saved");
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(warning.type()).toBe("beforeunload");
  await warning.accept();
});

test("an autosave of format 1 opens whole, and still does after an edit", async ({ page }) => {
  const { current, ...rest } = JSON.parse(readFileSync(new URL("../workspaces/format-1.json", import.meta.url)));
  const stored = async () => {
    const records = await storage(page);
    return { ...JSON.parse(records["rest:"]), current: JSON.parse(records["current:"]) };
  };
  await open(page, ANA);
  await giveRole(page, "ml");
  await saved(page);
  await storage(page, { "current:": JSON.stringify(current, null, 2), "rest:": JSON.stringify(rest, null, 2) });
  await page.reload();
  await giveRole(page, "Viewer");
  await expect.poll(async () => (await stored()).rolecall).toBe(2);

  const migrated = await stored();
  expect(migrated.draft).toEqual(expect.arrayContaining(rest.draft));
  expect([migrated.expectations, migrated.accepted]).toEqual([rest.expectations, rest.accepted]);
  expect([migrated.current.users, migrated.current.grants]).toEqual([current.users, current.grants]);
  expect(migrated.current.unnamed_dags[0].cause).toEqual({ depends_on: "environment_variable" });
  await page.reload();
  await expect(held(page, "Viewer")).toBeVisible();
});

for (const [kind, records, cause] of [
  ["damaged", { "current:": '{"airflow": "2.1' }, "damaged"],
  ["newer", { "rest:": '{"rolecall": 3, "novelty": true}' }, "from a newer Rolecall"],
]) {
  test(`a ${kind} autosave is kept until the user replaces it`, async ({ page }) => {
    await open(page, ANA);
    await giveRole(page, "ml");
    await saved(page);
    const unreadable = await storage(page, records);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(cause);
    await giveRole(page, "platform");
    expect(await downloaded(page, () => press(page, "Download it"))).toContain(Object.values(records)[0].slice(0, -1));
    await expectAccessible(page);
    expect(await storage(page)).toEqual(unreadable);

    await press(page, "Replace it with this one");
    await saved(page);
    await page.reload();
    await expect(held(page, "platform")).toBeVisible();
  });
}

test("after a panic the page says so and offers the workspace", async ({ page, expectedErrors }) => {
  expectedErrors.push(/unreachable|RuntimeError/);
  await open(page, ANA);
  await giveRole(page, "ml");
  // Leptos panics when the browser will not make an element.
  await page.evaluate(() => {
    Node.prototype.cloneNode = document.createElement = () => {
      throw new Error("no more elements");
    };
    location.hash = "#/roles";
  });
  await expect(page.getByRole("heading", { name: "Rolecall has stopped" })).toBeVisible();
  expect(draftOf(await downloaded(page, () => page.getByText("Download the workspace").click()))).toEqual(["ml"]);
});

test("?open= takes a path on this site alone, and never replaces other work", async ({ page, expectedErrors }) => {
  await open(page, ANA);
  await giveRole(page, "ml");
  await saved(page);

  await page.goto(`?open=example.json#/${ANA}`);
  await giveRole(page, "platform");
  await saved(page);
  await expect(held(page, "ml")).toBeHidden();
  await page.reload();
  await expect(page.getByText("This is your edited copy of example.json")).toBeVisible();

  expectedErrors.push(/404/);
  for (const [path, cause] of [
    ["missing.json", "the site answered 404"],
    ["https://example.com/w.json", "only a path on this site"],
    ["//example.com/w.json", "only a path on this site"],
    ["data:application/json,{}", "only a path on this site"],
  ]) {
    await page.goto(`?open=${encodeURIComponent(path)}#/${ANA}`);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(held(page, "ml")).toBeVisible();
  }
});

test("each environment keeps its own draft and undo steps, and the example replaces nothing", async ({ page }) => {
  await page.addInitScript(() => (StorageManager.prototype.persist = async () => (window.askedToPersist = true)));
  await open(page, ANA);
  await add(page, "prod");
  await giveRole(page, "ml");
  await add(page, "staging");
  await expect(held(page, "ml")).toBeHidden();
  await giveRole(page, "platform");
  await press(page, "Workspace");
  await press(page, "Open the example");
  await expect(switcher(page)).toContainText("example");

  await switchTo(page, /^prod acme · us-east1 · Airflow .* · collected 2027-01-04 · 1 edit$/);
  await expect(held(page, "ml")).toBeVisible();
  await press(page, "Undo");
  await expect(held(page, "ml")).toBeHidden();
  await press(page, "Redo");
  await saved(page);
  expect(await page.evaluate(() => window.askedToPersist)).toBe(true);
  await page.reload();
  await expect(held(page, "ml")).toBeVisible();
  await switcher(page).click();
  await expectAccessible(page);
  await environments(page).getByRole("button", { name: /^staging/ }).click();
  await expect(held(page, "platform")).toBeVisible();

  await press(page, "Workspace");
  await press(page, "Remove this workspace…");
  await press(page, "Remove");
  await expect(switcher(page)).toContainText("prod");
  expect(JSON.stringify(await storage(page))).not.toContain("staging");
});

test("an environment that could not be stored is still there after a switch", async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await open(page, ANA);
  await add(page, "prod");
  await giveRole(page, "ml");
  await add(page, "staging");
  await switchTo(page, /^prod/);
  await expect(held(page, "ml")).toBeVisible();
});

test("a link opens the environment that it names, or says that it is not here", async ({ page, context }) => {
  await open(page, ANA);
  await add(page, "prod");
  await giveRole(page, "ml");
  await expect(page).toHaveURL(/#.*env=acme%2Fus-east1%2Fprod$/);
  const link = page.url();
  await add(page, "staging");
  await saved(page);

  const other = await context.newPage();
  await other.goto(link);
  await expect(held(other, "ml")).toBeVisible();
  await other.goto(link.replace("prod", "dev"));
  await expect(other.getByText("The link is for acme/us-east1/dev")).toBeVisible();
  await other.reload();
  await expect(other.getByText("The link is for acme/us-east1/dev")).toBeVisible();
  await expect(panel(other)).toBeHidden();
  await expectAccessible(other);
  await press(other, "Show the same in prod");
  await expect(held(other, "ml")).toBeVisible();

  await page.reload();
  await expect(switcher(page)).toContainText("staging");
});

test("a form that was left open asks before it overwrites another tab's edit", async ({ page, context }) => {
  const other = await context.newPage();
  for (const [tab, role] of [[page, "finance"], [other, "auditors"]]) {
    await open(tab, "dags?dag=lead_scoring");
    await press(tab, "Edit access_control…");
    await pick(tab.getByRole("dialog"), "Add a role", role);
  }
  const save = (tab) => press(tab.getByRole("dialog"), "Save");
  await save(other);
  await expect(page.getByText("Took another tab's changes")).toBeAttached();
  await save(page);
  await expect(page.getByRole("alert")).toContainText("Another tab changed this while the form was open");
  expect((await storage(page))["rest:"]).toContain("auditors");
  await save(page);
  await expect.poll(async () => (await storage(page))["rest:"]).toContain("finance");
});

test("Add people asks before it brings back someone whom another tab deleted", async ({ page, context }) => {
  const other = await context.newPage();
  await open(page, "people");
  await press(page, "Add people");
  await page.getByLabel("E-mail addresses").fill("ana@example.com");
  await open(other, "people");
  await other.getByLabel("Select ana@example.com").check();
  await press(other, "Delete…");
  await press(other.getByRole("dialog"), "Delete");
  await expect(page.getByText("Took another tab's changes")).toBeAttached();
  await press(page.getByRole("dialog"), "Add");
  await expect(page.getByRole("alert")).toContainText("Another tab changed this while the form was open");
  await press(page.getByRole("dialog"), "Add");
  await expect(page.getByText("Added ana@example.com")).toBeVisible();
});

test("erasing reaches a second tab, and a tab that missed it stores nothing again", async ({ page, context }) => {
  const [other, deaf] = [await context.newPage(), await context.newPage()];
  await deaf.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  await open(page, ANA);
  await add(page, "prod");
  await saved(page);
  await open(other, ANA);
  await open(deaf, ANA);
  await expect(switcher(other)).toContainText("prod");

  await press(page, "Workspace");
  await press(page, "Erase everything…");
  await press(page, "Erase");
  await expect(switcher(other)).toContainText("example");
  await giveRole(deaf, "ml");
  await expect(deaf.getByRole("alert")).toContainText("removed from the browser's storage");
  expect(await storage(deaf)).toEqual({});
});
