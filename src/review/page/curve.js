// The difficulty curve of one kind's levels in a pack.

import { el } from "./dom.js";
import { linkTo } from "./standing.js";

const [WIDTH, HEIGHT] = [340, 130];
const MARGIN = { left: 34, right: 10, top: 10, bottom: 22 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** The next round number from this one up. @param {number} value */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return [1, 2, 3, 4, 5, 6, 8, 10].map((factor) => factor * unit).find((round) => round >= value) ?? value;
}

/**
 * A level that is easier than the one before it is drawn as a triangle.
 * @param {string} title
 * @param {import("./standing.js").Card[]} cards at least two
 */
export function curve(title, cards) {
  const figure = cards.every(({ challenge }) => challenge !== undefined) ? "challenge" : "difficulty";
  const values = cards.map((card) => card[figure] ?? 0);
  const lowest = values.reduce((a, b) => Math.min(a, b));
  const bottom = lowest < 0 ? -roundUp(-lowest) : 0;
  const top = roundUp(values.reduce((a, b) => Math.max(a, b)));
  const x = (/** @type {number} */ index) =>
    MARGIN.left + 6 + (index / (cards.length - 1)) * (WIDTH - MARGIN.left - MARGIN.right - 6);
  const y = (/** @type {number} */ value) =>
    HEIGHT - MARGIN.bottom - ((value - bottom) / (top - bottom)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const rules = [bottom, (bottom + top) / 2, top].flatMap((value) => [
    svg("path", { class: "rule", d: `M${MARGIN.left} ${y(value)}H${WIDTH}` }),
    svg("text", { x: MARGIN.left - 6, y: y(value) + 3, "text-anchor": "end" }, `${value}`),
  ]);
  const ends = [
    svg("text", { x: MARGIN.left, y: HEIGHT - 4 }, cards[0].name),
    svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, cards[cards.length - 1].name),
  ];
  const isDip = (/** @type {number} */ index) => values[index] < values[index - 1];
  const size = cards.length > 40 ? 1.8 : 3;
  const points = cards.map(({ key, name }, index) => {
    const [cx, cy] = [x(index), y(values[index])];
    const mark = isDip(index)
      ? svg("path", { class: "dip", d: `M${cx} ${cy + 1.5 * size}l${1.4 * size} ${-2.6 * size}h${-2.8 * size}z` })
      : svg("circle", { cx, cy, r: size });
    return svg("a", { href: linkTo(key), tabindex: -1 }, svg("title", {}, `${name}: ${values[index]}`), mark);
  });
  const line = svg("polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") });
  const dips = values.filter((_, index) => isDip(index)).length;
  const summary = dips ? `▼ ${dips} easier than the one before` : "never falls";
  return el(
    "figure",
    { class: "curve" },
    el(
      "figcaption",
      { class: "row" },
      el("span", { class: "grow" }, `${title} · ${figure}`),
      el("span", { class: "hint" }, summary),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `The ${figure} of ${title}` },
      ...rules,
      ...ends,
      line,
      ...points,
    ),
  );
}
