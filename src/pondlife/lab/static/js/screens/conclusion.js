/** The answer to a search that asked a question, with a button to open each thing that bears it out. */

/** @import { Model } from "../model.js" */
/** @import { Concluded } from "../wire.js" */
import { fill, h, reducedMotion } from "../../../../viewer/static/js/ui/dom.js";
import { button, group } from "../../../../viewer/static/js/ui/widgets.js";
import { complain } from "../ui/toasts.js";
import { open } from "../world/files.js";

/** @param {Model} model */
export function conclusionView(model) {
  const body = h("div", { class: "stack", role: "status" });
  const element = group("Answer", [], body);
  element.hidden = true;
  let shown = "null";
  const line = (/** @type {Concluded["examples"][number]} */ { description, share }) =>
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "help" }, description),
      button("Fly", () => fly(share).catch(complain), { icon: "play", name: `Fly: ${description}` }),
    );
  const fly = async (/** @type {string} */ share) => {
    await open(model, share);
    if (!reducedMotion.matches) model.play(true);
  };
  return {
    element,
    /** @param {Concluded | null} conclusion */
    show(conclusion) {
      // A button that is replaced under the pointer would lose its click.
      if (shown === (shown = JSON.stringify(conclusion))) return;
      element.hidden = !conclusion;
      if (!conclusion) return;
      const word = conclusion.answer[0].toUpperCase() + conclusion.answer.slice(1);
      fill(body, h("h3", {}, word), h("p", {}, conclusion.sentence), ...conclusion.examples.map(line));
    },
  };
}
