// Modal dialogs.

import { button, causeOf, el, fill, prose } from "./dom.js";

/**
 * Shows a form until it is submitted without an error, or dismissed.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {[string, () => unknown]} [submit] the label and the action of its main button
 * @param {{ isRisky?: boolean }} [options] a risky form starts on Cancel, so that Enter does not submit it
 * @returns {Promise<boolean>} whether it was submitted
 */
export function ask(title, content, submit, { isRisky = false } = {}) {
  /** @type {() => void} */
  const dismiss = () => dialog.close();
  const problem = el("p", { class: "problem", role: "alert" });
  const main = submit && el("button", { class: isRisky ? "risky" : "primary" }, submit[0]);
  main?.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  const cancel = button(submit ? "Cancel" : "Close", dismiss);
  const buttons = el("div", { class: "row end" }, cancel, main);
  const form = el("form", {}, el("h2", {}, title), ...content, problem, buttons);
  const dialog = el("dialog", { "aria-label": title }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!submit || !main) return;
    main.disabled = cancel.disabled = true;
    try {
      await submit[1]();
      dialog.close("submitted");
    } catch (error) {
      fill(problem, prose(causeOf(error)));
      main.disabled = cancel.disabled = false;
    }
  });
  document.body.append(dialog);
  dialog.showModal();
  if (main && !form.querySelector("input, select")) (isRisky ? cancel : main).focus();
  // What has been sent cannot be called back.
  dialog.addEventListener("cancel", (event) => cancel.disabled && event.preventDefault());
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "submitted");
    });
  });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

/** Who last signed something, to save typing it again. */
let lastName = "";

export function nameField() {
  const input = el("input", { name: "by", value: lastName, required: true });
  input.addEventListener("input", () => (lastName = input.value));
  return input;
}
