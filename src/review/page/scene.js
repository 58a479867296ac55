// Draws a level of any kind from the engine's scene: for thumbnails, dungeons, and kinds with no view of their own.

import { GOLD, INK, Pen, centre, css } from "./pen.js";

/** @typedef {import("./pen.js").Tile} Tile */
/** @typedef {{ colour: import("./pen.js").Colour, shape: string }} Look */

/**
 * A game's own pixels: those of each different tile, and for each tile in reading order its place among them.
 * @typedef {{ side: number, looks: import("./pen.js").Colour[][], tiles: number[] }} Artwork
 */

/**
 * @typedef {object} Drawing
 * @property {number} width
 * @property {number} height
 * @property {Look[]} terrains
 * @property {number[]} runs a terrain and the length of its run, in turn
 * @property {(Tile & Look & { label: string, landmark?: boolean })[]} things
 * @property {[number, number][][]} routes
 * @property {Artwork} [artwork] shown in place of the ground
 */

/** Below this many pixels a tile, every shape is a dot. */
const SMALLEST_SHAPED = 4;

/**
 * @param {Pen} pen
 * @param {Tile} tile
 * @param {Look} look
 */
function drawShape(pen, tile, { colour, shape }) {
  const [fill, stroke] = [css(colour), css(colour)];
  if (shape === "disc") pen.disc(centre(tile), 0.43, { fill });
  else if (shape === "ring") pen.disc(centre(tile), 0.3, { stroke, width: 0.18 });
  else if (shape === "diamond") pen.strokes(tile, [[0.5, 0.04, 0.96, 0.5, 0.5, 0.96, 0.04, 0.5]], { fill });
  else if (shape === "cross")
    pen.strokes(
      tile,
      [
        [0.2, 0.2, 0.8, 0.8],
        [0.8, 0.2, 0.2, 0.8],
      ],
      { stroke, width: 0.14 },
    );
  else if (shape === "hatch")
    pen.strokes(
      tile,
      [
        [0.1, 0.6, 0.6, 0.1],
        [0.4, 0.9, 0.9, 0.4],
      ],
      { stroke, width: 0.12 },
    );
  else pen.square(tile, 0.08, 0.14, { fill });
  if (shape === "cracked")
    pen.strokes(tile, [[0.6, 0.1, 0.4, 0.45, 0.62, 0.55, 0.4, 0.9]], { stroke: INK, width: 0.07 });
}

/**
 * A terrain for each tile, in reading order.
 * @param {Drawing} drawing
 */
function groundOf({ width, height, runs }) {
  const ground = new Uint8Array(width * height);
  for (let run = 0, at = 0; run < runs.length; at += runs[run + 1], run += 2)
    ground.fill(runs[run], at, at + runs[run + 1]);
  return ground;
}

/**
 * Ground goes down as one picture of a pixel a tile, which has no seams and costs little however large the map.
 * @param {Pen} pen
 * @param {Drawing} drawing
 * @param {Uint8Array} ground
 */
export function drawGround(pen, { width, height, terrains }, ground) {
  const isShaped = terrains.map(({ shape }) => shape !== "fill" && pen.scale >= SMALLEST_SHAPED);
  const colours = terrains.map(({ colour }, terrain) => [...(isShaped[terrain] ? terrains[0].colour : colour), 255]);
  const pixels = new ImageData(width, height);
  ground.forEach((terrain, at) => pixels.data.set(colours[terrain], 4 * at));
  const picture = new OffscreenCanvas(width, height);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.context.imageSmoothingEnabled = pen.scale < 2;
  pen.context.drawImage(picture, 0, 0);
  ground.forEach((terrain, at) => {
    if (isShaped[terrain]) drawShape(pen, { x: at % width, y: Math.floor(at / width) }, terrains[terrain]);
  });
}

/**
 * @param {Pen} pen
 * @param {{ width: number, height: number }} size
 * @param {Artwork} artwork
 */
export function drawArtwork(pen, { width, height }, { side, looks, tiles }) {
  const pixels = new ImageData(width * side, height * side);
  tiles.forEach((look, at) => {
    const corner = Math.floor(at / width) * side * pixels.width + (at % width) * side;
    looks[look].forEach((colour, pixel) =>
      pixels.data.set([...colour, 255], 4 * (corner + Math.floor(pixel / side) * pixels.width + (pixel % side))),
    );
  });
  const picture = new OffscreenCanvas(pixels.width, pixels.height);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.context.imageSmoothingEnabled = pen.scale < side;
  pen.context.drawImage(picture, 0, 0, width, height);
}

/**
 * @param {Pen} pen
 * @param {Drawing} drawing
 * @param {string} routeColour
 */
export function drawScene(pen, drawing, routeColour = "#e08a00") {
  if (drawing.artwork) drawArtwork(pen, drawing, drawing.artwork);
  else drawGround(pen, drawing, groundOf(drawing));
  for (const route of drawing.routes) {
    const points = route.map(([x, y]) => centre({ x, y }));
    pen.line(points, { stroke: routeColour, width: Math.max(0.14, Math.min(1.5, 2.5 / pen.scale)) });
  }
  const pin = Math.min(11, (pen.scale * Math.max(drawing.width, drawing.height)) / 36) / pen.scale;
  drawing.things.forEach((thing) => {
    const [red, green, blue] = thing.colour;
    const fill = 0.3 * red + 0.6 * green + 0.1 * blue > 140 ? INK : "white";
    if (thing.landmark) {
      const radius = Math.max(0.45, pin);
      pen.disc(centre(thing), radius, { fill: css(thing.colour), stroke: "white", width: radius / 6 });
      pen.text(thing.label, centre(thing), { size: radius * 1.2, room: radius * 1.6, fill });
    } else {
      drawShape(pen, thing, thing);
      pen.text(thing.label, centre(thing), { size: 0.6, room: 0.7, fill });
    }
  });
}

/**
 * A level at the size of a card.
 * @param {Drawing | null} drawing
 */
export function thumbnail(drawing) {
  if (!drawing) return "No picture";
  const canvas = document.createElement("canvas");
  drawScene(new Pen(canvas, drawing, Math.min(148 / drawing.width, 116 / drawing.height)), drawing);
  return canvas;
}

/**
 * Rings tiles, such as those that a repair changed.
 * @param {Pen} pen
 * @param {Tile[]} tiles
 */
export function markChanged(pen, tiles) {
  for (const tile of tiles) {
    pen.square(tile, 0.03, 0.16, { stroke: INK, width: 0.13 });
    pen.square(tile, 0.03, 0.16, { stroke: GOLD, width: 0.07 });
  }
}

/**
 * Crosses out tiles.
 * @param {Pen} pen
 * @param {Tile[]} tiles
 */
export function markTiles(pen, tiles) {
  for (const tile of tiles) {
    pen.square(tile, 0, 0, { fill: GOLD });
    pen.strokes(
      tile,
      [
        [0.25, 0.25, 0.75, 0.75],
        [0.75, 0.25, 0.25, 0.75],
      ],
      { stroke: INK, width: 0.12 },
    );
  }
}
