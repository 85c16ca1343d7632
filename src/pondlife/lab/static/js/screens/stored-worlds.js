/** The worlds that the user has edited, to name, reopen and delete. */

/** @import { Model } from "../model.js" */
/** @import { StoredWorld, StoredWorlds } from "../wire.js" */
import { json, request } from "../api.js";
import { go } from "../router.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button, complaint, dialog, textBox } from "../../../../viewer/static/js/ui/widgets.js";
import { figure } from "../../../../viewer/static/js/ui/figures.js";
import { reason } from "../../../../viewer/static/js/ui/words.js";

const ABOUT = "Every world that you have edited, with its whole history. Each stays until you delete it.";

/** @param {Model} model */
export function storedWorlds(model) {
  const heading = h("h2", { tabindex: -1 }, "Your worlds");
  const about = h("p", { class: "about" });
  const list = h("div", { class: "cards" });
  const load = async () => {
    try {
      /** @type {StoredWorlds} */
      const { worlds, label_length } = await json("worlds");
      const deleted = () => load().then(() => heading.focus());
      fill(list, ...worlds.map((world) => card(model, world, label_length, deleted)));
      setText(about, worlds.length ? ABOUT : "None yet. Draw in a world or change its rules, and it is kept here.");
    } catch (error) {
      setText(about, reason(error));
    }
  };
  const header = h("header", {}, heading, about);
  return { element: h("section", { class: "own-worlds", "aria-label": "Your worlds" }, header, list), load };
}

/**
 * @param {Model} model
 * @param {StoredWorld} stored
 * @param {number} labelLength
 * @param {() => unknown} deleted
 */
function card(model, stored, labelLength, deleted) {
  const automaton = model.declarations.automata.find(({ name }) => name === stored.automaton);
  const kind = [automaton?.title ?? stored.automaton, stored.title.slice(0, 60)].filter(Boolean).join(" · ");
  const path = `worlds/${stored.world}`;
  const here = stored.world === model.link.world;
  const reopen = () => {
    if (!here) {
      model.interrupted = false;
      model.link.switchTo(stored.world);
    }
    go("world");
  };

  const refusal = complaint();
  const rename = async (/** @type {string} */ text) =>
    name.show((stored.label = (await json(`${path}/label`, text)).text));
  const name = textBox((text) => refusal.watch(rename(text)), {
    "aria-label": "Name",
    placeholder: "Name this world",
    maxlength: labelLength,
  });
  name.show(stored.label);

  const changed = new Date(1000 * stored.changed).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const place = here ? "In this tab" : stored.shown && "In another tab";
  const facts = [`Step ${figure(stored.generation, 18)}`, changed, place].filter(Boolean).join(" · ");
  const actions = h(
    "div",
    { class: "row" },
    button(stored.shown && !here ? "Open a copy" : "Reopen", reopen, { icon: "open" }),
    button("Delete", () => confirmDeleting(stored, stored.label || kind, deleted), { look: "quiet" }),
  );
  const words = [name.element, h("p", { class: "about" }, kind), h("p", { class: "help" }, facts)];
  return h(
    "article",
    { class: "card", "aria-label": stored.label || kind },
    // The Reopen button does the same for the keyboard.
    h("div", { class: "picture", click: reopen }, picture(path)),
    h("div", { class: "card-body" }, ...words, actions, refusal.element),
  );
}

/** Fetched once it is in view, since the lab has to open the world to draw it. @param {string} path */
function picture(path) {
  const image = h("img", { alt: "", load: () => URL.revokeObjectURL(image.src) });
  const show = async () => {
    const blob = await (await request(`${path}/picture`)).blob();
    if (blob.type === "image/png") image.src = URL.createObjectURL(blob);
  };
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    show().catch(() => image.remove());
  });
  watcher.observe(image);
  return image;
}

/**
 * @param {StoredWorld} stored
 * @param {string} name
 * @param {() => unknown} deleted
 */
function confirmDeleting(stored, name, deleted) {
  const refusal = complaint();
  const remove = async () => {
    if (!(await refusal.watch(json(`worlds/${stored.world}/delete`, "")))) return;
    box.close();
    deleted();
  };
  const keep = button("Keep it", () => box.close());
  const box = dialog(
    "Delete this world?",
    h("p", { class: "about" }, `“${name}” and its history will be gone for good.`),
    stored.shown && h("p", { class: "about" }, "The tab that shows it will start afresh."),
    h("div", { class: "row" }, keep, button("Delete for good", remove, { look: "primary" })),
    refusal.element,
  );
  keep.focus();
}
