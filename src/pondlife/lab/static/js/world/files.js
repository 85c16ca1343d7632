/** Opening by button, drop, paste or link; and sharing. */

/** @import { Model } from "../model.js" */
/** @import { Reply } from "../wire.js" */
import { json } from "../api.js";
import { go } from "../router.js";
import { h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { complain, note, withdrawComplaint } from "../ui/toasts.js";
import { button, complaint, dialog } from "../../../../viewer/static/js/ui/widgets.js";

/**
 * @param {Model} model
 * @param {File | string} source a file, or the text of a pattern, share code or link
 */
export async function open(model, source) {
  const file = typeof source === "string" ? new File([source], "") : source;
  await upload(model, `open?${new URLSearchParams({ name: file.name })}`, file);
  model.interrupted = false;
  go("world");
}

/**
 * Hand a file to the world, and show its notes.
 * @param {Model} model
 * @param {string} path
 * @param {Blob} file
 */
export async function upload(model, path, file) {
  const limit = model.declarations.upload_bytes;
  if (file.size > limit)
    throw new Error(`The lab opens files of up to ${limit / 2 ** 20} MB. Larger ones open from the command line.`);
  /** @type {Reply} */
  const { notes } = await json(`worlds/${model.link.world}/${path}`, file);
  withdrawComplaint();
  notes.forEach(note);
}

/**
 * @param {Model} model
 * @param {(text: string) => unknown} paste takes text that is pasted over a world, where it may float
 */
export function listenForFiles(model, paste) {
  const take = (/** @type {DataTransfer | null} */ data) => {
    const source = data?.files[0] ?? data?.getData("text/plain");
    if (source) open(model, source).then(() => document.querySelector("dialog")?.close(), complain);
  };
  document.addEventListener("paste", (event) => {
    if (/** @type {Element} */ (event.target).matches("input[type=text], textarea")) return;
    const overWorld = model.state && document.body.dataset.screen === "world" && !document.querySelector("dialog");
    if (overWorld && !event.clipboardData?.files.length) paste(event.clipboardData?.getData("text/plain") ?? "");
    else take(event.clipboardData);
  });
  document.addEventListener("dragover", (event) => (event.preventDefault(), document.body.classList.add("dropping")));
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    take(event.dataTransfer);
  });
}

/** @param {Model} model */
export function openDialog(model) {
  const refusal = complaint();
  const attempt = async (/** @type {File | string | undefined} */ source) => {
    if (source && (await refusal.watch(open(model, source)))) box.close();
    picker.value = "";
  };
  const picker = h("input", { type: "file", hidden: true, change: () => attempt(picker.files?.[0]) });
  const text = h("textarea", {
    rows: 4,
    spellcheck: "false",
    "aria-label": "Link or pattern",
    placeholder: "Or paste a share link or a pattern here",
  });
  const choose = button("Choose a file", () => picker.click(), { icon: "open", look: "primary" });
  const box = dialog(
    "Open",
    h(
      "p",
      { class: "about" },
      "A replay, a pattern or rule file from Golly or LifeWiki, or a stage. You can also drop one anywhere on the page.",
    ),
    choose,
    picker,
    text,
    button("Open the text", () => attempt(text.value)),
    refusal.element,
  );
  choose.focus();
}

/**
 * @param {Model} model
 * @param {boolean} [selection] whether to share just the selected cells
 */
export async function shareDialog(model, selection = false) {
  const reply = await model.link.ask({ type: selection ? "share_selection" : "share" }).catch(complain);
  if (!reply) return;
  const link = h("input", {
    type: "text",
    readonly: true,
    "aria-label": "Share link",
    value: `${location.origin}/#${reply.text}`,
  });
  const outcome = h("p", { class: "help", role: "status" });
  const copy = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      setText(outcome, "Copied. Pasted into anyone’s lab, it opens this world.");
    } catch {
      setText(outcome, "The browser did not allow copying. The link is selected, for you to copy.");
    }
  };
  const held = selection ? "the selected cells as they are now" : "step 0, with what you drew there";
  dialog(
    selection ? "Share the selection" : "Share",
    h("p", { class: "about" }, `The link holds ${held}, and the present rules.`),
    ...reply.notes.map((line) => h("div", { class: "remarks" }, h("p", {}, line))),
    h("div", { class: "row" }, link, button("Copy", copy, { icon: "link", look: "primary" })),
    outcome,
  );
  await copy();
}
