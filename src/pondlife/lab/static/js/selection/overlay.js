/** Draws the selection, with its handles, and the floating pattern. */

/** @import { Model } from "../model.js" */
/** @import { View } from "../world/stage.js" */
/** @import { Preview, Region } from "../wire.js" */
/** @import { Editor } from "./editor.js" */
import { SolidView } from "../../../../viewer/static/js/stage/solid/view.js";
import { add, middle, subtract } from "../../../../viewer/static/js/stage/vectors.js";
import { css, h, pen as penOf } from "../../../../viewer/static/js/ui/dom.js";
import { pieces } from "./regions.js";
import { handles } from "./sight.js";

const SELECTED = [120, 196, 255];
const FLOATING = [255, 209, 102];
const SHADOW = [3, 7, 8];
const FACE_LIGHT = [0.62, 0.8, 1];
const MOST_CUBES = 500; // beyond which each is a dot
const GAPS_FROM = 5; // pixels to a cell

/** @type {WeakMap<Preview, { bytes: Uint8Array<ArrayBuffer>, image?: HTMLCanvasElement, palette?: string }>} */
const decoded = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Model} model
 * @param {Editor} editor
 * @param {View} view
 */
export function drawSelection(pen, model, editor, view) {
  const { region, floating, target, marquee } = editor;
  pen.save();
  pen.lineJoin = "round";
  if (region && !marquee) {
    const wash = floating?.centre ? css(SHADOW, 0.7) : css(SELECTED, 0.11);
    for (const piece of pieces(region, model.state))
      outline(pen, view, piece, css(SELECTED, floating ? 0.45 : 1), wash);
    if (!floating && model.choices.tool === "select") drawHandles(pen, view, region);
  }
  if (floating && target) {
    const replacing = editor.mode === "copy" && !floating.centre;
    for (const piece of pieces(target, model.state)) {
      const corner = add(target.start, piece.shift);
      if (view instanceof SolidView) drawCubes(pen, view, floating.preview, corner, piece);
      outline(pen, view, piece, css(FLOATING), css(SHADOW, replacing ? 0.95 : 0.45));
      if (!(view instanceof SolidView)) drawSquares(pen, model, view, floating.preview, corner, piece);
    }
  }
  if (marquee) {
    const [[x, y], [width, height]] = [marquee[0], subtract(marquee[1], marquee[0])];
    pen.setLineDash([5, 4]);
    Object.assign(pen, { fillStyle: css(SELECTED, 0.11) }).fillRect(x, y, width, height);
    Object.assign(pen, { strokeStyle: css(SELECTED), lineWidth: 1.5 }).strokeRect(x, y, width, height);
  }
  pen.restore();
}

/**
 * A flat region on screen, kept near the canvas since a path of billions of pixels is drawn wrongly.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Region} region
 */
function traceRectangle(pen, view, { start, size }) {
  const [[left, top], [right, bottom]] = [start, add(start, size)].map((corner) =>
    (view.project(corner) ?? []).map((at) => Math.max(-1e4, Math.min(at, 2e4))),
  );
  pen.rect(left, top, Math.max(1, right - left), Math.max(1, bottom - top));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Region} region
 * @param {string} colour
 * @param {string} wash for its inside, in a flat world
 */
function outline(pen, view, region, colour, wash) {
  pen.beginPath();
  if (view instanceof SolidView) {
    view.trace(pen, region.start, region.size);
  } else {
    traceRectangle(pen, view, region);
    Object.assign(pen, { fillStyle: wash }).fill();
  }
  Object.assign(pen, { strokeStyle: css(SHADOW, 0.7), lineWidth: 3.5 }).stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Region} region
 */
function drawHandles(pen, view, region) {
  Object.assign(pen, { fillStyle: css(SELECTED), strokeStyle: css(SELECTED), lineWidth: 1.5 });
  for (const { root, pixel } of handles(view, region)) {
    pen.beginPath();
    pen.moveTo(root[0], root[1]);
    pen.lineTo(pixel[0], pixel[1]);
    pen.stroke();
    pen.beginPath();
    pen.arc(pixel[0], pixel[1], 4, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {Preview} preview */
function decode(preview) {
  let known = decoded.get(preview);
  if (!known) {
    const text = atob(preview.data);
    known = { bytes: new Uint8Array(text.length) };
    for (let index = 0; index < text.length; index++) known.bytes[index] = text.charCodeAt(index);
    decoded.set(preview, known);
  }
  return known;
}

/**
 * A pixel for each element, in its state's colour.
 * @param {Preview} preview
 * @param {number[][]} palette
 */
function imageOf(preview, palette) {
  const known = decode(preview);
  if (known.image && known.palette === String(palette)) return known.image;
  const [width, height] = preview.picture.shape;
  const colours = new Uint32Array(
    new Uint8Array(palette.flatMap((colour, kind) => [...colour, kind ? 255 : 0])).buffer,
  );
  const pixels = new Uint32Array(known.bytes).map((state) => colours[Math.min(state, colours.length - 1)]);
  const image = h("canvas", { width, height });
  penOf(image).putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
  Object.assign(known, { image, palette: String(palette) });
  return image;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Model} model
 * @param {View} view
 * @param {Preview} preview
 * @param {number[]} corner
 * @param {Region} piece the part of the world in which it is seen
 */
function drawSquares(pen, model, view, preview, corner, piece) {
  const { start, shape, shrink } = preview.picture;
  const [x, y] = view.project(add(corner, start)) ?? [];
  const [cell, { clientWidth, clientHeight }] = [shrink * view.scale, pen.canvas];
  // With one colour to tell apart, it is better told from the world's own cells.
  const palette = model.automaton.brushes.every(({ states }) => states.every((state) => state <= 1))
    ? [SHADOW, FLOATING]
    : model.palette;
  pen.save();
  pen.beginPath();
  traceRectangle(pen, view, piece);
  pen.clip();
  Object.assign(pen, { imageSmoothingEnabled: cell < 1, globalAlpha: 0.88 });
  pen.drawImage(imageOf(preview, palette), x, y, shape[0] * cell, shape[1] * cell);
  if (shrink === 1 && cell >= GAPS_FROM) {
    pen.fillStyle = css(SHADOW, 0.8);
    for (let at = x % cell; at < clientWidth; at += cell) pen.fillRect(at - 0.5, 0, 1, clientHeight);
    for (let at = y % cell; at < clientHeight; at += cell) pen.fillRect(0, at - 0.5, clientWidth, 1);
  }
  pen.restore();
}

/**
 * From far to near, over the world's own cubes, so that it can be seen inside a crowd.
 * @param {CanvasRenderingContext2D} pen
 * @param {SolidView} view
 * @param {Preview} preview
 * @param {number[]} corner
 * @param {Region} piece
 */
function drawCubes(pen, view, preview, corner, piece) {
  const points = new Int32Array(decode(preview).bytes.buffer);
  const sites = Array.from({ length: points.length / 3 }, (_, cell) =>
    corner.map((at, axis) => at + points[3 * cell + axis]),
  ).filter((site) => subtract(site, piece.start).every((at, axis) => at >= 0 && at < piece.size[axis]));
  if (points.length > 3 * MOST_CUBES) {
    const side = Math.max(1.5, 0.6 * view.scale);
    pen.fillStyle = css(FLOATING, 0.55);
    for (const at of sites.map((site) => view.project(middle(site))))
      if (at) pen.fillRect(at[0] - side / 2, at[1] - side / 2, side, side);
    return;
  }
  const { eye } = view.sight([0, 0]);
  const distance = (/** @type {number[]} */ site) => Math.hypot(...subtract(middle(site), eye));
  for (const centre of sites.toSorted((a, b) => distance(b) - distance(a)).map(middle)) {
    FACE_LIGHT.forEach((light, axis) => {
      pen.beginPath();
      for (const side of [0, 1, 2, 3]) {
        const signs = [0, 0, 0]
          .with(axis, Math.sign(eye[axis] - centre[axis]))
          .with((axis + 1) % 3, side < 2 ? 1 : -1)
          .with((axis + 2) % 3, side % 3 ? 1 : -1);
        const at = view.project(add(centre, signs, 0.44));
        if (at) pen.lineTo(at[0], at[1]);
      }
      pen.fillStyle = css(
        FLOATING.map((value) => value * light),
        0.92,
      );
      pen.fill();
    });
  }
}
