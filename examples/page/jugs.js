// The view of the water jugs: a bar for each, and a timeline through the solution. Play needs nothing here.

import { inTurn } from "./api.js";
import { Board } from "./board.js";
import { el, verdict } from "./dom.js";
import { Timeline } from "./timeline.js";

/** @typedef {{ start: { jugs: number[], amount: number }, steps: number[][] }} View */

/** @satisfies {new (view: View) => import("./level.js").Editor} */
const JugsEditor = class {
  /** @param {View} view */
  constructor({ start, steps }) {
    this.start = start;
    this.waters = [[0, 0], ...steps];
    this.board = new Board("The jugs", { paint: (pen) => this.paint(pen) });
    this.timeline = new Timeline("move", 600, () => this.board.redraw());
    this.stage = el("div", { class: "stage" }, this.board.element, this.timeline.element);
    this.side = [verdict(steps.length > 0 ? "good" : "bad", `Measure ${start.amount}`)];
    this.inTurn = inTurn(this.stage);
    this.board.resize({ width: Math.max(...start.jugs), height: 2 });
    this.timeline.reset(steps.length, 0);
  }

  /** @param {import("./pen.js").Pen} pen */
  paint(pen) {
    this.start.jugs.forEach((size, y) => {
      for (let x = 0; x < size; x++)
        pen.square({ x, y }, 0.08, 0.1, { fill: x < this.waters[this.timeline.at][y] ? "#5a96dc" : "#444b5c" });
    });
  }

  draft() {
    return { jugs: this.start };
  }

  shortcuts() {
    return this.timeline.shortcuts();
  }
};

export default JugsEditor;
