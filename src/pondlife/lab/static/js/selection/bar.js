/** The strip over the stage that says what is selected or floating, with the actions that are wanted most. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../world/stage.js" */
/** @import { Editor } from "./editor.js" */
import { h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button, choices, iconButton } from "../../../../viewer/static/js/ui/widgets.js";
import { count, several } from "../../../../viewer/static/js/ui/words.js";
import { pasteFromClipboard } from "./dialogs.js";
import { MODES } from "./editor.js";

/**
 * Such as "12 × 8 · 23 cells".
 * @param {number[]} size
 * @param {number | null} population
 */
export function measures(size, population) {
  return size.map(count).join(" × ") + (population === null ? "" : ` · ${several(population, "cell")}`);
}

/** @param {Editor} editor */
export function turnButtons(editor) {
  return [
    iconButton("anticlockwise", "Turn anticlockwise", () => editor.turn(-1)),
    iconButton("clockwise", "Turn clockwise", () => editor.turn(1)),
    iconButton("flip-x", "Flip along x", () => editor.flip(0)),
    iconButton("flip-y", "Flip along y", () => editor.flip(1)),
  ];
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function selectionBar(model, stage) {
  const { editor } = stage;
  const [title, facts] = [h("strong"), h("span")];
  const layer = (/** @type {number} */ by) => editor.moveBy([0, 0, 0].with(model.choices.normal, by));
  const solidOnly = [
    iconButton("flip-z", "Flip along z", () => editor.flip(2)),
    iconButton("up", "One layer up", () => layer(1)),
    iconButton("down", "One layer down", () => layer(-1)),
  ];
  const modes = choices("Where cells are already", MODES, (mode) => editor.setMode(mode));
  const open = button("Open as a new world", () => editor.use("open_floating"), { look: "quiet" });
  const place = button("Place", () => editor.place(), { look: "primary" });
  const close = iconButton("close", "", () => (editor.floating ? editor.use("let_go") : editor.deselect()));
  const selected = h(
    "div",
    { class: "tools" },
    iconButton("cut", "Cut", () => editor.copy("cut")),
    iconButton("copy", "Copy", () => editor.copy("copy")),
    iconButton("paste", "Paste", () => pasteFromClipboard(editor)),
    iconButton("move", "Move the selection", () => editor.use("lift")),
    ...turnButtons(editor),
    iconButton("erase", "Clear the selection", () => editor.use("clear_inside")),
  );
  const floats = h(
    "div",
    { class: "tools" },
    ...turnButtons(editor),
    ...solidOnly,
    modes.element,
    h("div", { class: "ending" }, open, place),
  );
  const element = h(
    "div",
    { class: "selection-bar", role: "toolbar", "aria-label": "Selection", hidden: true },
    h("p", { class: "caption" }, title, facts, h("em", {}, "Working…")),
    selected,
    floats,
    close,
  );
  // A click leaves the keys with the stage, so that Enter places and does not press the button again.
  element.addEventListener("mousedown", (event) => (event.preventDefault(), stage.element.focus()));

  editor.watch(() => {
    const { region, floating, target, population } = editor;
    const hadFocus = element.contains(document.activeElement);
    element.hidden = !region && !floating;
    element.classList.toggle("floating", Boolean(floating));
    [selected.hidden, floats.hidden] = [Boolean(floating), !floating];
    for (const each of solidOnly) each.hidden = !model.state || !model.solid;
    modes.element.hidden = open.hidden = Boolean(floating?.centre);
    modes.show(editor.mode);
    close.title = close.ariaLabel = !floating ? "Deselect" : floating.stamp ? "Stop stamping" : "Cancel";
    setText(title, floating?.title ?? "");
    if (floating && target)
      setText(facts, `${measures(target.size, floating.population)} · at ${target.start.join(", ")}`);
    else if (region) setText(facts, measures(region.size, population));
    if (hadFocus && !document.activeElement?.checkVisibility()) stage.element.focus();
    element.ariaBusy = stage.element.ariaBusy = String(editor.busy);
    if (element.hidden) stage.element.dataset.grip = "";
  });
  return element;
}
