/** Keeps the second half of a double click from landing on whatever the first half brought under the pointer. */

const DOUBLE_MS = 600;
const NEAR_PIXELS = { mouse: 8, finger: 24 };
const LAYERS = "dialog, .toast, .surface, main > *";

export function dropStrayPresses() {
  /** @type {{ layer: Element | null, press: PointerEvent } | null} */
  let first = null;
  let stray = false;

  const judge = (/** @type {PointerEvent} */ press) => {
    const layer = /** @type {Element} */ (press.target).closest(LAYERS);
    const near = press.pointerType === "mouse" ? NEAR_PIXELS.mouse : NEAR_PIXELS.finger;
    stray =
      first !== null &&
      layer !== first.layer &&
      press.timeStamp - first.press.timeStamp < DOUBLE_MS &&
      Math.hypot(press.clientX - first.press.clientX, press.clientY - first.press.clientY) < near;
    if (!stray) first = { layer, press };
  };
  const drop = (/** @type {Event} */ event) => stray && (event.preventDefault(), event.stopPropagation());

  addEventListener("pointerdown", judge, { capture: true });
  addEventListener("keydown", () => ((first = null), (stray = false)), { capture: true });
  for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, drop, { capture: true });
  addEventListener("click", () => (stray = false), { capture: true });
}
