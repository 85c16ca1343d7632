/** Play, step, rewind, speed and the timeline. */

/** @import { Model } from "../model.js" */
import { fill, h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { iconButton, slider } from "../ui/widgets.js";
import { brief, count } from "../ui/words.js";
import { chart, chartCaption } from "./chart.js";

const RATE_MS = 250; // a figure that changed with each frame could not be read

/** Steps a second. Snail, Tortoise, Hare, Cheetah and Falcon are the speeds of Rick's Game of Amoeba. */
const SPEEDS = [
  { name: "Snail", rate: 1000 / 2560 },
  { name: "Tortoise", rate: 1000 / 640 },
  { name: "Hare", rate: 1000 / 160 },
  { name: "Fox", rate: 12.5 },
  { name: "Cheetah", rate: 1000 / 40 },
  { name: "Swallow", rate: 60 },
  { name: "Swift", rate: 240 },
  { name: "Falcon", rate: 1000 },
  { name: "Flat out", rate: null },
];

/** The rate of the speed that is most like another. @param {number} wanted */
export function nearestRate(wanted) {
  const gap = (/** @type {number | null} */ rate) => Math.abs(Math.log((rate ?? Infinity) / wanted));
  return SPEEDS.map(({ rate }) => rate).reduce((best, rate) => (gap(rate) < gap(best) ? rate : best));
}

/** @param {Model} model */
function speedIndex(model) {
  return SPEEDS.findIndex(({ rate }) => rate === model.state.rate);
}

/**
 * @param {Model} model
 * @param {number} change
 */
export function changeSpeed(model, change) {
  const speed = SPEEDS[speedIndex(model) + change];
  if (speed) model.run({ type: "pace", rate: speed.rate });
}

/** Pausing also stops a long seek. @param {Model} model */
export function playOrPause(model) {
  return model.play(!model.state.playing && (model.frame?.goal ?? null) === null);
}

/**
 * @param {Model} model
 * @param {...HTMLElement} extras more buttons
 */
export function transport(model, ...extras) {
  const play = iconButton("play", "Play", () => playOrPause(model));
  play.classList.add("play");
  const buttons = h(
    "div",
    { class: "transport-buttons" },
    model.offers.has("reset") && iconButton("reset", "Reset", () => model.run({ type: "reset" })),
    model.offers.has("seek") && iconButton("back", "Step back", () => model.run({ type: "step", by: -1 })),
    play,
    iconButton("step", "Step", () => model.run({ type: "step", by: 1 })),
    ...extras,
  );
  model.on(["state"], () => {
    const label = model.state.playing ? "Pause" : "Play";
    if (play.ariaLabel === label) return;
    Object.assign(fill(play, icon(model.state.playing ? "pause" : "play")), { ariaLabel: label, title: label });
  });
  const element = h(
    "section",
    { class: "transport", "aria-label": "Transport", inert: true },
    buttons,
    timeline(model),
    speedControl(model),
  );
  model.on(["automaton"], () => (element.inert = false));
  return element;
}

/** @param {Model} model */
function timeline(model) {
  const scrubber = slider("Timeline", { slide: (steps) => model.link.send({ type: "seek", steps }) });
  // Its own arrows would move by one step, which a recording may not have.
  scrubber.element.addEventListener("keydown", (event) => {
    const by = /** @type {const} */ ({ ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 })[event.key];
    if (!by || model.state.stride === 1) return;
    event.preventDefault();
    model.run({ type: "step", by });
  });
  const [first, last] = [h("span"), h("span")];
  model.on(["frame"], () => {
    if (!model.frame) return;
    const { steps, end, goal, generation } = model.frame;
    const opening = BigInt(generation) - BigInt(steps);
    scrubber.show(goal ?? steps, 0, Math.max(end, goal ?? 0));
    scrubber.element.ariaValueText = `Step ${count(generation)}`;
    setText(first, count(String(opening)));
    setText(last, count(String(opening + BigInt(end))));
  });
  first.ariaHidden = last.ariaHidden = "true";
  const ends = h("div", { class: "ends" }, first, chartCaption(model), last);
  return h(
    "div",
    { class: "timeline" },
    h("div", { class: "plot" }, chart(model), model.offers.has("seek") && scrubber.element),
    ends,
  );
}

/** @param {Model} model */
function speedControl(model) {
  const control = slider("Speed", { slide: (index) => model.run({ type: "pace", rate: SPEEDS[index].rate }) });
  const [name, rate] = [h("span"), h("b")];
  model.on(["state"], () => {
    control.show(speedIndex(model), 0, SPEEDS.length - 1);
    setText(name, (control.element.ariaValueText = SPEEDS[speedIndex(model)].name));
  });
  let shownAt = 0;
  model.on(["state"], () => (shownAt = -Infinity));
  model.on(["state", "trend", "frame"], () => {
    if (performance.now() - shownAt < RATE_MS) return;
    shownAt = performance.now();
    const steps = (model.state.playing && model.frame?.rate) || (model.state.rate ?? 0) * model.state.stride;
    setText(rate, steps ? `${brief(steps)} steps/s` : "");
  });
  return h("div", { class: "speed" }, h("p", {}, name, rate), control.element);
}
