/** Keeps the keyboard's place when the control that it was on goes away. */

/**
 * If `update` hides or removes the focused control, the focus goes to the nearest button: by choice, one that is marked
 * `data-next`.
 * @param {HTMLElement} container
 * @param {() => void} update
 */
export function keepingFocus(container, update) {
  const focused = /** @type {Document | ShadowRoot} */ (container.getRootNode()).activeElement;
  /** @type {HTMLElement[]} */
  const around = [];
  for (let part = focused?.parentElement; part && container.contains(part); part = part.parentElement)
    around.push(part);
  update();
  if (focused?.checkVisibility()) return;
  const buttons = around.map((part) => [...part.querySelectorAll("button")].filter(isReachable));
  const heir = buttons.flat().find((each) => "next" in each.dataset && each.closest(".group") === groupOf(around));
  (heir ?? buttons.flat()[0])?.focus();
}

/** @param {HTMLElement} element */
function isReachable(element) {
  return element.tabIndex >= 0 && element.checkVisibility();
}

/** @param {Element[]} ancestors */
function groupOf(ancestors) {
  return ancestors.find((part) => part.matches(".group"));
}

/** Whether the focus is on nothing that can be seen. */
export function focusIsLost() {
  return document.activeElement === document.body || !document.activeElement?.checkVisibility();
}
