/** A viewer that plays a recording. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
/** @import { Aim, Recording, Still } from "../wire.js" */
import { mount } from "../mount.js";
import { fill, h, reducedMotion, setText } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { about, carryOnDialog } from "./about.js";
import { Frames } from "./frames.js";
import { Playback } from "./playback.js";

const CLOSEST_FIT = 28; // the camera backs away as a pattern grows, so it may start close
const TURN_MS = 12_000;
const ROOM_FOR_PANEL = { width: 900, height: 700 }; // either will do

/**
 * @param {HTMLElement} host
 * @param {Recording} recording
 * @param {{ styles: string, alone?: boolean }} options
 */
export async function play(host, recording, options) {
  const frames = await Frames.open(recording.streams, recording.states);
  const carryOn = () => carryOnDialog(viewer.element, recording);
  const viewer = mount(host, {
    ...options,
    automata: [recording.automaton],
    offers: ["seek", "reset"],
    connect: (hear) => new Playback(recording, frames, hear),
    keys: [{ keys: ["e", "l"], shown: ["E", "L"], does: "Share code and pattern", act: carryOn }],
  });
  const { model, stage, aside, actions } = viewer;
  Object.assign(model, { theme: recording.theme, closestFit: CLOSEST_FIT });
  viewer.element.classList.toggle("light", Boolean(recording.theme?.light));

  const showPanel = (/** @type {boolean} */ shown) => ((aside.hidden = !shown), (rules.ariaExpanded = String(shown)));
  const rules = button("Rules", () => showPanel(Boolean(aside.hidden)), {
    icon: "rules",
    look: "quiet",
    name: "Rules",
  });
  fill(actions, rules, button("Carry on", carryOn, { icon: "link", look: "quiet", name: "Carry on" }));
  fill(aside, ...about(model, recording)).tabIndex = 0;
  aside.classList.add("reading");
  showPanel(host.clientWidth >= ROOM_FOR_PANEL.width || host.clientHeight >= ROOM_FOR_PANEL.height);

  if (frames.stills[0].caption) showCaptions(model, stage, frames.stills);
  direct(model, stage, recording.aim);
  return { ...viewer, destroy: () => (model.play(false), viewer.destroy()) };
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {Still[]} stills
 */
function showCaptions(model, stage, stills) {
  const line = h("p", { class: "caption" });
  stage.element.after(line);
  model.on(["frame"], () => setText(line, stills.find(({ steps }) => steps === model.frame?.steps)?.caption ?? ""));
}

/**
 * Aim the camera and start, once the view has framed its first picture. Then work the turntable.
 * @param {Model} model
 * @param {Stage} stage
 * @param {Aim} aim
 */
function direct(model, stage, aim) {
  let [started, former] = [false, 0];
  stage.watchers.push(() => {
    if (started || !model.frame) return;
    started = true;
    stage.view?.aim(aim);
    if (aim.follow) stage.view?.chase(aim.followed);
    if (aim.follow !== null) model.choose({ follow: aim.follow });
    stage.redraw();
    if (reducedMotion.matches) return;
    if (model.frame.end) model.play(true);
    else if (aim.turns) spinUntilTouched(stage, Math.sign(aim.turns));
  });
  model.on(["frame"], () => {
    const { steps = 0, end = 0 } = model.frame ?? {};
    if (aim.turns && end) stage.view?.spin((aim.turns * (steps - former)) / end);
    if (aim.followed && model.choices.follow && steps < former && !steps) stage.view?.chase(aim.followed);
    former = steps;
  });
}

/**
 * The turntable of a recording that has a single frame.
 * @param {Stage} stage
 * @param {number} sense
 */
function spinUntilTouched(stage, sense) {
  let [spinning, former] = [true, performance.now()];
  for (const type of ["pointerdown", "keydown"]) stage.element.addEventListener(type, () => (spinning = false));
  stage.watchers.push(() => {
    const now = performance.now();
    if (spinning) stage.steer((view) => view.spin((sense * (now - former)) / TURN_MS));
    former = now;
  });
}
