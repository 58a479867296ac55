// The dungeon view: a live preview of options and seed, and the chosen map's making, step by step.

import { call, inTurn } from "./api.js";
import { Board } from "./board.js";
import { attempt, button, causeOf, counted, el, figures, fill, panel, prose, verdict } from "./dom.js";
import { optionsForm } from "./dungeon-form.js";
import { drawGround, drawScene, markTiles } from "./scene.js";
import { Timeline } from "./timeline.js";

/** @typedef {[x: number, y: number, length: number][]} Runs */

/**
 * @typedef {object} Steps
 * @property {number} width
 * @property {number} height
 * @property {{ action: string, opened: Runs, closed: Runs }[]} steps
 * @property {{ x: number, y: number } | null} crop
 */

/**
 * @typedef {object} View
 * @property {{ options: import("./dungeon-form.js").Options, seed: string }} draft
 * @property {import("./scene.js").Drawing} drawing
 * @property {Record<string, number>} measures
 * @property {boolean} won
 * @property {string} message
 * @property {import("./pen.js").Tile[]} walls
 * @property {{ steps: Steps, candidate: number, score: number, tried: number, accepted: number,
 *   spread: { lowest: number, median: number, highest: number } | null } | null} making
 */

/** @typedef {{ view: View, form: import("./dungeon-form.js").Form | null }} Opened */

const MEASURES = ["distance", "turns", "dead_ends", "rooms", "loops", "floor"];

/** A making plays in at most this many frames, however many steps it has. */
const FRAMES = 160;

/** Typing has paused after this many milliseconds. */
const PAUSE = 150;

/**
 * The ground after the first `count` steps, within the finished map's frame: 0 for floor and 1 for wall.
 * @param {Steps} making
 * @param {number} count
 * @param {{ width: number, height: number }} size
 */
function groundAfter({ steps, crop }, count, { width, height }) {
  const ground = new Uint8Array(width * height).fill(1);
  const lay = (/** @type {Runs} */ runs, /** @type {number} */ terrain) => {
    for (const [left, top, length] of runs) {
      const [x, y] = [left - (crop?.x ?? 0), top - (crop?.y ?? 0)];
      const column = (/** @type {number} */ at) => y * width + Math.max(0, Math.min(width, at));
      if (y >= 0 && y < height) ground.fill(terrain, column(x), column(x + length));
    }
  };
  for (const { opened, closed } of steps.slice(0, count)) {
    lay(opened, 0);
    lay(closed, 1);
  }
  return ground;
}

/** @satisfies {new (opened: Opened, host: import("./level.js").Host) => import("./level.js").Editor} */
const DungeonEditor = class {
  timer = 0;
  /** Counts previews asked for, so that only the last is made. */
  asked = 0;

  /**
   * @param {Opened} opened
   * @param {import("./level.js").Host} host
   */
  constructor({ view, form }, host) {
    this.view = this.stored = view;
    this.host = host;
    this.form = form;
    this.options = { ...view.draft.options };
    this.board = new Board("The map", { paint: (pen) => this.paint(pen) });
    this.timeline = new Timeline("step", 40, () => this.board.redraw());
    const finish = button("Fast-forward", () => this.timeline.seek(Infinity));
    this.timeline.toggler.after(finish);
    this.seed = el("input", { name: "seed", value: view.draft.seed, inputmode: "numeric", class: "seed" });
    this.seed.addEventListener("input", () => this.previewSoon());
    const seeding = form
      ? [el("label", { class: "row hint" }, "Seed", this.seed), button("New seed", () => this.reseed())]
      : [];
    const toolbar = el(
      "div",
      { class: "toolbar" },
      ...seeding,
      el("span", { class: "grow" }),
      this.board.zoomControls(),
    );
    this.stage = el("div", { class: "stage" }, toolbar, this.board.element, this.timeline.element);
    this.verdict = el("div", { "aria-live": "polite" });
    this.measures = el("div");
    const fields = form && panel("Parameters", ...optionsForm(form, this.options, () => this.previewSoon()));
    this.side = [this.verdict, this.measures, fields];
    this.inTurn = inTurn(this.stage);
    this.show(view);
  }

  draft() {
    return { dungeon: this.view.draft };
  }

  isEdited() {
    return this.view !== this.stored;
  }

  /** A preview is a new map, which must not replace one that was drawn by hand. */
  canReplace() {
    return !this.host.loose;
  }

  /** Whether the draft makes the map on show. A hand-made map has no options that do. */
  canBeWritten() {
    return this.view.making !== null;
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const reseed = { keys: "Space", does: "Try a new seed", run: () => this.reseed() };
    return [...(this.form ? [reseed] : []), ...this.timeline.shortcuts(), this.board.zoomShortcut()];
  }

  reseed() {
    this.seed.value = `${Math.floor(Math.random() * 1e6)}`;
    return this.preview();
  }

  previewSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => attempt(() => this.preview()), PAUSE);
  }

  preview() {
    const number = ++this.asked;
    return this.inTurn(async () => {
      if (number !== this.asked) return;
      try {
        this.show(await call("dungeon", { options: this.options, seed: this.seed.value }));
      } catch (error) {
        const kept = el("p", {}, "The last good map is still on show.");
        fill(this.verdict, verdict("bad", "No map for these options", el("p", {}, prose(causeOf(error))), kept));
      }
    });
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    const { making, measures, won } = view;
    const steps = making?.steps.steps.length ?? 0;
    this.board.resize(view.drawing);
    this.timeline.element.hidden = !making;
    this.timeline.stride = Math.ceil(steps / FRAMES);
    this.timeline.pace = steps < FRAMES / 2 ? 90 : 40;
    this.timeline.reset(steps, steps);
    const round = (/** @type {number} */ score) => Math.round(score * 100) / 100;
    const range = making?.spread
      ? `; they range from ${round(making.spread.lowest)} to ${round(making.spread.highest)}`
      : "";
    const detail = making
      ? `Candidate ${making.candidate} scores ${round(making.score)}. ${making.accepted} of ${making.tried} were accepted${range}.`
      : view.message;
    const headline = won ? `Exit in ${counted(measures.distance, "step")}` : "The exit cannot be reached";
    fill(this.verdict, verdict(won ? "good" : "bad", headline, el("p", {}, prose(detail))));
    fill(this.measures, figures(MEASURES.map((name) => [name.replace("_", " "), measures[name]])));
    this.host.changed();
  }

  /** @param {import("./pen.js").Pen} pen */
  paint(pen) {
    const { drawing, making, walls } = this.view;
    const { at, last } = this.timeline;
    if (making && at < last) return drawGround(pen, drawing, groundAfter(making.steps, at, drawing));
    drawScene(pen, drawing);
    markTiles(pen, walls);
  }
};

export default DungeonEditor;
