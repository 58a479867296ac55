// The drafts that an editor has shown, for undo and redo, and which of them is the one on disk.

export class History {
  /** Each as JSON. @type {{ past: string[], future: string[] }} */
  drafts = { past: [], future: [] };
  #isTravelling = false;

  /** @param {import("./level.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.saved = this.present = this.#shown();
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
    this.drafts = { past: [...this.drafts.past, this.present], future: [] };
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
