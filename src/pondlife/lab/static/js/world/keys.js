/** The lab's keys: the viewer's, the selection's, and those for files. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Binding } from "../../../../viewer/static/js/parts/keys.js" */
import { POINTER_HELP, bindings, keyList, listenToKeys } from "../../../../viewer/static/js/parts/keys.js";
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { dialog, group } from "../../../../viewer/static/js/ui/widgets.js";
import { selectionBindings } from "../selection/keys.js";
import { randomiseAndPlay } from "./dice.js";
import { closeIn, goToDialog } from "./go-to.js";
import { openDialog, shareDialog } from "./files.js";
import { saveDialog } from "./save.js";

/**
 * @param {Model} model
 * @param {Stage} stage
 * @returns {Binding[]}
 */
function worldBindings(model, stage) {
  return [
    ...bindings(model, stage),
    { keys: ["j"], shown: ["J"], does: "Go to a step or a cell", act: () => goToDialog(model, stage) },
    { keys: ["h"], shown: ["H"], does: "Close in on where it began", act: () => closeIn(model, stage) },
    { keys: ["x"], shown: ["X"], does: "Randomise and play", act: () => randomiseAndPlay(model) },
    { keys: ["o", "ctrl+o"], shown: ["O"], does: "Open", act: () => openDialog(model) },
    { keys: ["e", "ctrl+s"], shown: ["E"], does: "Save or export", act: () => saveDialog(model, stage.view) },
    { keys: ["l"], shown: ["L"], does: "Share a link", act: () => shareDialog(model) },
    { keys: ["?"], shown: ["?"], does: "This list", act: () => keysDialog(model, stage) },
  ];
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function bindKeys(model, stage) {
  listenToKeys(document.documentElement, model, stage, [
    ...selectionBindings(model, stage),
    ...worldBindings(model, stage),
  ]);
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function keysDialog(model, stage) {
  const pointer = h("p", { class: "help" }, `${POINTER_HELP} Drop or paste a file or a link to open it.`);
  const selecting = group("Selecting and pasting", [], keyList(selectionBindings(model, stage)));
  dialog("Keys", keyList(worldBindings(model, stage)), pointer, selecting).classList.add("broad");
}
