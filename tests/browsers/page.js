// What a user does in a browser. Each step waits until the page is ready for it.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Key } from "selenium-webdriver";

const PATIENCE_MS = 60_000;

const named = (name) => `[normalize-space()="${name}" or @aria-label="${name}" or @title="${name}"]`;

export class Page {
  /** `downloads` is the folder that the browser saves files in. */
  constructor(driver, downloads) {
    this.driver = driver;
    this.downloads = downloads;
  }

  /** Tries until `attempt` gives something, since an element may be missing or be drawn anew. */
  async eventually(what, attempt) {
    const deadline = Date.now() + PATIENCE_MS;
    let cause;
    while (Date.now() < deadline) {
      try {
        const result = await attempt();
        if (result) return result;
      } catch (error) {
        cause = error;
      }
      await sleep(100);
    }
    throw new Error(`Gave up waiting for ${what}. The page says:\n${await this.text("body")}\n${await this.errors()}`, { cause });
  }

  run(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  /** What is hidden does not count. */
  text(selector) {
    return this.run((css) => document.querySelector(css)?.innerText ?? "", selector);
  }

  /** All that went wrong in the page so far. */
  errors() {
    return this.run(() => sessionStorage.getItem("errors") ?? "");
  }

  find(xpath) {
    return this.eventually(xpath, () => this.driver.findElement({ xpath }));
  }

  shows(text, selector = "body") {
    return this.eventually(`"${text}" in ${selector}`, async () => (await this.text(selector)).includes(text));
  }

  /** Clicks a button or a link. `within` is an XPath. */
  press(name, within = "") {
    return this.click(`${within}//*[self::a or self::button[not(@disabled)]]${named(name)}`);
  }

  click(xpath) {
    return this.eventually(xpath, async () => {
      await this.driver.findElement({ xpath }).click();
      return true;
    });
  }

  async goTo(screen) {
    await this.click(`//nav[@aria-label="Screens"]/a[span="${screen}"]`);
    await this.shows(screen, ".screen h1");
  }

  /** Types into a picker, and takes the match. */
  async pick(label, text) {
    const picker = await this.find(`//input[@role="combobox"]${named(label)}`);
    await picker.click();
    await picker.sendKeys(Key.chord(Key.CONTROL, "a"));
    await picker.sendKeys(text);
    await this.shows(text, "[role=option][aria-selected=true]");
    await picker.sendKeys(Key.ENTER);
  }

  async choose(label, paths) {
    const input = await this.find(`//label${named(label)}/input`);
    await input.sendKeys(paths.join("\n"));
  }

  /** Waits for a download that has `text` in it. */
  async downloaded(name, text) {
    const path = join(this.downloads, name);
    await this.eventually(`"${text}" in ${path}`, () => readFileSync(path, "utf8").includes(text));
    rmSync(path);
  }

  async reload() {
    await this.driver.navigate().refresh();
    await this.find(`//nav[@aria-label="Screens"]`);
  }
}
