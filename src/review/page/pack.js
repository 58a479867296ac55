// The pack view: every level as a thumbnail, the queue of near-wins, the findings and the difficulty curves.

import { call } from "./api.js";
import { curve } from "./curve.js";
import { attempt, counted, el, figures, fill, meter, panel, segments } from "./dom.js";
import { Pen } from "./pen.js";
import { drawScene } from "./scene.js";
import { findingItem, linkTo, pathOf, standingChip } from "./standing.js";

/** @typedef {import("./standing.js").Card} Card */
/** @typedef {{ name: string, cards: Card[], findings: import("./standing.js").Finding[] }} Overview */

const THUMBNAIL = { width: 148, height: 116 };

/** A list longer than this is read in `verify`, not here. */
const FINDINGS_LISTED = 100;

/** @param {Card} card */
const isPending = (card) => card.standing === "pending";

/** @param {Card} card */
const fails = (card) => !card.ok && !isPending(card) && card.standing !== "rejected";

/** @type {Record<string, (card: Card) => boolean>} */
const FILTERS = { all: () => true, pending: isPending, failing: fails };

/**
 * @param {Card[]} cards
 * @param {(card: Card) => string} name
 */
function grouped(cards, name) {
  /** @type {Map<string, Card[]>} */
  const groups = new Map();
  for (const card of cards) if (!groups.get(name(card))?.push(card)) groups.set(name(card), [card]);
  return [...groups];
}

/** Draws each thumbnail when it first comes into sight. */
const sighting = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    sighting.unobserve(target);
    attempt(async () => {
      /** @type {import("./scene.js").Drawing | null} */
      const drawing = await call("thumbnail", { key: target.getAttribute("data-key") });
      if (!drawing) return fill(target, "No picture");
      const canvas = el("canvas");
      const scale = Math.min(THUMBNAIL.width / drawing.width, THUMBNAIL.height / drawing.height);
      drawScene(new Pen(canvas, drawing, scale), drawing);
      fill(target, canvas);
    });
  }
});

/** @param {Card} card */
function cardLink(card) {
  const picture = el("div", { class: "thumbnail", "data-key": card.key });
  sighting.observe(picture);
  const measure = card.difficulty === undefined ? "" : ` · difficulty ${Math.round(card.difficulty * 10) / 10}`;
  const about = el("span", { class: "hint" }, `${card.kind ?? "unknown kind"}${measure}`);
  return el(
    "a",
    { class: "card", href: linkTo(card.key) },
    picture,
    el("strong", { title: card.name }, card.name),
    about,
    standingChip(card),
  );
}

/** The closest first. @param {Card[]} cards */
const queueOf = (cards) => cards.filter(isPending).sort((a, b) => (b.closeness ?? 0) - (a.closeness ?? 0));

/** @param {Card[]} queue */
function queuePanel(queue) {
  const row = (/** @type {Card} */ card) =>
    el(
      "a",
      { class: "row queued", href: linkTo(card.key) },
      el("span", { class: "grow" }, pathOf(card)),
      card.closeness !== undefined && meter("Closeness", card.closeness),
      el("span", { class: "number" }, card.closeness?.toFixed(2) ?? "edited"),
    );
  return queue.length > 0 && panel(`Near-wins to decide (${queue.length})`, el("div", {}, ...queue.map(row)));
}

/** @param {Overview} overview */
function findingsPanel({ cards, findings }) {
  const troubled = cards.filter((card) => card.findings.length > 0 && (card.ok || fails(card)));
  const ofLevel = (/** @type {Card} */ card) =>
    el(
      "div",
      { class: "stack tight" },
      el("a", { href: linkTo(card.key) }, pathOf(card)),
      ...card.findings.map(findingItem),
    );
  const count = findings.length + troubled.reduce((sum, card) => sum + card.findings.length, 0);
  const rest = troubled.length - FINDINGS_LISTED;
  const more = rest > 0 && el("p", { class: "hint" }, `and those of ${counted(rest, "more level")}`);
  return (
    count > 0 &&
    panel(`Findings (${count})`, ...findings.map(findingItem), ...troubled.slice(0, FINDINGS_LISTED).map(ofLevel), more)
  );
}

/** @param {Card[]} cards */
function curvesPanel(cards) {
  const measured = cards.filter((card) => card.difficulty !== undefined);
  const series = grouped(measured, ({ folder, kind = "" }) =>
    folder && folder !== kind ? `${folder} · ${kind}` : kind,
  );
  const curves = series.filter(([, levels]) => levels.length > 1).map(([title, levels]) => curve(title, levels));
  return curves.length > 0 && panel("Difficulty", ...curves);
}

/** @param {Overview} overview */
export function packView(overview) {
  const { cards } = overview;
  if (cards.length === 0) return [el("p", { class: "empty" }, "No level is in this folder or below it.")];
  const [filters, shelves] = [el("div"), el("div", { class: "stack" })];
  const show = (/** @type {string} */ filter) => {
    const shelf = (/** @type {[string, Card[]]} */ [folder, levels]) =>
      el(
        "section",
        {},
        folder && el("h2", {}, `${folder} (${levels.length})`),
        el("div", { class: "cards" }, ...levels.map(cardLink)),
      );
    const shown = cards.filter(FILTERS[filter]);
    sighting.disconnect();
    fill(
      filters,
      segments(
        "Show",
        [
          ["all", "All"],
          ["pending", "Pending"],
          ["failing", "Failing"],
        ],
        filter,
        show,
      ),
    );
    fill(
      shelves,
      ...grouped(shown, ({ folder }) => folder).map(shelf),
      shown.length === 0 && el("p", { class: "empty" }, "None."),
    );
  };
  show("all");
  const queue = queueOf(cards);
  const passing = cards.filter((card) => card.ok && !card.loose).length;
  /** @type {[string, number][]} */
  const rarer = [
    ["rejected", cards.filter((card) => card.standing === "rejected").length],
    ["drafts", cards.filter((card) => card.ok && card.loose).length],
  ];
  const totals = figures([
    ["levels", cards.length],
    ["pass", passing],
    ["pending", queue.length],
    ["fail", cards.filter(fails).length],
    ...rarer.filter(([, count]) => count > 0),
  ]);
  return [
    el(
      "div",
      { class: "shelves" },
      el("div", { class: "row summary" }, totals, el("span", { class: "grow" }), filters),
      shelves,
    ),
    el("aside", {}, queuePanel(queue), curvesPanel(cards), findingsPanel(overview)),
  ];
}
