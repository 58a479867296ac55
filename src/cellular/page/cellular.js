// The Cellular view: scrub a run, edit the design, and have the engine judge each change.

import { call, inTurn, live } from "./api.js";
import { Board } from "./board.js";
import { describeCell, drawCell, drawFault, drawLinks, drawSwaps, drawTable } from "./cellular-draw.js";
import { cellPanel, faultsPanel, legendPanel, suggestionPanel, verdictOf } from "./cellular-panels.js";
import { button, el, fill, segments, toast } from "./dom.js";
import { GREEN, INK, PAPER, Pen, sameTile } from "./pen.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./pen.js").Tile} Tile */

/**
 * @typedef {object} View
 * @property {object | null} draft the design, which only the engine reads
 * @property {"solution" | "start"} side
 * @property {import("./cellular-draw.js").Table} table
 * @property {import("./cellular-draw.js").Fault[]} faults
 * @property {import("./cellular-draw.js").Frame[]} frames
 * @property {{ ticks: number, wonAt: number | null, closeness: number, live: boolean, winsLoaded: boolean,
 *   deadline: number, startWins: boolean, drags: number }} verdict
 */

/** @typedef {{ draft: object, moves: [Tile, Tile][], changes: string[] }} Suggestion */

/** A losing run is first shown at this tick, by which it has settled and still trades. */
const TELLING_TICK = 20;

/** @satisfies {new (view: View, host: import("./level.js").Host) => import("./level.js").Editor} */
const CellularEditor = class {
  /** The drafts before each edit, and after each undo. @type {{ past: View["draft"][], future: View["draft"][] }} */
  history = { past: [], future: [] };
  /** @type {"move" | "rock"} */
  tool = "move";
  selected = -1;
  /** The cell that is being dragged, by the pointer or the keyboard. */
  lifted = -1;
  /** A drag that the engine has yet to judge. @type {{ cell: number, to: Tile } | undefined} */
  dropped;
  /** @type {{ canvas: HTMLCanvasElement, frame?: object, scale?: number }} */
  kept = { canvas: el("canvas") };
  fault = 0;
  /** @type {Suggestion | undefined} */
  suggestion;

  /**
   * @param {View} view
   * @param {import("./level.js").Host} host
   */
  constructor(view, host) {
    this.view = view;
    this.host = host;
    this.stored = JSON.stringify(view.draft);
    /** @type {Board} */
    this.board = new Board("Board. Arrows move the cursor; Enter lifts and drops a cell.", {
      paint: (pen) => this.paint(pen),
      press: (tile) => this.press(tile),
      release: (_, to) => this.drop(to),
      activate: (tile) => (this.lifted >= 0 ? this.drop(tile) : this.press(tile)),
      describe: (tile) => this.describe(tile),
    });
    this.timeline = new Timeline("tick", 220, () => this.showTick());
    this.toolbar = el("div", { class: "toolbar" });
    this.verdict = el("div", { "aria-live": "polite" });
    this.panels = el("div", { class: "stack" });
    this.detail = el("div");
    this.stage = el("div", { class: "stage" }, this.toolbar, this.board.element, this.timeline.element);
    this.side = [this.verdict, this.panels, this.detail];
    this.inTurn = inTurn(this.stage);
    this.needChanges = el("input", { type: "checkbox", name: "need-changes" });
    this.show(view);
  }

  draft() {
    return { cellular: this.view.draft };
  }

  isEdited() {
    return JSON.stringify(this.view.draft) !== this.stored;
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const editing = [
      { keys: "Escape", does: "Put a lifted cell back", run: () => this.drop(undefined) },
      {
        keys: "R",
        does: "Put down or take away a rock at the cursor",
        run: () => this.edit({ rock: this.board.cursor }),
      },
      {
        keys: "Z Y",
        does: "Undo and redo",
        run: (/** @type {string} */ key) => this.travel(key === "Z" ? "past" : "future"),
      },
      {
        keys: "F",
        does: "Suggest a repair, then apply it",
        run: () => (this.suggestion ? this.apply() : this.suggest()),
      },
    ];
    return [
      { keys: "← ↑ → ↓", does: "Move the cursor on the board" },
      { keys: "Enter", does: live ? "Select and lift a cell, then drop it" : "Select a cell" },
      {
        keys: "N",
        does: "Go to the next fault",
        run: () => this.chooseFault((this.fault + 1) % this.view.faults.length),
      },
      ...(live ? editing : []),
      ...this.timeline.shortcuts(),
      this.board.zoomShortcut(),
    ];
  }

  /** @param {Tile} tile */
  cellAt(tile) {
    return this.view.table.cells.findIndex((cell) => sameTile(cell, tile));
  }

  /** @param {Tile} tile */
  describe(tile) {
    const { table } = this.view;
    const cell = table.cells[this.cellAt(tile)];
    if (cell) return `${cell.id}, ${describeCell(table, cell)}`;
    return table.rocks.some((rock) => sameTile(rock, tile)) ? "rock" : "empty";
  }

  /**
   * @param {Tile} tile
   * @returns {unknown}
   */
  press(tile) {
    if (this.tool === "rock") return this.edit({ rock: tile });
    this.selected = this.cellAt(tile);
    this.lifted = live ? this.selected : -1;
    const fault = this.view.faults.findIndex(({ cells }) => cells.includes(this.selected));
    if (fault >= 0 && fault !== this.fault) {
      this.fault = fault;
      this.showPanels();
    }
    this.showTick();
  }

  /** @param {Tile | undefined} to */
  async drop(to) {
    const cell = this.lifted;
    this.lifted = -1;
    this.board.redraw();
    if (cell < 0 || !to || sameTile(to, this.view.table.cells[cell])) return;
    this.dropped = { cell, to };
    await this.edit({ drag: this.dropped }).finally(() => {
      this.dropped = undefined;
      this.board.redraw();
    });
  }

  /** @param {number} index */
  chooseFault(index) {
    const fault = this.view.faults[index];
    if (!fault) return;
    this.fault = index;
    this.selected = fault.cells[0] ?? -1;
    if (this.selected >= 0) this.board.moveCursor(this.view.table.cells[this.selected]);
    this.showPanels();
    this.showTick();
    this.panels.querySelector(`[name="fault-${index}"]`)?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Has the engine judge the design on show, with these parts of the request replaced.
   * @param {{ draft?: View["draft"], side?: string, edit?: object }} request
   */
  judge(request) {
    return call("cellular", { draft: this.view.draft, side: this.view.side, ...request });
  }

  /** @param {Parameters<this["judge"]>[0]} request */
  change(request) {
    return this.inTurn(async () => {
      const view = await this.judge(request);
      this.history = { past: [...this.history.past, this.view.draft], future: [] };
      this.show(view);
    });
  }

  /** @param {object} edit */
  edit(edit) {
    return this.change({ edit });
  }

  /** @param {"past" | "future"} towards */
  travel(towards) {
    return this.inTurn(async () => {
      const draft = this.history[towards].at(-1);
      if (!draft) return;
      const view = await this.judge({ draft });
      this.history[towards].pop();
      this.history[towards === "past" ? "future" : "past"].push(this.view.draft);
      this.show(view);
    });
  }

  needsRepair() {
    const { side, verdict } = this.view;
    return live && side === "solution" && (verdict.wonAt === null || !verdict.winsLoaded);
  }

  suggest() {
    return this.inTurn(async () => {
      if (!this.needsRepair()) return toast("plain", "there is nothing to repair here");
      this.suggestion = await call("cellular-suggest", {
        draft: this.view.draft,
        allowNeedChanges: this.needChanges.checked,
      });
      this.showPanels();
    });
  }

  apply() {
    return this.change({ draft: this.suggestion?.draft });
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    this.suggestion = undefined;
    this.fault = 0;
    const { wonAt } = view.verdict;
    this.board.resize(view.table);
    this.timeline.reset(view.frames.length - 1, wonAt ?? TELLING_TICK, wonAt === null ? undefined : [wonAt, "win"]);
    fill(this.verdict, verdictOf(view, this.host.loose));
    this.showTools();
    this.showPanels();
    this.host.changed();
  }

  showTools() {
    const turn = (/** @type {string} */ side) => this.inTurn(async () => this.show(await this.judge({ side })));
    const take = (/** @type {"move" | "rock"} */ tool) => {
      this.tool = tool;
      this.showTools();
    };
    const tools = [
      !this.host.loose &&
        segments(
          "Arrangement",
          [
            ["solution", "Solution"],
            ["start", "Start"],
          ],
          this.view.side,
          turn,
        ),
      segments(
        "Tool",
        [
          ["move", "Drag cells"],
          ["rock", "Edit rocks"],
        ],
        this.tool,
        take,
      ),
      button("Undo", () => this.travel("past"), { disabled: this.history.past.length === 0 }),
      button("Redo", () => this.travel("future"), { disabled: this.history.future.length === 0 }),
    ];
    fill(this.toolbar, ...(live ? tools : []), el("span", { class: "grow" }), this.board.zoomControls());
  }

  showPanels() {
    const dismiss = () => {
      this.suggestion = undefined;
      this.showPanels();
    };
    const offer = () =>
      el(
        "div",
        { class: "row" },
        button("Suggest a repair", () => this.suggest(), { name: "repair" }),
        el("label", { class: "row hint" }, this.needChanges, "may change needs"),
      );
    fill(
      this.panels,
      this.suggestion
        ? suggestionPanel(this.suggestion.changes, () => this.apply(), dismiss)
        : this.needsRepair() && offer(),
      faultsPanel(this.view, this.fault, (index) => this.chooseFault(index)),
    );
    this.board.redraw();
  }

  showTick() {
    const cell = this.selected;
    /** @type {import("./cellular-panels.js").ChangeNeed} */
    const change = (from, to) => this.edit({ need: { cell, from, to } });
    fill(
      this.detail,
      cell < 0 ? legendPanel() : cellPanel(this.view, cell, this.timeline.at, live ? change : undefined),
    );
    this.board.redraw();
  }

  /**
   * The board at this tick. It is kept, since a drag repaints at every move of the pointer.
   * @param {number} scale
   */
  picture(scale) {
    const { table, frames, faults } = this.view;
    const frame = frames[this.timeline.at];
    const { canvas } = this.kept;
    if (this.kept.frame === frame && this.kept.scale === scale) return canvas;
    this.kept = { canvas, frame, scale };
    /** @type {number[][]} */
    const lacks = table.cells.map(() => []);
    for (const { cells, resource } of faults) if (resource !== null) lacks[cells[0]]?.push(resource);
    const pen = new Pen(canvas, table, scale);
    drawTable(pen, table);
    drawLinks(pen, table, frames.slice(0, this.timeline.at + 1));
    table.cells.forEach((_, index) => drawCell(pen, table, index, { frame, lacks: lacks[index] }));
    drawSwaps(pen, table, frame);
    return canvas;
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { table, frames, faults } = this.view;
    const { pointer, cursor, showsCursor } = this.board;
    pen.context.drawImage(this.picture(pen.scale), 0, 0, table.width, table.height);
    if (this.selected >= 0) pen.square(table.cells[this.selected], 0.04, 0.18, { stroke: PAPER, width: 0.035 });
    if (this.suggestion) this.suggestion.moves.forEach(([from, to]) => pen.arrow(from, to, GREEN));
    else if (faults[this.fault]) drawFault(pen, table, faults[this.fault]);

    const held = pointer
      ? { x: pointer.x - 0.5, y: pointer.y - 0.5 }
      : showsCursor && { x: cursor.x + 0.06, y: cursor.y - 0.1 };
    const carried = this.lifted >= 0 && held ? { cell: this.lifted, to: held } : this.dropped;
    if (!carried) return;
    pen.square(table.cells[carried.cell], 0, 0.12, { fill: INK, alpha: 0.7 });
    pen.square(cursor, 0.04, 0.16, { stroke: PAPER, dash: [0.1, 0.1] });
    drawCell(pen, table, carried.cell, { frame: frames[this.timeline.at], at: carried.to });
  }
};

export default CellularEditor;
