/** A source that answers a viewer's commands from a recording. */

/** @import { Message } from "../link.js" */
/** @import { Command, Look, Recording, Region, State } from "../wire.js" */
/** @import { Frames } from "./frames.js" */
import { nearestRate } from "../parts/speed.js";
import { add } from "../stage/vectors.js";
import { pictureOf } from "./pictures.js";

const REST_MS = 1200; // on the last frame, before it starts again
const CATCH_UP_MS = 100;
const MEASURE_MS = 1000;

export class Playback {
  #index = 0;
  /** How often an endless recording has come round. */
  #laps = 0;
  #playing = false;
  /** Frames a second, or as many as can be drawn. @type {number | null} */
  #rate;
  /** @type {Look | null} */
  #look = null;
  #dueAt = 0;
  #timer = 0;
  #stale = true;
  #drawing = false;
  #toldState = "";
  /** When frames were shown, and how many had been played by then. @type {number[][]} */
  #marks = [];
  #played = 0;
  #recording;
  #frames;
  #hear;

  /**
   * @param {Recording} recording
   * @param {Frames} frames
   * @param {(message: Message) => void} hear
   */
  constructor(recording, frames, hear) {
    this.#recording = recording;
    this.#frames = frames;
    this.#hear = hear;
    this.#rate = nearestRate(recording.fps);
    queueMicrotask(() => this.#publish());
  }

  /** It answers later, as any source does. @param {Command} command */
  send(command) {
    queueMicrotask(() => {
      this.#obey(command);
      this.#publish();
      const region = command.type === "measure" ? this.#shifted(this.#frames.stills[this.#index].window) : null;
      if (command.id) this.#hear({ type: "reply", id: command.id, error: "", text: "", notes: [], region });
    });
  }

  get #last() {
    return this.#frames.stills.length - 1;
  }

  /** @param {Command} command */
  #obey(command) {
    this.#stale ||= command.type !== "acknowledge" && command.type !== "measure";
    switch (command.type) {
      case "acknowledge":
        this.#drawing = false;
        break;
      case "look":
      case "look_whole":
        this.#look = command.type === "look" ? command : null;
        break;
      case "play":
        this.#playing = command.playing && this.#last > 0;
        if (this.#playing && this.#index === this.#last && !this.#recording.lap) this.#index = 0;
        this.#restartClock();
        break;
      case "pace":
        this.#rate = command.rate;
        this.#restartClock();
        break;
      case "step":
        this.#playing = false;
        this.#move(command.by);
        break;
      case "seek": {
        const gaps = this.#frames.stills.map(({ steps }) => Math.abs(steps - command.steps));
        [this.#playing, this.#index] = [false, gaps.indexOf(Math.min(...gaps))];
        break;
      }
      case "reset":
        [this.#playing, this.#index, this.#laps] = [false, 0, 0];
    }
  }

  #restartClock() {
    this.#dueAt = performance.now() + 1000 / (this.#rate ?? Infinity);
    this.#marks = [];
  }

  /** @param {number} by frames */
  #move(by) {
    const wanted = this.#index + by;
    const laps = this.#recording.lap ? Math.max(-this.#laps, Math.floor(wanted / this.#last)) : 0;
    this.#laps += laps;
    this.#index = Math.max(0, Math.min(this.#last, wanted - laps * this.#last));
    this.#stale = true;
  }

  /** A frame is sent only once the one before has been drawn, so a slow or hidden page is never flooded. */
  #publish() {
    clearTimeout(this.#timer);
    const now = performance.now();
    if (this.#playing && !this.#drawing && now >= this.#dueAt) this.#advance(now);
    const state = { ...this.#recording.states[this.#frames.stills[this.#index].state] };
    const told = `${this.#frames.stills[this.#index].state} ${this.#playing} ${this.#rate}`;
    if (told !== this.#toldState) this.#tell({ ...state, playing: this.#playing, rate: this.#rate });
    this.#toldState = told;
    if (this.#drawing) return;
    if (this.#stale) this.#show(now, state.run, state.stride);
    else if (this.#playing) this.#timer = setTimeout(() => this.#publish(), this.#dueAt - now);
  }

  /** The chart takes its colours from the state. @param {State} state */
  #tell(state) {
    const { stills } = this.#frames;
    const [counts, events] = [stills.map((it) => it.counts.map(Number)), stills.map((it) => it.events)];
    this.#hear(state);
    this.#hear({ type: "trend", steps: stills.map((it) => it.steps), counts, events, gaps: [] });
  }

  /** @param {number} now */
  #advance(now) {
    const interval = 1000 / (this.#rate ?? Infinity);
    const late = Math.min(now - this.#dueAt, CATCH_UP_MS);
    const due = interval ? 1 + Math.floor(late / interval) : 1;
    const ends = () => !this.#recording.lap && this.#index === this.#last;
    this.#move(ends() ? -this.#last : due);
    this.#played += due;
    this.#dueAt = now - late + due * interval + (ends() ? REST_MS : 0);
  }

  /**
   * @param {number} now
   * @param {string} run
   * @param {number} stride
   */
  #show(now, run, stride) {
    const { stills } = this.#frames;
    const [still, end] = [stills[this.#index], stills[this.#last].steps];
    const placed = { ...still, picture: this.#shifted(still.picture), window: this.#shifted(still.window) };
    this.#marks = [...this.#marks.filter(([at]) => now - at < MEASURE_MS), [now, this.#played]];
    const [since, played] = this.#marks[0];
    [this.#stale, this.#drawing] = [false, true];
    this.#hear({
      ...pictureOf(placed, this.#frames.at(this.#index), this.#look),
      type: "frame",
      run,
      whole: !this.#look,
      generation: still.generation,
      steps: still.steps,
      end,
      goal: null,
      rate: now - since > MEASURE_MS / 2 ? (1000 * stride * (this.#played - played)) / (now - since) : 0,
      counts: still.counts.map(Number),
      figures: still.figures,
      exact: { last_generation: stills[this.#last].generation, counts: still.counts },
    });
  }

  /**
   * @template {Pick<Region, "start">} Placed
   * @param {Placed} placed
   */
  #shifted(placed) {
    const { lap } = this.#recording;
    return lap ? { ...placed, start: add(placed.start, lap, this.#laps) } : placed;
  }
}
