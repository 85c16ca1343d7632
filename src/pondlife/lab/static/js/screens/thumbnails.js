/** Moving thumbnails. They share one clock, and only those on screen are drawn. */

/** @import { CellAnimation, FlatAnimation, Kind } from "../wire.js" */
import { Orbit } from "../../../../viewer/static/js/stage/solid/orbit.js";
import { add, dot, subtract } from "../../../../viewer/static/js/stage/vectors.js";
import { css, freshPen, h, pen, reducedMotion } from "../../../../viewer/static/js/ui/dom.js";

/** @typedef {(canvas: HTMLCanvasElement, tick: number) => void} Animation */
/** @typedef {{ place: number[], colour: number[] | undefined }} Cell */
/** @typedef {(context: CanvasRenderingContext2D, cells: Cell[], tick: number) => void} Painter */

const TICK_MS = 110;
const RAMP = [
  [143, 107, 255],
  [61, 189, 255],
  [107, 242, 168],
  [255, 224, 107],
];
const LIVE = [125, 240, 200];
const UPHILL = [0.28, -0.14, 0.86];
const FACE_LIGHT = [0.56, 0.78, 1];

/** @type {WeakMap<Element, Animation>} */
const animations = new WeakMap();
/** @type {Set<HTMLCanvasElement>} */
const onScreen = new Set();
let tick = 0;

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const canvas = /** @type {HTMLCanvasElement} */ (target);
    if (isIntersecting) animations.get(canvas)?.(canvas, tick);
    if (isIntersecting) onScreen.add(canvas);
    else onScreen.delete(canvas);
  }
});

setInterval(() => {
  if (reducedMotion.matches || document.hidden) return;
  tick++;
  for (const canvas of onScreen) animations.get(canvas)?.(canvas, tick);
}, TICK_MS);

/** @param {Animation} animation */
export function thumbnail(animation) {
  const canvas = h("canvas", { class: "thumbnail", "aria-hidden": "true" });
  animations.set(canvas, animation);
  watcher.observe(canvas);
  return canvas;
}

/**
 * @param {FlatAnimation} loop
 * @param {readonly Kind[]} legend
 * @returns {Animation}
 */
export function flatAnimation({ size: [width, height], frames }, legend) {
  const small = h("canvas", { width, height });
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const colours = new Uint32Array(
    new Uint8Array(legend.flatMap(({ colour }, kind) => [...colour, kind ? 255 : 0])).buffer,
  );
  return (canvas, at) => {
    const kinds = atob(frames[at % frames.length]);
    for (let index = 0; index < pixels.length; index++) pixels[index] = colours[kinds.charCodeAt(index)];
    pen(small).putImageData(image, 0, 0);
    const context = freshPen(canvas);
    const cell = Math.ceil((devicePixelRatio * canvas.clientWidth) / width) / devicePixelRatio;
    // A smoothed copy under the sharp one makes the glow.
    for (const smooth of [true, false]) {
      Object.assign(context, { globalAlpha: smooth ? 0.6 : 1, imageSmoothingEnabled: smooth });
      context.drawImage(small, 0, 0, width * cell, height * cell);
    }
  };
}

/**
 * Cells as a camera that travels with them sees them.
 * @param {CellAnimation} loop
 * @returns {Animation}
 */
export function cellAnimation({ frames, displacement, states, colours }) {
  const axes = displacement.length;
  const phases = frames.map((flat, phase) =>
    Array.from({ length: flat.length / axes }, (_, cell) => ({
      place: add(flat.slice(axes * cell, axes * cell + axes), displacement, -phase / frames.length),
      colour: colours[states[phase]?.[cell]],
    })),
  );
  const all = phases.flat();
  const ends = (/** @type {typeof Math.min} */ pick) =>
    all.reduce((end, { place }) => end.map((value, axis) => pick(value, place[axis])), all[0].place);
  const extent = subtract(ends(Math.max), ends(Math.min));
  const centre = add(ends(Math.min), extent, 0.5);
  for (const cell of all) cell.place = subtract(cell.place, centre);
  const draw = axes === 2 ? squares(extent) : cubes(all);
  const ticksPerFrame = frames.length > 12 ? 1 : 3;
  return (canvas, at) => {
    const context = freshPen(canvas);
    context.translate(canvas.clientWidth / 2, canvas.clientHeight / 2);
    draw(context, phases[Math.floor(at / ticksPerFrame) % phases.length], at);
  };
}

/**
 * @param {number[]} extent
 * @returns {Painter}
 */
function squares([width, height]) {
  return (context, cells) => {
    const { clientWidth, clientHeight } = context.canvas;
    const scale = Math.min(clientWidth / Math.max(width + 4, 9), clientHeight / Math.max(height + 4, 9));
    const side = scale > 4 ? 0.9 : 1;
    context.scale(scale, scale);
    for (const { place, colour } of cells) {
      context.fillStyle = css(colour ?? LIVE);
      context.fillRect(place[0] - side / 2, place[1] - side / 2, side, side);
    }
  };
}

/**
 * From far to near, while the camera turns slowly.
 * @param {Cell[]} all
 * @returns {Painter}
 */
function cubes(all) {
  const radius = all.reduce((most, { place }) => Math.max(most, Math.hypot(...place)), 2) + 0.9;
  const spread = all.reduce((most, { place: [x, y] }) => Math.max(most, Math.hypot(x, y)), 2) + 1.5;
  const rise = all.reduce((most, { place }) => Math.max(most, Math.abs(place[2])), 2) + 1;
  const tallest = all.reduce((most, { place }) => Math.max(most, Math.abs(dot(place, UPHILL))), 1);
  return (context, cells, at) => {
    const { canvas } = context;
    const { right, up, forward } = Object.assign(new Orbit(canvas), { yaw: 0.62 + at / 90 }).axes;
    const height = Math.min(radius, rise * Math.abs(up[2]) + spread * Math.hypot(up[0], up[1]));
    const scale = Math.min(canvas.clientWidth / 2 / Math.min(radius, spread), canvas.clientHeight / 2 / height);
    context.scale(scale, -scale);
    Object.assign(context, { lineWidth: 0.05, lineJoin: "round" });
    const faces = [0, 1, 2].map((axis) => {
      const face = new Path2D();
      for (const [u, v] of [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ]) {
        const corner = [0, 0, 0]
          .with(axis, -Math.sign(forward[axis]))
          .with((axis + 1) % 3, u)
          .with((axis + 2) % 3, v);
        face.lineTo(0.45 * dot(corner, right), 0.45 * dot(corner, up));
      }
      face.closePath();
      return face;
    });
    for (const { place: cell, colour: own } of cells.toSorted(
      (a, b) => dot(b.place, forward) - dot(a.place, forward),
    )) {
      const colour = own ?? ramp(0.5 + dot(cell, UPHILL) / (2 * tallest));
      const fade = 0.92 - (0.16 * dot(cell, forward)) / radius;
      context.translate(dot(cell, right), dot(cell, up));
      faces.forEach((face, axis) => {
        context.fillStyle = css(colour.map((value) => value * fade * FACE_LIGHT[axis]));
        context.fill(face);
        if (scale > 8) Object.assign(context, { strokeStyle: css(colour, 0.7) }).stroke(face);
      });
      context.translate(-dot(cell, right), -dot(cell, up));
    }
  };
}

/** @param {number} share from 0 to 1 */
function ramp(share) {
  const place = Math.min(0.999, Math.max(0, share)) * (RAMP.length - 1);
  const [from, to] = RAMP.slice(Math.floor(place));
  return add(from, subtract(to, from), place % 1);
}
