// Plays games on PuzzleScript's own engine, all in one process, since Node is slow to start.
//
// usage: node plays.js ORACLE.JS CASES.JSON
// It prints a line of JSON for each case. A level past the game's last wraps round.
"use strict";
const fs = require("fs");
const oracle = require(process.argv[2]);

/**
 * @param {{game: string, level: number, inputs: string}} play
 * @returns {{refused: true} | {level: number, endless: true} | {level: number, won: boolean, steps: number}}
 */
function outcome({ game, level, inputs }) {
  /** @type {number[]} */
  let places;
  try {
    places = oracle.open(fs.readFileSync(game, "utf8"));
  } catch {
    return { refused: true };
  }
  const index = level % places.length;
  try {
    oracle.start(places[index]);
    return { level: index + 1, ...oracle.play(inputs) };
  } catch (error) {
    if (error.message !== "the turn never ends") throw error;
    return { level: index + 1, endless: true };
  }
}

// The engine gives up after a hundred messages, and each rule that it cuts off is one.
Object.assign(global, { TooManyErrors: () => {} });
for (const play of JSON.parse(fs.readFileSync(process.argv[3], "utf8"))) console.log(JSON.stringify(outcome(play)));
