/** The keyboard. One table drives both the keys and their list. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { selectionBindings } from "../selection/keys.js";
import { h } from "../ui/dom.js";
import { dialog, group } from "../ui/widgets.js";
import { ARROWS, direction, moveCursor, changeLayer } from "./cursor.js";
import { openDialog, saveDialog, shareDialog } from "./files.js";
import { changeSpeed, playOrPause, randomiseAndPlay } from "./transport.js";

/**
 * One without `does` is not listed. One whose `applies` says no leaves its keys to those after it.
 * @typedef {{ keys: string[], shown?: string[], does?: string, act: (key: string) => unknown, applies?: () => unknown }} Binding
 */

/**
 * @param {Model} model
 * @param {Stage} stage
 * @returns {Binding[]}
 */
function bindings(model, stage) {
  /** @type {[string[], string, string, Binding["act"]][]} */
  const rows = [
    [["p", " "], "P Space", "Play or pause", () => playOrPause(model)],
    [["s"], "S", "Step", () => model.run({ type: "step", by: 1 })],
    [["b"], "B", "Step back", () => model.run({ type: "step", by: -1 })],
    [["r"], "R", "Reset", () => model.run({ type: "reset" })],
    [["-", "+", "="], "− +", "Slower, faster", (key) => changeSpeed(model, key === "-" ? -1 : 1)],
    [["x"], "X", "Randomise and play", () => randomiseAndPlay(model)],
    [ARROWS, "← ↑ ↓ →", "Select a cell", (key) => moveCursor(model, stage, direction(key))],
    [
      ["pageup", "pagedown"],
      "PgUp PgDn",
      "Change layer, in 3D",
      (key) => changeLayer(model, stage, key === "pageup" ? 1 : -1),
    ],
    [["enter"], "Enter", "Paint or inspect it", () => useTool(model, stage)],
    [["escape"], "Esc", "Select nothing", () => model.choose({ selected: null })],
    [
      ["m", "d", "i"],
      "M D I",
      "Move, draw, inspect",
      (key) => model.pickUp(key === "m" ? "move" : key === "d" ? "draw" : "inspect"),
    ],
    [["z", "ctrl+z"], "Z", "Undo", () => model.run({ type: "undo" })],
    [["y", "ctrl+y", "ctrl+shift+z"], "Y", "Redo", () => model.run({ type: "redo" })],
    [
      ARROWS.map((key) => `shift+${key}`),
      "Shift ←↑↓→",
      "Pan, or turn in 3D",
      (key) => stage.steer((view) => view.drag(direction(key).map((by) => -48 * by))),
    ],
    [["[", "]"], "[ ]", "Zoom out, in", (key) => stage.steer((view) => view.zoom(key === "[" ? 0.5 : 2))],
    [["f"], "F", "Fit to window", () => stage.steer((view) => view.fit())],
    [["t"], "T", "Follow, or stop following", () => stage.follow(!model.choices.follow)],
    [["c"], "C", "Colour on or off", () => model.choose({ colour: !model.choices.colour })],
    [["o", "ctrl+o"], "O", "Open", () => openDialog(model)],
    [["e", "ctrl+s"], "E", "Save or export", () => saveDialog(model)],
    [["l"], "L", "Share a link", () => shareDialog(model)],
    [["?"], "?", "This list", () => keysDialog(model, stage)],
  ];
  return rows.map(([keys, shown, does, act]) => ({ keys, shown: shown.split(" "), does, act }));
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function listenToKeys(model, stage) {
  const table = [...selectionBindings(model, stage), ...bindings(model, stage)];
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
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

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function keysDialog(model, stage) {
  const list = (/** @type {Binding[]} */ table) => {
    const rows = table.map(
      ({ shown = [], does }) =>
        does && h("div", {}, h("dt", {}, does), h("dd", {}, ...shown.map((key) => h("kbd", {}, key)))),
    );
    return h("dl", { class: "keys" }, ...rows.filter(Boolean));
  };
  const pointer =
    "Scroll or pinch to zoom. Drag with Shift, the right button or two fingers to pan. Drop or paste a file or a link to open it.";
  const selecting = group("Selecting and pasting", [], list(selectionBindings(model, stage)));
  dialog("Keys", list(bindings(model, stage)), h("p", { class: "help" }, pointer), selecting).classList.add("broad");
}
