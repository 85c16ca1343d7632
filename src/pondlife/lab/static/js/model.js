/** What the page knows about its world, and how the user has chosen to see it. Parts subscribe by topic. */

/** @import { AutomatonInfo, Command, Declarations, Floating, Inspection, Markings, Notice, Selection, State, Trend } from "./wire.js" */
/** @import { Shot } from "./link.js" */
import { Link } from "./link.js";
import { complain, note, withdrawComplaint } from "./ui/toasts.js";

/** @typedef {"welcome" | "automaton" | "legend" | "run" | "state" | "frame" | "trend" | "inspection" | "markings" | "status" | "choices" | "selection" | "floating"} Topic */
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

const OCCUPIED = [222, 238, 233];

export class Model {
  choices = { ...FIRST_CHOICES };
  /** Nothing reads these two before the first "automaton" topic. */
  state = /** @type {State} */ (/** @type {unknown} */ (null));
  automaton = /** @type {AutomatonInfo} */ (/** @type {unknown} */ (null));
  /** @type {Shot | null} */
  frame = null;
  /** @type {Trend} */
  trend = { type: "trend", steps: [], counts: [], events: [], gaps: [] };
  /** @type {Inspection} */
  inspection = { type: "inspection", evidence: null, phase: null };
  /** @type {Selection} */
  selection = { type: "selection", region: null, population: null };
  /** @type {Floating} */
  floating = { type: "floating", pattern: null };
  /** @type {Markings} */
  markings = { type: "markings", pointers: null, followed: null };
  online = true;
  compiling = false;
  fresh = false;
  /** Whether the world was playing when its screen was left, and so should go on when it is back. */
  interrupted = false;
  /** @type {Map<Topic, (() => void)[]>} */
  #listeners = new Map();

  /** @param {Declarations} declarations */
  constructor(declarations) {
    this.declarations = declarations;
    this.link = new Link((message) => this.#hear(message));
  }

  /** The colour of each legend entry as it is now shown. */
  get palette() {
    return this.automaton.legend.map((kind, index) =>
      this.choices.colour ? kind.colour : index ? OCCUPIED : [0, 0, 0],
    );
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
   * @param {Topic[]} topics
   * @param {() => void} listener
   */
  on(topics, listener) {
    for (const topic of topics) this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
  }

  /** @param {Partial<typeof FIRST_CHOICES>} changes */
  choose(changes) {
    Object.assign(this.choices, changes);
    if ("selected" in changes) this.link.send({ type: "select", site: this.choices.selected });
    // A phase shows cells that no step has, so a walk ends with the tab that explains it.
    if (changes.tab && changes.tab !== "inspect") this.link.send({ type: "walk", phase: null });
    this.#emit("choices");
  }

  /** Picking up a tool brings its part of the panel forward. @param {Tool} tool */
  pickUp(tool) {
    this.choose(tool === "move" ? { tool } : { tool, tab: tool });
    if (tool === "inspect" && this.state.playing) this.play(false);
  }

  /** Ask, and show any refusal or notes as toasts. Resolves to whether it was done. @param {Command} command */
  async run(command) {
    try {
      const { notes } = await this.link.ask(command);
      withdrawComplaint();
      notes.forEach(note);
      return true;
    } catch (error) {
      complain(error);
      return false;
    }
  }

  /** @param {boolean} playing */
  play(playing) {
    return this.run({ type: "play", playing });
  }

  /** @param {Record<string, boolean | number | string>} keywords */
  update(keywords) {
    return this.link.ask({ type: "update", keywords });
  }

  /** @param {Notice | Shot | { type: "offline" }} message */
  #hear(message) {
    switch (message.type) {
      case "welcome":
        Object.assign(this, { online: true, fresh: message.fresh });
        return this.#emit("welcome", "status");
      case "offline":
        this.online = false;
        return this.#emit("status");
      case "busy":
        this.compiling = message.compiling;
        return this.#emit("status");
      case "reply":
        return complain(message.error);
      case "state":
        return this.#adopt(message);
      case "frame":
        if (message.run !== this.state?.run) return this.link.send({ type: "acknowledge" }); // overtaken by a new world
        this.frame = message;
        return this.#emit("frame");
      default:
        Object.assign(this, { [message.type]: message });
        return this.#emit(message.type);
    }
  }

  /** @param {State} state */
  #adopt(state) {
    const former = this.state;
    this.state = state;
    if (state.run !== former?.run) this.frame = null;
    const declared = this.declarations.automata.find(({ name }) => name === state.automaton);
    if (!declared) return location.reload(); // the server has been upgraded
    const { legend, brushes, exports } = state;
    this.automaton = { ...declared, legend, brushes, exports };
    if (state.automaton !== former?.automaton) {
      const { tab } = this.choices;
      const tool = tab === "inspect" || tab === "select" ? tab : this.solid ? "move" : "draw";
      Object.assign(this.choices, { tool, brush: brushes[0].name, selected: null, slicing: false, traits: {} });
      this.#emit("automaton");
    } else if (JSON.stringify(legend) !== JSON.stringify(former.legend)) {
      if (!brushes.some(({ name }) => name === this.choices.brush)) this.choices.brush = brushes[0].name;
      this.inspection = { ...this.inspection, evidence: null }; // its kinds are the former legend's
      this.#emit("legend");
    }
    if (state.run !== former?.run) {
      this.#emit("run");
      this.choose({ selected: null });
    }
    this.#emit("state", "status");
  }

  /** @param {...Topic} topics */
  #emit(...topics) {
    for (const topic of topics) for (const listener of this.#listeners.get(topic) ?? []) listener();
  }
}
