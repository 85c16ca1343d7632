/** Changing one of the world's settings from the panel, with a place for the refusal next to its control. */

/** @import { Model } from "../model.js" */
import { complain, withdrawComplaint } from "../ui/toasts.js";
import { complaint } from "../../../../viewer/static/js/ui/widgets.js";

/**
 * @typedef {object} Setting
 * @property {(value: boolean | number | string) => Promise<void>} pick if refused, the control goes back
 * @property {(text: string) => Promise<void>} type if refused, the text stays, to be corrected
 * @property {HTMLElement} complaint
 */

/**
 * @param {Model} model
 * @param {string} keyword
 * @returns {Setting}
 */
export function setting(model, keyword) {
  const refusal = complaint();
  // The panel then shows what the world has, in every control.
  const settle = () => refusal.element.dispatchEvent(new Event("settled", { bubbles: true }));
  const send = async (/** @type {boolean | number | string} */ value, /** @type {boolean} */ typed) => {
    try {
      await model.update({ [keyword]: value });
      withdrawComplaint();
      settle();
    } catch (error) {
      if (!typed) settle();
      if (refusal.element.parentElement?.checkVisibility()) refusal.say(error);
      else complain(error);
    }
  };
  return { pick: (value) => send(value, false), type: (text) => send(text, true), complaint: refusal.element };
}
