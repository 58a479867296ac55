// Keyboard shortcuts of the view on show, and the list of them that `?` opens.

import { ask } from "./dialog.js";
import { attempt, el } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string} keys as `KeyboardEvent.key` names them, parted by spaces; `Space` is the space bar
 * @property {string} does
 * @property {(key: string) => unknown} [run] absent where the board takes the key itself
 */

/** @type {Shortcut[]} */
let shortcuts = [];

/** @param {Shortcut[]} list */
export function setShortcuts(list) {
  shortcuts = [...list, { keys: "?", does: "Show these keys", run: showKeys }];
}

export function showKeys() {
  const rows = shortcuts.flatMap(({ keys, does }) => [
    el("dt", {}, ...keys.split(" ").map((key) => el("kbd", {}, key))),
    el("dd", {}, does),
  ]);
  return ask("Keys", [el("dl", { class: "keys" }, ...rows)]);
}

/**
 * Whether the focused control has its own use for a key.
 * @param {EventTarget | null} target
 * @param {string} key
 */
function isTaken(target, key) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("dialog *, textarea, select, input:not([type=range], [type=checkbox])")) return true;
  return target.matches("button, summary, [type=checkbox]") && key === "Space";
}

document.addEventListener("keydown", (event) => {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event.target, key)) return;
  const run = shortcuts.find(({ keys, run }) => run && keys.split(" ").includes(key))?.run;
  if (!run) return;
  event.preventDefault();
  attempt(() => run(key));
});
