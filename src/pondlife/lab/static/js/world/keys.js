/** The keyboard. One table drives both the keys and their list. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { dialog } from "../ui/widgets.js";
import { openDialog, saveDialog, shareDialog } from "./files.js";
import { changeSpeed, playOrPause, randomiseAndPlay } from "./transport.js";

/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @typedef {{ keys: string[], shown: string[], does: string, act: (key: string) => unknown }} Binding */

/**
 * @param {Model} model
 * @param {Stage} stage
 * @returns {Binding[]}
 */
function bindings(model, stage) {
  const arrows = Object.keys(ARROWS);
  const direction = (/** @type {string} */ key) => ARROWS[key.replace(/.*\+/, "")];
  /** @type {[string[], string, string, Binding["act"]][]} */
  const rows = [
    [["p", " "], "P Space", "Play or pause", () => playOrPause(model)],
    [["s"], "S", "Step", () => model.run({ type: "step", by: 1 })],
    [["b"], "B", "Step back", () => model.run({ type: "step", by: -1 })],
    [["r"], "R", "Reset", () => model.run({ type: "reset" })],
    [["-", "+", "="], "− +", "Slower, faster", (key) => changeSpeed(model, key === "-" ? -1 : 1)],
    [["x"], "X", "Randomise and play", () => randomiseAndPlay(model)],
    [arrows, "← ↑ ↓ →", "Select a cell", (key) => moveSelection(model, stage, direction(key))],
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
      arrows.map((key) => `shift+${key}`),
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
  const table = bindings(model, stage);
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.defaultPrevented || !model.state || !stage.element.clientWidth || target.closest("dialog")) return;
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    const shift = event.shiftKey && (control || event.key.startsWith("Arrow"));
    const key = `${control ? "ctrl+" : ""}${shift ? "shift+" : ""}${event.key.toLowerCase()}`;
    if (belongsTo(target, key)) return;
    // A closed menu would take any letter as a choice, and open another world.
    if (target.matches("select") && key.length === 1) event.preventDefault();
    const binding = table.find(({ keys }) => keys.includes(key));
    if (!binding || (event.altKey && !/^[[\]]$/.test(key))) return;
    event.preventDefault();
    binding.act(key);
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
  const rows = bindings(model, stage).map(({ shown, does }) =>
    h("div", {}, h("dt", {}, does), h("dd", {}, ...shown.map((key) => h("kbd", {}, key)))),
  );
  const pointer =
    "Scroll or pinch to zoom. Drag with Shift, the right button or two fingers to pan. Drop or paste a file or a link to open it.";
  dialog("Keys", h("dl", { class: "keys" }, ...rows), h("p", { class: "help" }, pointer)).classList.add("broad");
}

/**
 * The first press selects the middle of the view. In 3D the arrows move within the slicing plane.
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[]} by
 */
function moveSelection(model, stage, by) {
  const { selected, normal } = model.choices;
  const offset = model.solid ? by.toSpliced(normal, 0, 0) : by;
  select(model, stage, selected ? selected.map((at, axis) => at + offset[axis]) : stage.view?.centreSite);
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number} by
 */
function changeLayer(model, stage, by) {
  const { selected, normal, level } = model.choices;
  if (model.solid && selected) select(model, stage, selected.with(normal, selected[normal] + by));
  else if (model.solid && stage.holds([0, 0, 0].with(normal, level + by))) model.choose({ level: level + by });
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[] | undefined} site
 */
function select(model, stage, site) {
  stage.element.focus();
  if (!site || !stage.holds(site)) return;
  stage.view?.reveal(site);
  model.choose(model.solid ? { selected: site, level: site[model.choices.normal] } : { selected: site });
}
