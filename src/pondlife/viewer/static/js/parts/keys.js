/** The keyboard. One table drives both the keys and their list. */

/** @import { Model, Offer } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { ARROWS, direction, moveCursor, changeLayer } from "./cursor.js";
import { changeSpeed } from "./speed.js";
import { playOrPause } from "./transport.js";

/**
 * One without `does` is not listed. One whose `applies` says no leaves its keys to those after it.
 * @typedef {{ keys: string[], shown?: string[], does?: string, act: (key: string) => unknown, applies?: () => unknown }} Binding
 */

/**
 * @param {Model} model
 * @param {Stage} stage
 * @returns {Binding[]}
 */
export function bindings(model, stage) {
  /** @type {[string[], string, string, Binding["act"], Offer?][]} */
  const rows = [
    [["p", " "], "P Space", "Play or pause", () => playOrPause(model)],
    [["s"], "S", "Step", () => model.run({ type: "step", by: 1 })],
    [["b"], "B", "Step back", () => model.run({ type: "step", by: -1 }), "seek"],
    [["r"], "R", "Reset", () => model.run({ type: "reset" }), "reset"],
    [["-", "+", "="], "− +", "Slower, faster", (key) => changeSpeed(model, key === "-" ? -1 : 1)],
    [ARROWS, "← ↑ ↓ →", "Select a cell", (key) => moveCursor(model, stage, direction(key)), "select"],
    [
      ["pageup", "pagedown"],
      "PgUp PgDn",
      "Change layer, in 3D",
      (key) => changeLayer(model, stage, key === "pageup" ? 1 : -1),
      "select",
    ],
    [["enter"], "Enter", "Paint or inspect it", () => useTool(model, stage), "select"],
    [["escape"], "Esc", "Select nothing", () => model.choose({ selected: null }), "select"],
    [
      ["m", "d", "i"],
      "M D I",
      "Move, draw, inspect",
      (key) => model.pickUp(key === "m" ? "move" : key === "d" ? "draw" : "inspect"),
      "stroke",
    ],
    [["z", "ctrl+z"], "Z", "Undo", () => model.run({ type: "undo" }), "undo"],
    [["y", "ctrl+y", "ctrl+shift+z"], "Y", "Redo", () => model.run({ type: "redo" }), "undo"],
    [
      [...ARROWS.map((key) => `shift+${key}`), ...ARROWS], // alone too, where they select nothing
      model.offers.has("select") ? "Shift ←↑↓→" : "← ↑ ↓ →",
      "Pan, or turn in 3D",
      (key) => stage.steer((view) => view.drag(direction(key).map((by) => -48 * by))),
    ],
    [["[", "]"], "[ ]", "Zoom out, in", (key) => stage.steer((view) => view.zoom(key === "[" ? 0.5 : 2))],
    [["f"], "F", "Fit to window", () => stage.steer((view) => view.fit())],
    [["t"], "T", "Follow, or stop following", () => stage.follow(!model.choices.follow)],
    [["c"], "C", "Colour on or off", () => model.choose({ colour: !model.choices.colour })],
  ];
  return rows
    .filter((row) => !row[4] || model.offers.has(row[4]))
    .map(([keys, shown, does, act]) => ({ keys, shown: shown.split(" "), does, act }));
}

/**
 * @param {HTMLElement} scope in which the keys work
 * @param {Model} model
 * @param {Stage} stage
 * @param {Binding[]} table
 */
export function listenToKeys(scope, model, stage, table) {
  scope.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (event.defaultPrevented || !model.state || !stage.element.clientWidth || target.closest("dialog")) return;
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    const key = `${control ? "ctrl+" : ""}${event.key.toLowerCase()}`;
    const shifted = key.replace(/^(ctrl\+)?/, "$1shift+");
    if (belongsTo(target, key)) return;
    // A closed menu would take any letter as a choice, and open another world.
    if (target.matches("select") && key.length === 1) event.preventDefault();
    const bound = (/** @type {string} */ name) =>
      table.find(({ keys, applies }) => keys.includes(name) && (!applies || applies()));
    // Shift may only be how a sign is typed. With Ctrl, an unknown chord is the browser's.
    const name = event.shiftKey && (control || bound(shifted)) ? shifted : key;
    const binding = bound(name);
    if (!binding || (event.altKey && !/^[[\]]$/.test(key))) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has keys of its own
    binding.act(name);
  });
}

/**
 * Whether a control needs a key for itself.
 * @param {Element} control
 * @param {string} key
 */
function belongsTo(control, key) {
  const [moves, presses] = [/arrow|page/.test(key), key === " " || key === "enter"];
  if (control.matches("input[type=text], textarea")) return true;
  if (control.matches("select")) return moves || presses;
  if (control.matches("input[type=range]")) return moves;
  return presses && control.matches("button, a, input");
}

/**
 * Do to the selected cell what a click with the present tool would.
 * @param {Model} model
 * @param {Stage} stage
 */
function useTool(model, stage) {
  const { selected, tool } = model.choices;
  if (selected && tool === "draw") stage.startStroke(selected);
  else if (selected && tool === "inspect") stage.inspect(selected);
}

export const POINTER_HELP = "Scroll or pinch to zoom. Drag with Shift, the right button or two fingers to pan.";

/** @param {Binding[]} table */
export function keyList(table) {
  const rows = table.map(
    ({ shown = [], does }) =>
      does && h("div", {}, h("dt", {}, does), h("dd", {}, ...shown.map((key) => h("kbd", {}, key)))),
  );
  return h("dl", { class: "keys" }, ...rows.filter(Boolean));
}
