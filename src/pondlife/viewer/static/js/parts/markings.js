/** A canvas over the cells, for their compasses and for the cell that is followed. */

/** @import { Model } from "../model.js" */
/** @import { Stage, View } from "../stage/stage.js" */
/** @import { Pointers } from "../wire.js" */
import { add, clamp, middle, same, subtract } from "../stage/vectors.js";
import { freshPen, h } from "../ui/dom.js";

/** Pixels to a cell. */
export const COMPASSES_FROM = 10;
const LATTICE = 16; // so that a small move of the camera asks for nothing new
const TRAIL_LENGTH = 60;
const HALF_ARROW = [
  [0, -0.39],
  [0.25, -0.02],
  [0.06, -0.02],
  [0.06, 0.33],
];
const INK = "rgb(3 7 8 / 0.85)";

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function drawMarkings(model, stage) {
  const canvas = h("canvas", { class: "markings" });
  stage.element.append(canvas);
  let [asked, drawn] = ["null", false];
  /** Where the followed cell has been seen. @type {{ cell: string, steps: number, site: number[] }[]} */
  let trail = [];
  model.on(["welcome"], () => (asked = ""));
  model.on(["frame"], () => {
    const [followed, steps] = [model.markings.followed, model.frame?.steps ?? 0];
    trail = trail.filter((seen) => seen.cell === followed?.cell && seen.steps < steps).slice(-TRAIL_LENGTH);
    if (followed?.site) trail.push({ cell: followed.cell, steps, site: followed.site });
  });
  stage.watchers.push(() => {
    const { view } = stage;
    if (!view) return;
    const close = model.choices.compasses && model.automaton.traits.length > 0 && view.scale >= COMPASSES_FROM;
    const region = close ? regionInView(view, stage.element) : null;
    if (JSON.stringify(region) !== asked) model.link.send({ type: "point_out", region });
    asked = JSON.stringify(region);

    const { pointers, followed } = model.markings;
    if (!drawn && !pointers && !followed) return;
    drawn = Boolean(pointers || followed);
    const pen = Object.assign(freshPen(canvas), { lineCap: "round", lineJoin: "round" });
    if (close && pointers) drawPointers(pen, view, pointers);
    const sites = trail.map(({ site }) => site);
    if (followed) drawTrail(pen, view, sites, model.state.size);
    if (followed?.site) drawRing(pen, view, followed.site, followed.hidden);
  });
}

/**
 * @param {View} view
 * @param {HTMLElement} surface
 */
function regionInView(view, { clientWidth, clientHeight }) {
  const [first, last] = [view.siteAt([0, 0]), view.siteAt([clientWidth, clientHeight])];
  if (!first || !last) return null;
  const start = first.map((at) => Math.floor(at / LATTICE) * LATTICE);
  return { start, size: subtract(last, start).map((side) => (Math.floor(side / LATTICE) + 1) * LATTICE) };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Pointers} pointers
 */
function drawPointers(pen, view, { start, size, ways }) {
  const [codes, corner] = [atob(ways), view.project(middle(start)) ?? [0, 0]];
  const shapes = Array.from({ length: 24 }, (_, code) => pointerShapes(code % 8, [0, 1, -1][code >> 3], view.scale));
  pen.beginPath();
  for (let index = 0; index < codes.length; index++) {
    const own = shapes[codes.charCodeAt(index) - 1];
    if (!own) continue;
    const [x, y] = add(corner, [index % size[0], Math.floor(index / size[0])], view.scale);
    for (const shape of own) {
      pen.moveTo(x + shape[0][0], y + shape[0][1]);
      for (const [dx, dy] of shape) pen.lineTo(x + dx, y + dy);
    }
  }
  Object.assign(pen, { fillStyle: INK }).fill();
}

/**
 * An arrow, and for a cell that turns, a dot on the side that it turns to. Each is a list of corners.
 * @param {number} heading
 * @param {number} sense
 * @param {number} scale
 */
function pointerShapes(heading, sense, scale) {
  const dot = [0, 1, 2, 3, 4, 5].map((turn) => [0.25 * sense + 0.09 * Math.cos(turn), 0.2 + 0.09 * Math.sin(turn)]);
  const arrow = [...HALF_ARROW, ...HALF_ARROW.map(([x, y]) => [-x, y]).toReversed()];
  const [cos, sin] = [Math.cos, Math.sin].map((part) => scale * part((heading * Math.PI) / 4));
  return (sense ? [arrow, dot] : [arrow]).map((shape) => shape.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number[][]} sites
 * @param {number[]} size of the world; a jump of over half of it has crossed a seam
 */
function drawTrail(pen, view, sites, size) {
  sites.slice(1).forEach((site, index) => {
    const [from, to] = [sites[index], site].map((each) => view.project(middle(each)));
    const seam = subtract(site, sites[index]).some((step, axis) => 2 * Math.abs(step) > size[axis]);
    if (!from || !to || seam || same(from, to)) return;
    pen.beginPath();
    pen.moveTo(from[0], from[1]);
    pen.lineTo(to[0], to[1]);
    const opacity = 0.15 + (0.75 * (index + 2)) / sites.length;
    Object.assign(pen, { strokeStyle: `rgb(255 255 255 / ${opacity})`, lineWidth: 1.5 }).stroke();
  });
}

/**
 * Dashed while the cell is hidden in the one there.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number[]} site
 * @param {boolean} hidden
 */
function drawRing(pen, view, site, hidden) {
  const [x, y] = view.project(middle(site)) ?? [0, 0];
  const radius = clamp(0.95 * view.scale, 9, Infinity);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: INK, lineWidth: 5 }).stroke();
  pen.setLineDash(hidden ? [radius / 5, (Math.PI * radius) / 4 - radius / 5] : []);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2.5 }).stroke();
}
