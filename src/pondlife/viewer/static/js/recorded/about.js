/** What a recording says of itself: its rules in sentences, and ways to carry on in Pondlife. */

/** @import { Model } from "../model.js" */
/** @import { Keepsake, Recording } from "../wire.js" */
import { fill, h, setText } from "../ui/dom.js";
import { button, dialogIn, group, menu } from "../ui/widgets.js";
import { unpack } from "./frames.js";

const help = (/** @type {string} */ text) => h("p", { class: "help" }, text);

/**
 * @param {Model} model
 * @param {Recording} recording
 */
export function about(model, { automaton, states, notes, notation }) {
  const spelt = h("code", { class: "notation" }, notation);
  const rules = h("ol", { class: "numbered" });
  /** @type {string[]} */
  let shown = [];
  model.on(["state"], () => {
    if (shown !== model.state.composition) fill(rules, ...model.state.composition.map((line) => h("li", {}, line)));
    shown = model.state.composition;
    spelt.hidden = !notation || String(shown) !== String(states[0].composition);
  });
  const { comments } = states[0];
  const told = [comments && h("p", { class: "about comments" }, comments), ...notes.map(help)].filter(Boolean);
  return [
    told.length > 0 && group("This run", [], ...told),
    group("Rules", [], spelt, rules),
    group(automaton.title, [], h("p", { class: "about" }, automaton.summary), help(automaton.credit)),
  ];
}

/**
 * A frame may forbid downloads and the clipboard, so text is always there to be selected too.
 * @param {HTMLElement} parent
 * @param {Recording} recording
 */
export function carryOnDialog(parent, { share, share_notes, keepsakes }) {
  const code = h("input", { type: "text", readonly: true, "aria-label": "Share code", value: share });
  const command = h(
    "p",
    { class: "about" },
    "Paste either into Pondlife’s lab, or give it to ",
    h("code", {}, "pondlife run"),
    ".",
  );
  const sharing = group(
    "Share code",
    [],
    share && h("div", { class: "row" }, code, copyButton(code)),
    ...share_notes.map(help),
  );
  const files = keepsakes.length
    ? keepsakeParts(keepsakes)
    : [help("The cells are too many for this page to hold as a pattern.")];
  dialogIn(parent, "Carry on in Pondlife", command, sharing, group("Pattern", [], ...files));
}

/** @param {Keepsake[]} keepsakes */
function keepsakeParts(keepsakes) {
  const text = h("textarea", { class: "code", readonly: true, rows: 5, wrap: "off", "aria-label": "Pattern" });
  const [notes, copy] = [help(""), copyButton(text)];
  const chosen = () => keepsakes[choice.selectedIndex];
  const show = async () => {
    const keepsake = chosen();
    text.hidden = copy.hidden = !keepsake.is_text;
    setText(
      notes,
      keepsake.is_text ? keepsake.notes.join(" ") : "Everything: the opening, each edit and hidden cells.",
    );
    const bytes = await unpack(keepsake.data);
    if (keepsake === chosen() && keepsake.is_text) text.value = new TextDecoder().decode(bytes);
  };
  const save = async () => {
    const { name, data } = chosen();
    const href = URL.createObjectURL(new Blob([await unpack(data)], { type: "application/octet-stream" }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const choice = menu(
    "Which cells",
    keepsakes.map(({ name, label }) => [name, label]),
    show,
  );
  show();
  return [h("div", { class: "row" }, choice, copy, button("Save", save, { icon: "save" })), text, notes];
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
function copyButton(box) {
  const copy = async () => {
    box.select();
    const said = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(box.value))
      .then(
        () => "Copied",
        () => "Selected: copy it",
      );
    setText(label, said);
    setTimeout(() => setText(label, "Copy"), 3000);
  };
  const element = button("Copy", copy, { icon: "copy" });
  const label = /** @type {Element} */ (element.lastElementChild);
  return element;
}
