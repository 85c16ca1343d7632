/** The population by kind, stacked, behind the timeline. Where the counts are not known, it has a gap. */

/** @import { Model } from "../model.js" */
import { css, freshPen, h } from "../ui/dom.js";

const FORMER = [120, 130, 135];

/** @param {Model} model */
export function chart(model) {
  const canvas = h("canvas", { role: "img", "aria-label": "Population by kind over the run" });
  const draw = () => {
    const { steps, counts, gaps } = model.trend;
    const pen = freshPen(canvas);
    if (steps.length < 2) return;
    // A change of rule may have changed the tallies. Those that are gone are drawn in grey.
    const layers = Math.max(...counts.map(({ length }) => length));
    const colours = model.tallyColours.map((each) => each[0]);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const stacks = counts.map((values) => runningTotals(values, layers));
    const highest = Math.max(1, ...stacks.map((sums) => sums[sums.length - 1]));
    const last = Math.max(steps[steps.length - 1], model.state.playing ? 0 : (model.frame?.end ?? 0));
    const trace = (/** @type {number} */ layer, /** @type {number} */ index) =>
      pen.lineTo((width * steps[index]) / last, height - ((height - 3) * stacks[index][layer]) / highest);
    const indexes = [...steps.keys()];
    const stretches = [0, ...gaps].map((first, number) => indexes.slice(first, gaps[number]));
    for (let layer = layers; layer > 0; layer--) {
      const colour = colours[layer - 1] ?? FORMER;
      for (const stretch of stretches) {
        pen.beginPath();
        stretch.forEach((index) => trace(layer, index));
        Object.assign(pen, { strokeStyle: css(colour, 0.85), lineWidth: 1, lineJoin: "round" }).stroke();
        for (let place = stretch.length - 1; place >= 0; place--) trace(layer - 1, stretch[place]);
        Object.assign(pen, { fillStyle: css(colour, 0.3) }).fill();
      }
    }
  };
  model.on(["trend", "choices"], draw);
  new ResizeObserver(draw).observe(canvas);
  return canvas;
}

/**
 * @param {number[]} values
 * @param {number} length
 */
function runningTotals(values, length) {
  let total = 0;
  return [0, ...Array.from({ length }, (_, index) => (total += values[index] ?? 0))];
}
