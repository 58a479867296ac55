// One level, in one of three modes. Play is the shell's own, in `play.js`. Inspect and Edit are the view of its kind.
// What all kinds share is here: the modes, undo, saving, and how the level stands with `verify`.

import { call, live } from "./api.js";
import { Board } from "./board.js";
import { ask, field } from "./dialog.js";
import { attempt, button, chip, el, fill, prose, segments, toast, verdict } from "./dom.js";
import { History } from "./history.js";
import { EDITORS } from "./kinds.js";
import { PlayView, revealed } from "./play.js";
import { announce, confirmSave, decide, saveCopy, undoSave } from "./saving.js";
import { drawScene } from "./scene.js";
import { standingChips, standingPanel } from "./standing.js";

/**
 * @typedef {object} Opened
 * @property {import("./standing.js").Card} card
 * @property {string} stamp
 * @property {boolean} takesCopies
 * @property {boolean} canUndoSave
 * @property {boolean} logsPlays
 * @property {string} [moveName]
 * @property {string} [error]
 */

/**
 * The view of one kind, which may show the solution. It is constructed from what the kind's `Page::open` gave, and a
 * `Host`. Play needs nothing of it, unless the class has a static `Player`, as `play.js` describes that.
 * @typedef {object} Editor
 * @property {HTMLElement} stage
 * @property {import("./dom.js").Child[]} side its verdict first
 * @property {Board} board
 * @property {() => object} draft the design on show, under the name of its kind
 * @property {() => import("./keys.js").Shortcut[]} shortcuts
 * @property {(job: () => Promise<unknown>) => Promise<unknown>} inTurn
 * @property {(draft: any) => Promise<unknown>} [load] shows an earlier draft; with this it has Edit, undo and saving
 * @property {() => void} [modeChanged] hears that `host.editing` may have changed
 * @property {(width: number, height: number) => Promise<unknown>} [resize]
 * @property {() => string | undefined} [problem] why the design on show is not the one asked for, so is not saved
 */

/**
 * @typedef {object} Host
 * @property {boolean} loose whether the level is a file by itself
 * @property {boolean} editing the design may change only while this holds
 * @property {() => void} edit switches to Edit
 * @property {() => void} changed to be called whenever a draft is shown
 * @property {HTMLElement} tools the shell's buttons for Edit, to be put in the view's toolbar
 */

/** @typedef {"play" | "inspect" | "edit"} Mode */

/** The mode that was last chosen, for the next level. Editing is chosen anew for each. @type {Mode} */
let usualMode = "play";

export class LevelView {
  actions = el("div", { class: "row actions" });
  element = el("div", { class: "level" });
  standing = el("div");
  /** @type {Mode} */
  mode = "inspect";
  isWriting = false;
  /** @type {Editor | undefined} */
  editor;
  /** @type {History | undefined} */
  history;
  /** @type {{ view: PlayView, draft?: string } | undefined} */
  play;

  /**
   * @param {Opened} opened
   * @param {{ reopen: (key: string, mode: Mode) => Promise<void>, written: () => void }} page
   * @param {Mode} [mode]
   */
  constructor(opened, page, mode) {
    this.opened = opened;
    this.page = page;
    const { card } = opened;
    const [edit, changed] = [() => this.setMode("edit"), () => this.showActions()];
    /** @type {Host} */
    this.host = { loose: card.loose, editing: false, edit, changed, tools: el("div", { class: "row" }) };
    // What its kind has to show comes under the kind's name.
    const view = /** @type {Record<string, unknown>} */ (opened)[card.kind ?? ""];
    if (view !== undefined) this.editor = new EDITORS[card.kind ?? ""](view, this.host);
    if (live && this.editor?.load) this.history = new History(this.editor);
    this.setMode(mode ?? (card.ok ? usualMode : "inspect"));
  }

  /** @returns {[Mode, string][]} */
  modes() {
    /** @type {[Mode, string, unknown][]} */
    const all = [
      ["play", "Play", live && this.editor && this.opened.moveName],
      ["inspect", "Inspect", true],
      ["edit", "Edit", this.history],
    ];
    return all.filter(([, , isOffered]) => isOffered).map(([mode, label]) => [mode, label]);
  }

  /** The view on show. */
  get shown() {
    return this.mode === "play" ? this.play?.view : this.editor;
  }

  /** @param {Mode} wanted */
  setMode(wanted) {
    this.mode = this.modes().some(([mode]) => mode === wanted) ? wanted : "inspect";
    this.host.editing = this.mode === "edit";
    if (this.mode === "play") this.startPlay();
    else revealed.add(this.opened.card.key);
    this.editor?.modeChanged?.();
    const failure = () => verdict("bad", "It cannot be shown here", el("p", {}, prose(this.opened.error ?? "")));
    const [first, ...rest] = this.shown?.side ?? [failure()];
    fill(this.element, this.shown?.stage ?? this.picture(), el("aside", {}, first, this.standing, ...rest));
    this.showActions();
    this.shown?.board.canvas.focus({ preventScroll: true });
  }

  /** @param {Mode} mode */
  chooseMode(mode) {
    if (mode !== "edit") usualMode = mode;
    // Play starts from the design as the edits before it leave it.
    return this.editor?.inTurn(async () => this.setMode(mode));
  }

  /** A play goes on through a look at the solution, and ends with a change to the design. */
  startPlay() {
    const { card, moveName = "move" } = this.opened;
    const draft = this.history?.present;
    const isUnsaved = this.isEdited() || !card.key;
    if (!this.play || this.play.draft !== draft || Boolean(this.play.view.level.asked.draft) !== isUnsaved) {
      const logging = () => {
        if (isUnsaved) return "a play is kept only of a level as it is saved";
        if (!this.opened.logsPlays) return "only one file is under review; start with `--save-dir DIR` to keep plays";
        return { stamp: this.opened.stamp };
      };
      const asked = { key: card.key, kind: card.kind, draft: isUnsaved && draft ? JSON.parse(draft) : undefined };
      const { Player } = EDITORS[card.kind ?? ""];
      const [reveal, { written }] = [() => this.setMode("inspect"), this.page];
      this.play = { view: new PlayView({ asked, noun: moveName, Player, reveal, logging, written }), draft };
    }
    this.play.view.resume();
  }

  isEdited() {
    return this.history?.isEdited() ?? false;
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const press = (/** @type {string} */ name) => () => {
      const target = this.actions.querySelector(`button[name="${name}"]`);
      if (target instanceof HTMLElement) target.click();
    };
    const toggle = (/** @type {Mode} */ mode, /** @type {Mode} */ other) => () =>
      this.chooseMode(this.mode === mode ? other : mode);
    const modes = [
      { keys: "I", does: "Switch between Inspect and Play", run: toggle("inspect", "play") },
      { keys: "E", does: "Start or stop editing", run: toggle("edit", "inspect") },
    ];
    const editing = [
      { keys: "Z Ctrl+Z", does: "Undo", run: () => this.travel("past") },
      { keys: "Y Ctrl+Y Ctrl+Shift+Z", does: "Redo", run: () => this.travel("future") },
      { keys: "S Ctrl+S", does: "Save", run: press("Save") },
    ];
    const reviewing = [
      { keys: "C", does: "Save a copy", run: press("Save a copy") },
      { keys: "A", does: "Approve a near-win", run: press("Approve") },
      { keys: "X", does: "Reject a near-win", run: press("Reject") },
    ];
    return [
      ...(this.shown?.shortcuts() ?? []),
      ...(this.mode === "edit" ? editing : []),
      ...(live && this.mode !== "play" ? reviewing : []),
      ...(live ? modes : []),
    ];
  }

  /** What can still be drawn of a level that has no view. */
  picture() {
    const stage = el("div", { class: "stage" });
    const missing = () => fill(stage, el("p", { class: "empty" }, "There is nothing to draw."));
    call("thumbnail", { key: this.opened.card.key }).then(
      (/** @type {import("./scene.js").Drawing | null} */ drawing) => {
        if (!drawing) return missing();
        const board = new Board("The level", { paint: (pen) => drawScene(pen, drawing) });
        board.resize(drawing);
        const toolbar = el("div", { class: "toolbar" }, el("span", { class: "grow" }), board.zoomControls());
        fill(stage, toolbar, board.element);
      },
      missing,
    );
    return stage;
  }

  showActions() {
    this.history?.notice();
    const { card, canUndoSave } = this.opened;
    const [isEdited, modes, disabled] = [this.isEdited(), this.modes(), this.isWriting];
    const loses = card.standing || card.findings.some(({ code }) => code.startsWith("loses-"));
    const undecidable = { disabled: isEdited, title: isEdited ? "Save or undo your changes first" : undefined };
    const writing = [
      loses && card.standing !== "rejected" && button("Reject", () => this.decide("rejected"), undecidable),
      loses && card.standing !== "approved" && button("Approve", () => this.decide("approved"), undecidable),
      canUndoSave && button("Undo save", () => this.undoSave(), { disabled }),
      this.history && card.key && button("Save a copy", () => this.copy(), { disabled }),
      (this.mode === "edit" || isEdited) &&
        button("Save", () => (card.key ? this.save() : this.copy()), {
          class: "primary",
          disabled: disabled || !isEdited,
        }),
    ];
    fill(
      this.actions,
      modes.length > 1 && segments("Mode", modes, this.mode, (mode) => this.chooseMode(mode)),
      isEdited ? chip("plain", "Unsaved changes") : standingChips(card),
      ...(live && this.mode !== "play" ? writing : []),
    );
    fill(this.standing, standingPanel(card));
    const travel = (/** @type {string} */ label, /** @type {"past" | "future"} */ towards) =>
      button(label, () => this.travel(towards), {
        disabled: !this.history?.drafts[towards].length,
        "data-repeats": true,
      });
    const resize = this.editor?.resize && button("Resize", () => this.resize());
    fill(this.host.tools, ...(this.mode === "edit" ? [travel("Undo", "past"), travel("Redo", "future"), resize] : []));
  }

  /** @param {"past" | "future"} towards */
  async travel(towards) {
    await this.history?.travel(towards);
    this.showActions();
  }

  resize() {
    const [width, height] = Object.entries(this.editor?.board.size ?? {}).map(([name, value]) =>
      el("input", { name, value, type: "number", min: 1, max: 4096, required: true }),
    );
    const about = el("p", { class: "hint" }, "The board grows or shrinks at its right and its bottom.");
    const resize = () => this.editor?.resize?.(width.valueAsNumber, height.valueAsNumber);
    return ask("Resize the board", [about, field("Width", width), field("Height", height)], ["Resize", resize]);
  }

  /**
   * Runs one write at a time, on the design as the edits before it leave it. Later edits stay on show, as unsaved.
   * @param {(saving: { key: string, stamp: string, draft: object }, draft: string) => Promise<unknown>} job
   */
  async write(job) {
    const { editor, history } = this;
    if (this.isWriting || !editor || !history) return;
    this.isWriting = true;
    this.actions.setAttribute("aria-busy", "true");
    try {
      await editor.inTurn(async () => this.showActions());
      const problem = editor.problem?.();
      if (problem) throw new Error(`nothing was saved: ${problem}`);
      await job({ key: this.opened.card.key, stamp: this.opened.stamp, draft: editor.draft() }, history.present);
    } finally {
      this.isWriting = false;
      this.actions.setAttribute("aria-busy", "false");
      this.showActions();
    }
  }

  /** Asks how the level now stands on disk. */
  async refresh() {
    this.page.written();
    Object.assign(this.opened, await call("standing", { key: this.opened.card.key }));
    this.showActions();
  }

  save() {
    return this.write(async (saving, draft) => {
      if (!(await confirmSave(this.opened, saving))) return;
      const saved = await call("save", saving);
      if (this.history) this.history.saved = draft;
      await this.refresh();
      announce(saved, this.opened.card);
    });
  }

  copy() {
    return this.write(async (saving, draft) => {
      const saved = await saveCopy(this.opened, saving);
      if (!saved) return;
      this.page.written();
      if (saved.key !== null && this.history?.present === draft) await this.page.reopen(saved.key, this.mode);
      announce(saved);
    });
  }

  async undoSave() {
    if (!(await undoSave(this.opened, this.isEdited()))) return;
    await this.page.reopen(this.opened.card.key, this.mode);
    toast("good", `put back ${this.opened.card.name}`);
  }

  /** @param {"approved" | "rejected"} decision */
  async decide(decision) {
    if (!(await decide(this.opened, decision))) return;
    await attempt(() => this.refresh());
    const { name, ok } = this.opened.card;
    const isInVain = decision === "approved" && !ok;
    toast(isInVain ? "warn" : "good", `${decision} ${name}${isInVain ? ", which still fails verify" : ""}`);
  }
}
