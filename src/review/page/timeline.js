// A scrubber with a play button, over ticks, pushes or steps.

import { button, el } from "./dom.js";

export class Timeline {
  at = 0;
  last = 0;
  #timer = 0;

  /**
   * @param {string} noun what it counts
   * @param {number} pace milliseconds a step, when it plays
   * @param {() => void} changed
   */
  constructor(noun, pace, changed) {
    this.noun = noun;
    this.pace = pace;
    /** Steps that it takes at a time, when it plays. */
    this.stride = 1;
    this.changed = changed;
    this.slider = el("input", { type: "range", min: 0, value: 0, "aria-label": noun });
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    this.toggler = button("Replay", () => this.toggle(), { class: "play" });
    this.readout = el("span", { class: "readout" });
    this.marker = el("span", { class: "marker" });
    const back = button("‹", () => this.seek(this.at - 1), { "aria-label": `Previous ${noun}`, "data-repeats": true });
    const on = button("›", () => this.seek(this.at + 1), { "aria-label": `Next ${noun}`, "data-repeats": true });
    const track = el("div", { class: "track" }, this.slider, this.marker);
    this.element = el(
      "div",
      { class: "timeline" },
      this.toggler,
      el("div", { class: "segments" }, back, on),
      track,
      this.readout,
    );
  }

  /**
   * @param {number} last
   * @param {number} at
   * @param {[number, string]} [mark] a step to flag, and its label
   */
  reset(last, at, mark) {
    this.last = last;
    this.slider.max = `${last}`;
    this.toggler.disabled = this.slider.disabled = last === 0;
    this.marker.hidden = !mark || mark[0] > last;
    this.marker.textContent = mark?.[1] ?? "";
    this.marker.style.setProperty("--at", `${(mark?.[0] ?? 0) / Math.max(1, last)}`);
    this.seek(at);
  }

  /** @param {number} step */
  seek(step) {
    this.#stop();
    this.#show(step);
  }

  toggle() {
    if (this.#timer || this.last === 0) return this.#stop();
    if (this.at === this.last) this.#show(0);
    this.toggler.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#show(this.at + this.stride);
      if (this.at === this.last || !this.element.isConnected) this.#stop();
    }, this.pace);
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    return [
      { keys: "P", does: "Replay or pause", run: () => this.toggle() },
      {
        keys: ", .",
        does: `Previous and next ${this.noun}`,
        run: (key) => this.seek(this.at + (key === "." ? 1 : -1)),
        repeats: true,
      },
      { keys: "Home End", does: `First and last ${this.noun}`, run: (key) => this.seek(key === "End" ? this.last : 0) },
    ];
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.toggler.textContent = "Replay";
  }

  /** @param {number} step */
  #show(step) {
    this.at = Math.max(0, Math.min(this.last, step));
    this.slider.valueAsNumber = this.at;
    this.readout.textContent = `${this.noun} ${this.at} / ${this.last}`;
    this.changed();
  }
}
