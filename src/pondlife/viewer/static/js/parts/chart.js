/** The population by kind, stacked, or else one of the events, behind the timeline. What is not known is a gap. */

/** @import { Model } from "../model.js" */
import { css, fill, freshPen, h, setText } from "../ui/dom.js";
import { menu } from "../ui/widgets.js";
import { count } from "../ui/words.js";

const FORMER = [120, 130, 135];

/** @param {Model} model */
export function chart(model) {
  const canvas = h("canvas", { role: "img" });
  const draw = () => {
    const { steps, gaps } = model.trend;
    const { label, counts, colours } = charted(model);
    canvas.ariaLabel = `${label} over the run`;
    const pen = freshPen(canvas);
    if (steps.length < 2) return;
    // A change of rule may have changed the tallies. Those that are gone are drawn in grey.
    const layers = Math.max(...counts.map(({ length }) => length));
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

/** @param {Model} model */
function charted(model) {
  const index = model.automaton?.events.findIndex(({ name }) => name === model.choices.charted) ?? -1;
  if (index < 0) {
    const colours = model.state ? model.tallyColours.map((each) => each[0]) : [];
    return { label: "Population by kind", counts: model.trend.counts, colours };
  }
  const { label, colour } = model.automaton.events[index];
  return { label, counts: model.trend.events.map((figures) => figures.slice(index, index + 1)), colours: [colour] };
}

/**
 * @param {Model} model
 * @param {string} label
 */
export function chartMenu(model, label) {
  const { events } = model.automaton;
  const element = menu(
    label,
    [{ name: "", label: "Population" }, ...events].map((each) => [each.name, each.label]),
    (name) => model.choose({ charted: name }),
  );
  const show = () => (element.value = events.find(({ name }) => name === model.choices.charted)?.name ?? "");
  return { element, show };
}

/** Says what is charted, lets it be chosen, and gives an event's figure for the step on show. @param {Model} model */
export function chartCaption(model) {
  const [element, figure] = [h("span", { class: "charted" }), h("b")];
  /** @type {ReturnType<typeof chartMenu> | null} */
  let choice = null;
  model.on(["automaton"], () => {
    choice = model.automaton.events.length ? chartMenu(model, "What the chart shows") : null;
    fill(element, choice?.element ?? "Population", figure);
  });
  model.on(["automaton", "choices", "trend", "frame"], () => {
    choice?.show();
    const now = choice?.element.value && charted(model).counts[model.trend.steps.indexOf(model.frame?.steps ?? -1)];
    // The trend lags behind a playing world, whose figure then stays as it was.
    if (now || !choice?.element.value || !model.state.playing) setText(figure, now?.length ? count(+now[0]) : "");
  });
  return element;
}

/**
 * @param {number[]} values
 * @param {number} length
 */
function runningTotals(values, length) {
  let total = 0;
  return [0, ...Array.from({ length }, (_, index) => (total += values[index] ?? 0))];
}
