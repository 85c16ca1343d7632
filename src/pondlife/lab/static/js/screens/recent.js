/** The newest objects of a kind, as a row of moving thumbnails. */

/** @import { Model } from "../model.js" */
/** @import { ObjectPage } from "../wire.js" */
import { json } from "../api.js";
import { fill, h } from "../../../../viewer/static/js/ui/dom.js";
import { objectButton } from "./object-card.js";

/**
 * @param {Model} model
 * @param {number} limit
 */
export function recentFinds(model, limit) {
  const element = h("div", { class: "recent" });
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  return {
    element,
    /** Resolves to how many there are in all. */
    async refresh(kind = "glider") {
      /** @type {ObjectPage} */
      const { objects, total } = await json(`catalogue?kind=${kind}&order=newest&limit=${limit}`);
      shown = new Map(objects.map((each) => [each.code, shown.get(each.code) ?? objectButton(model, each)]));
      fill(element, ...shown.values());
      return total;
    },
  };
}
