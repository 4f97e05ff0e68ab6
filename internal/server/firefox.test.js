// TestTheMainJobsInFirefox runs this, with a server and a table.
import assert from "node:assert/strict";
import { env } from "node:process";
import { test } from "node:test";
import puppeteer from "puppeteer-core";

const cell = (row, column, classes = "") => `.row[aria-rowindex="${row + 2}"] .cell${classes}[aria-colindex="${column + 2}"]`;

test("a table is opened, edited, accepted, searched and described", async (t) => {
  const offline = { "network.dns.disabled": true, "network.proxy.type": 0 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: env.FIREFOX, extraPrefsFirefox: offline, defaultViewport: { width: 1280, height: 720 } });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const shows = (selector, text) => [...document.querySelectorAll(selector)].some((e) => e.checkVisibility() && e.textContent.includes(text));
  const sees = (selector, text = "") => page.waitForFunction(shows, { polling: 50, timeout: 60_000 }, selector, text);
  const control = async (key) => {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  };

  await page.goto(env.ADDRESS);
  await sees("#choose-file");
  await (await page.$("#file")).uploadFile(env.TABLE);
  await sees("#preview-counts", "8 words");
  await page.click("#begin");
  await sees(cell(7, 1, ".guessed"));
  await page.keyboard.type("kalatá\n");
  await sees(cell(0, 0, ".attested:not(.unsaved)"), "kalatá");

  await page.keyboard.press("ArrowUp");
  await control("c");
  await page.keyboard.press("ArrowDown");
  await control("v");
  await sees(cell(1, 0, ".attested:not(.unsaved)"), "kalatá");
  await control("a");
  await control("Enter");
  await sees(cell(7, 1, ".attested:not(.unsaved)"));
  await page.reload();
  await sees(cell(7, 1, ".attested"));
  await control("z");
  await sees(cell(7, 1, ".guessed"));

  await page.type("#search", "come\n");
  await sees(cell(3, -1, ".chosen"), "tula");
  await page.click("#to-describe");
  await sees("#description .report", "tula");
  await page.click("#download");
  await sees("#formats", "14 attested forms");
  assert.deepEqual(errors, []);
});
