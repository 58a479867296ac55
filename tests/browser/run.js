// Runs one scenario in Chromium: node run.js SCENARIO URL-OR-FILE JSON SCREENSHOT-FOLDER
// It fails if the page logs an error or asks for anything from another origin.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import * as scenarios from "./scenarios.js";
import { User } from "./user.js";

const [scenario, address, given, screenshots] = process.argv.slice(2);
const url = address.startsWith("http") ? new URL(address) : pathToFileURL(address);

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
assert(executablePath, "put Chromium on PATH, or name it in CHROMIUM");

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error.stack}`));
  // A refused call is logged too, and is for the scenario to judge.
  page.on(
    "console",
    (line) => line.type() === "error" && !line.location().url.includes("/api/") && faults.push(line.text()),
  );
  page.on(
    "request",
    (request) =>
      new URL(request.url()).origin !== url.origin && !request.url().startsWith("data:") && faults.push(request.url()),
  );
  const user = new User(page, screenshots);
  await page.goto(url.href);
  try {
    await scenarios[scenario](user, JSON.parse(given));
  } catch (error) {
    await user.look(`failed-${scenario}`);
    console.error(faults.join("\n"));
    throw error;
  }
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
