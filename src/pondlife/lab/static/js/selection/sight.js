/** What of a selection is under a pixel, in a flat world or in 3D. */

/** @import { Model } from "../model.js" */
/** @import { View } from "../world/stage.js" */
/** @import { Vector } from "../../../../viewer/static/js/stage/vectors.js" */
/** @import { Region } from "../wire.js" */
import { SolidView } from "../../../../viewer/static/js/stage/solid/view.js";
import { add, dot, subtract } from "../../../../viewer/static/js/stage/vectors.js";
import { pieces } from "./regions.js";

const HANDLE_GAP = 11; // pixels outside the box, so that a small one can still be taken by its middle

/**
 * In 3D, the site is in the same layer as `beside`.
 * @param {Model} model
 * @param {View} view
 * @param {Vector} pixel
 * @param {Vector} beside
 */
export function siteUnder({ choices: { normal } }, view, pixel, beside) {
  return view instanceof SolidView ? view.siteInLayer(pixel, normal, beside[normal]) : view.siteAt(pixel);
}

/**
 * @param {Model} model
 * @param {View} view
 * @param {Vector} pixel
 * @param {Region} region
 */
export function covers(model, view, pixel, region) {
  return pieces(region, model.state).some(({ start, size }) => {
    if (!(view instanceof SolidView))
      return subtract(view.siteAt(pixel), start).every((at, axis) => at >= 0 && at < size[axis]);
    const { eye, ray } = view.sight(pixel);
    const crossings = start.map((low, axis) => [low, low + size[axis]].map((wall) => (wall - eye[axis]) / ray[axis]));
    const entry = Math.max(0, ...crossings.map((pair) => Math.min(...pair)));
    return entry < Math.min(...crossings.map((pair) => Math.max(...pair)));
  });
}

/**
 * One for each side of a box. `stride` is how far on screen one cell along its axis is.
 * @param {View} view
 * @param {Region} region
 */
export function handles(view, { start, size }) {
  return start.flatMap((low, axis) =>
    [0, 1].flatMap((end) => {
      const face = add(start, size, 0.5).with(axis, low + end * size[axis]);
      const [root, next] = [face, face.with(axis, face[axis] + 1)].map((point) => view.project(point));
      if (!root || !next) return [];
      const stride = subtract(next, root);
      const length = Math.hypot(...stride);
      if (length <= view.scale / 8) return []; // seen end on, it could not be dragged
      return [{ axis, end, stride, root, pixel: add(root, stride, ((end ? 1 : -1) * HANDLE_GAP) / length) }];
    }),
  );
}

/**
 * The eye, and the inward normals of the four planes through it that bound a rectangle on screen.
 * @param {SolidView} view
 * @param {number[][]} corners
 */
export function pyramid(view, [from, to]) {
  const corners = [from, [to[0], from[1]], to, [from[0], to[1]]].map((pixel) => view.sight(pixel).ray);
  const { eye, ray: inward } = view.sight(add(from, subtract(to, from), 0.5));
  const normals = corners.map((a, index) => {
    const b = corners[(index + 1) % 4];
    const normal = [1, 2, 0].map((axis) => a[axis] * b[(axis + 1) % 3] - a[(axis + 1) % 3] * b[axis]);
    return dot(normal, inward) < 0 ? normal.map((value) => -value) : normal;
  });
  return { eye, normals };
}
