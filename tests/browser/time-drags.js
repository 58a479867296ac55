// For the review benchmark: node time-drags.js ADDRESS JSON SCREENSHOT-FOLDER
// Prints the milliseconds from each release of the mouse to the frame that shows its verdict.

import { mkdirSync } from "node:fs";
import { launch } from "./browser.js";
import { User } from "./user.js";

const [address, given, screenshots] = process.argv.slice(2);
const { tiles, drags } = JSON.parse(given);

mkdirSync(screenshots, { recursive: true });
const browser = await launch("chromium");
try {
  const user = new User(await browser.newPage(), screenshots);
  await user.visit(address);
  await user.click("Edit");
  await user.see("Wins at tick");
  await user.page.evaluate(() => {
    let released = 0;
    window.delays = [];
    addEventListener("pointerup", (event) => (released = event.timeStamp), true);
    // A timer set in a frame's callback runs once that frame is painted.
    const painted = () =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - released)));
    new MutationObserver(painted).observe(document.querySelector(".verdict").parentElement, { childList: true });
  });
  for (let drag = 0; drag < drags; drag++) await user.dragTile(tiles[drag % 2], tiles[1 - (drag % 2)]);
  await user.until("every verdict", (count) => window.delays.length === count, drags);
  await user.look("drags");
  console.log(JSON.stringify(await user.page.evaluate(() => window.delays)));
} finally {
  await browser.close();
}
