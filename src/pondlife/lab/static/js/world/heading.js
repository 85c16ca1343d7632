/** The lab's title with its menu of presets, and the notice while waiting. */

/** @import { Model } from "../model.js" */
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { withdrawComplaint } from "../ui/toasts.js";

/** @param {Model} model */
export function titles(model) {
  const title = h("h1", {}, "Pondlife");
  const presets = h("select", { class: "presets", "aria-label": "Preset", hidden: true, change: () => open() });
  // Picked with a pointer, the menu lets go of the keys, so that Space plays and the arrows select.
  let pointing = false;
  presets.addEventListener("pointerdown", () => (pointing = true));
  presets.addEventListener("blur", () => (pointing = false));
  const open = async () => {
    if (pointing) presets.blur();
    await model.run({ type: "create", automaton: model.automaton.name, preset: presets.value });
    shown = "";
    showPresets();
  };
  let shown = "";
  const showPresets = () => {
    const { automaton, state } = model;
    if (shown === `${automaton.name} ${state.title}`) return;
    shown = `${automaton.name} ${state.title}`;
    const present = automaton.presets.find((preset) => preset.title === state.title);
    const own = !present && h("option", { value: "", disabled: true }, state.title.slice(0, 60) || "Your own opening");
    fill(presets, own, ...automaton.presets.map((preset) => h("option", { value: preset.name }, preset.title)));
    Object.assign(presets, { value: present?.name ?? "", hidden: false });
    setText(title, automaton.title);
  };
  model.on(["state"], showPresets);
  return [title, presets];
}

/** @param {Model} model */
export function waiting(model) {
  const [title, detail] = [h("strong"), h("span")];
  const element = h("div", { class: "waiting", role: "status" }, h("i", { class: "pulse" }), h("p", {}, title, detail));
  let wasOffline = false;
  const show = () => {
    const words = !model.online
      ? ["Reconnecting…", "Your world is kept. If the lab has stopped, start it again."]
      : model.compiling
        ? ["Compiling for this machine…", "This takes a few seconds, and only the first time."]
        : model.state
          ? null
          : ["Opening…", ""];
    if (model.online && wasOffline) withdrawComplaint(); // that the lab was not answering
    wasOffline = !model.online;
    element.hidden = !words;
    setText(title, words?.[0] ?? "");
    setText(detail, words?.[1] ?? "");
  };
  model.on(["status"], show);
  show();
  return element;
}
