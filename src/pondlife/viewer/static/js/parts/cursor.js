/** The cell that the arrow keys select. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */

/** @type {Record<string, number[]>} */
const DIRECTIONS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
export const ARROWS = Object.keys(DIRECTIONS);

/** @param {string} key an arrow, with or without Shift */
export function direction(key) {
  return DIRECTIONS[key.replace(/.*\+/, "")];
}

/**
 * The first press selects the middle of the view. In 3D the arrows move within the slicing plane.
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[]} by
 */
export function moveCursor(model, stage, by) {
  const { selected, normal } = model.choices;
  const offset = model.solid ? by.toSpliced(normal, 0, 0) : by;
  select(model, stage, selected ? selected.map((at, axis) => at + offset[axis]) : stage.view?.centreSite);
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number} by
 */
export function changeLayer(model, stage, by) {
  const { selected, normal, level } = model.choices;
  if (model.solid && selected) select(model, stage, selected.with(normal, selected[normal] + by));
  else if (model.solid && stage.holds([0, 0, 0].with(normal, level + by))) model.choose({ level: level + by });
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[] | undefined} site
 */
function select(model, stage, site) {
  stage.element.focus();
  if (!site || !stage.holds(site)) return;
  stage.view?.reveal(site);
  model.choose(model.solid ? { selected: site, level: site[model.choices.normal] } : { selected: site });
}
