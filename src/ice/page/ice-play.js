// Pushing blocks by the pointer and the keys: in Play, and to try a line while inspecting.

import { attempt } from "./dom.js";
import { NAMES, WAYS, drawChoices, drawPosition } from "./ice-draw.js";
import { GOLD, animate, sameTile } from "./pen.js";

/** @typedef {import("./pen.js").Tile} Tile */
/** @typedef {import("./ice-draw.js").Frame} Frame */
/** @typedef {import("./ice-draw.js").Push} Push */

export const HELP =
  "Bring every block to a goal. Drag a block to push it, or choose one with N and use the arrows. The player cannot get to dotted tiles.";

export class Pusher {
  /** The block that the arrow keys push, by its place in the frame. */
  chosen = 0;
  /** How far the last push has slid. */
  slid = 1;

  /**
   * @param {() => import("./board.js").Board} board
   * @param {() => Frame} frame
   * @param {(next: () => Push | undefined) => Promise<unknown>} move
   */
  constructor(board, frame, move) {
    this.board = board;
    this.frame = frame;
    this.move = move;
  }

  /** @param {Tile} tile */
  blockAt(tile) {
    return this.frame().blocks.findIndex((block) => sameTile(block, tile));
  }

  /** @param {Tile} tile */
  describe(tile) {
    return this.blockAt(tile) >= 0 ? "Block" : (NAMES[this.frame().ground[tile.y][tile.x]] ?? "Goal");
  }

  chooseNext() {
    const { blocks } = this.frame();
    this.chosen = (this.chosen + 1) % Math.max(1, blocks.length);
    if (blocks.length) this.board().moveCursor(blocks[this.chosen]);
  }

  /** @param {Tile} way */
  steer(way) {
    this.board().showsCursor = false;
    attempt(() => this.push(way));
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
    const block = this.frame().blocks[this.chosen];
    if (!block) return;
    const [across, down] = [to.x - block.x, to.y - block.y];
    if (sameTile(block, to) || (pressed < 0 && across !== 0 && down !== 0)) return;
    return this.push(Math.abs(across) > Math.abs(down) ? { x: Math.sign(across), y: 0 } : { x: 0, y: Math.sign(down) });
  }

  /** @param {Tile} way */
  push(way) {
    const direction = Object.keys(WAYS).find((name) => sameTile(WAYS[name], way)) ?? "";
    return this.move(() => {
      const block = this.frame().blocks[this.chosen];
      return block && { ...block, direction };
    });
  }

  /** @param {boolean} isNext whether one push led here from the frame before */
  show(isNext) {
    const { slide, blocks } = this.frame();
    const moved = slide ? this.blockAt(slide.to) : -1;
    this.chosen = moved >= 0 ? moved : Math.max(0, Math.min(this.chosen, blocks.length - 1));
    if (!isNext) return;
    animate(260, (share) => {
      this.slid = 1 - (1 - share) ** 2;
      this.board().redraw();
    });
  }

  /**
   * @param {import("./pen.js").Pen} pen
   * @param {boolean} withChoices
   */
  paint(pen, withChoices) {
    const frame = this.frame();
    drawPosition(pen, frame, this.slid);
    const block = frame.blocks[this.chosen];
    const choices = frame.legal.filter(({ push }) => sameTile(push, block));
    if (withChoices && block && this.slid === 1) drawChoices(pen, block, choices);
  }
}

/** @satisfies {import("./play.js").PlayerClass} */
export const IcePlayer = class {
  help = HELP;

  /** @param {import("./play.js").PlayView} play */
  constructor(play) {
    const pusher = new Pusher(
      () => play.board,
      () => play.state?.view,
      (next) => play.move(next),
    );
    this.pusher = pusher;
    /** @type {import("./board.js").Handlers} */
    this.handlers = {
      paint: (pen) => {
        pusher.paint(pen, true);
        /** @type {Push | undefined} */
        const push = play.hint?.move;
        const way = push && WAYS[push.direction];
        if (push && way) pen.arrow(push, { x: push.x + 1.4 * way.x, y: push.y + 1.4 * way.y }, GOLD, 0.1);
      },
      release: (from, to) => to && pusher.point(from, to),
      grabs: (tile) => pusher.blockAt(tile) >= 0,
      activate: () => pusher.chooseNext(),
      steer: (way) => pusher.steer(way),
      describe: (tile) => pusher.describe(tile),
    };
  }

  /** @param {boolean} isNext */
  show(isNext) {
    this.pusher.show(isNext);
    const { ground } = this.pusher.frame();
    return { width: ground[0].length, height: ground.length };
  }

  shortcuts() {
    return [
      { keys: "N", does: "Choose the next block", run: () => this.pusher.chooseNext() },
      { keys: "← ↑ → ↓", does: "Push it" },
    ];
  }
};
