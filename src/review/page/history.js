// The drafts that an editor has shown, for undo and redo, and which of them is the one on disk.

export class History {
  /** Each as JSON. @type {{ past: string[], future: string[] }} */
  drafts = { past: [], future: [] };
  #isTravelling = false;
  /** While the pointer is down, the draft that it came down on. @type {string | undefined} */
  #strokeBegan;

  /** @param {import("./level.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.saved = this.present = this.#shown();
    // All that one stroke paints is undone at once.
    const { canvas } = editor.board;
    const mark = (/** @type {boolean} */ isDown) => () =>
      editor.inTurn(async () => (this.#strokeBegan = isDown ? this.present : undefined));
    canvas.addEventListener("pointerdown", mark(true), true);
    for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, mark(false));
  }

  #shown() {
    return JSON.stringify(Object.values(this.editor.draft())[0]);
  }

  isEdited() {
    return this.present !== this.saved;
  }

  /** Takes note of the draft on show, if it is a new one. */
  notice() {
    const shown = this.#shown();
    if (shown === this.present || this.#isTravelling) return;
    const continues = this.#strokeBegan !== undefined && this.#strokeBegan !== this.present;
    this.drafts = { past: [...this.drafts.past, ...(continues ? [] : [this.present])], future: [] };
    this.present = shown;
  }

  /** @param {"past" | "future"} towards */
  travel(towards) {
    return this.editor.inTurn(async () => {
      const draft = this.drafts[towards].at(-1);
      if (draft === undefined) return;
      this.#isTravelling = true;
      await this.editor.load?.(JSON.parse(draft)).finally(() => (this.#isTravelling = false));
      this.drafts[towards].pop();
      this.drafts[towards === "past" ? "future" : "past"].push(this.present);
      this.present = this.#shown();
    });
  }
}
