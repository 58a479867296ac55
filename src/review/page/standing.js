// How a level stands with `verify`: its chip, its findings and the decision on it.

import { chip, el, prose } from "./dom.js";

/** @typedef {{ code: string, severity: "error" | "warning", file: string, message: string, diff?: string }} Finding */

/**
 * @typedef {object} Card
 * @property {string} key
 * @property {string} name
 * @property {string} folder
 * @property {boolean} loose
 * @property {boolean} ok
 * @property {Finding[]} findings
 * @property {string} [kind]
 * @property {number} [difficulty]
 * @property {number} [closeness]
 * @property {"pending" | "approved" | "rejected"} [standing]
 * @property {{ by: string, reason: string }} [approval]
 */

/** @param {string} key */
export const linkTo = (key) => `#/level/${encodeURIComponent(key)}`;

/** @param {Card} card */
export const pathOf = ({ folder, name }) => (folder ? `${folder}/${name}` : name);

/** @param {Card} card */
export function standingChip({ ok, loose, standing }) {
  if (standing === "pending") return chip("warn", "Pending");
  if (standing === "rejected") return chip("plain", "Rejected");
  if (!ok) return chip("bad", loose ? "Unreadable" : "Fails");
  if (loose) return chip("plain", "Draft");
  return chip("good", standing === "approved" ? "Approved" : "Passes");
}

/** @param {Finding} finding */
export function findingItem({ code, severity, file, message, diff }) {
  return el(
    "div",
    { class: "finding" },
    el("div", { class: "row" }, chip(severity === "error" ? "bad" : "warn", code), el("span", { class: "hint" }, file)),
    prose(message),
    diff && el("details", {}, el("summary", {}, "Difference"), el("pre", {}, diff)),
  );
}
