/** Passing messages. A refusal stays until it is dismissed or replaced. */

import { h } from "./dom.js";
import { iconButton } from "./widgets.js";
import { reason } from "./words.js";

const MOST_SHOWN = 3;

/** @typedef {ReturnType<typeof toastsOn>} Toasts */

/** @param {HTMLElement} shelf */
export function toastsOn(shelf) {
  const withdrawComplaint = () => shelf.querySelector(".refusal")?.remove();
  return {
    withdrawComplaint,
    /** @type {(text: string) => void} */
    note: (text) => {
      const toast = show(shelf, text, "toast");
      setTimeout(() => toast.remove(), 3000 + 60 * text.length);
    },
    /** @type {(error: unknown) => void} */
    complain: (error) => {
      withdrawComplaint();
      show(shelf, reason(error), "toast refusal");
    },
  };
}

/**
 * @param {HTMLElement} shelf
 * @param {string} text
 * @param {string} look
 */
function show(shelf, text, look) {
  /** @type {HTMLElement | null} */
  let cameFrom = null;
  const dismiss = iconButton("close", "Dismiss", () => (toast.remove(), cameFrom?.focus()));
  dismiss.addEventListener("focus", ({ relatedTarget }) => (cameFrom = /** @type {HTMLElement} */ (relatedTarget)));
  /** @type {HTMLElement} */
  const toast = h("div", { class: look }, h("p", {}, text), dismiss);
  shelf.append(toast);
  if (shelf.children.length > MOST_SHOWN) shelf.firstElementChild?.remove();
  if (!shelf.popover) return toast;
  // Showing it afresh puts it above any dialog.
  shelf.togglePopover(false);
  shelf.togglePopover(true);
  return toast;
}
