/** Saving and exporting. Pictures and recordings are of the view on screen. */

/** @import { Model } from "../model.js" */
/** @import { View } from "./stage.js" */
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { choices, complaint, dialog, field, group, toggle } from "../../../../viewer/static/js/ui/widgets.js";
import { download } from "../api.js";
import { note } from "../ui/toasts.js";

/**
 * @param {Model} model
 * @param {View | null | "selection"} subject the view on the world, or just the selected cells as a world of their own
 */
export function saveDialog(model, subject) {
  const [refusal, selection] = [complaint(), subject === "selection"];
  const figure = (/** @type {number} */ value) =>
    h("input", { type: "text", class: "figure", inputmode: "numeric", value });
  const [steps, every] = [figure(100), figure(1)];
  const order = { turntable: false, onScreen: true };
  const turntable = toggle((on) => (order.turntable = on));
  /** @type {[boolean, string][]} */
  const framings = [
    [true, "As on screen"],
    [false, "Whole world"],
  ];
  const framing = choices("Framing", framings, (onScreen) => {
    order.onScreen = onScreen;
    framing.show(onScreen);
  });
  framing.show(true);

  const save = async (/** @type {string} */ format, /** @type {HTMLElement} */ pressed) => {
    const query = new URLSearchParams({
      format,
      steps: steps.value,
      every: every.value,
      turntable: String(order.turntable),
    });
    const palette = model.choices.colour ? undefined : [model.palette[1]];
    if (subject === "selection") query.set("selection", "");
    else if (order.onScreen) query.set("view", JSON.stringify({ ...subject?.look, palette }));
    pressed.ariaBusy = "true";
    const saved = await refusal.watch(
      download(`worlds/${model.link.world}/export?${query}`).then((notes) => notes.forEach(note)),
    );
    pressed.ariaBusy = "false";
    if (saved) box.close();
  };
  const { exports } = model.state;
  const groups = [...new Set(exports.map(({ section }) => section))].map((title) => {
    const members = exports.filter(({ section }) => section === title);
    const buttons = members.map(({ name, label, suffix }) => {
      /** @type {HTMLElement} */
      const each = h(
        "button",
        { type: "button", class: "format", click: () => save(name, each) },
        label,
        " ",
        h("small", {}, suffix),
      );
      return each;
    });
    const settings = [
      field("Steps to record", { beside: steps }),
      field("Steps to a frame", { beside: every }),
      model.solid && field("Turntable", { beside: turntable.element }),
    ];
    const help = h("p", { class: "help" }, members[0].help);
    return group(title, [], help, h("div", { class: "formats" }, ...buttons), ...(members[0].recorded ? settings : []));
  });
  const about = selection
    ? h("p", { class: "about" }, "The selected cells alone, as step 0 of a world of their own.")
    : field("Pictures and recordings", { beside: framing.element });
  const box = dialog(selection ? "Save the selection" : "Save", about, ...groups, refusal.element);
  box.querySelector("section")?.querySelector("button")?.focus();
}
