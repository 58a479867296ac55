// A level of a PuzzleScript game in its own sprites, with a timeline through the solution. Play needs nothing here.

import { inTurn } from "./api.js";
import { Board } from "./board.js";
import { counted, el, figures, panel, prose, verdict } from "./dom.js";
import { drawArtwork } from "./scene.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} View
 * @property {string | null} title
 * @property {number} width
 * @property {number} height
 * @property {import("./scene.js").Artwork} artwork
 * @property {number[][]} frames the tiles at the start, and after each input
 * @property {"solved" | "unsolvable" | "gave-up"} status
 * @property {string} inputs those that win, or else those that come nearest
 * @property {string[]} causes
 * @property {Record<string, number>} figures
 */

/** Milliseconds for each move of a replay. */
const PACE = 220;

/** @type {Record<string, string>} */
const SIGNS = { u: "↑", d: "↓", l: "←", r: "→", x: "X" };

/** @param {View} view */
function standing({ status, inputs, causes }) {
  if (status === "solved") return verdict("good", `Won in ${counted(inputs.length, "move")}`);
  const details = causes.map((cause) => el("p", {}, prose(cause)));
  return status === "unsolvable" ? verdict("bad", "Unsolvable", ...details) : verdict("warn", "Gave up", ...details);
}

/** @satisfies {new (view: View) => import("./level.js").Editor} */
const GameViewer = class {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.board = new Board(`A level of ${view.title ?? "the game"}`, { paint: (pen) => this.paint(pen) });
    this.timeline = new Timeline("move", PACE, () => this.board.redraw());
    this.stage = el("div", { class: "stage" }, this.board.element, this.timeline.element);
    const measured = Object.entries(view.figures).filter(([name]) => name !== "difficulty");
    const signs = [...view.inputs].map((letter) => SIGNS[letter]).join(" ");
    this.side = [
      standing(view),
      signs !== "" && panel(view.status === "solved" ? "Solution" : "The nearest to a win", el("p", {}, signs)),
      measured.length > 0 &&
        panel("Figures", figures(measured.map(([name, value]) => [name.replace("_", " "), Number(value.toFixed(2))]))),
    ];
    this.inTurn = inTurn(this.stage);
    this.board.resize(view);
    this.timeline.reset(view.frames.length - 1, 0);
  }

  /** @param {import("./pen.js").Pen} pen */
  paint(pen) {
    drawArtwork(pen, this.view, { ...this.view.artwork, tiles: this.view.frames[this.timeline.at] });
  }

  draft() {
    return {};
  }

  shortcuts() {
    return [...this.timeline.shortcuts(), this.board.zoomShortcut()];
  }
};

export default GameViewer;
