// How a level stands with `verify`: its chip, its findings and the decision on it.

import { chip, el, panel, prose } from "./dom.js";

/** @typedef {{ code: string, severity: "error" | "warning", file: string, message: string, diff?: string }} Finding */

/** @typedef {{ plays: number, solved: number, unaided: number, restarts: number, moves: number | null, seconds: number | null }} Playtests */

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
 * @property {number} [challenge]
 * @property {string} [title]
 * @property {string[]} [unexcused] the codes of its errors that no approval excuses
 * @property {Playtests} [playtests]
 * @property {number} [closeness]
 * @property {"pending" | "approved" | "rejected"} [standing]
 * @property {{ by: string, reason: string }} [approval]
 */

/** @param {string} key */
export const linkTo = (key) => `#/level/${encodeURIComponent(key)}`;

/** @param {Card} card */
export const pathOf = ({ folder, name }) => (folder ? `${folder}/${name}` : name);

/** Whether it fails for more than wanting a decision. @param {Card} card */
export const isBroken = ({ ok, standing, unexcused }) => !ok && (!standing || Boolean(unexcused));

/** @param {Card} card */
export function standingChips(card) {
  const { key, ok, loose, standing } = card;
  const chips = [
    standing === "pending" && chip("warn", "Pending"),
    standing === "rejected" && chip("plain", "Rejected"),
    standing === "approved" && chip(ok ? "good" : "plain", "Approved"),
    isBroken(card) && chip("bad", loose ? "Unreadable" : "Fails"),
    ok && !standing && (loose ? chip("plain", key ? "Draft" : "New") : chip("good", "Passes")),
  ];
  return el("span", { class: "row chips" }, ...chips);
}

/** All that `verify` has to say of a level as it is saved. @param {Card} card */
export function standingPanel({ ok, loose, findings, approval, standing }) {
  const decided = `${standing === "approved" ? "Approved" : "Rejected"} by ${approval?.by}`;
  const decision = approval && el("blockquote", {}, el("strong", {}, decided), el("p", {}, approval.reason));
  const title = loose ? "As saved" : `As saved, it ${ok ? "passes" : "fails"} verify`;
  return (findings.length > 0 || approval) && panel(title, decision, ...findings.map(findingItem));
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
