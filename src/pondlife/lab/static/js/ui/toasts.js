/** Passing messages. A refusal stays until it is dismissed or replaced. */

import { find, h } from "./dom.js";
import { iconButton } from "./widgets.js";
import { reason } from "./words.js";

const MOST_SHOWN = 3;

/** @param {string} text */
export function note(text) {
  const toast = show(text, "toast");
  setTimeout(() => toast.remove(), 3000 + 60 * text.length);
}

/** @param {unknown} error */
export function complain(error) {
  withdrawComplaint();
  show(reason(error), "toast refusal");
}

export function withdrawComplaint() {
  document.querySelector(".toast.refusal")?.remove();
}

/**
 * @param {string} text
 * @param {string} look
 */
function show(text, look) {
  const shelf = find(".toasts");
  /** @type {HTMLElement | null} */
  let cameFrom = null;
  const dismiss = iconButton("close", "Dismiss", () => (toast.remove(), cameFrom?.focus()));
  dismiss.addEventListener("focus", ({ relatedTarget }) => (cameFrom = /** @type {HTMLElement} */ (relatedTarget)));
  /** @type {HTMLElement} */
  const toast = h("div", { class: look }, h("p", {}, text), dismiss);
  shelf.append(toast);
  if (shelf.children.length > MOST_SHOWN) shelf.firstElementChild?.remove();
  // Showing it afresh puts it above any dialog.
  shelf.togglePopover(false);
  shelf.togglePopover(true);
  return toast;
}
