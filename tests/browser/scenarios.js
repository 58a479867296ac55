// The scenarios that `tools_browser.rs` and the review benchmark run, each on files that they have set up.

import assert from "node:assert/strict";

/** @typedef {import("./user.js").Point} Point */
/** @typedef {(user: import("./user.js").User, given: any) => Promise<void>} Scenario */

const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** @type {Scenario} */
export async function mend(user, { from, to }) {
  await user.see("Near-wins to decide (2)", "aside");
  await user.page.locator(".thumbnail canvas").nth(3).waitFor();
  await user.look("pack");
  await user.open("level-001");
  await user.see("No win");
  await user.see("no route", ".fault");
  await user.look("near-win");
  await user.dragTile(from, to);
  await user.see("Wins at tick");
  await user.click("Next level");
  await user.see("Discard your changes?", "dialog");
  await user.click("Cancel");
  await user.click("Save");
  await user.see("Passes", "#bar");
  await user.look("win");
}

/** @type {Scenario} */
export async function approve(user, { reason }) {
  await user.page.locator(".queued").click();
  await user.click("Approve");
  await user.page.getByLabel("Your name").fill("Ada");
  await user.page.getByLabel("Reason").fill(reason);
  await user.look("approve");
  await user.click("Approve");
  await user.see("Approved", "#bar");
  await user.see(reason, "blockquote");
}

/** @type {Scenario} */
export async function keyboard(user) {
  await user.see("No win");
  await user.walk({ x: 0, y: 0 }, { x: 3, y: 2 });
  await user.press("Enter");
  await user.walk({ x: 3, y: 2 }, { x: 1, y: 1 });
  await user.press("Enter");
  await user.see("Wins at tick");
  const won = await user.picture();
  await user.press("Home");
  assert.notEqual(await user.picture(), won);
  await user.page.getByLabel("Change the need A").selectOption("Remove");
  await user.page.getByLabel("Add a need").waitFor();
  await user.board.focus();
  await user.press("z", "z");
  await user.see("No win");
  await user.press("f");
  await user.see("1 change to win", "aside");
  await user.look("repair");
  await user.press("f");
  await user.see("Wins at tick");
  await user.press("c", "Enter");
  await user.see("map-copy", "h1");
  await user.press("?");
  await user.look("keys");
  await user.press("Escape");
  await user.page.getByRole("link", { name: "work" }).click();
  await user.see("drafts1", ".figures");
}

/** @type {Scenario} */
export async function playIce(user, { moves }) {
  await user.see(`Fewest: ${moves.length} pushes`);
  for (const [index, { x, y, direction }] of moves.entries()) {
    if (index === 2) await user.look("ice");
    await user.dragTile({ x, y }, { x: x + STEPS[direction][0], y: y + STEPS[direction][1] });
  }
  await user.see(`Won in ${moves.length} pushes`);
}

/** @type {Scenario} */
export async function paintIce(user) {
  await user.see("Fewest: 2 pushes");
  await user.press("ArrowDown");
  await user.see("Unwinnable from here");
  await user.press("z");
  await user.press("ArrowUp", "ArrowLeft");
  await user.see("Won in 2 pushes");
  await user.click("Paint tiles");
  await user.click("Goal");
  await user.dragTile({ x: 1, y: 2 });
  await user.see("Fewest: 1 push");
  await user.look("paint");
  await user.press("s");
  await user.see("Saved", "#toast");
}

/** @type {Scenario} */
export async function dungeon(user) {
  await user.open("level-004");
  const stored = await user.picture();
  await user.press("Space");
  assert.notEqual(await user.picture(), stored);
  await user.page.getByLabel("fitness").fill("distance +");
  await user.see("No map for these options");
  await user.page.getByLabel("generator").selectOption("voronoi");
  await user.page.getByLabel("seed").fill("11");
  await user.page.getByLabel("fitness").fill("distance + 2*loops");
  await user.see("Exit in");
  const finished = await user.picture();
  await user.look("dungeon");
  await user.board.focus();
  await user.press("Home", ".");
  assert.notEqual(await user.picture(), finished);
  await user.click("Play");
  await user.click("Fast-forward");
  assert.equal(await user.picture(), finished);
  await user.click("Save");
  await user.see("Passes", "#bar");
}

/** Plays a saved game's moves up to its first clear, by mouse and keyboard in turn. @type {Scenario} */
export async function arcade(user, { moves }) {
  await user.see("Place a cell");
  let cursor = { x: 0, y: 0 };
  for (const [turn, { hand, x, y }] of moves.entries()) {
    if (turn % 2 === 0) {
      const card = await user.page.locator(".hand button").nth(hand).boundingBox();
      await user.drag({ x: card.x + 40, y: card.y + 40 }, await user.tile({ x, y }));
    } else {
      await user.press(`${hand + 1}`);
      await user.walk(cursor, { x, y });
      await user.press("Enter");
      cursor = { x, y };
    }
    await user.see(`turns${turn + 1}`, ".figures");
    if ((await user.page.locator(".verdict").innerText()).includes("Cleared")) return user.look("arcade");
  }
  assert.fail("nothing cleared");
}

/** @type {Scenario} */
export async function report(user) {
  await user.page.locator(".thumbnail canvas").nth(3).waitFor();
  await user.look("report");
  for (const [name, verdict] of [
    ["level-001", "Wins at tick"],
    ["level-003", "Fewest"],
    ["level-004", "Exit in"],
  ]) {
    await user.open(name);
    await user.see(verdict);
    await user.press("Home");
    const first = await user.picture();
    await user.press("End");
    assert.notEqual(await user.picture(), first, `${name} has a replay`);
    assert.equal(await user.page.getByRole("button", { name: "Save" }).count(), 0);
    await user.page.goBack();
  }
}

/** @type {Scenario} */
export async function markup(user, { name }) {
  await user.see(name, ".fault");
  await user.dragTile({ x: 0, y: 0 });
  await user.see(name, ".token");
  await user.look("markup");
  assert.equal(await user.page.locator("img").count(), 0);
  assert.equal(await user.page.title(), "fixture.json · levelsmith");
}

/** Prints the milliseconds from each release of the mouse to the frame that shows its verdict. @type {Scenario} */
export async function timeDrags(user, { tiles, drags }) {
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
  await user.page.waitForFunction((count) => window.delays.length === count, drags);
  await user.look("drags");
  console.log(JSON.stringify(await user.page.evaluate(() => window.delays)));
}
