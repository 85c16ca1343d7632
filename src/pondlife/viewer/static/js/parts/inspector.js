/** What the next step will do to the selected cell, and a walk through the step's phases. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { cellLife } from "./following.js";
import { fill, h, setText } from "../ui/dom.js";
import { button, complaint, group, iconButton } from "../ui/widgets.js";
import { evidenceParts, roleKey } from "./evidence.js";
import { sliceControls } from "./slice.js";

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function inspector(model, stage) {
  const report = h("div", { class: "stack", "aria-live": "polite" });
  const closer = iconButton("search", "Zoom to this cell", () =>
    stage.steer((view) => model.choices.selected && view.approach(model.choices.selected)),
  );
  const slice = model.solid ? sliceControls(model, stage, true) : null;
  const walk = model.state.has_phases ? phaseWalk(model) : null;
  const object = model.offers.has("identify") ? identification(model, stage) : null;
  const life = model.state.has_identities ? cellLife(model) : null;
  const parts = [life, object, walk, slice].map((part) => part?.element);
  /** @type {unknown[]} */
  let shown = [];
  return {
    element: h("div", {}, group("The next step", [closer], report), ...parts),
    show() {
      const { evidence } = model.inspection;
      const showing = [JSON.stringify(evidence), model.state.playing, model.choices.colour, cellsShown(model)];
      closer.hidden = !evidence;
      if (showing.some((part, index) => part !== shown[index])) {
        const hint = model.state.playing
          ? "Pick a cell. The world pauses, and this says what its next step will do there, and why."
          : "Pick a cell, or select one with the arrow keys, to see what the next step will do to it, and why.";
        fill(report, ...(evidence ? evidenceParts(model, evidence) : [h("p", { class: "about" }, hint)]));
        object?.forget();
        life?.forget();
      }
      shown = showing;
      life?.show();
      slice?.show();
      walk?.show();
    },
  };
}

/** Changes when the cells of a paused world do. @param {Model} model */
export function cellsShown({ state, frame }) {
  return state.playing ? "" : `${frame?.steps} ${frame?.counts}`;
}

/** @param {Model} model */
function phaseWalk(model) {
  const go = (/** @type {number | null} */ phase) => model.run({ type: "walk", phase });
  const move = (/** @type {number} */ by) => {
    const index = (model.inspection.phase?.index ?? -1) + by;
    return go(index < 0 ? null : index);
  };
  const [title, place, sentence, key] = [h("h3"), h("span", { class: "help" }), h("p", { class: "about" }), h("div")];
  const start = button("Walk through the next step", () => go(0), { icon: "step" });
  const next = iconButton("next", "Next phase", () => move(1));
  const stop = iconButton("close", "Stop walking", () => go(null));
  start.dataset.next = next.dataset.next = "";
  const progress = h("progress");
  const stepper = h(
    "div",
    { class: "stepper" },
    iconButton("previous", "Previous phase", () => move(-1)),
    h("div", {}, title, place),
    next,
  );
  const walking = h("div", { class: "stack", "aria-live": "polite" }, stepper, progress, sentence, key);
  const help = h(
    "p",
    { class: "help" },
    "Cells can fold and unfold within a single step. See each phase and wave on the canvas; nothing changes.",
  );
  return {
    element: group("Inside the step", [stop], help, start, walking),
    show() {
      const { phase } = model.inspection;
      walking.hidden = stop.hidden = !phase;
      start.hidden = help.hidden = Boolean(phase);
      if (!phase) return;
      setText(title, phase.titles[phase.index]);
      setText(place, `${phase.index + 1} of ${phase.titles.length}`);
      setText(sentence, phase.sentence);
      Object.assign(progress, { max: phase.titles.length, value: phase.index + 1 });
      next.ariaDisabled = String(phase.index + 1 === phase.titles.length);
      fill(key, roleKey(phase.arrows));
    },
  };
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
function identification(model, stage) {
  const answer = h("div", { class: "stack", "aria-live": "polite" });
  const refusal = complaint();
  const identify = async () => {
    fill(answer);
    const { text, notes } = await model.link.ask({ type: "identify" });
    fill(answer, h("h3", {}, text), ...notes.map((line) => h("p", { class: "help" }, line)));
  };
  const actions = h(
    "div",
    { class: "row" },
    button("Identify this object", () => refusal.watch(identify())),
    button("Follow it", () => (stage.follow(true), model.play(true))),
  );
  const element = group("Object", [], actions, answer, refusal.element);
  return {
    element,
    forget() {
      fill(answer);
      fill(refusal.element);
      const around = model.inspection.evidence?.neighbourhood ?? [];
      element.hidden = !(around[Math.floor(around.length / 2)] > 0);
    },
  };
}
