import { readFileSync } from "node:fs";
import { downloaded, expect, expectAccessible, goTo, open, sample, saved, test } from "./fixtures.js";

const text = (path) => readFileSync(sample(path), "utf8");
const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const STORED = "cases/2.11.2-stored-1/input";

const choose = (page, files) => page.getByLabel("Choose files").setInputFiles(files);
const chooseFolder = (page, path) => page.getByLabel("Choose a folder").setInputFiles(sample(path));
const preview = (page) => page.getByRole("region", { name: "Preview" });
const accept = (page, name = "Import") => preview(page).getByRole("button", { name, exact: true }).click();
const part = (page, title) => page.getByRole("listitem").filter({ has: page.getByText(title, { exact: true }) });

async function paste(page, pasted) {
  await page.evaluate((value) => navigator.clipboard.writeText(value), pasted);
  await page.keyboard.press("ControlOrMeta+v");
}

async function workspace(page) {
  return JSON.parse(await downloaded(page, () => page.getByRole("button", { name: "Save", exact: true }).click()));
}

test("the script is filled in, and what is typed stays one word", async ({ page }) => {
  await open(page, "import");
  await page.getByLabel("Project").fill("acme");
  await page.getByRole("textbox", { name: "Environment" }).fill("prod; reboot");
  await page.getByRole("group", { name: "The script" }).getByRole("button", { name: "Copy" }).click();
  const script = await page.evaluate(() => navigator.clipboard.readText());
  expect(script).toContain("  project=acme\n  location=LOCATION\n  environment='prod; reboot'\n");
  await page.getByText("Permissions that it needs").click();
  await expect(page.getByText("composer.environments.executeAirflowCommand")).toBeVisible();
  await expectAccessible(page);
});

test("the script's archive imports whole, and replaces the example only once accepted", async ({ page }) => {
  await open(page, "import");
  const example = await workspace(page);
  await choose(page, sample("collected/whole.zip"));
  await expect(preview(page)).toContainText("example: 3 people, 9 roles, 2 DAGs");
  await expect(page.locator(".import-checklist .badge")).toHaveText(Array(8).fill("Read"));
  await expect(page.getByRole("heading", { name: "Skipped" })).toHaveCount(0);
  await expectAccessible(page);
  expect(await workspace(page)).toEqual(example);

  await accept(page);
  await saved(page);
  await page.reload();
  const { current } = await workspace(page);
  expect(current.users.map(({ email }) => email)).toEqual(["ana", "bruno", "chie"].map((name) => `${name}@example.com`));
  expect(current.iam.groups).toEqual({ "data@example.com": ["user:bruno@example.com"] });
  await open(page, "view-as?person=bruno%40example.com");
  await expect(page.getByRole("main")).toContainText("payroll");
  await expect(page.getByRole("main")).not.toContainText("campaigns");
});

test("a part that the script was refused is reported, and the rest imports", async ({ page }) => {
  await open(page, "import");
  await choose(page, sample("collected/refused.zip"));
  await expect(page.getByText(/iam-ancestors.json.*could not collect it.*Permission denied/)).toBeVisible();
  await expect(part(page, "Project IAM")).toContainText("inherited ones are unknown");
  await expect(part(page, "DAG source")).toContainText("Missing");
  await part(page, "Bucket IAM").getByRole("button", { name: "Copy command" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("gcloud storage buckets get-iam-policy gs://example-bucket");
  await accept(page);
  expect((await workspace(page)).current.dags).toHaveLength(2);
});

test("a dropped folder, a paste and the paste dialog add up", async ({ page, context }) => {
  await open(page, "import");
  const { x, y } = await page.getByText("Drop the zip, or").boundingBox();
  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [sample("cases/2.11.2-source-2/input/dags")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await browser.send("Input.dispatchDragEvent", { type, x, y, data });
  await expect(preview(page)).toContainText("10 DAGs");
  await paste(page, `$ gcloud composer environments run prod users list\n${text("exports/2.11.2/users-list-table.txt")}`);
  await expect(preview(page)).toContainText("6 people");
  await page.getByRole("button", { name: "Paste text…" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("Email\tRoles\nzoe@example.com\tOp");
  await page.getByRole("button", { name: "Read it" }).click();
  await expect(preview(page)).toContainText("7 people");
  await page.getByRole("button", { name: "Remove Pasted text 1" }).click();
  await expect(preview(page)).toContainText("1 person");
});

test("a folder's .airflowignore is heeded, with no word of a zip", async ({ page }) => {
  await open(page, "import");
  await chooseFolder(page, "styles");
  await page.getByText(/that Airflow passes over too/).click();
  await expect(page.getByText("An .airflowignore file leaves it out").first()).toBeVisible();
  await expect(page.getByText("Zip the folder")).toHaveCount(0);
});

test("a drop that the browser empties is not passed over in silence", async ({ page }) => {
  await open(page, "import");
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await page.getByText("Drop the zip, or").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText("The browser gave no file");
});

test("a bad file is named with its cause, and changes nothing", async ({ page }) => {
  await open(page, "import");
  const before = await workspace(page);
  await choose(page, file("users.json", text(`${STORED}/users.json`).slice(0, 200)));
  await expect(page.getByRole("main").getByRole("alert").first()).toContainText("users.json:1The JSON ends too soon");
  await expect(preview(page)).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Discard" }).click();
  expect(await workspace(page)).toEqual(before);
});

test("a version that was not recorded waits for a choice", async ({ page }) => {
  await open(page, "import");
  await choose(page, file("environment.json", text(`${STORED}/environment.json`).replace("2.11.2", "2.8.4")));
  await expect(page.getByRole("heading", { name: /Airflow 2.8.4 were not recorded/ })).toBeVisible();
  await expect(preview(page)).toHaveCount(0);
  await page.getByLabel("Use the rules of Airflow").selectOption("2.9");
  await accept(page);
  expect((await workspace(page)).current).toMatchObject({ airflow: "2.8.4", release: "2.9" });
});

test("importing again shows the drift, keeps the draft and names conflicts", async ({ page }) => {
  await open(page, "import");
  await chooseFolder(page, STORED);
  await accept(page);
  const first = await workspace(page);
  const give = (name) => ({ membership: { email: `${name}@example.com`, role: "Op", held: true } });
  await choose(page, file("saved.json", JSON.stringify({ ...first, draft: [give("person0"), give("person1")] })));
  await accept(page);

  const users = JSON.parse(text(`${STORED}/users.json`)).filter(({ email }) => email !== "person1@example.com");
  users[1].roles.push("Admin");
  await choose(page, file("users.json", JSON.stringify(users)));
  await expect(preview(page)).toContainText("The draft keeps 1 change.");
  await expect(page.getByText("People: 1 removed, 1 changed")).toBeVisible();
  await expect(page.getByText("person2@example.com (gains Admin)")).toBeVisible();
  await expect(page.getByText(/Give person1@example.com the role Op. Kept to settle/)).toBeVisible();
  await expect(page.locator(".review")).toContainText("person2@example.com");
  await expect(part(page, "Roles")).toContainText("Kept");
  await expectAccessible(page);
  await accept(page, "Refresh the workspace");
  const second = await workspace(page);
  expect(second.draft).toEqual([give("person0"), give("person1")]);
  expect(second.current.roles).toEqual(first.current.roles);
});

test("a sheet's columns are shown, and an open one waits for an answer", async ({ page }) => {
  await open(page, "import");
  await choose(page, file("people.csv", "Email,Op,finance\nzoe@example.com,x,x\nben@example.com,,x (until March)\n"));
  const column = (name) => page.getByRole("group", { name, exact: true });
  await expect(column("finance")).toContainText("neither a tick nor empty");
  await expect(preview(page)).toHaveCount(0);
  await expectAccessible(page);
  await column("finance").getByLabel("Read as").selectOption("ticks");
  await expect(preview(page)).toContainText("2 people");
  await column("Op").getByLabel("Read as").selectOption("ignore");
  await expect(column("Op").getByLabel("Read as")).toBeFocused();
  await accept(page);
  expect((await workspace(page)).current.users.map(({ roles }) => roles)).toEqual([["finance"], ["finance"]]);
});

test("an event log is read with its period, and an import leads on to the overview", async ({ page }) => {
  await open(page, "import");
  await chooseFolder(page, STORED);
  const [{ username }] = JSON.parse(text(`${STORED}/users.json`));
  await choose(page, file("log.csv", `dttm,dag_id,event,owner\n2027-01-02 10:00,a,paused,${username}\n2027-01-04 10:00,a,clear,${username}\n`));
  await expect(part(page, "Activity")).toContainText("What 1 person did, 2027-01-02 to 2027-01-04");
  await accept(page);
  await page.getByRole("link", { name: "See the overview" }).click();
  await expect(page).toHaveURL(/overview/);
});

test("removing most people needs a second look", async ({ page }) => {
  await open(page, "import");
  await chooseFolder(page, STORED);
  await accept(page);
  await choose(page, file("users.json", JSON.stringify(JSON.parse(text(`${STORED}/users.json`)).slice(0, 2))));
  await expect(preview(page)).toContainText("This removes 8 of 10 people.");
  await expect(preview(page).getByRole("button", { name: "Refresh the workspace" })).toBeDisabled();
  await page.getByLabel("Yes, remove them").check();
  await accept(page, "Refresh the workspace");
  expect((await workspace(page)).current.users).toHaveLength(2);
});

test("Back loses neither waiting files nor typed text", async ({ page }) => {
  await open(page, "people");
  await page.getByRole("link", { name: "Import", exact: true }).click();
  await chooseFolder(page, STORED);
  await page.getByRole("button", { name: "Paste text…" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("Email,Roles\nzoe@example.com,Op");
  await page.goBack();
  await page.getByRole("button", { name: "Read it" }).click();
  await expect(page.getByRole("heading", { name: "People", level: 1 })).toBeVisible();
  await page.goForward();
  await expect(preview(page)).toContainText("11 people");
});

test("what could not be worked out leads to where it is filled in", async ({ page }) => {
  await open(page, "import");
  await choose(page, file("payroll.py", 'from airflow import DAG\nimport acl\n\ndag = DAG("payroll", access_control=acl.load())\n'));
  await expect(page.getByText(/payroll.py:4.*access_control of payroll/)).toBeVisible();
  await accept(page);
  await page.getByRole("link", { name: "Fill in" }).click();
  await expect(page).toHaveURL(/dags\?dag=payroll/);
});

for (const [how, fault] of [
  ["cannot be fetched", (route) => route.abort()],
  ["traps", (route) => route.fulfill({ contentType: "application/wasm", body: "\0asm, but no module" })],
]) {
  test(`a worker that ${how} is a message, and loses nothing`, async ({ page, context, expectedErrors }) => {
    expectedErrors.push(/Failed to (load|fetch)|WebAssembly/);
    await open(page, "import");
    const before = await workspace(page);
    await context.route("**/worker_bg.wasm", fault, { times: 1 });
    await chooseFolder(page, STORED);
    await expect(page.getByText(/stopped before it finished.*Your workspace is as it was/)).toBeVisible();
    expect(await workspace(page)).toEqual(before);
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(preview(page)).toContainText("10 people");
  });
}

test("a worker of another version asks for a reload", async ({ page, context }) => {
  await open(page, "import");
  const body = 'onmessage = () => postMessage(["rolecall 0.0.0", "stale"])';
  await context.route("**/import.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  await chooseFolder(page, STORED);
  await expect(page.getByText(/Reload it, and try again/)).toBeVisible();
});

test("the parsers load only for an import, which shows progress and can be cancelled", async ({ page, context }) => {
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  await open(page, "import");
  expect(fetched.filter((url) => url.includes("worker"))).toEqual([]);
  const body = 'onmessage = ({ data }) => { postMessage([data[0], JSON.stringify({ Progress: { done: 1200, total: 5000 } })]); for (;;); }';
  await context.route("**/import.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  const [worker] = await Promise.all([page.waitForEvent("worker"), chooseFolder(page, STORED)]);
  await expect(page.getByText("Reading DAG files: 1,200 of 5,000")).toBeVisible();
  await Promise.all([worker.waitForEvent("close"), page.getByRole("button", { name: "Cancel" }).click()]);
  await expect(page.getByText("Drop the zip, or")).toBeVisible();
  await goTo(page, "People");
});

test("Python at and past the limits of nesting fits the worker's stack", async ({ page }) => {
  const bodies = [
    `x = ${"str(".repeat(85)}1${")".repeat(85)}`,
    `x = ${"(".repeat(5000)}1${")".repeat(5000)}`,
    "def deeper():\n    return sorted([1], key=lambda item: deeper())\ndeeper()",
  ];
  await open(page, "import");
  await choose(page, bodies.map((body, at) => file(`d${at}.py`, `from airflow import DAG\ndag = DAG("d${at}")\n${body}\n`)));
  await expect(preview(page)).toContainText("1 DAG");
  await expect(page.getByText(/d2.py.*nested too deeply/).first()).toBeVisible();
});
