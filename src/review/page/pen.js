// Drawing on a canvas in units of one tile.

/** @typedef {{ x: number, y: number }} Tile */
/** @typedef {[number, number, number]} Colour */
/** @typedef {{ fill?: string, stroke?: string, width?: number, dash?: number[], alpha?: number }} Ink */

export const INK = "#12151c";
export const PAPER = "#eef1f7";
export const GOLD = "#f2b84b";
export const RED = "#ff6b6b";
export const GREEN = "#5fd39a";

/** Text smaller than this many pixels is only noise. */
const SMALLEST_TEXT = 6;

/** @param {Colour} colour */
export const css = (colour) => `rgb(${colour.join(" ")})`;

/**
 * @param {Tile | null | undefined} a
 * @param {Tile | null | undefined} b
 */
export const sameTile = (a, b) => Boolean(a && b && a.x === b.x && a.y === b.y);

/** @param {Tile} tile */
export const centre = ({ x, y }) => ({ x: x + 0.5, y: y + 0.5 });

/**
 * @param {Tile} from
 * @param {Tile} to
 * @param {number} share
 */
export const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

export class Pen {
  /**
   * Sizes and clears a canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {{ width: number, height: number }} size in tiles
   * @param {number} scale CSS pixels a tile
   */
  constructor(canvas, size, scale) {
    // Browsers refuse canvases much larger than this.
    const density = Math.min(devicePixelRatio, 6000 / (scale * Math.max(size.width, size.height)));
    const [width, height] = [size.width, size.height].map((tiles) => Math.max(1, Math.round(tiles * scale * density)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.style.width = `${size.width * scale}px`;
    canvas.style.height = `${size.height * scale}px`;
    this.scale = scale;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.setTransform(width / size.width, 0, 0, height / size.height, 0, 0);
    this.context.clearRect(0, 0, size.width, size.height);
    Object.assign(this.context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  }

  /**
   * @param {Ink} ink
   * @param {(context: CanvasRenderingContext2D) => void} trace
   */
  path({ fill, stroke, width = 0.04, dash = [], alpha = 1 }, trace) {
    const { context } = this;
    const before = context.globalAlpha;
    context.globalAlpha *= alpha;
    context.beginPath();
    trace(context);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = Math.max(width, 1 / this.scale);
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = before;
  }

  /**
   * @param {[x: number, y: number, width: number, height: number]} bounds
   * @param {number} radius
   * @param {Ink} ink
   */
  box(bounds, radius, ink) {
    this.path(ink, (context) => context.roundRect(...bounds, radius));
  }

  /**
   * A rounded square, `inset` from the edges of a tile.
   * @param {Tile} tile
   * @param {number} inset
   * @param {number} radius
   * @param {Ink} ink
   */
  square({ x, y }, inset, radius, ink) {
    this.box([x + inset, y + inset, 1 - 2 * inset, 1 - 2 * inset], radius, ink);
  }

  /**
   * @param {Tile} point
   * @param {number} radius
   * @param {Ink} ink
   */
  disc({ x, y }, radius, ink) {
    this.path(ink, (context) => context.arc(x, y, radius, 0, 2 * Math.PI));
  }

  /**
   * @param {Tile[]} points
   * @param {Ink} ink
   */
  line(points, ink) {
    this.path(ink, (context) => points.forEach(({ x, y }) => context.lineTo(x, y)));
  }

  /**
   * Strokes within one tile, each given as x, y, x, y and so on from its corner.
   * @param {Tile} tile
   * @param {number[][]} strokes
   * @param {Ink} ink
   */
  strokes({ x, y }, strokes, ink) {
    this.path(ink, (context) => {
      for (const stroke of strokes) {
        context.moveTo(x + stroke[0], y + stroke[1]);
        for (let at = 2; at < stroke.length; at += 2) context.lineTo(x + stroke[at], y + stroke[at + 1]);
      }
    });
  }

  /**
   * A triangle about a point, facing along a direction of length 1.
   * @param {Tile} point
   * @param {Tile} way
   * @param {number} size
   * @param {Ink} ink
   */
  arrowhead({ x, y }, way, size, ink) {
    this.path(ink, (context) => {
      for (const [along, across] of [
        [1, 0],
        [-0.8, 1],
        [-0.8, -1],
      ]) {
        context.lineTo(x + size * (way.x * along - way.y * across), y + size * (way.y * along + way.x * across));
      }
      context.closePath();
    });
  }

  /**
   * An arrow from the middle of one tile to that of another.
   * @param {Tile} from
   * @param {Tile} to
   * @param {string} colour
   * @param {number} inset how far short of the two middles it stops
   */
  arrow(from, to, colour, inset = 0.2) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const way = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
    const ends = [inset / length, 1 - (inset + 0.08) / length].map((share) => centre(between(from, to, share)));
    this.line(ends, { stroke: INK, width: 0.13 });
    this.arrowhead(ends[1], way, 0.15, { fill: colour, stroke: INK });
    this.line(ends, { stroke: colour, width: 0.07 });
  }

  /**
   * @param {string} text
   * @param {Tile} point its middle
   * @param {{ size: number, room: number, fill: string }} style its height and its greatest width, in tiles
   */
  text(text, { x, y }, { size, room, fill }) {
    const { context, scale } = this;
    if (size * scale < SMALLEST_TEXT) return;
    // Fonts are hinted for whole pixels, so text is not drawn in tiles.
    context.save();
    context.scale(1 / scale, 1 / scale);
    context.font = `700 ${Math.round(size * scale)}px Inter, system-ui, sans-serif`;
    context.fillStyle = fill;
    context.fillText(text, x * scale, (y + size * 0.06) * scale, room * scale);
    context.restore();
  }
}

/**
 * Calls `draw` each frame with a share from 0 to 1; only once, if the user has asked for less motion.
 * @param {number} milliseconds
 * @param {(share: number) => void} draw
 * @returns {Promise<void>}
 */
export function animate(milliseconds, draw) {
  const began = matchMedia("(prefers-reduced-motion: reduce)").matches ? -Infinity : performance.now();
  return new Promise((resolve) => {
    const frame = () => {
      const share = Math.min(1, (performance.now() - began) / milliseconds);
      draw(share);
      if (share < 1) requestAnimationFrame(frame);
      else resolve();
    };
    frame();
  });
}
