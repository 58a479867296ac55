// Draws an ice position. Every sort of tile has a shape of its own.

import { INK, between, centre, sameTile } from "./pen.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("./pen.js").Tile} Tile */
/** @typedef {Tile & { direction: string }} Push */
/** @typedef {{ push: Push, to: Tile, stopper: string }} Slide */

/**
 * @typedef {object} Frame
 * @property {string[]} ground
 * @property {Tile[]} blocks
 * @property {Tile | null} player
 * @property {string} reach
 * @property {Slide | null} slide the push that led here
 * @property {Slide[]} legal
 */

/** @type {Record<string, Tile>} */
export const WAYS = { up: { x: 0, y: -1 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } };

/** @type {Record<string, string>} */
export const NAMES = {
  ".": "Floor",
  "#": "Stop block",
  "%": "Break block",
  o: "Block",
  $: "Goal",
  P: "Player",
  "+": "Block void",
  "@": "Player void",
  "!": "Void",
};

const BLUE = "#2472d8";
const GOAL = "#1d9a5b";

/**
 * Draws what a symbol of a text board stands for, without the floor beneath.
 * @param {Pen} pen
 * @param {Tile} tile
 * @param {string} symbol
 */
export function drawSymbol(pen, tile, symbol) {
  const { x, y } = tile;
  if (symbol === "#") {
    pen.square(tile, 0.04, 0.12, { fill: "#333d50" });
    pen.box([x + 0.04, y + 0.04, 0.92, 0.8], 0.12, { fill: "#4b586f" });
  } else if (symbol === "%") {
    pen.square(tile, 0.06, 0.12, { fill: "#a87b45" });
    pen.box([x + 0.06, y + 0.06, 0.88, 0.77], 0.12, { fill: "#d3a468" });
    pen.strokes(
      tile,
      [
        [0.58, 0.08, 0.42, 0.38, 0.6, 0.54, 0.44, 0.9],
        [0.42, 0.38, 0.2, 0.46],
      ],
      { stroke: "#5c3f1c", width: 0.05 },
    );
  } else if (symbol === "$" || symbol === "*") {
    pen.square(tile, 0.02, 0.08, { fill: "#bfe8d2" });
    pen.disc(centre(tile), 0.29, { stroke: GOAL, width: 0.1 });
    if (symbol === "*") pen.disc(centre(tile), 0.16, { fill: GOAL });
  } else if (symbol === "+") {
    pen.strokes(
      tile,
      [
        [0.28, 0.28, 0.72, 0.72],
        [0.72, 0.28, 0.28, 0.72],
      ],
      { stroke: "#8a6fc0", width: 0.1 },
    );
  } else if (symbol === "@") {
    pen.strokes(
      tile,
      [
        [0.12, 0.48, 0.48, 0.12],
        [0.14, 0.86, 0.86, 0.14],
        [0.52, 0.88, 0.88, 0.52],
      ],
      { stroke: "#4f9cc4", width: 0.07 },
    );
  } else if (symbol === "!") {
    pen.square(tile, -0.01, 0, { fill: INK });
  } else if (symbol === "o") {
    pen.square(tile, 0.09, 0.16, { fill: "#17509c" });
    pen.box([x + 0.09, y + 0.09, 0.82, 0.72], 0.16, { fill: BLUE });
    pen.strokes(tile, [[0.24, 0.46, 0.24, 0.25, 0.45, 0.25]], { stroke: "#b9d9ff", width: 0.07 });
  } else if (symbol === "P") {
    const ink = { fill: "#dc4a3d", stroke: "white", width: 0.04 };
    pen.box([x + 0.26, y + 0.5, 0.48, 0.36], 0.16, ink);
    pen.disc({ x: x + 0.5, y: y + 0.33 }, 0.18, ink);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 * @param {number} share how far the block that was just pushed has slid, from 0 to 1
 */
export function drawPosition(pen, { ground, blocks, player, reach, slide }, share) {
  const width = ground[0].length;
  pen.box([0, 0, width, ground.length], 0, { fill: "#c5d9e8" });
  ground.forEach((row, y) => {
    for (let x = 0; x < width; x++) {
      const isShutOff =
        reach[y * width + x] === "0" && ".$*+".includes(row[x]) && !blocks.some((block) => sameTile(block, { x, y }));
      pen.square({ x, y }, 0.02, 0.08, { fill: isShutOff ? "#b4c5d6" : "#e9f4fb" });
      drawSymbol(pen, { x, y }, row[x]);
      if (isShutOff) pen.disc(centre({ x, y }), 0.05, { fill: "#66788d" });
    }
  });
  if (slide)
    pen.line([slide.push, between(slide.push, slide.to, share)].map(centre), { stroke: BLUE, width: 0.5, alpha: 0.14 });
  if (player) drawSymbol(pen, player, "P");
  const moving = share < 1 ? slide : null;
  for (const block of blocks) if (!sameTile(block, moving?.to)) drawSymbol(pen, block, "o");
  if (moving) drawSymbol(pen, between(moving.push, moving.to, share), "o");
}

/**
 * Shows where the chosen block would end up after each of its pushes.
 * @param {Pen} pen
 * @param {Tile} block
 * @param {Slide[]} slides
 */
export function drawChoices(pen, block, slides) {
  for (const { push, to } of slides) {
    const way = WAYS[push.direction];
    pen.line([{ x: push.x + way.x * 0.8, y: push.y + way.y * 0.8 }, to].map(centre), {
      stroke: BLUE,
      width: 0.06,
      dash: [0.01, 0.19],
    });
    pen.square(to, 0.14, 0.14, { stroke: BLUE, width: 0.05, dash: [0.12, 0.11] });
    pen.arrowhead(centre({ x: push.x + way.x * 0.72, y: push.y + way.y * 0.72 }), way, 0.14, { fill: BLUE });
  }
  pen.square(block, 0.02, 0.2, { stroke: INK, width: 0.07 });
}
