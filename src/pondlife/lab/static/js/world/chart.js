/** The population by kind, stacked, behind the timeline. Where the counts are not known, it has a gap. */

/** @import { Model } from "../model.js" */
import { css, freshPen, h } from "../ui/dom.js";

/** @param {Model} model */
export function chart(model) {
  const canvas = h("canvas", { role: "img", "aria-label": "Population by kind over the run" });
  const draw = () => {
    const { steps, counts, gaps } = model.trend;
    const pen = freshPen(canvas);
    if (steps.length < 2 || counts[0].length !== model.palette.length - 1) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const stacks = counts.map(runningTotals);
    const highest = Math.max(1, ...stacks.map((sums) => sums[sums.length - 1]));
    const last = Math.max(steps[steps.length - 1], model.state.playing ? 0 : (model.frame?.end ?? 0));
    const trace = (/** @type {number} */ layer, /** @type {number} */ index) =>
      pen.lineTo((width * steps[index]) / last, height - ((height - 3) * stacks[index][layer]) / highest);
    const indexes = [...steps.keys()];
    const stretches = [0, ...gaps].map((first, number) => indexes.slice(first, gaps[number]));
    for (let kind = model.palette.length - 1; kind > 0; kind--) {
      for (const stretch of stretches) {
        pen.beginPath();
        stretch.forEach((index) => trace(kind, index));
        Object.assign(pen, { strokeStyle: css(model.palette[kind], 0.85), lineWidth: 1, lineJoin: "round" }).stroke();
        for (let place = stretch.length - 1; place >= 0; place--) trace(kind - 1, stretch[place]);
        Object.assign(pen, { fillStyle: css(model.palette[kind], 0.3) }).fill();
      }
    }
  };
  model.on(["trend", "choices"], draw);
  new ResizeObserver(draw).observe(canvas);
  return canvas;
}

/** @param {number[]} values */
function runningTotals(values) {
  let total = 0;
  return [0, ...values.map((value) => (total += value))];
}
