/** The keys for selecting and pasting. They are Golly's, with Shift where the lab has another use for the letter. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../world/stage.js" */
/** @import { Binding } from "../../../../viewer/static/js/parts/keys.js" */
import { ARROWS, changeLayer, direction, moveCursor } from "../../../../viewer/static/js/parts/cursor.js";
import { shareDialog } from "../world/files.js";
import { saveDialog } from "../world/save.js";
import { identityDialog, pasteFromClipboard } from "./dialogs.js";
import { spanning } from "./regions.js";
import { stampDialog } from "./stamps.js";

const LAYERS = ["pageup", "pagedown"];
const STEPS = [...ARROWS, ...LAYERS];
const LEAP = 10;

const withShift = (/** @type {string[]} */ keys) => keys.map((key) => `shift+${key}`);

/**
 * @param {Model} model
 * @param {Stage} stage
 * @returns {Binding[]}
 */
export function selectionBindings(model, stage) {
  const { editor } = stage;
  const floating = () => editor.floating;
  const selecting = () => model.choices.tool === "select";
  const noTextSelected = () => getSelection()?.isCollapsed ?? true;
  const flip = (/** @type {string} */ key) => editor.flip(key.endsWith("x") ? 0 : key.endsWith("y") ? 1 : 2);
  const copy = (/** @type {string} */ key) => editor.copy(key.endsWith("x") ? "cut" : "copy");
  /** @type {[string[], string, string, Binding["act"], Binding["applies"]?][]} */
  const rows = [
    [[...STEPS, ...withShift(STEPS)], "", "", (key) => editor.moveBy(offsetFor(model, key)), floating],
    [["enter"], "", "", () => editor.place(), floating],
    [["escape"], "", "", () => editor.use("let_go"), floating],
    [["x", "y"], "", "", flip, floating],
    [["x"], "", "", flip, () => editor.region],
    [["escape"], "", "", () => (editor.deselect(), model.choose({ selected: null })), () => editor.region],
    [STEPS, "", "", (key) => stretch(model, stage, key), () => editor.anchor],
    [["q", "f4"], "Q F4", "Select tool", () => model.pickUp("select")],
    [["enter"], "Enter", "Set a corner, then the other", () => setCorner(model, stage), selecting],
    [withShift(STEPS), "Shift ←↑↓→", "Stretch the selection", (key) => stretch(model, stage, key), selecting],
    [["a", "ctrl+a"], "A", "Select all", () => editor.use("select_all")],
    [["k", "ctrl+k"], "K Esc", "Deselect", () => editor.deselect(), () => editor.region],
    [["shift+s"], "Shift S", "Shrink it to its cells", () => editor.use("shrink"), () => editor.region],
    [["ctrl+x", "ctrl+c"], "Ctrl X C", "Cut, copy", copy, noTextSelected],
    [["v"], "V", "Paste (Ctrl V too)", () => pasteFromClipboard(editor)],
    [["shift+v"], "Shift V", "Choose a stamp", () => stampDialog(model, editor)],
    [["g"], "G", "Move the selection", () => editor.use("lift")],
    [[">", "<"], "< >", "Turn", (key) => editor.turn(key === ">" ? 1 : -1)],
    [withShift(["x", "y"]), "Shift X Y Z", "Flip", flip],
    [["shift+z"], "", "", flip, () => model.solid && (editor.floating || editor.region)],
    [["delete", "backspace"], "Delete", "Clear", () => editor.use("clear_inside")],
    [withShift(["delete", "backspace"]), "Shift Delete", "Clear outside", () => editor.use("clear_outside")],
    [["5"], "5", "Fill at random", () => editor.fill()],
    [["shift+i"], "Shift I", "Identify the selection", () => identityDialog(model), () => editor.region],
    [["shift+e"], "Shift E", "Save it", () => saveDialog(model, "selection"), () => editor.region],
    [["shift+l"], "Shift L", "Share it", () => shareDialog(model, true), () => editor.region],
    [[], "←↑↓→ Enter", "Move and place a paste", () => {}],
    [["shift+m"], "Shift M", "Add, replace or toggle", () => editor.setMode(), floating],
    [["shift+o"], "Shift O", "Open it as a new world", () => editor.use("open_floating"), floating],
  ];
  return rows.map(([keys, shown, does, act, applies]) => ({ keys, shown: shown.split(" "), does, act, applies }));
}

/**
 * In 3D the arrows go along the slicing plane, and the page keys across it.
 * @param {Model} model
 * @param {string} key
 */
function offsetFor({ solid, choices }, key) {
  const along = key.includes("page") ? [0, 0] : direction(key);
  const across = Number(key.endsWith("pageup")) - Number(key.endsWith("pagedown"));
  const offset = solid ? along.toSpliced(choices.normal, 0, across) : along;
  return offset.map((by) => (key.startsWith("shift") ? LEAP * by : by));
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
function setCorner(model, stage) {
  const { editor } = stage;
  if (editor.anchor) return editor.stopStretching();
  if (!model.choices.selected) moveCursor(model, stage, [0, 0]);
  const { selected } = model.choices;
  if (!selected) return;
  editor.stretchFrom(selected);
  editor.select(spanning(selected, selected));
}

/**
 * Move the cursor, which is the corner opposite to the anchor. With Shift, the selection ends when Shift is let go.
 * @param {Model} model
 * @param {Stage} stage
 * @param {string} key
 */
function stretch(model, stage, key) {
  const { editor } = stage;
  if (!editor.anchor) {
    takeCorner(model, stage);
    const release = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Shift" ? editor.stopStretching() : addEventListener("keyup", release, { once: true });
    addEventListener("keyup", release, { once: true });
  }
  if (key.includes("page")) changeLayer(model, stage, key.endsWith("pageup") ? 1 : -1);
  else moveCursor(model, stage, direction(key));
  if (editor.anchor && model.choices.selected) editor.select(spanning(editor.anchor, model.choices.selected));
}

/**
 * Go on stretching the selection if the cursor is at one of its corners, or nowhere. Otherwise start a new one.
 * @param {Model} model
 * @param {Stage} stage
 */
function takeCorner(model, stage) {
  const { region } = stage.editor;
  if (!region) return setCorner(model, stage);
  const { start, size } = region;
  const last = start.map((at, axis) => at + size[axis] - 1);
  const cursor = model.choices.selected ?? last;
  if (!cursor.every((at, axis) => at === start[axis] || at === last[axis])) return setCorner(model, stage);
  model.choose({ selected: cursor });
  stage.editor.stretchFrom(cursor.map((at, axis) => start[axis] + last[axis] - at));
}
