// Modal dialogs.

import { button, causeOf, el, fill, prose } from "./dom.js";

/**
 * Shows a form until it is submitted without an error, or dismissed.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 * @param {[string, () => unknown]} [submit] the label and the action of its main button
 * @returns {Promise<boolean>} whether it was submitted
 */
export function ask(title, content, submit) {
  /** @type {() => void} */
  const dismiss = () => dialog.close();
  const problem = el("p", { class: "problem", role: "alert" });
  const main = submit && el("button", { class: "primary" }, submit[0]);
  const buttons = el("div", { class: "row end" }, button(submit ? "Cancel" : "Close", dismiss), main);
  const form = el("form", {}, el("h2", {}, title), ...content, problem, buttons);
  const dialog = el("dialog", { "aria-label": title }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!submit || !main) return;
    main.disabled = true;
    try {
      await submit[1]();
      dialog.close("submitted");
    } catch (error) {
      fill(problem, prose(causeOf(error)));
      main.disabled = false;
    }
  });
  document.body.append(dialog);
  dialog.showModal();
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
