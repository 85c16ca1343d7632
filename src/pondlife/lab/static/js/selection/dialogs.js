/** Pasting where the browser keeps the clipboard to itself, and naming what is selected. */

/** @import { Model } from "../model.js" */
/** @import { Reply } from "../wire.js" */
/** @import { Editor } from "./editor.js" */
import { json } from "../api.js";
import { fill, h } from "../../../../viewer/static/js/ui/dom.js";
import { button, complaint, dialog } from "../../../../viewer/static/js/ui/widgets.js";

/** @param {Editor} editor */
export async function pasteFromClipboard(editor) {
  const text = await editor.clipboard.read();
  if (text.trim()) await editor.paste(text);
  else pasteDialog(editor);
}

/** @param {Editor} editor */
export function pasteDialog(editor) {
  const refusal = complaint();
  const text = h("textarea", { rows: 6, spellcheck: "false", "aria-label": "Pattern", placeholder: "bo$2bo$3o!" });
  const float = async () => {
    text.blur();
    if (await refusal.watch(editor.float(text.value))) handOver(box);
  };
  const about = h("p", { class: "about" }, "Paste or type a pattern here: RLE, plaintext or an apgcode.");
  const box = dialog("Paste", about, text, button("Paste the text", float, { look: "primary" }), refusal.element);
  text.focus();
}

/** Close a dialog, with the focus on the stage and not on whatever opened it. @param {HTMLDialogElement} box */
export function handOver(box) {
  box.close();
  /** @type {HTMLElement | null} */ (document.querySelector(".surface"))?.focus();
}

/** @param {Model} model */
export async function identityDialog(model) {
  const refusal = complaint();
  const answer = h(
    "div",
    { class: "stack identity", "aria-live": "polite" },
    h("p", { class: "about" }, "Running it…"),
  );
  dialog("What is selected", answer, refusal.element);
  const identify = async () => {
    await model.link.ask({ type: "measure" }); // which is answered once the server has the latest selection
    /** @type {Reply} */
    const { text, notes } = await json(`worlds/${model.link.world}/identity`);
    fill(answer, h("h3", {}, text), ...notes.map((line) => h("p", { class: "about" }, line)));
  };
  if (!(await refusal.watch(identify()))) fill(answer);
}
