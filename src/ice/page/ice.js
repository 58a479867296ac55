// The ice view. Its timeline is the pushes made so far and then the best way on, so playing, undoing and stepping
// through the solution are all movements along one line.

import { call, inTurn, live } from "./api.js";
import { Board } from "./board.js";
import { attempt, button, counted, el, fill, panel, prose, segments, toast, verdict } from "./dom.js";
import { NAMES, WAYS, drawChoices, drawPosition, drawSymbol } from "./ice-draw.js";
import { Pen, RED, animate, sameTile } from "./pen.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./pen.js").Tile} Tile */
/** @typedef {import("./ice-draw.js").Push} Push */

/**
 * @typedef {object} View
 * @property {{ start: string }} draft the board, which only the engine reads
 * @property {"walk" | "free"} player
 * @property {number} played
 * @property {"solved" | "unsolvable" | "gave-up"} status
 * @property {{ message: string, block: Tile | null, tile: Tile | null }[]} problems
 * @property {string[]} changes
 * @property {import("./ice-draw.js").Frame[]} frames
 */

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

/**
 * @param {View} view
 * @param {number | undefined} fewest from the start, if that is proven
 */
function verdictOf({ status, played, frames, problems }, fewest) {
  const left = frames.length - 1 - played;
  const line = (/** @type {string} */ text) => el("p", {}, prose(text));
  if (status === "unsolvable") {
    return verdict(
      "bad",
      played ? "Unwinnable from here" : "Unsolvable",
      ...problems.slice(0, 4).map(({ message }) => line(message)),
    );
  } else if (status === "gave-up") {
    const stored =
      left > 0 ? `The stored solution wins in ${counted(left, "push")}.` : "That proves nothing either way.";
    return verdict("plain", "The quick search gave up", line(`${stored} \`levelsmith solve\` searches further.`));
  } else if (played === 0) {
    return left
      ? verdict("good", `Fewest: ${counted(left, "push")}`, line("Proven by search."))
      : verdict("warn", "No blocks to push");
  }
  const excess = played + left - (fewest ?? NaN);
  const detail =
    excess > 0 ? `That is ${excess} more than the fewest, ${fewest}.` : excess === 0 && "That is a shortest solution.";
  return verdict(
    "good",
    left ? `Winnable in ${left} more` : `Won in ${counted(played, "push")}`,
    detail && line(detail),
  );
}

/** @satisfies {new (view: View, host: import("./level.js").Host) => import("./level.js").Editor} */
const IceEditor = class {
  /** The drafts before each edit. @type {View["draft"][]} */
  past = [];
  /** @type {"play" | "paint"} */
  mode = "play";
  brush = "#";
  /** The block that the arrow keys push, by its place in the frame. */
  chosen = 0;
  /** How far the last push has slid. */
  slid = 1;
  shownAt = 0;
  /** @type {number | undefined} */
  fewest;

  /**
   * @param {View} view
   * @param {import("./level.js").Host} host
   */
  constructor(view, host) {
    this.view = view;
    this.host = host;
    this.stored = view.draft.start;
    const painting = (/** @type {Tile} */ tile) =>
      this.mode === "paint" && this.edit({ paint: { tile, symbol: this.brush } });
    this.board = new Board("Board. N chooses a block, and the arrows push it.", {
      paint: (pen) => this.paint(pen),
      press: painting,
      enter: painting,
      release: (from, to) => live && this.mode === "play" && to && this.point(from, to),
      activate: (tile) => painting(tile) || this.chooseNext(),
      steer: (way) => this.steer(way),
      describe: ({ x, y }) => (this.blockAt({ x, y }) >= 0 ? "Block" : (NAMES[this.frame.ground[y][x]] ?? "Goal")),
    });
    this.timeline = new Timeline("push", 650, () => this.showPush());
    this.toolbar = el("div", { class: "toolbar" });
    this.verdict = el("div", { "aria-live": "polite" });
    this.panels = el("div", { class: "stack" });
    this.stage = el("div", { class: "stage" }, this.toolbar, this.board.element, this.timeline.element);
    this.side = [this.verdict, this.panels];
    this.inTurn = inTurn(this.stage);
    this.show(view);
  }

  get frame() {
    return this.view.frames[this.timeline.at];
  }

  draft() {
    return { ice: this.view.draft };
  }

  isEdited() {
    return this.view.draft.start !== this.stored;
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const symbols = Object.keys(NAMES);
    /** @type {import("./keys.js").Shortcut[]} */
    const playing = [
      { keys: "N", does: "Choose the next block", run: () => this.chooseNext() },
      { keys: "← ↑ → ↓", does: "Push it; when painting, move the cursor" },
      { keys: "Z", does: "Undo a push; when painting, an edit", run: () => this.undo() },
      { keys: "R", does: "Restart", run: () => this.inTurn(() => this.play([])) },
      {
        keys: "E",
        does: "Switch between playing and painting",
        run: () => this.setMode(this.mode === "play" ? "paint" : "play"),
      },
      {
        keys: "1 2 3 4 5 6 7 8 9",
        does: "Choose what to paint",
        run: (key) => this.setMode("paint", symbols[Number(key) - 1]),
      },
      { keys: "Enter", does: "Paint the cursor's tile" },
    ];
    return [...(live ? playing : []), ...this.timeline.shortcuts(), this.board.zoomShortcut()];
  }

  /** @param {Tile} tile */
  blockAt(tile) {
    return this.frame.blocks.findIndex((block) => sameTile(block, tile));
  }

  choices() {
    return this.frame.legal.filter(({ push }) => sameTile(push, this.frame.blocks[this.chosen]));
  }

  chooseNext() {
    this.chosen = (this.chosen + 1) % Math.max(1, this.frame.blocks.length);
    if (this.frame.blocks.length) this.board.moveCursor(this.frame.blocks[this.chosen]);
  }

  /** @param {Tile} way */
  steer(way) {
    if (this.mode === "paint") return false;
    this.board.showsCursor = false;
    if (live) attempt(() => this.push(way));
    return true;
  }

  /**
   * A drag from a block pushes it that way, and so does a click in line with the chosen block.
   * @param {Tile} from
   * @param {Tile} to
   */
  point(from, to) {
    const pressed = this.blockAt(from);
    if (pressed >= 0) this.chosen = pressed;
    const block = this.frame.blocks[this.chosen];
    if (!block) return;
    const [across, down] = [to.x - block.x, to.y - block.y];
    if (sameTile(block, to) || (pressed < 0 && across !== 0 && down !== 0)) return;
    return this.push(Math.abs(across) > Math.abs(down) ? { x: Math.sign(across), y: 0 } : { x: 0, y: Math.sign(down) });
  }

  /** The pushes that lead to a frame. @param {number} at */
  pushesTo(at) {
    return this.view.frames.slice(0, at + 1).flatMap(({ slide }) => (slide ? [slide.push] : []));
  }

  /** @param {Tile} way */
  push(way) {
    const direction = Object.keys(WAYS).find((name) => sameTile(WAYS[name], way)) ?? "";
    return this.inTurn(async () => {
      const block = this.frame.blocks[this.chosen];
      if (block) await this.play([...this.pushesTo(this.timeline.at), { ...block, direction }]);
    });
  }

  /** @param {Push[]} pushes */
  async play(pushes) {
    this.show(await call("ice", { draft: this.view.draft, pushes }));
  }

  /** @param {object | string} edit */
  edit(edit) {
    return this.inTurn(async () => {
      /** @type {View} */
      const view = await call("ice", { draft: this.view.draft, edit });
      if (view.draft.start !== this.view.draft.start) this.past.push(this.view.draft);
      if (view.changes.length) toast("good", `repaired: ${view.changes.join("; ")}`);
      this.show(view);
    });
  }

  undo() {
    return this.inTurn(async () => {
      if (this.mode === "play") return this.play(this.pushesTo(this.timeline.at - 1));
      const draft = this.past.pop();
      if (draft) this.show(await call("ice", { draft }));
    });
  }

  /** @param {"play" | "paint"} mode */
  setMode(mode, brush = this.brush) {
    Object.assign(this, { mode, brush });
    this.board.showsCursor = false;
    return this.inTurn(() => this.play([]));
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    const { frames, played, status } = view;
    if (played === 0) this.fewest = status === "solved" ? frames.length - 1 : undefined;
    this.board.resize({ width: frames[0].ground[0].length, height: frames[0].ground.length });
    this.timeline.reset(frames.length - 1, played, played ? [played, "you"] : undefined);
    fill(this.verdict, verdictOf(view, this.fewest));
    this.host.changed();
  }

  showPush() {
    const { at } = this.timeline;
    const { slide, blocks } = this.frame;
    const moved = slide ? this.blockAt(slide.to) : -1;
    this.chosen = moved >= 0 ? moved : Math.max(0, Math.min(this.chosen, blocks.length - 1));
    if (at === this.shownAt + 1) {
      animate(260, (share) => {
        this.slid = 1 - (1 - share) ** 2;
        this.board.redraw();
      });
    }
    this.shownAt = at;
    const canUndo = this.mode === "play" ? at > 0 : this.past.length > 0;
    const tools = [
      segments(
        "Mode",
        [
          ["play", "Push blocks"],
          ["paint", "Paint tiles"],
        ],
        this.mode,
        (mode) => this.setMode(mode),
      ),
      button("Undo", () => this.undo(), { disabled: !canUndo }),
      button("Restart", () => this.inTurn(() => this.play([])), { disabled: at === 0 && this.view.played === 0 }),
    ];
    fill(this.toolbar, ...(live ? tools : []), el("span", { class: "grow" }), this.board.zoomControls());
    const isBroken = live && this.view.status === "unsolvable" && this.view.played === 0;
    const repair =
      isBroken &&
      el(
        "div",
        {},
        button("Repair the board", () => this.edit("repair")),
      );
    fill(this.panels, repair, this.mode === "paint" && this.palette(), this.pushList());
    this.board.redraw();
  }

  palette() {
    const brushes = Object.entries(NAMES).map(([symbol, name]) => {
      const brush = button(name, () => this.setMode("paint", symbol), { "aria-pressed": `${symbol === this.brush}` });
      const swatch = el("canvas");
      const pen = new Pen(swatch, { width: 1, height: 1 }, 28);
      pen.square({ x: 0, y: 0 }, 0, 0.12, { fill: "#e9f4fb" });
      drawSymbol(pen, { x: 0, y: 0 }, symbol);
      brush.prepend(swatch);
      return brush;
    });
    const model = segments(
      "Player",
      [
        ["walk", "Walks"],
        ["free", "Goes anywhere"],
      ],
      this.view.player,
      (player) => this.edit({ player }),
    );
    return panel(
      "Paint",
      el("div", { class: "palette" }, ...brushes),
      el("div", { class: "row" }, el("span", { class: "hint grow" }, "The player"), model),
    );
  }

  pushList() {
    const { played, frames } = this.view;
    const steps = this.pushesTo(frames.length).map(({ x, y, direction }, index) =>
      button(`${x},${y} ${ARROWS[direction]}`, () => this.timeline.seek(index + 1), {
        name: `push-${index}`,
        "data-number": `${index + 1}`,
        "aria-label": `Push ${index + 1}: ${x},${y} ${direction}`,
        "aria-pressed": `${index + 1 === this.timeline.at}`,
      }),
    );
    const group = (/** @type {string} */ title, /** @type {HTMLElement[]} */ items) =>
      items.length > 0 && panel(title, el("div", { class: "pushes" }, ...items));
    const hint =
      live &&
      this.mode === "play" &&
      el(
        "p",
        { class: "hint" },
        "Drag a block, or choose one with N and push it with the arrows. The player cannot get to dotted tiles.",
      );
    return el(
      "div",
      { class: "stack" },
      group("Your pushes", steps.slice(0, played)),
      group(played ? "The best way on" : "Solution", steps.slice(played)),
      hint,
    );
  }

  /** @param {Pen} pen */
  paint(pen) {
    drawPosition(pen, this.frame, this.slid);
    if (this.slid < 1) return;
    const block = this.frame.blocks[this.chosen];
    if (live && this.mode === "play" && block) drawChoices(pen, block, this.choices());
    if (this.timeline.at !== this.view.played) return;
    for (const tile of this.view.problems.flatMap(({ block, tile }) => [block, tile])) {
      if (!tile) continue;
      pen.square(tile, 0.02, 0.2, { stroke: RED, width: 0.09 });
      pen.strokes(
        tile,
        [
          [0.34, 0.34, 0.66, 0.66],
          [0.66, 0.34, 0.34, 0.66],
        ],
        { stroke: RED, width: 0.11 },
      );
    }
  }
};

export default IceEditor;
