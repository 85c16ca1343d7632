/** Play, step, rewind, speed and the timeline. */

/** @import { Model } from "../model.js" */
import { fill, h } from "../ui/dom.js";
import { figure, power, showFigure } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { iconButton, slider } from "../ui/widgets.js";
import { chart, chartCaption } from "./chart.js";
import { leapPower, speedControl } from "./speed.js";

const MOST_SINGLE_STEPS = 2 ** 20; // on the scrubber
const NOTCHES = 2 ** 10; // at least, on a longer one

/** Pausing also stops a long seek. @param {Model} model */
export function playOrPause(model) {
  return model.play(!model.state.playing && (model.frame?.goal ?? null) === null);
}

/**
 * @param {Model} model
 * @param {HTMLElement[]} extras more buttons
 * @param {HTMLElement} [onward] a button at the timeline's end
 */
export function transport(model, extras = [], onward = undefined) {
  const play = iconButton("play", "Play", () => playOrPause(model));
  play.classList.add("play");
  const back = iconButton("back", "Step back", () => model.run({ type: "step", by: -1 }));
  const step = iconButton("step", "Step", () => model.run({ type: "step", by: 1 }));
  const buttons = h(
    "div",
    { class: "transport-buttons" },
    model.offers.has("reset") && iconButton("reset", "Reset", () => model.run({ type: "reset" })),
    model.offers.has("seek") && back,
    play,
    step,
    ...extras,
  );
  model.on(["state", "frame"], () => {
    const { goal = null, end = 0 } = model.frame ?? {};
    const going = model.state.playing || (goal !== null && goal > end + 1);
    const label = going ? "Pause" : "Play";
    if (play.ariaLabel === label) return;
    Object.assign(fill(play, icon(going ? "pause" : "play")), { ariaLabel: label, title: label });
  });
  model.on(["state"], () => {
    const leap = leapPower(model) ? ` by a leap of ${power(2, leapPower(model))}` : "";
    [back.title, step.title] = [`Step back${leap}`, `Step${leap}`];
  });
  const element = h(
    "section",
    { class: "transport", "aria-label": "Transport", inert: true },
    buttons,
    timeline(model, onward),
    speedControl(model),
  );
  model.on(["automaton"], () => (element.inert = false));
  return element;
}

/**
 * @param {Model} model
 * @param {HTMLElement} [onward]
 */
function timeline(model, onward) {
  /** Steps to a notch. A power of two is exact at any size, and is where hashing gets soonest. */
  let unit = 1;
  const scrubber = slider("Timeline", { slide: (notch) => model.link.send({ type: "seek", steps: notch * unit }) });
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
    const { steps, end, goal, generation, exact } = model.frame;
    const opening = model.state.first_generation;
    // On the way to a step not yet reached, the timeline is what there is so far.
    const length = goal !== null && goal > end + 1 ? end : Math.max(end, goal ?? 0);
    const wanted = length > MOST_SINGLE_STEPS ? 2 ** Math.floor(Math.log2(length / NOTCHES)) : 1;
    if (scrubber.show(Math.ceil(Math.min(length, goal ?? steps) / wanted), 0, Math.ceil(length / wanted)))
      unit = wanted;
    scrubber.element.ariaValueText = `Step ${figure(generation, Infinity)}`;
    showFigure(first, opening);
    const sum = Number.isSafeInteger(end) ? String(BigInt(opening) + BigInt(end)) : +opening + end;
    showFigure(last, exact?.last_generation ?? sum);
  });
  first.ariaHidden = last.ariaHidden = "true";
  const ends = h("div", { class: "ends" }, first, chartCaption(model), last);
  return h(
    "div",
    { class: "timeline" },
    h("div", { class: "plot" }, chart(model), model.offers.has("seek") && scrubber.element),
    ends,
    onward,
  );
}
