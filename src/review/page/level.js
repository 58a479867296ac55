// One level: the view of its kind, and what all kinds share, which is saving, deciding and the findings on disk.

import { call, live } from "./api.js";
import { Board } from "./board.js";
import { ask, field } from "./dialog.js";
import { button, chip, download, el, fill, panel, prose, toast, verdict } from "./dom.js";
import { EDITORS } from "./kinds.js";
import { drawScene } from "./scene.js";
import { findingItem, standingChip } from "./standing.js";

/**
 * @typedef {object} Opened
 * @property {import("./standing.js").Card} card
 * @property {string} stamp
 * @property {boolean} takesCopies
 * @property {string} [error]
 */

/**
 * The view of one kind. It is constructed from what the kind's `Page::open` gave, and a `Host`.
 * @typedef {object} Editor
 * @property {HTMLElement} stage
 * @property {import("./dom.js").Child[]} side
 * @property {Board} board
 * @property {() => object} draft the design on show, under the name of its kind
 * @property {() => boolean} isEdited
 * @property {() => boolean} [canBeWritten]
 * @property {() => boolean} [canReplace] whether the design may be saved over what was opened
 * @property {() => import("./keys.js").Shortcut[]} shortcuts
 * @property {(job: () => Promise<unknown>) => Promise<unknown>} inTurn
 */

/** @typedef {{ loose: boolean, changed: () => void }} Host */

/** Who last decided on something, to save typing it again. */
let decider = "";

export class LevelView {
  actions = el("div", { class: "row" });
  /** @type {Editor | undefined} */
  editor;

  /**
   * @param {Opened} opened
   * @param {(key: string) => Promise<void>} reopen shows a level afresh, after a write
   */
  constructor(opened, reopen) {
    this.opened = opened;
    this.reopen = reopen;
    const { card } = opened;
    const host = { loose: card.loose, changed: () => this.showActions() };
    // What its kind has to show comes under the kind's name.
    const view = /** @type {Record<string, unknown>} */ (opened)[card.kind ?? ""];
    if (view !== undefined) this.editor = new EDITORS[card.kind ?? ""](view, host);
    const side = this.editor?.side ?? [
      verdict("bad", "It cannot be played here", el("p", {}, prose(opened.error ?? ""))),
    ];
    this.elements = [this.editor?.stage ?? this.picture(), el("aside", {}, ...side, this.storedPanel())];
    this.showActions();
  }

  isEdited() {
    return this.editor?.isEdited() ?? false;
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    const press = (/** @type {string} */ name) => this.actions.querySelector(`button[name="${name}"]`);
    const click = (/** @type {Element | null} */ target) => target instanceof HTMLElement && target.click();
    const writing = [
      { keys: "S", does: "Save", run: () => click(press("Save")) },
      { keys: "C", does: "Save a copy", run: () => click(press("Save a copy")) },
      {
        keys: "A X",
        does: "Approve or reject a near-win",
        run: (/** @type {string} */ key) => click(press(key === "A" ? "Approve" : "Reject")),
      },
    ];
    return [...(this.editor?.shortcuts() ?? []), ...(live && this.editor ? writing : [])];
  }

  /** What can still be shown of a level that cannot be played. */
  picture() {
    const stage = el("div", { class: "stage" });
    const missing = () => fill(stage, el("p", { class: "empty" }, "There is nothing to draw."));
    call("thumbnail", { key: this.opened.card.key }).then(
      (/** @type {import("./scene.js").Drawing | null} */ drawing) => {
        if (!drawing) return missing();
        const board = new Board("The level", { paint: (pen) => drawScene(pen, drawing) });
        board.resize(drawing);
        fill(
          stage,
          el("div", { class: "toolbar" }, el("span", { class: "grow" }), board.zoomControls()),
          board.element,
        );
      },
      missing,
    );
    return stage;
  }

  storedPanel() {
    const { findings, approval, standing } = this.opened.card;
    const decided = `${standing === "approved" ? "Approved" : "Rejected"} by ${approval?.by}`;
    const decision = approval && el("blockquote", {}, el("strong", {}, decided), el("p", {}, approval.reason));
    return (findings.length > 0 || approval) && panel("As saved", decision, ...findings.map(findingItem));
  }

  showActions() {
    const { card } = this.opened;
    const isEdited = this.isEdited();
    const loses = card.standing || card.findings.some(({ code }) => code.startsWith("loses-"));
    const title = isEdited ? "Save or undo your changes first" : undefined;
    const deciding = [
      card.standing !== "rejected" && button("Reject", () => this.decide("rejected"), { disabled: isEdited, title }),
      card.standing !== "approved" && button("Approve", () => this.decide("approved"), { disabled: isEdited, title }),
    ];
    const saving = [
      button("Save a copy", () => this.copy(), { disabled: this.editor?.canBeWritten?.() === false }),
      this.editor?.canReplace?.() !== false &&
        button("Save", () => this.save(), { class: "primary", disabled: !isEdited }),
    ];
    const state = isEdited ? chip("plain", "Unsaved changes") : standingChip(card);
    fill(this.actions, state, ...(live && loses ? deciding : []), ...(live && this.editor ? saving : []));
  }

  /**
   * Sends the design, once the edits before it have been judged.
   * @param {string} name
   * @param {object} [more]
   * @returns {Promise<any>}
   */
  async send(name, more) {
    const { editor, opened } = this;
    return editor?.inTurn(() =>
      call(name, { key: opened.card.key, stamp: opened.stamp, draft: editor.draft(), ...more }),
    );
  }

  /** @param {{ key: string | null, place: string, warnings: string[] }} saved */
  async showSaved({ key, place, warnings }) {
    if (key !== null) await this.reopen(key);
    toast(warnings.length ? "warn" : "good", [`Saved ${place}`, ...warnings].join("; "));
  }

  async save() {
    await this.showSaved(await this.send("save"));
  }

  copy() {
    const { card, takesCopies } = this.opened;
    const name = el("input", {
      name: "name",
      value: `${card.name.replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}_-]+/gu, "-")}-copy`,
      required: true,
    });
    const about = takesCopies
      ? "The copy is a whole level, in a new folder of this name."
      : "Only one file is under review, so the copy is a download. Start with `--save-dir DIR` to keep whole levels.";
    const write = async () => {
      const answer = await this.send(takesCopies ? "copy" : "download", { name: name.value });
      return takesCopies ? this.showSaved(answer) : download(answer.name, answer.text);
    };
    return ask(
      "Save a copy",
      [el("p", { class: "hint" }, prose(about)), field("Name", name)],
      ["Save the copy", write],
    );
  }

  /** @param {"approved" | "rejected"} decision */
  decide(decision) {
    const { card, stamp } = this.opened;
    const approves = decision === "approved";
    const by = el("input", { name: "by", value: decider, required: true });
    const reason = el("input", { name: "reason", required: approves, autofocus: decider !== "" });
    const about = approves
      ? "It will pass verify as it is. Any edit voids the approval."
      : "It leaves the queue and still fails verify. Nothing is deleted.";
    const record = async () => {
      await call("decide", { key: card.key, stamp, decision, by: by.value, reason: reason.value });
      decider = by.value;
      await this.reopen(card.key);
      toast("good", `${approves ? "Approved" : "Rejected"} ${card.name}`);
    };
    const verb = approves ? "Approve" : "Reject";
    return ask(
      `${verb} ${card.name}`,
      [el("p", { class: "hint" }, about), field("Your name", by), field("Reason", reason)],
      [verb, record],
    );
  }
}
