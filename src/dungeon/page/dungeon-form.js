// The form of a dungeon's options, built from the engine's schema so that it has every option and no other.

import { field } from "./dialog.js";
import { el, fill, prose } from "./dom.js";

/** @typedef {Record<string, string | number | boolean>} Options */
/** @typedef {{ type?: string | string[], description?: string, $ref?: string, const?: string, anyOf?: Schema[], oneOf?: Schema[] }} Schema */
/** @typedef {{ schema: { properties: Record<string, Schema>, $defs: Record<string, Schema> }, generators: Record<string, string[]> }} Form */

const FIRST = ["generator", "width", "height", "fitness", "candidates", "percentile"];

/** These name files, which the page does not read. */
const FILES = ["grow", "room-templates"];

/** These mean something only for a level that was grown from another. */
const GROWING = ["from-room", "add-rooms", "pad"];

export class OptionsForm {
  element = el("div", { class: "fields" });
  problem = el("p", { class: "problem wide", role: "alert" });
  /** All that has been set, for other generators too. @type {Options} */
  tuning = {};

  /**
   * @param {Form} form
   * @param {() => void} changed
   */
  constructor(form, changed) {
    this.form = form;
    this.changed = changed;
  }

  /** Whether the chosen generator takes an option. @param {string} name */
  applies(name) {
    const { generators } = this.form;
    return generators[`${this.tuning.generator}`].includes(name) || !Object.values(generators).flat().includes(name);
  }

  /** @returns {Options} */
  options() {
    const unread = [...this.element.querySelectorAll("input")].find((input) => input.validity.badInput);
    if (unread) throw new Error(`\`${unread.name}\`: expected a number`);
    return Object.fromEntries(Object.entries(this.tuning).filter(([name]) => this.applies(name)));
  }

  /** @param {Options} options */
  load(options) {
    this.tuning.generator = options.generator;
    const others = Object.entries(this.tuning).filter(([name]) => !this.applies(name));
    this.tuning = { ...Object.fromEntries(others), ...options };
    this.show();
  }

  show() {
    const isShown = (/** @type {string} */ name) =>
      this.applies(name) && !FILES.includes(name) && (this.tuning.grow || !GROWING.includes(name));
    const names = new Set([...FIRST, ...Object.keys(this.form.schema.properties)]);
    fill(this.element, ...[...names].filter(isShown).map((name) => this.control(name)));
  }

  /**
   * Shows an error under the field that it names.
   * @param {string} [message]
   */
  blame(message = "") {
    const inputs = [...this.element.querySelectorAll("input")];
    const named = inputs.filter(({ name }) => new RegExp(`(^|[^\\w-]|--)${name}(?![\\w-])`).test(message));
    const blamed = message && (named.find((input) => input === document.activeElement) ?? named[0]);
    inputs.forEach((input) => input.setAttribute("aria-invalid", `${input === blamed}`));
    fill(this.problem, prose(message));
    if (blamed) blamed.closest(".field")?.after(this.problem);
    else this.problem.remove();
    if (blamed === document.activeElement) this.problem.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} name */
  control(name) {
    const { schema } = this.form;
    const property = schema.properties[name];
    const reference = property.$ref ?? property.anyOf?.find((choice) => choice.$ref)?.$ref;
    const choices = schema.$defs[reference?.split("/").pop() ?? ""]?.oneOf;
    const type = [property.type].flat()[0];
    if (type === "array") return undefined;
    const [, help, usual = "not set"] = /^(.*?)(?: \[default: ([^\]]*)\])?$/s.exec(property.description ?? "") ?? [];
    const value = this.tuning[name];
    const option = (/** @type {Schema} */ choice) => el("option", { selected: choice.const === value }, choice.const);
    const sort = { type: type === "string" ? "text" : "number", step: type === "integer" ? 1 : "any" };
    const input = choices
      ? el("select", { name }, ...choices.map(option))
      : type === "boolean"
        ? el("input", { name, type: "checkbox", checked: value === true })
        : el("input", { name, value, placeholder: usual, ...sort });
    input.addEventListener("input", () => {
      if (input instanceof HTMLInputElement && type === "boolean") this.tuning[name] = input.checked;
      else if (input.value === "") delete this.tuning[name];
      else this.tuning[name] = input.type === "number" ? Number(input.value) : input.value;
      if (name === "generator") this.show();
      this.changed();
    });
    const element = field(name.replace(/^n-/, "number of ").replaceAll("-", " "), input);
    element.title = help;
    element.classList.toggle("wide", ["generator", "fitness", "require"].includes(name));
    return element;
  }
}
