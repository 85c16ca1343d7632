/** How a camera closes on where it is going. */

import { reducedMotion } from "../ui/dom.js";

const EASING_MS = 350;
const LONGEST_GAP_MS = 200;

export class Easing {
  #askedAt = 0;

  /** The share of the remaining way to cover in this drawing. */
  share() {
    const now = performance.now();
    const gap = Math.min(LONGEST_GAP_MS, now - this.#askedAt);
    this.#askedAt = now;
    return reducedMotion.matches ? 1 : 1 - Math.exp(-gap / EASING_MS);
  }
}
