// Starts Chromium or Firefox, from PATH or from the variable CHROMIUM or FIREFOX.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

const PROGRAMS = { chromium: ["chromium", "chromium-browser", "google-chrome"], firefox: ["firefox-esr", "firefox"] };

/** @param {"chromium" | "firefox"} name */
export function launch(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders.flatMap((folder) => PROGRAMS[name].map((program) => join(folder, program)));
  const executablePath = process.env[name.toUpperCase()] ?? onPath.find((path) => existsSync(path));
  assert(executablePath, `put ${name} on PATH, or name it in ${name.toUpperCase()}`);
  const common = { executablePath, defaultViewport: { width: 1280, height: 800 }, timeout: 120_000 };
  if (name === "firefox") return puppeteer.launch({ ...common, browser: "firefox" });
  // Chromium's sandbox cannot start in most containers.
  return puppeteer.launch({ ...common, args: ["--disable-gpu", "--disable-quic", "--no-sandbox"] });
}
