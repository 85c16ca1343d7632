/** The speeds: from a step in seconds to flat out, and beyond that leaps of a power of two. */

/** @import { Model } from "../model.js" */
import { h, setText } from "../ui/dom.js";
import { power, scientific } from "../ui/figures.js";
import { menu, slider } from "../ui/widgets.js";
import { brief } from "../ui/words.js";

const RATE_MS = 250; // a figure that changed with each frame could not be read
const LEAPS_A_SECOND = 30;
const FIRST_POWER = 10;
const LAST_POWER = 100;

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
/** The slider's last notch stands for all the leaps. */
const LEAPING = SPEEDS.length;

/** The rate of the speed that is most like another. @param {number} wanted */
export function nearestRate(wanted) {
  const gap = (/** @type {number | null} */ rate) => Math.abs(Math.log((rate ?? Infinity) / wanted));
  return SPEEDS.map(({ rate }) => rate).reduce((best, rate) => (gap(rate) < gap(best) ? rate : best));
}

/** The power of two that the world leaps by; 0 while it steps. @param {Model} model */
export function leapPower({ state }) {
  return state.can_leap ? Math.round(Math.log2(state.stride)) : 0;
}

/** @param {Model} model */
function notch(model) {
  return leapPower(model) ? LEAPING : SPEEDS.findIndex(({ rate }) => rate === model.state.rate);
}

/**
 * @param {Model} model
 * @param {number} exponent
 */
function leapBy(model, exponent) {
  return model.run({ type: "pace", rate: LEAPS_A_SECOND, power: Math.min(exponent, LAST_POWER) });
}

/**
 * Leaps begin at the first that is faster than the world is going.
 * @param {Model} model
 * @param {number} index
 */
function moveTo(model, index) {
  if (index < LEAPING) return SPEEDS[index] && model.run({ type: "pace", rate: SPEEDS[index].rate });
  const measured = (model.state.playing && model.frame?.rate) || 0;
  return model.state.can_leap && leapBy(model, Math.max(FIRST_POWER, Math.ceil(Math.log2(measured / LEAPS_A_SECOND))));
}

/**
 * @param {Model} model
 * @param {number} change
 */
export function changeSpeed(model, change) {
  const present = leapPower(model);
  return present && present + change ? leapBy(model, present + change) : moveTo(model, notch(model) + change);
}

/** @param {Model} model */
export function speedControl(model) {
  const control = slider("Speed", { slide: (index) => moveTo(model, index) });
  const [name, rate] = [h("span"), h("b")];
  const leaps = menu(
    "Steps in a leap",
    Array.from({ length: LAST_POWER }, (_, index) => [String(index + 1), `Leap ${power(2, index + 1)}`]),
    (exponent) => leapBy(model, +exponent),
  );
  leaps.hidden = true;
  model.on(["state"], () => {
    const exponent = leapPower(model);
    const label = exponent ? `Leaps of 2 to the power ${exponent}` : (SPEEDS[notch(model)]?.name ?? "");
    control.show(notch(model), 0, model.state.can_leap ? LEAPING : LEAPING - 1);
    setText(name, (control.element.ariaValueText = label));
    [name.hidden, leaps.hidden, leaps.value] = [Boolean(exponent), !exponent, String(exponent)];
  });
  let shownAt = 0;
  model.on(["state"], () => (shownAt = -Infinity));
  model.on(["state", "trend", "frame"], () => {
    if (performance.now() - shownAt < RATE_MS) return;
    shownAt = performance.now();
    const steps = (model.state.playing && model.frame?.rate) || (model.state.rate ?? 0) * model.state.stride;
    const unit = leapPower(model) ? "/s" : " steps/s";
    setText(rate, steps ? `${steps < 1e12 ? brief(steps) : scientific(steps)}${unit}` : "");
  });
  return h("div", { class: "speed" }, h("p", {}, name, leaps, rate), control.element);
}
