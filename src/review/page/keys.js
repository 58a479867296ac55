// Keyboard shortcuts of the view on show, and the list of them that `?` opens.

import { ask } from "./dialog.js";
import { attempt, el } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string} keys as `KeyboardEvent.key` names them, parted by spaces; `Space` is the space bar,
 *   and `Ctrl+Z` also means Command
 * @property {string} does
 * @property {boolean} [repeats] whether holding the key does it again
 * @property {(key: string) => unknown} [run] absent where the board takes the key itself
 */

/** @type {Record<string, string>} */
export const ARROWS = { ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };

/** @type {() => Shortcut[]} */
let shortcuts = () => [];

/** @param {() => Shortcut[]} list */
export function setShortcuts(list) {
  shortcuts = () => [...list(), { keys: "?", does: "Show these keys", run: showKeys }];
}

export function showKeys() {
  const rows = shortcuts().flatMap(({ keys, does }) => [
    el("dt", {}, ...keys.split(" ").map((key) => el("kbd", {}, ARROWS[key] ?? key))),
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
  if (target.matches(".menu")) return ["Space", "Enter", "Tab", "Escape"].includes(key);
  if (target.matches("dialog *, textarea, select, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("[type=range]")) return key in ARROWS;
  return target.matches("a, button, summary, [type=checkbox]") && ["Space", "Enter"].includes(key);
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Gives the keyboard back to the board. */
function focusBoard() {
  const canvas = document.querySelector(".board canvas");
  if (!(canvas instanceof HTMLElement) || document.querySelector("dialog[open]")) return undefined;
  canvas.focus({ preventScroll: true });
  return canvas;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = nameOf(event);
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]") || isTaken(target, key)) return;
  // A closed menu would take a letter or an arrow for a choice.
  if (target instanceof HTMLElement && target.matches(".menu") && !/^(Ctrl|F\d)/.test(key)) event.preventDefault();
  const shortcut = shortcuts().find(({ keys, run }) => run && keys.split(" ").includes(key));
  if (shortcut) {
    event.preventDefault();
    if (!event.repeat || shortcut.repeats) attempt(() => shortcut.run?.(key));
  } else if ((key in ARROWS || key === "Enter") && !(target instanceof HTMLCanvasElement)) {
    const passed = new KeyboardEvent("keydown", { key: event.key, cancelable: true });
    if (focusBoard()?.dispatchEvent(passed) === false) event.preventDefault();
  }
});

// A button that was clicked must not keep Enter and Space. One that was reached by Tab stays where it is.
document.addEventListener(
  "click",
  ({ target, detail }) => detail > 0 && target instanceof Element && target.closest("button") && focusBoard(),
  true,
);
