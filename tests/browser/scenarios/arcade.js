// The arcade, and its saved game.

import assert from "node:assert/strict";

/** @typedef {import("../run.js").Scenario} Scenario */

/** Plays a bot's moves up to its first clear, by mouse and keyboard in turn. @type {Scenario} */
export async function anArcadeGameIsPlayedAndADoubleClickIsOneTurn(user, folder) {
  folder.run("arcade --seed 3 --autoplay --max-turns 30 --save bot.json");
  await user.visit(await folder.serve("arcade --seed 3 --save game.json"));
  let cursor = { x: 0, y: 0 };
  for (const [turn, { hand, x, y }] of folder.json("bot.json").moves.entries()) {
    if (turn === 0) {
      const card = await (await user.page.$$(".hand button"))[hand].boundingBox();
      await user.drag({ x: card.x + 40, y: card.y + 40 }, await user.tile({ x, y }));
    } else if (turn === 1) {
      await user.press(`${hand + 1}`);
      await user.walk(cursor, (cursor = { x, y }));
      await user.press("Enter");
    } else {
      await user.press(`${hand + 1}`);
      await user.doubleClick(await user.tile({ x, y }));
    }
    await user.see(`turns${turn + 1}`, ".figures");
    await user.seeNo("taken", "#toast");
    if ((await user.text(".verdict")).includes("Cleared")) break;
  }
  await user.look("arcade");
  assert.equal(JSON.parse(folder.run("arcade --replay game.json --format json")).circuits, 1);
}

/** @type {Scenario} */
export async function aResumedGameSavesItsMoves(user, folder) {
  folder.run("arcade --seed 3 --autoplay --max-turns 1 --save game.json");
  await user.visit(await folder.serve("arcade --resume game.json"));
  await user.dragTile({ x: folder.json("game.json").moves[0].x ? 0 : 1, y: 0 });
  assert.equal(folder.json("game.json").moves.length, 2);
}

/** @type {Scenario} */
export async function aStaleTabOrAFileThatIsNoGameWipesNothing(user, folder) {
  const address = await folder.withPack().serve("arcade --seed 3 --save game.json");
  await user.visit(address);
  const { origin, searchParams } = new URL(address);
  const body = JSON.stringify({ version: 0, placement: { hand: 0, x: 0, y: 0 } });
  await fetch(`${origin}/api/place`, {
    method: "POST",
    headers: { "X-Levelsmith-Token": searchParams.get("token") },
    body,
  });
  const saved = folder.read("game.json");
  await user.click("New game", "Deal");
  assert.equal(folder.read("game.json"), saved);
  await user.see("another tab", "dialog");
  await user.click("Cancel");

  await (await user.page.$("[type=file]")).uploadFile(folder.path("pack/manifest.json"));
  await user.click("Resume");
  assert.equal(folder.read("game.json"), saved);
  await user.see("not a saved arcade game", "dialog");
  await user.click("Cancel", "New game", "Deal", "Bring back the game of 1 turn");
  assert.equal(folder.read("game.json"), saved);
}
