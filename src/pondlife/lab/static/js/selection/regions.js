/** Arithmetic on rectangles and boxes of cells. */

/** @import { Region, WorldState } from "../wire.js" */
/** @import { Vector } from "../../../../viewer/static/js/stage/vectors.js" */
import { add, clamp } from "../../../../viewer/static/js/stage/vectors.js";

/** The cell about which the server turns a box. @param {Region} region */
export const middleOf = ({ start, size }) => start.map((at, axis) => at + Math.floor((size[axis] - 1) / 2));

/** @type {(site: Vector, size: number[]) => Region} */
export const around = (site, size) => ({ start: site.map((at, axis) => at - Math.floor((size[axis] - 1) / 2)), size });

/** @type {(a: Vector, b: Vector) => Region} */
export const spanning = (a, b) => ({
  start: a.map((at, axis) => Math.min(at, b[axis])),
  size: a.map((at, axis) => Math.abs(at - b[axis]) + 1),
});

/** The nearest site of the world. @type {(site: Vector, state: WorldState) => number[]} */
export const keptInside = (site, { size, edges }) =>
  site.map((at, axis) => (edges[axis] === "unbounded" ? at : clamp(at, 0, size[axis] - 1)));

/**
 * The shifts that bring some of a region into the world: none at all, and across each seam that it reaches over.
 * @param {Region} region
 * @param {WorldState} state
 */
export function shifts({ start, size }, state) {
  let found = [start.map(() => 0)];
  state.size.forEach((side, axis) => {
    if (state.edges[axis] !== "torus" || size[axis] > side) return;
    const laps = new Set([start[axis], start[axis] + size[axis] - 1].map((at) => Math.floor(at / side)));
    found = found.flatMap((shift) => [...laps].map((lap) => shift.with(axis, -lap * side)));
  });
  return found;
}

/**
 * The parts of the world that a region covers, each with the shift that took it there.
 * @param {Region} region
 * @param {WorldState} state
 */
export function pieces(region, state) {
  return shifts(region, state).flatMap((shift) => {
    const first = add(region.start, shift);
    const last = add(first, region.size).map((at) => at - 1);
    const [low, high] = [first, last].map((corner) => keptInside(corner, state));
    return low.every((at, axis) => at <= last[axis] && high[axis] >= first[axis])
      ? [{ ...spanning(low, high), shift }]
      : [];
  });
}
