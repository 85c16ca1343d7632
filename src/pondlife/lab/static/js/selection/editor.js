/**
 * The selection and the floating pattern as the page has them, and what can be done with them.
 *
 * The server keeps both and does all the work on cells, so commands need not wait for each other. The page adds only
 * what moves with the pointer: an outline that is being dragged, and where the floating pattern is.
 */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../world/stage.js" */
/** @import { Command, Place, Region, UseSelection } from "../wire.js" */
import { add } from "../../../../viewer/static/js/stage/vectors.js";
import { phone } from "../../../../viewer/static/js/ui/dom.js";
import { complain, withdrawComplaint } from "../ui/toasts.js";
import { upload } from "../world/files.js";
import { Clipboard } from "./clipboard.js";
import { around, keptInside } from "./regions.js";
import { siteUnder } from "./sight.js";

/** @typedef {NonNullable<Place["mode"]>} Mode */
/** Golly calls these Or, Copy and Xor. @type {[Mode, string][]} */
export const MODES = [
  ["or", "Add"],
  ["copy", "Replace"],
  ["xor", "Toggle"],
];

export class Editor {
  clipboard = new Clipboard();
  /** @type {Mode} */
  mode = "or";
  density = "50%";
  /** Where the middle cell of the floating pattern is. */
  centre = [0, 0];
  /** The corner from which the keys stretch a selection. @type {number[] | null} */
  anchor = null;
  /** Two corners on screen, while a drag in 3D gathers cells. @type {number[][] | null} */
  marquee = null;
  /** Shown in place of the server's selection, until that has caught up. @type {{ region: Region | null } | null} */
  #draft = null;
  #dragging = false;
  #placing = false;
  #waitingFor = 0;
  #floatingName = "";
  /** @type {(() => void)[]} */
  #watchers = [];
  #model;
  #stage;

  /**
   * @param {Model} model
   * @param {Stage} stage
   */
  constructor(model, stage) {
    this.#model = model;
    this.#stage = stage;
    model.on(["floating"], () => this.#receive());
    model.on(["selection"], () => this.#changed());
    model.on(["choices"], () => model.choices.tool === "select" || this.stopStretching());
    model.on(["run"], () => {
      // The server says so too, but what is drawn meanwhile must suit the new world's dimensions.
      [this.#draft, this.anchor] = [null, null];
      this.#changed();
    });
  }

  get region() {
    const { region } = this.#draft ?? this.#model.selection;
    return region?.size.length === this.#model.state?.size.length ? region : null;
  }

  /** How many cells are selected, if that is known. */
  get population() {
    return this.#draft ? null : this.#model.selection.population;
  }

  get floating() {
    const { pattern } = this.#model.floating;
    return pattern?.size.length === this.#model.state?.size.length ? pattern : null;
  }

  /** Whether the server is at work on something that was asked here. */
  get busy() {
    return this.#waitingFor > 0;
  }

  /** Where the floating pattern would be placed. */
  get target() {
    return this.floating && around(this.centre, this.floating.size);
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** Show an outline without choosing it yet. Null goes back to the chosen one. @param {Region | null} region */
  sketch(region) {
    this.#draft = region && { region };
    this.#changed();
  }

  /** @param {number[][] | null} corners */
  sketchMarquee(corners) {
    this.marquee = corners;
    this.#changed();
  }

  /** @param {Region | null} region */
  async select(region) {
    const draft = (this.#draft = { region });
    getSelection()?.removeAllRanges(); // or Ctrl+C would copy that text
    this.#changed();
    await this.#model.run({ type: "outline", region });
    if (this.#draft === draft) this.sketch(null);
  }

  deselect() {
    this.anchor = null;
    return this.select(null);
  }

  /** @param {number[]} site */
  stretchFrom(site) {
    this.anchor = site;
    this.#changed();
  }

  stopStretching() {
    if (!this.anchor) return;
    this.anchor = null;
    this.#changed();
  }

  /** @param {UseSelection["type"]} type */
  use(type) {
    return this.run({ type });
  }

  /** @param {Command} command */
  run(command) {
    return this.#waitFor(this.#model.run(command));
  }

  fill() {
    return this.run({ type: "fill", density: this.density });
  }

  /** In 3D, about the axis of the slicing plane. @param {1 | -1} quarters */
  turn(quarters) {
    return this.run({ type: "reorient", axis: this.#model.solid ? this.#model.choices.normal : 2, quarters });
  }

  /** @param {0 | 1 | 2} axis */
  flip(axis) {
    return this.run({ type: "reorient", axis, quarters: 0 });
  }

  /** @param {"copy" | "cut"} type */
  copy(type) {
    const copied = this.#model.link.ask({ type }).then(({ text }) => text);
    return this.#waitFor(this.clipboard.write(copied)).then(withdrawComplaint, complain);
  }

  /** @param {string} text what the system's clipboard holds */
  async paste(text) {
    const latest = await this.clipboard.latest(text);
    if (latest.trim()) await this.float(latest).catch(complain);
    else complain("There is nothing on the clipboard. Copy a selection, or a pattern’s text.");
  }

  /** @param {string} text */
  float(text) {
    return this.#waitFor(upload(this.#model, "paste", new Blob([text])));
  }

  /** Lift the selection under a pointer, which then says where it is. @param {number[]} centre */
  async startDragging(centre) {
    [this.#dragging, this.centre] = [true, centre];
    if (!(await this.use("lift"))) this.#dragging = false;
  }

  /** @param {boolean} placing */
  async stopDragging(placing) {
    if (!this.#dragging) return;
    if (!placing || !(await this.place())) await this.use("let_go");
    this.#dragging = false;
  }

  /** @param {readonly number[]} site */
  moveTo(site) {
    if (this.#placing) return;
    this.centre = keptInside(site, this.#model.state);
    this.#changed();
  }

  /** @param {number[]} offset */
  moveBy(offset) {
    this.moveTo(add(this.centre, offset));
    this.#stage.steer((view) => view.reveal(this.centre));
  }

  /** Cells that are moved are always added: their box would otherwise wipe out what it is dropped beside. */
  async place() {
    if (this.#placing) return true; // the second half of a double click
    const moving = this.#dragging || this.floating?.centre;
    this.#placing = !this.floating?.stamp;
    const placed = await this.run({ type: "place", centre: this.centre, mode: moving ? "or" : this.mode });
    this.#placing = false;
    return placed;
  }

  /** @param {Mode} [mode] by default, the next */
  setMode(mode) {
    this.mode = mode ?? MODES[(MODES.findIndex(([name]) => name === this.mode) + 1) % MODES.length][0];
    this.#changed();
  }

  /** Something new starts where it was lifted from, or under the mouse, or else in the middle of the view. */
  #receive() {
    const { pattern } = this.#model.floating;
    if (pattern && pattern.name !== this.#floatingName && !this.#dragging) {
      const { view, pointer, element } = this.#stage;
      const middle = view?.centreSite ?? pattern.size.map(() => 0);
      const pointed = view && pointer && siteUnder(this.#model, view, pointer, middle);
      this.centre = pattern.centre ?? keptInside(pointed || middle, this.#model.state);
      if (phone.matches) this.#model.choose({ sheet: false });
      if (!document.activeElement?.matches("input[type=text], textarea")) element.focus(); // so that Enter places it
    }
    if (!pattern && this.#floatingName) this.#dragging = false;
    this.#floatingName = pattern?.name ?? "";
    this.#changed();
  }

  /**
   * @template Result
   * @param {Promise<Result>} work
   */
  #waitFor(work) {
    this.anchor = null;
    this.#waitingFor++;
    this.#changed();
    return work.finally(() => (this.#waitingFor--, this.#changed()));
  }

  #changed() {
    for (const watcher of this.#watchers) watcher();
  }
}
