// Play, for every kind: a list of moves that the engine judges, with undo, restart, hints and the playtest log.
// Nothing here can change a level's files.

import { call, inTurn } from "./api.js";
import { Board } from "./board.js";
import { ask, field, nameField } from "./dialog.js";
import { button, causeOf, counted, duration, el, figures, fill, prose, toast, verdict } from "./dom.js";
import { ARROWS } from "./keys.js";
import { drawScene } from "./scene.js";

/** @typedef {import("./pen.js").Tile} Tile */

/**
 * What the kind's `Page::play` gave.
 * @typedef {object} PlayState
 * @property {boolean} won
 * @property {import("./scene.js").Drawing | null} drawing
 * @property {any} view
 * @property {{ move: unknown, label: string, key: string | null }[]} choices
 * @property {string | null} status
 * @property {Tile | null} focus
 */

/**
 * What draws a position and takes moves from the board. A view that wants its own names the class as its static
 * `Player`. It reads `play.state`, `play.hint` and `play.board`, and calls `play.move`. If all its moves are choices,
 * it needs only `show` and `handlers.paint`: keys, buttons and swipes work already.
 * @typedef {object} Player
 * @property {import("./board.js").Handlers} handlers
 * @property {(isNext: boolean) => { width: number, height: number }} show hears of each new state, and whether one
 *   more move led to it; gives the board's size
 * @property {string} [help] how to play, in a sentence
 * @property {() => import("./keys.js").Shortcut[]} [shortcuts]
 */

/** @typedef {new (play: PlayView) => Player} PlayerClass */

/** A board that follows the player is zoomed until a tile has this many pixels. */
const SMALLEST_TILE = 22;

/** The keys of the levels whose solutions this page has shown. @type {Set<string>} */
export const revealed = new Set();

/** @satisfies {PlayerClass} */
export const ScenePlayer = class {
  /** @param {PlayView} play */
  constructor(play) {
    this.play = play;
    /** @type {import("./board.js").Handlers} */
    this.handlers = { paint: (pen) => play.state?.drawing && drawScene(pen, play.state.drawing) };
  }

  show() {
    return this.play.state?.drawing ?? { width: 1, height: 1 };
  }
};

const noEffort = () => ({ seconds: 0, restarts: 0, undos: 0, hints: 0 });

export class PlayView {
  /** @type {unknown[]} */
  moves = [];
  /** @type {PlayState | undefined} */
  state;
  /** @type {{ text: string, move: any } | undefined} */
  hint;
  effort = noEffort();
  isKept = false;
  /** The keys that choices have had. @type {Map<string, string>} */
  #keys = new Map();
  #clock = 0;

  /**
   * @param {object} level
   * @param {{ key: string, kind?: string, draft?: unknown }} level.asked what to play
   * @param {string} level.noun what a move is called
   * @param {PlayerClass} [level.Player]
   * @param {() => unknown} level.reveal shows the solution
   * @param {() => void} level.written hears that the log has grown
   * @param {() => { stamp: string } | string} level.logging what the log needs, or why it cannot
   */
  constructor(level) {
    this.level = level;
    /** @type {Player} */
    this.player = new (level.Player ?? ScenePlayer)(this);
    /** @type {Board} */
    this.board = new Board(`Board. ${this.player.help ?? ""}`, {
      release: (from, to) => to && this.#swipe(from, to),
      grabs: () => this.board.zoom === 1,
      ...this.player.handlers,
      paint: (pen) => this.state && this.player.handlers.paint(pen),
    });
    this.toolbar = el("div", { class: "toolbar" });
    this.banner = el("p", { class: "banner", hidden: true });
    this.choices = el("div", { class: "choices" });
    this.stage = el("div", { class: "stage" }, this.toolbar, this.board.element, this.banner, this.choices);
    this.verdict = el("div", { "aria-live": "polite" });
    this.tally = el("div");
    this.panels = el("div", { class: "stack" });
    this.side = [this.verdict, this.tally, this.panels];
    this.inTurn = inTurn(this.stage);
    this.inTurn(() => this.#go([])).catch((error) =>
      fill(this.verdict, verdict("bad", "It cannot be played here", el("p", {}, prose(causeOf(error))))),
    );
  }

  /** Runs the clock, for as long as this play is on screen. */
  resume() {
    clearInterval(this.#clock);
    this.#clock = setInterval(() => {
      if (!this.stage.isConnected) clearInterval(this.#clock);
      else if (!document.hidden && this.state?.won === false && !document.querySelector("dialog")) {
        this.effort.seconds += 1;
        this.#showTally();
      }
    }, 1000);
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const hasArrows = [...this.#keys.keys()].some((key) => key in ARROWS);
    const others = [...this.#keys].filter(([key]) => !(key in ARROWS));
    const run = (/** @type {string} */ key) => this.#choose(key);
    return [
      ...(hasArrows ? [{ keys: Object.keys(ARROWS).join(" "), does: "Move", run, repeats: true }] : []),
      ...others.map(([keys, does]) => ({ keys, does, run })),
      ...(this.player.shortcuts?.() ?? []),
      { keys: "Z Ctrl+Z", does: "Undo", run: () => this.undo(), repeats: true },
      { keys: "R", does: "Restart", run: () => this.restart() },
      { keys: "H", does: "Ask for a hint, then follow it", run: () => (this.hint ? this.follow() : this.askHint()) },
      this.board.zoomShortcut(),
    ];
  }

  /**
   * Makes a move, once those before it have been judged.
   * @param {() => unknown} next gives the move, from the state as it then is; or nothing
   */
  move(next) {
    return this.inTurn(async () => {
      const move = this.state?.won === false ? next() : undefined;
      if (move !== undefined && move !== null) await this.#go([...this.moves, move]);
    });
  }

  undo() {
    return this.inTurn(async () => {
      if (this.moves.length === 0) return;
      this.effort.undos += 1;
      await this.#go(this.moves.slice(0, -1));
    });
  }

  restart() {
    return this.inTurn(async () => {
      if (this.moves.length === 0) return;
      if (this.isKept) this.effort = noEffort();
      else this.effort.restarts += 1;
      await this.#go([]);
    });
  }

  askHint() {
    return this.inTurn(async () => {
      if (this.state?.won !== false || this.hint) return;
      this.hint = await call("hint", { ...this.level.asked, moves: this.moves });
      this.effort.hints += 1;
      this.#show();
    });
  }

  follow() {
    return this.move(() => this.hint?.move);
  }

  keep() {
    const logging = this.level.logging();
    if (typeof logging === "string") return toast("plain", logging);
    const [who, made] = [nameField(), counted(this.moves.length, this.level.noun)];
    const about = `${this.state?.won ? "Solved in" : "Not solved, after"} ${made} and ${duration(this.effort.seconds)}.`;
    // Whoever looked at it on this page may have handed over to someone else.
    const saw = el("input", { name: "saw", type: "checkbox", checked: revealed.has(this.level.asked.key) });
    const record = async () => {
      const play = { ...this.level.asked, moves: this.moves };
      const player = { who: who.value.trim(), when: new Date().toISOString(), sawSolution: saw.checked };
      const log = await call("playtest", { play, ...logging, ...this.effort, ...player });
      this.isKept = true;
      this.level.written();
      this.#show();
      toast("good", `added to \`${log}\``);
    };
    const fields = [field("Who played", who), field("They had seen the solution", saw)];
    return ask("Keep this play", [el("p", { class: "hint" }, about), ...fields], ["Keep", record]);
  }

  /** @param {string} key */
  #choose(key) {
    return this.move(() => this.state?.choices.find((choice) => choice.key === key)?.move);
  }

  /**
   * @param {Tile} from
   * @param {Tile} to
   */
  #swipe(from, to) {
    const [across, down] = [to.x - from.x, to.y - from.y];
    if (Math.abs(across) > Math.abs(down)) return this.#choose(across > 0 ? "ArrowRight" : "ArrowLeft");
    if (down !== 0) return this.#choose(down > 0 ? "ArrowDown" : "ArrowUp");
  }

  /** @param {unknown[]} moves */
  async #go(moves) {
    /** @type {PlayState} */
    const state = await call("play", { ...this.level.asked, moves });
    const [isFirst, isNext] = [!this.state, moves.length === this.moves.length + 1];
    Object.assign(this, { state, moves, hint: undefined, isKept: false });
    for (const { key, label } of state.choices) if (key) this.#keys.set(key, label);
    this.board.resize(this.player.show(isNext));
    this.#show();
    if (state.focus && isFirst) this.board.zoomBy(SMALLEST_TILE / this.board.scale);
    if (state.focus) this.board.centreOn(state.focus);
  }

  #showTally() {
    const { seconds, restarts } = this.effort;
    fill(this.tally, figures(Object.entries({ moves: this.moves.length, restarts, time: duration(seconds) })));
  }

  #showChoices() {
    const { choices = [], won } = this.state ?? {};
    const arrows = [...this.#keys.keys()].some((key) => key in ARROWS) ? Object.entries(ARROWS) : [];
    const arrow = (/** @type {[string, string]} */ [key, sign]) =>
      button(sign, () => this.#choose(key), {
        "aria-label": key.replace("Arrow", ""),
        "data-repeats": true,
        disabled: won || !choices.some((choice) => choice.key === key),
      });
    const others = choices
      .filter(({ key }) => !(key && key in ARROWS))
      .map(({ label, move }) => button(label, () => this.move(() => move), { disabled: won }));
    fill(this.choices, ...arrows.map(arrow), ...others);
  }

  #show() {
    const { won = false, status } = this.state ?? {};
    const { hint, moves } = this;
    const win = `Solved in ${counted(moves.length, this.level.noun)}`;
    fill(
      this.toolbar,
      button("Undo", () => this.undo(), { disabled: moves.length === 0, "data-repeats": true }),
      button("Restart", () => this.restart(), { disabled: moves.length === 0 }),
      button("Hint", () => this.askHint(), { disabled: won }),
      el("span", { class: "grow" }),
      this.board.zoomControls(),
    );
    this.banner.hidden = !won;
    this.banner.textContent = `✓ ${win}`;
    const follow =
      hint &&
      hint.move !== null &&
      el(
        "div",
        {},
        button("Make this move", () => this.follow()),
      );
    fill(
      this.verdict,
      hint
        ? verdict("warn", "Hint", el("p", {}, prose(hint.text)), follow)
        : verdict(won ? "good" : "plain", won ? win : "Your move", status && el("p", {}, prose(status))),
    );
    const keep = button(this.isKept ? "Kept" : "Keep this play", () => this.keep(), {
      class: won ? "primary" : undefined,
      disabled: this.isKept,
    });
    const help = this.player.help && el("p", { class: "hint" }, this.player.help);
    const reveal = button("Show the solution", this.level.reveal);
    fill(this.panels, el("div", { class: "row" }, keep, reveal), help);
    this.#showTally();
    this.#showChoices();
    this.board.redraw();
  }
}
