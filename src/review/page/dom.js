// Building elements. Whatever is given as a string becomes a text node, so no name or note is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * Replaces an element's children. If the keyboard was on one of them, it goes to the new one with the same name.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const name = parent.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  parent.replaceChildren(...present(children));
  const heir = name && parent.querySelector(`[name="${CSS.escape(name)}"]`);
  if (heir instanceof HTMLElement) heir.focus();
}

/**
 * A double click presses it once, unless it has `data-repeats`. Its second click may fall on a button that the first
 * has put there.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string | boolean | undefined>} attributes
 */
export function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", name: label, ...attributes }, label);
  element.addEventListener("click", ({ detail }) => (detail < 2 || "repeats" in element.dataset) && attempt(action));
  return element;
}

/**
 * Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => unknown} choose
 */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) =>
    button(text, () => choose(value), { "aria-pressed": `${value === chosen}` }),
  );
  return el("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const panel = (title, ...children) => el("section", { class: "panel" }, el("h2", {}, title), ...children);

/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */

/** Each tone has a sign as well as a colour. */
const SIGNS = { good: "✓", warn: "!", bad: "✕", plain: "•" };

/**
 * @param {Tone} tone
 * @param {string} text
 */
export const chip = (tone, text) =>
  el("span", { class: `chip ${tone}` }, el("b", { "aria-hidden": "true" }, SIGNS[tone]), text);

/**
 * The large statement of how things stand.
 * @param {Tone} tone
 * @param {string} headline
 * @param {Child[]} details
 */
export function verdict(tone, headline, ...details) {
  const sign = el("b", { class: "sign", "aria-hidden": "true" }, SIGNS[tone]);
  return el("div", { class: `verdict ${tone}` }, sign, el("div", {}, el("strong", {}, headline), ...details));
}

/**
 * A bar that is partly full.
 * @param {string} label
 * @param {number} share from 0 to 1
 */
export function meter(label, share) {
  const percent = Math.round(100 * Math.min(1, share));
  const element = el("span", { class: "meter", role: "meter", "aria-label": label, "aria-valuenow": percent });
  element.style.setProperty("--share", `${percent}%`);
  return element;
}

/** @param {[string, string | number][]} pairs */
export function figures(pairs) {
  const figure = (/** @type {[string, string | number]} */ [name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value.toLocaleString("en")));
  return el("dl", { class: "figures" }, ...pairs.map(figure));
}

/**
 * One of the engine's messages as a sentence, with what it puts in backticks set as code.
 * @param {string} message
 */
export function prose(message) {
  const parts = message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).split("`");
  return el("span", { class: "prose" }, ...parts.map((part, index) => (index % 2 ? el("code", {}, part) : part)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : noun.endsWith("sh") ? "es" : "s"}`;

/** @param {number} seconds */
export const duration = (seconds) =>
  `${Math.floor(Math.round(seconds) / 60)}:${`${Math.round(seconds) % 60}`.padStart(2, "0")}`;

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Says something, to screen readers too, until the next press of a key or the pointer. Good news fades before that.
 * @param {Tone} tone
 * @param {string} message
 */
export function toast(tone, message) {
  fill(byId("toast"), el("p", { class: tone }, el("b", { "aria-hidden": "true" }, SIGNS[tone]), prose(message)));
}

addEventListener("keydown", ({ repeat }) => repeat || fill(byId("toast")), true);
addEventListener("pointerdown", () => fill(byId("toast")), true);

/**
 * Runs an action, and shows why if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast("bad", causeOf(error));
  }
}

/**
 * Hands the browser a file to keep.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
