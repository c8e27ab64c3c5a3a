// A reload and Back keep the user's place, and the browser asks before a reload loses anything else.
import { company, expect, goTo, open, pick, sample, saved, test } from "./fixtures.js";

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const list = (page) => page.locator(".windowed-scroller").first();

/** Scrolls, and waits until the page has heard of it. */
const scroll = (scroller, top) =>
  scroller.evaluate((element, to) => new Promise((resolve) => {
    element.addEventListener("scroll", resolve);
    element.scrollTop = to;
  }), top);

async function expectKeptThroughBackAndReload(page, expectKept) {
  await goTo(page, "Compare");
  await expect(page.getByRole("heading", { name: "Compare", level: 1 })).toBeVisible();
  await page.goBack();
  await expectKept();
  await page.reload();
  await expectKept();
}

/** Starts a reload, and stays if the browser asks. */
async function asksBeforeReload(page) {
  const asked = page.waitForEvent("dialog").then(async (dialog) => {
    await dialog.dismiss();
    return dialog.type() === "beforeunload";
  });
  const reloaded = page.waitForEvent("load").then(() => false);
  await page.evaluate(() => void setTimeout(() => location.reload()));
  return Promise.any([asked, reloaded]);
}

test("a reload and Back keep the side, the person and the scroll position", async ({ page }) => {
  await page.setViewportSize({ width: 1360, height: 600 });
  await open(page, "view-as");
  await pick(page, "Person", "ben@example.com");
  await press(page, "Current");
  await scroll(list(page), 80);
  await expectKeptThroughBackAndReload(page, async () => {
    await expect(page.getByRole("combobox", { name: "Person" })).toHaveValue("ben@example.com");
    await expect(page.getByRole("button", { name: "Current", exact: true })).toHaveAttribute("aria-pressed", "true");
    await expect(list(page)).toHaveJSProperty("scrollTop", 80);
  });
});

for (const [screen, scroller, fold] of [
  ["view-as", ".windowed-scroller", /^finance 46/],
  ["dags", ".windowed-scroller", "Contents of finance"],
  ["people", ".windowed-scroller"],
  ["findings", ".windowed-scroller"],
  ["who-can", ".windowed-scroller"],
  ["matrix", ".matrix"],
  ["overview", ".page"],
]) {
  test(`at a company's size, a reload and Back keep the place in ${screen}`, async ({ page }) => {
    await page.setViewportSize({ width: 1360, height: 500 });
    await open(page, screen, company());
    if (fold) await page.getByRole("button", { name: fold }).click();
    const scrolled = page.locator(scroller).first();
    await expect.poll(() => scrolled.evaluate((element) => element.scrollHeight - element.clientHeight)).toBeGreaterThan(300);
    await scroll(scrolled, 300);
    await expectKeptThroughBackAndReload(page, () => expect(scrolled).toHaveJSProperty("scrollTop", 300));
  });
}

test("an accepted import leaves nothing to ask about, not even the names that were typed", async ({ page }) => {
  await open(page, "import");
  await page.getByLabel("Project").fill("acme");
  await page.getByLabel("Choose files").setInputFiles(sample("collected/whole.zip"));
  await press(page.getByRole("region", { name: "Preview" }), "Import");
  await saved(page);
  expect(await asksBeforeReload(page)).toBe(false);
});

test("the browser asks before it drops files that wait, on any screen", async ({ page }) => {
  await open(page, "import");
  await page.getByLabel("Choose files").setInputFiles(sample("collected/whole.zip"));
  await goTo(page, "People");
  expect(await asksBeforeReload(page)).toBe(true);
  await page.goBack();
  await press(page, "Discard");
  expect(await asksBeforeReload(page)).toBe(false);
});

for (const [screen, opener, field] of [["people", "Add people", "E-mail addresses"], ["import", "Paste text…", "Text"]]) {
  test(`the browser asks before it drops what is typed into ${opener}`, async ({ page }) => {
    await open(page, screen);
    await press(page, opener);
    await page.getByRole("textbox", { name: field }).fill("zoe@example.com");
    expect(await asksBeforeReload(page)).toBe(true);
    await expect(page.getByRole("textbox", { name: field })).toHaveValue("zoe@example.com");
  });
}

test("a recipe's answers are asked about until they are used", async ({ page }) => {
  await open(page, "recipes?recipe=pre-register");
  await page.getByLabel("People").fill("zoe@example.com");
  await goTo(page, "Roles");
  expect(await asksBeforeReload(page)).toBe(true);
  await page.goBack();
  await press(page, "Preview");
  await press(page, "Add to the draft");
  await saved(page);
  expect(await asksBeforeReload(page)).toBe(false);
});

test("erasing everything asks nothing more about typed text", async ({ page }) => {
  page.on("dialog", (dialog) => dialog.dismiss());
  await open(page, "import");
  await page.getByLabel("Project").fill("acme");
  await press(page, "Workspace");
  await press(page, "Erase everything…");
  await Promise.all([page.waitForEvent("load"), press(page, "Erase")]);
  await expect(page.getByLabel("Project")).toHaveValue("");
});

test("Back within one screen brings its folds back, and erasing forgets them", async ({ page }) => {
  await open(page, "view-as", company());
  const finance = page.getByRole("button", { name: /^finance 46/ });
  await finance.click();
  await pick(page, "Person", "ana.kim@example.com");
  await finance.click();
  await page.goBack();
  await expect(finance).toHaveAttribute("aria-expanded", "true");

  await goTo(page, "DAGs");
  await press(page, "Contents of finance");
  const remembered = () => page.evaluate(() => JSON.stringify(sessionStorage));
  await expect.poll(remembered).toContain("finance");
  await press(page, "Workspace");
  await page.getByText("Erase everything…").click();
  await Promise.all([page.waitForEvent("load"), press(page, "Erase")]);
  expect(await remembered()).not.toContain("finance");
});

test("Changes keeps its open sections, and so its scroll position", async ({ page }) => {
  await open(page, "teams", company());
  await press(page, "Start from the folders");
  await press(page, "Draft the changes");
  await goTo(page, "Changes");
  await page.getByText("Every change, by cause").click();
  await saved(page);
  await scroll(page.locator(".page"), 900);
  await expectKeptThroughBackAndReload(page, async () => {
    await expect(page.locator("details[open]").getByText("Every change, by cause")).toBeVisible();
    await expect(page.locator(".page")).toHaveJSProperty("scrollTop", 900);
  });
});
