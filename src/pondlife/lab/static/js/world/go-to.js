/** Going to a step or to a cell, however far off. The dialog also has the present figures in full. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "./stage.js" */
import { fill, h } from "../../../../viewer/static/js/ui/dom.js";
import { button, complaint, dialog, field, textBox } from "../../../../viewer/static/js/ui/widgets.js";
import { count } from "../../../../viewer/static/js/ui/words.js";

const SITE_REACH = 2 ** 52;

/** The middle of the space in which an opening is laid out. @param {Model} model */
const home = (model) => model.state.size.map((side) => Math.floor(side / 2));

/**
 * Bring single cells into view, by default those where the world began.
 * @param {Model} model
 * @param {Stage} stage
 */
export function closeIn(model, stage, site = home(model)) {
  return stage.steer((view) => (view.hold(), view.approach(site), view.zoom(0.25)));
}

/**
 * @param {string} text
 * @param {Model} model
 * @param {Stage} stage
 */
function readSite(text, model, stage) {
  const site = (text.replaceAll("−", "-").match(/[^\s,;()]+/g) ?? []).map(Number);
  if (site.length !== model.state.size.length || !site.every(Number.isInteger))
    throw new Error(`A cell is ${model.state.size.length} whole numbers, such as ${home(model).join(", ")}.`);
  if (site.some((at) => Math.abs(at) > SITE_REACH)) throw new Error("Name a cell within 2⁵² of the origin.");
  if (!stage.holds(site)) throw new Error("That is outside the world.");
  return site;
}

/** The step and the counts with all their digits, kept up to date while it is on the page. @param {Model} model */
function inFull(model) {
  const list = h("dl", { class: "in-full" });
  let shown = "";
  const show = () => {
    const { frame, state } = model;
    const values = frame ? [frame.generation, ...(frame.exact ?? frame).counts] : [];
    const labels = ["Step", ...state.tallies.map(({ label }) => label)];
    if (shown !== String(values))
      fill(list, ...values.flatMap((value, index) => [h("dt", {}, labels[index]), h("dd", {}, count(value))]));
    shown = String(values);
    requestAnimationFrame(() => list.isConnected && show());
  };
  show();
  return list;
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function goToDialog(model, stage) {
  if (!model.frame) return;
  /** @type {(label: string, first: string, help: string, go: (text: string) => Promise<unknown>) => HTMLElement} */
  const form = (label, first, help, go) => {
    const [refusal, entry] = [complaint(), /** @type {HTMLInputElement} */ (textBox(() => {}).element)];
    entry.value = first;
    const attempt = async () => (await refusal.watch(go(entry.value))) && box.close();
    entry.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), attempt()));
    const element = field(label, { beside: entry, below: [refusal.element], help });
    entry.after(button("Go", attempt, { name: `Go to that ${label.toLowerCase()}` }));
    return element;
  };
  const box = dialog(
    "Go to",
    form("Step", "", "Such as 5000, 1e12 or 2^40. With + or −, that many from here. Pause gives up.", (generation) =>
      model.link.ask({ type: "go_to", generation }),
    ),
    form(
      "Cell",
      home(model).join(", "),
      "The camera closes in on it. This one is where the world began.",
      async (text) => closeIn(model, stage, readSite(text, model, stage)),
    ),
    inFull(model),
  );
  box.classList.add("go-to");
  box.querySelector("input")?.focus();
}
