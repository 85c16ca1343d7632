/** Finds cells in a 3D frame: the one that a ray meets, and the object that the camera follows. */

/** @import { State } from "../../wire.js" */
/** @import { SolidCells } from "./cells.js" */
/** @import { Vector } from "../vectors.js" */
import { add, clamp } from "../vectors.js";

const LONGEST_WALK = 20_000;

/**
 * @param {SolidCells} cells
 * @param {Vector} eye
 * @param {Vector} ray
 */
export function firstHit(cells, eye, ray) {
  const { start, size } = cells.region;
  const crossings = start.map((low, axis) => [low, low + size[axis]].map((wall) => (wall - eye[axis]) / ray[axis]));
  const exit = Math.min(...crossings.map((pair) => Math.max(...pair)));
  let travelled = Math.max(0, ...crossings.map((pair) => Math.min(...pair)));
  const site = add(eye, ray, travelled).map((at, axis) =>
    clamp(Math.floor(at), start[axis], start[axis] + size[axis] - 1),
  );
  for (let walked = 0; walked < LONGEST_WALK && travelled < exit; walked++) {
    if (cells.has(site)) return site;
    const next = site.map((at, axis) => (at + Number(ray[axis] > 0) - eye[axis]) / ray[axis]);
    travelled = Math.min(...next);
    const axis = next.indexOf(travelled);
    site[axis] += Math.sign(ray[axis]);
  }
  return null;
}

/**
 * The listed cells within `reach` of the one nearest to `point`, across any seam: their centre and radius.
 * @param {SolidCells} cells
 * @param {Vector} point
 * @param {number} reach
 * @param {State} state
 */
export function objectNear({ instances, start }, point, reach, { size, edges }) {
  const wraps = size.map((side, axis) => (edges[axis] === "torus" ? side : 0));
  const gap = (/** @type {number} */ index, /** @type {Vector} */ from, /** @type {number} */ axis) => {
    const plain = start[axis] + instances[index + axis] + 0.5 - from[axis];
    return wraps[axis] ? plain - wraps[axis] * Math.round(plain / wraps[axis]) : plain;
  };
  const apart = (/** @type {number} */ index, /** @type {Vector} */ from) =>
    Math.sqrt(gap(index, from, 0) ** 2 + gap(index, from, 1) ** 2 + gap(index, from, 2) ** 2);
  if (!instances.length) return null;
  let [nearest, least] = [0, Infinity];
  for (let index = 0; index < instances.length; index += 4) {
    if (apart(index, point) < least) [nearest, least] = [index, apart(index, point)];
  }
  const seed = start.map((at, axis) => at + instances[nearest + axis] + 0.5);
  const members = [];
  for (let index = 0; index < instances.length; index += 4) if (apart(index, seed) <= reach) members.push(index);
  const centre = [...seed];
  for (const index of members) for (const axis of [0, 1, 2]) centre[axis] += gap(index, seed, axis) / members.length;
  return { centre, radius: members.reduce((most, index) => Math.max(most, apart(index, centre)), 0) };
}
