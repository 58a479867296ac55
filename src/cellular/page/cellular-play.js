// Playing a Cellular level: drag a cell to a free tile, and watch the run that follows.

import { describeTile, drawCarried, drawCell, drawLinks, drawSwaps, drawTable } from "./cellular-draw.js";
import { GOLD, PAPER, animate, sameTile } from "./pen.js";

/** @typedef {import("./pen.js").Tile} Tile */
/** @typedef {{ table: import("./cellular-draw.js").Table, frames: import("./cellular-draw.js").Frame[] }} Played */

/** The game's own pace. */
const TICK_MILLISECONDS = 120;

/** @satisfies {import("./play.js").PlayerClass} */
export const CellularPlayer = class {
  help =
    "A cell makes what is on top and needs what is beneath. Neighbours swap. Drag cells to free tiles, or tap a cell and then a tile, until all glow in one circuit.";
  /** The cell that is being moved. */
  lifted = -1;
  /** How far the run's showing has come. */
  showing = { tick: 0 };

  /** @param {import("./play.js").PlayView} play */
  constructor(play) {
    this.play = play;
    /** @type {import("./board.js").Handlers} */
    this.handlers = {
      paint: (pen) => this.paint(pen),
      press: (tile) => this.cellAt(tile) >= 0 && (this.lifted = this.cellAt(tile)),
      // A click leaves the cell lifted, for the next to put down.
      release: (from, to) => (sameTile(from, to) && this.cellAt(from) >= 0 && this.hasRoom()) || this.drop(to),
      grabs: (tile) => this.cellAt(tile) >= 0,
      activate: (tile) => (this.lifted >= 0 ? this.drop(tile) : (this.lifted = this.cellAt(tile))),
      describe: (tile) => describeTile(this.played.table, tile),
    };
  }

  /** @returns {Played} */
  get played() {
    return this.play.state?.view;
  }

  /** @param {Tile} tile */
  cellAt(tile) {
    return this.played.table.cells.findIndex((cell) => sameTile(cell, tile));
  }

  hasRoom() {
    const { width, height, cells, rocks } = this.played.table;
    return cells.length + rocks.length < width * height;
  }

  /**
   * Putting a cell back is a drag too in the game, but worth counting only where there is no other.
   * @param {Tile | undefined} to
   */
  drop(to) {
    const cell = this.played.table.cells[this.lifted];
    this.lifted = -1;
    this.play.board.redraw();
    if (!cell || !to || (sameTile(cell, to) && this.hasRoom())) return;
    return this.play.move(() => ({ cellId: cell.id, x: to.x, y: to.y }));
  }

  show() {
    const showing = (this.showing = { tick: 0 });
    const last = this.played.frames.length - 1;
    animate(last * TICK_MILLISECONDS, (share) => {
      if (showing.tick !== Math.ceil(share * last)) this.play.board.redraw();
      showing.tick = Math.ceil(share * last);
    });
    return this.played.table;
  }

  shortcuts() {
    return [
      { keys: "← ↑ → ↓", does: "Move the cursor" },
      { keys: "Enter", does: "Lift a cell, then drop it" },
      { keys: "Escape", does: "Put a lifted cell back", run: () => this.drop(undefined) },
    ];
  }

  /** @param {import("./pen.js").Pen} pen */
  paint(pen) {
    const { table, frames } = this.played;
    const frame = frames[this.showing.tick];
    drawTable(pen, table);
    drawLinks(pen, table, frames.slice(0, this.showing.tick + 1));
    table.cells.forEach((_, index) => drawCell(pen, table, index, { frame }));
    drawSwaps(pen, table, frame);
    const advised = this.play.hint?.move;
    const cell = table.cells.find(({ id }) => id === advised?.cellId);
    if (cell) pen.square(advised, 0.08, 0.16, { stroke: GOLD, width: 0.05, dash: [0.12, 0.11] });
    if (cell && !sameTile(cell, advised)) pen.arrow(cell, advised, GOLD);
    if (this.lifted < 0) return;
    pen.square(table.cells[this.lifted], 0.04, 0.18, { stroke: PAPER, width: 0.05 });
    drawCarried(pen, table, this.lifted, frame, this.play.board);
  }
};
