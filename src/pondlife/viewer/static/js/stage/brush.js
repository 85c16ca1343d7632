/** Sends strokes. The source fills in the cells between the sites that the pointer reports. */

/** @import { Model } from "../model.js" */
/** @import { View } from "./stage.js" */
import { same } from "./vectors.js";

const SITES_PER_MESSAGE = 64;

export class Brush {
  #model;
  #name;
  #stroke = String(Math.random());
  /** The last site sent, then those that wait. @type {number[][]} */
  #path;
  #sending = false;

  /**
   * Begin a stroke. As in Golly, a one-cell pencil that starts on a live cell erases, if live is all it can paint.
   * With a trait such as a heading, it sets that instead.
   * @param {Model} model
   * @param {View} view
   * @param {number[]} site
   */
  constructor(model, view, site) {
    const { brushes } = model.automaton;
    const eraser = brushes.find(({ states }) => same(states, [0]));
    const twoStates = brushes.every(({ states }) => states.every((state) => state <= 1));
    const plain = twoStates && !Object.keys(model.choices.traits).length;
    const erases = eraser && plain && model.choices.side === 1 && view.occupied(site);
    this.#model = model;
    this.#name = erases ? eraser.name : model.choices.brush;
    this.#path = [site];
    this.#send();
  }

  /** @param {number[]} site */
  extend(site) {
    if (same(site, this.#path[this.#path.length - 1])) return;
    this.#path.push(site);
    if (!this.#sending) this.#send();
  }

  /** One message is under way at a time, so a fast hand never builds a queue. */
  async #send() {
    const { choices, solid } = this.#model;
    this.#sending = true;
    do {
      const path = this.#path.slice(0, SITES_PER_MESSAGE);
      this.#path.splice(0, path.length - 1);
      const normal = solid ? choices.normal : 2;
      // oxlint-disable-next-line no-await-in-loop
      await this.#model.run({
        type: "stroke",
        path,
        brush: this.#name,
        side: choices.side,
        normal,
        traits: choices.traits,
        stroke: this.#stroke,
      });
    } while (this.#path.length > 1);
    this.#sending = false;
  }
}
