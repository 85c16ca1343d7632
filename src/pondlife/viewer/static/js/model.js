/** What a viewer knows about its world, and how the user has chosen to see it. Parts subscribe by topic. */

/** @import { Command, Description, Inspection, Markings, State, Theme, Trend } from "./wire.js" */
/** @import { Link, Message, Shot } from "./link.js" */
/** @import { Toasts } from "./ui/toasts.js" */

/** @typedef {"welcome" | "automaton" | "legend" | "run" | "state" | "frame" | "trend" | "inspection" | "markings" | "status" | "choices"} Topic */
/** @typedef {"stroke" | "select" | "seek" | "reset" | "undo" | "identify"} Offer a command that not every source takes */
/** @typedef {"move" | "draw" | "select" | "inspect"} Tool */
/** @typedef {"rules" | "draw" | "select" | "inspect" | "view"} Tab */

const FIRST_CHOICES = {
  tool: /** @type {Tool} */ ("draw"),
  tab: /** @type {Tab} */ ("rules"),
  sheet: false, // whether the panel is raised, on a phone
  brush: "",
  side: 1,
  traits: /** @type {Record<string, string>} */ ({}), // what the brush sets besides the state
  colour: true,
  glow: true,
  compasses: true,
  charted: "", // the name of an event, or none for the population
  tint: /** @type {"position" | "age"} */ ("position"),
  slicing: false,
  normal: /** @type {0 | 1 | 2} */ (2),
  level: 0,
  follow: false,
  selected: /** @type {number[] | null} */ (null),
};

const VOID = [5, 9, 11];
const OCCUPIED = [222, 238, 233];

/**
 * @template {{ type: string }} [ExtraCommand=never]
 * @template {string} [ExtraTopic=never]
 */
export class Model {
  choices = { ...FIRST_CHOICES };
  /** Nothing reads these two before the first "automaton" topic. */
  state = /** @type {State} */ (/** @type {unknown} */ (null));
  automaton = /** @type {Description} */ (/** @type {unknown} */ (null));
  /** @type {Shot | null} */
  frame = null;
  /** @type {Trend} */
  trend = { type: "trend", steps: [], counts: [], events: [], gaps: [] };
  /** @type {Inspection} */
  inspection = { type: "inspection", evidence: null, phase: null };
  /** @type {Markings} */
  markings = { type: "markings", pointers: null, followed: null };
  compiling = false;
  /** Colours in place of the viewer's own. @type {Theme | null} */
  theme = null;
  /** Pixels to a cell when a small flat pattern is framed, which leaves it room to grow in unbounded space. */
  closestFit = 9;
  /** @type {Map<string, (() => void)[]>} */
  #listeners = new Map();
  #automata;

  /**
   * @param {Description[]} automata
   * @param {Link<ExtraCommand>} link which hands all that it receives to `hear`
   * @param {Offer[]} offers
   * @param {Toasts} toasts
   */
  constructor(automata, link, offers, toasts) {
    this.#automata = automata;
    this.offers = new Set(offers);
    this.toasts = toasts;
    this.link = link;
  }

  /** Whether the heading and legend lie over the world, which then keeps clear of them. */
  get overlaid() {
    return false;
  }

  /** When this changes, the cells may be anywhere. @returns {unknown[]} */
  get setting() {
    return [this.state.size, this.state.edges];
  }

  /** The colour of each legend entry as it is now shown. */
  get palette() {
    return this.automaton.legend.map((kind, index) =>
      this.choices.colour ? kind.colour : index ? (this.theme?.ink ?? OCCUPIED) : [0, 0, 0],
    );
  }

  /** What lies behind the cells, in shares of full brightness. */
  get backdrop() {
    return (this.theme?.background ?? VOID).map((channel) => channel / 255);
  }

  /** The colours of each tally's kinds. */
  get tallyColours() {
    const { palette } = this;
    return this.state.tallies.map(({ kinds }) => kinds.map((kind) => palette[kind]));
  }

  get solid() {
    return this.automaton.dimensions === 3;
  }

  /** Drawing in space needs a plane to draw on. */
  get sliced() {
    return this.solid && (this.choices.slicing || this.choices.tool === "draw");
  }

  /**
   * @param {(Topic | ExtraTopic)[]} topics
   * @param {() => void} listener
   */
  on(topics, listener) {
    for (const topic of topics) this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
  }

  /** @param {Partial<typeof FIRST_CHOICES>} changes */
  choose(changes) {
    Object.assign(this.choices, changes);
    const inspects = this.offers.has("select");
    if (inspects && "selected" in changes) this.link.send({ type: "select", site: this.choices.selected });
    // A phase shows cells that no step has, so a walk ends with the tab that explains it.
    if (inspects && changes.tab && changes.tab !== "inspect") this.link.send({ type: "walk", phase: null });
    this.emit("choices");
  }

  /** Picking up a tool brings its part of the panel forward. @param {Tool} tool */
  pickUp(tool) {
    this.choose(tool === "move" ? { tool } : { tool, tab: tool });
    if (tool === "inspect" && this.state.playing) this.play(false);
  }

  /** Ask, and show any refusal or notes as toasts. Resolves to whether it was done. @param {Command | ExtraCommand} command */
  async run(command) {
    try {
      const { notes } = await this.link.ask(command);
      this.toasts.withdrawComplaint();
      notes.forEach(this.toasts.note);
      return true;
    } catch (error) {
      this.toasts.complain(error);
      return false;
    }
  }

  /** @param {boolean} playing */
  play(playing) {
    return this.run({ type: "play", playing });
  }

  /** @param {Message} message */
  hear(message) {
    switch (message.type) {
      case "busy":
        this.compiling = message.compiling;
        return this.emit("status");
      case "reply":
        return this.toasts.complain(message.error);
      case "state":
        return this.#adopt(message);
      case "frame":
        if (message.run !== this.state?.run) return this.link.send({ type: "acknowledge" }); // overtaken by a new world
        this.frame = message;
        return this.emit("frame");
      default:
        Object.assign(this, { [message.type]: message });
        return this.emit(message.type);
    }
  }

  /** @param {State} state */
  #adopt(state) {
    const former = this.state;
    this.state = state;
    if (state.run !== former?.run) this.frame = null;
    const declared = this.#automata.find(({ name }) => name === state.automaton);
    if (!declared) throw new Error(`The source did not declare ${state.automaton}.`);
    const { legend, brushes } = state;
    this.automaton = { ...declared, legend, brushes };
    if (state.automaton !== former?.automaton) {
      const { tab } = this.choices;
      const tool =
        tab === "inspect" || tab === "select" ? tab : this.solid || !this.offers.has("stroke") ? "move" : "draw";
      Object.assign(this.choices, { tool, brush: brushes[0].name, selected: null, slicing: false, traits: {} });
      this.emit("automaton");
    } else if (JSON.stringify(legend) !== JSON.stringify(former.legend)) {
      if (!brushes.some(({ name }) => name === this.choices.brush)) this.choices.brush = brushes[0].name;
      this.inspection = { ...this.inspection, evidence: null }; // its kinds are the former legend's
      this.emit("legend");
    }
    if (state.run !== former?.run) {
      this.emit("run");
      this.choose({ selected: null });
    }
    this.emit("state", "status");
  }

  /** @param {...(Topic | ExtraTopic)} topics */
  emit(...topics) {
    for (const topic of topics) for (const listener of this.#listeners.get(topic) ?? []) listener();
  }
}
