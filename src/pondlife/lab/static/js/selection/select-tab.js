/** The selection in figures, all that can be done with it, and stamps. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../world/stage.js" */
import { h } from "../../../../viewer/static/js/ui/dom.js";
import {
  button,
  choices,
  complaint,
  field,
  group,
  iconButton,
  textBox,
} from "../../../../viewer/static/js/ui/widgets.js";
import { asPercent } from "../../../../viewer/static/js/ui/words.js";
import { shareDialog } from "../world/files.js";
import { saveDialog } from "../world/save.js";
import { sliceControls } from "../../../../viewer/static/js/parts/slice.js";
import { turnButtons } from "./bar.js";
import { identityDialog, pasteDialog, pasteFromClipboard } from "./dialogs.js";
import { stampDialog } from "./stamps.js";

const HINTS = {
  flat: "Drag to select a rectangle. Then drag it to move its cells, or drag a handle to resize it.",
  solid: "Drag round some cells to select their box. Then drag it to move them, or drag a handle to resize it.",
};

const row = (/** @type {(HTMLElement | false)[]} */ ...buttons) => h("div", { class: "actions" }, ...buttons);

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function selectTab(model, stage) {
  const { editor } = stage;
  const hint = h("p", { class: "help" }, model.solid ? HINTS.solid : HINTS.flat);
  const [corner, size] = [figures(model, stage, "start", "Corner"), figures(model, stage, "size", "Size")];
  const undo = iconButton("undo", "Undo", () => model.run({ type: "undo" }));
  const redo = iconButton("redo", "Redo", () => model.run({ type: "redo" }));
  const shrink = button("Shrink", () => editor.use("shrink"), { name: "Shrink to its cells" });
  const remove = button("Deselect", () => editor.deselect());
  const all = button("Select all", () => editor.use("select_all"));

  const density = textBox((text) => density.show((editor.density = asPercent(text))), {
    class: "figure percent",
    inputmode: "decimal",
  });
  /** @type {[0 | 1 | 2, string][]} */
  const axes = [
    [0, "x"],
    [1, "y"],
    [2, "z"],
  ];
  const axis = choices("Turn about", axes, (normal) =>
    model.choose({ normal, level: stage.view?.centreSite[normal] ?? 0 }),
  );
  const help = "A drag or the arrows move cells across this axis, and Page Up and Page Down along it.";
  const turns = [...turnButtons(editor), model.solid && iconButton("flip-z", "Flip along z", () => editor.flip(2))];
  const needing = [
    row(
      button("Cut", () => editor.copy("cut"), { icon: "cut" }),
      button("Copy", () => editor.copy("copy"), { icon: "copy" }),
      button("Move", () => editor.use("lift"), { icon: "move" }),
    ),
    row(
      button("Clear inside", () => editor.use("clear_inside")),
      button("Clear outside", () => editor.use("clear_outside")),
    ),
    row(button("Fill at random", () => editor.fill(), { icon: "dice" })),
    row(
      button("Identify", () => identityDialog(model), { name: "Identify the selection" }),
      button("Save", () => saveDialog(model, "selection"), { name: "Save the selection" }),
      button("Share", () => shareDialog(model, true), { name: "Share the selection" }),
    ),
  ];
  const [clipping, clearing, filling, telling] = needing;
  Object.assign(density.element, { ariaLabel: "Density of the fill", title: "Density of the fill" });
  filling.append(density.element);
  const slice = model.solid ? sliceControls(model, stage, true) : null;
  const element = h(
    "div",
    { class: "select-tab" },
    group("Selection", [undo, redo], hint, corner.element, size.element, row(all, shrink, remove), telling),
    group(
      "Paste and stamp",
      [],
      row(
        button("Paste", () => pasteFromClipboard(editor), { icon: "paste" }),
        button("Text…", () => pasteDialog(editor), { name: "Paste from text" }),
        button("Stamp…", () => stampDialog(model, editor), { icon: "stamp", name: "Choose a stamp" }),
      ),
    ),
    group(
      "Edit",
      [],
      clipping,
      row(...turns),
      clearing,
      filling,
      model.solid && field("Turn about", { beside: axis.element, help }),
    ),
    slice?.element,
  );
  const idle = [shrink, remove, ...needing.flatMap((each) => Array.from(each.querySelectorAll("button")))];
  return {
    element,
    show() {
      const { region } = model.selection;
      corner.show(region?.start.join(", ") ?? "");
      size.show(region?.size.join(" × ") ?? "");
      density.show(editor.density);
      axis.show(model.choices.normal);
      for (const each of idle) each.ariaDisabled = String(!region);
      undo.ariaDisabled = String(!model.state.can_undo);
      redo.ariaDisabled = String(!model.state.can_redo);
      slice?.show();
    },
  };
}

/**
 * A field for the selection's corner or size. Typing either starts a selection if there is none.
 * @param {Model} model
 * @param {Stage} stage
 * @param {"start" | "size"} part
 * @param {string} label
 */
function figures(model, stage, part, label) {
  const names = ["x", "y", "z"].slice(0, model.automaton.dimensions);
  const refusal = complaint();
  const change = (/** @type {string} */ text) => {
    const typed = text
      .replaceAll("−", "-")
      .split(/[\s,;x×*()]+/i)
      .filter(Boolean)
      .map(Number);
    const values = part === "size" && typed.length === 1 ? names.map(() => typed[0]) : typed;
    const valid = (/** @type {number} */ value) => Number.isSafeInteger(value) && (part === "start" || value > 0);
    if (!typed.length) return stage.editor.deselect();
    if (values.length !== names.length || !values.every(valid))
      return refusal.say(
        `Give ${names.length} whole numbers${part === "size" ? " above 0" : ""}: ${names.join(", ")}.`,
      );
    if (part === "start" && !stage.holds(values)) return refusal.say("That corner is outside the world.");
    const start = stage.view?.centreSite ?? names.map(() => 0);
    return stage.editor.select({ start, size: names.map(() => 1), ...stage.editor.region, [part]: values });
  };
  const box = textBox(change, { class: "wide", placeholder: names.join(part === "size" ? " × " : ", ") });
  return { element: field(label, { beside: box.element, below: [refusal.element] }), show: box.show };
}
