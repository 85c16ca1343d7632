/** Finds cells in a flat frame: whether any lie in a box, and the object that the camera follows. */

/** @import { Shot } from "../../link.js" */
/** @import { Vector } from "../vectors.js" */
import { add, clamp, dot, subtract } from "../vectors.js";

const OBJECT_REACH = 8;

/**
 * The middles of the occupied elements that lie between two corners, in world coordinates.
 * @param {Shot} frame
 * @param {Vector} low
 * @param {Vector} high
 */
export function* cellsBetween({ picture, data }, low, high) {
  const { start, shape, shrink } = picture;
  const [[left, top], [right, bottom]] = [low, high].map((corner, end) =>
    subtract(corner, start).map((at, axis) => clamp(Math.floor(at / shrink) + end, 0, shape[axis])),
  );
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) if (data[y * shape[0] + x]) yield add(start, [x + 0.5, y + 0.5], shrink);
  }
}

/**
 * The centre of the cells around the one nearest to `point`, or null if the picture is empty.
 * @param {Shot} frame
 * @param {Vector} point
 * @param {Vector} wraps along each axis, the side of a torus, or 0
 */
export function objectNear(frame, point, wraps) {
  const { start, shape, shrink } = frame.picture;
  const images = (/** @type {number} */ axis) => [...new Set([0, -wraps[axis], wraps[axis]])];
  /** Offsets from `centre` of the cells within reach of it, across any seam. */
  const around = (/** @type {Vector} */ centre, /** @type {number} */ reach) =>
    images(0).flatMap((across) =>
      images(1).flatMap((down) => {
        const image = add(centre, [across, down]);
        const corners = [-reach, reach].map((by) => add(image, [by, by]));
        return [...cellsBetween(frame, corners[0], corners[1])].map((cell) => subtract(cell, image));
      }),
    );
  const furthest = Math.hypot(...subtract(point, start)) + Math.hypot(...shape) * shrink;
  // Looking near first makes the cost that of the object, not of the picture.
  for (let reach = OBJECT_REACH * shrink; reach < 2 * furthest + 2 * OBJECT_REACH * shrink; reach *= 2) {
    const found = around(point, reach);
    if (!found.length) continue;
    const nearest = found.reduce((best, gap) => (dot(gap, gap) < dot(best, best) ? gap : best));
    const seed = add(point, nearest);
    const members = around(seed, OBJECT_REACH * shrink);
    const centre = members.reduce((sum, gap) => add(sum, gap, 1 / members.length), seed);
    return centre.map((at, axis) => (wraps[axis] ? (at + wraps[axis]) % wraps[axis] : at));
  }
  return null;
}
