/** Builds elements. Strings always become text nodes, so nothing from a file can become markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] functions listen for the event named by their key
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return parent;
}

/** @param {string} selector of something in index.html */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Writing the same text again would still cost a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLCanvasElement} canvas */
export function pen(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Match a canvas to its size on screen and clear it. Drawing is then in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = pen(canvas);
  context.reset();
  context.clearRect(0, 0, width, height); // Chromium does not repaint after a reset alone
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * @param {readonly number[]} colour
 * @param {number} [opacity]
 */
export function css(colour, opacity = 1) {
  return `rgb(${colour.map(Math.round).join(" ")} / ${opacity})`;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
export const phone = matchMedia("(max-width: 760px), (max-height: 480px)");

let lastId = 0;

export function newId() {
  return `part-${++lastId}`;
}
