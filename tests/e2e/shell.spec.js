// What holds on every screen.
import { readFileSync } from "node:fs";
import { example, expect, expectAccessible, open, test } from "./fixtures.js";

const SCREENS = [
  "view-as",
  "people?person=jonas@example.com",
  "roles",
  "roles?role=finance&part=dags",
  "roles?tab=compare&roles=Viewer%0Afinance",
  "dags?dag=orders_cdc",
  "dags?folder=finance",
  "matrix",
  "findings",
  "changes",
  "settings",
  "settings?tab=iam",
  "import",
];

test("axe finds nothing on any screen, in either theme", async ({ page }) => {
  test.slow();
  for (const screen of SCREENS) {
    await test.step(screen, async () => {
      await open(page, screen);
      await expectAccessible(page);
    });
  }
});

test("long, Japanese and accented names fit at 768 px, and markup stays text", async ({ page }) => {
  const role = "経理部の月次決算と税務申告を担当するチームのための非常に長い名前のロール<b>é";
  const dag = `orders_${"très_long_".repeat(20)}cdc`;
  const person = `${"maria.conceicao.".repeat(6)}jonas@example.com`;
  const rename = (text) => text.replaceAll("finance", role).replaceAll("orders_cdc", dag).replaceAll("jonas@example.com", person);
  const workspace = JSON.parse(rename(readFileSync(new URL("../../src/bin/web/assets/example.json", import.meta.url), "utf8")));
  workspace.current.address.name = dag;
  workspace.draft = [{ membership: { email: person, role, held: true } }];
  await page.setViewportSize({ width: 768, height: 900 });
  for (const screen of SCREENS) {
    await open(page, rename(screen), workspace);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    const tooWide = await page.locator("html, .top-bar, .page, .side-panel-body, .card").evaluateAll((frames) =>
      frames.filter((frame) => frame.scrollWidth > frame.clientWidth).map((frame) => frame.className),
    );
    expect(tooWide, screen).toEqual([]);
    await expect(page.locator("main b")).toHaveCount(0);
  }
});

test("one search finds people, roles and DAGs, and Back returns", async ({ page }) => {
  await open(page, "settings");
  const found = [
    ["106335266498197291181", "ben@example.com"],
    ["on_call", "on_call"],
    ["payroll", "payroll_export"],
  ];
  for (const [typed, heading] of found) {
    await page.keyboard.press("Control+k");
    await page.getByRole("dialog").getByRole("combobox").fill(typed);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: heading })).toBeVisible();
  }
  for (const heading of ["on_call", "ben@example.com", "Settings"]) {
    await page.goBack();
    await expect(page.getByRole("heading", { name: heading })).toBeVisible();
  }
});

test("the keyboard alone finds a person, edits, undoes and comes back", async ({ page }) => {
  const tabTo = async (target) => {
    for (let presses = 0; presses < 40 && !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  const link = (name) => page.getByRole("link", { name, exact: true });
  await open(page, "settings");
  await tabTo(link("People"));
  await page.keyboard.press("Enter");
  await tabTo(link("ana@example.com"));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("combobox", { name: "Give them a role" }));
  await page.keyboard.type("ml");
  await page.keyboard.press("Enter");
  const ben = page.getByRole("row", { name: "ben@" });
  await expect(ben).toContainText("+ ml");
  await page.keyboard.press("Control+z");
  await expect(ben).not.toContainText("+ ml");
  await page.keyboard.press("Control+Shift+z");
  await expect(ben).toContainText("+ ml");
  await page.keyboard.press("Escape");
  await expect(link("ben@example.com")).toBeFocused();
});

test("the policy of a release build blocks inline scripts and other origins", async ({ page, expectedErrors }) => {
  expectedErrors.push(/Content Security Policy/);
  await open(page);
  await expect(page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute("content", /^default-src 'none'/);
  const blocked = await page.evaluate(async () => {
    const directives = [];
    const both = new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective) === 2 && resolve());
    });
    document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    // The same server under another name is another origin.
    await fetch(`http://localhost:${location.port}/`).catch(() => {});
    await both;
    return directives.toSorted();
  });
  expect(blocked).toEqual(["connect-src", "script-src-elem"]);
});

test("the first stop of the keyboard skips to the screen", async ({ page }) => {
  await open(page, "people");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to the screen" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.locator(".screen :focus")).toBeVisible();
  await expect(page).toHaveURL(/people$/);
});

test("at 390 px the top bar fits, and a preview shows", async ({ page }) => {
  const workspace = example();
  workspace.current.address.name = "analytics-production-europe-west1-blue";
  workspace.draft = [{ version: { airflow: "3.1.8", release: "3.1" } }];
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, "changes", workspace);
  for (const control of await page.locator(".top-bar :is(a, button):visible").all()) {
    await expect(control).toBeInViewport({ ratio: 1 });
  }
  await expect(page.getByText("The draft is a preview of Airflow 3.1.8")).toBeInViewport();
  await page.getByRole("button", { name: "End the preview" }).click();
  await expect(page.getByText("The draft changes nothing yet")).toBeVisible();
});
