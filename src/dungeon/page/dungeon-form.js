// The form of a dungeon's options, built from the engine's schema so that it has every option and no other.

import { field } from "./dialog.js";
import { el, fill } from "./dom.js";

/** @typedef {Record<string, string | number | boolean>} Options */
/** @typedef {{ type?: string | string[], description?: string, $ref?: string, const?: string, anyOf?: Schema[], oneOf?: Schema[] }} Schema */
/** @typedef {{ schema: { properties: Record<string, Schema>, $defs: Record<string, Schema> }, generators: Record<string, string[]> }} Form */

const FIRST = ["generator", "width", "height", "fitness", "candidates", "percentile", "fill-unreachable", "crop"];

/** These name a file, or go with the one that does. */
const GROWING = ["grow", "from-room", "add-rooms", "pad"];

/**
 * @param {Form} form
 * @param {string} name
 * @param {Options} options
 * @param {() => void} changed
 */
function control({ schema }, name, options, changed) {
  const property = schema.properties[name];
  const reference = property.$ref ?? property.anyOf?.find((choice) => choice.$ref)?.$ref;
  const choices = schema.$defs[reference?.split("/").pop() ?? ""]?.oneOf;
  const type = [property.type].flat()[0];
  const [, help, usual = "auto"] = /^(.*?)(?: \[default: ([^\]]*)\])?$/s.exec(property.description ?? "") ?? [];
  const value = options[name];
  const input = choices
    ? el(
        "select",
        { name },
        ...choices.map((choice) => el("option", { selected: choice.const === value }, choice.const)),
      )
    : type === "boolean"
      ? el("input", { name, type: "checkbox", checked: value === true })
      : el("input", {
          name,
          value,
          placeholder: usual,
          type: type === "string" ? "text" : "number",
          step: type === "integer" ? 1 : "any",
        });
  input.addEventListener("input", () => {
    if (input instanceof HTMLInputElement && type === "boolean") options[name] = input.checked;
    else if (input.value === "") delete options[name];
    else options[name] = input.type === "number" ? Number(input.value) : input.value;
    changed();
  });
  const element = field(name.replace(/^n-/, "number of ").replaceAll("-", " "), input);
  element.title = help;
  element.classList.toggle("wide", type === "string" || name === "generator");
  return element;
}

/**
 * A form that edits `options` in place.
 * @param {Form} form
 * @param {Options} options
 * @param {() => void} changed
 */
export function optionsForm(form, options, changed) {
  const own = el("div", { class: "fields" });
  const showOwn = () => {
    const names = form.generators[`${options.generator}`];
    for (const name of Object.values(form.generators).flat()) if (!names.includes(name)) delete options[name];
    fill(own, ...names.filter((name) => !GROWING.includes(name)).map((name) => control(form, name, options, changed)));
  };
  const changeGenerator = () => {
    showOwn();
    changed();
  };
  showOwn();
  const common = FIRST.map((name) => control(form, name, options, name === "generator" ? changeGenerator : changed));
  return [el("div", { class: "fields" }, ...common), el("hr"), own];
}
