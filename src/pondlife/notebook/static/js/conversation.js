/** A view's side of its turns with the kernel. One is under way at a time, and commands wait for the next. */

/** @import { Message } from "../../../viewer/static/js/link.js" */
/** @import { Command } from "../../../viewer/static/js/wire.js" */
/**
 * The part of anywidget's model that is used.
 * @typedef {object} Kernel
 * @property {(name: "_setup") => any} get
 * @property {(message: object) => void} send
 * @property {(event: "msg:custom", listener: (answer: Answer, buffers: DataView[]) => void) => void} on
 * @property {(event: "msg:custom", listener: (answer: Answer, buffers: DataView[]) => void) => void} off
 */
/**
 * Every view of a widget hears each one. Without `view`, it says only that the world has changed.
 * @typedef {{ view?: string, turn: number, before: string[], after: string[], wait: number | null, changed: boolean }} Answer
 */

const SLOW_MS = 1000;
const ASK_AGAIN_MS = 5000;
const POLL_MS = 500;
const REST_MS = 1000;

export class Conversation {
  /** While this is set the world takes no steps, so that a stroke is one edit. */
  #held = false;
  #name = String(Math.random());
  #kernel;
  #hear;
  #showWaiting;
  /** @type {Command[]} */
  #commands = [];
  /** @type {{ message: object, since: number } | null} */
  #asked = null;
  #turn = 0;
  #stale = true;
  #drawn = true;
  /** When the next steps are due; never, while paused. */
  #due = Infinity;
  #timers = { turn: 0, slow: 0, rest: 0, poll: 0 };
  #closed = false;

  /**
   * @param {Kernel} kernel
   * @param {(message: Message | ArrayBuffer) => void} hear
   * @param {(waiting: boolean) => void} showWaiting
   * @param {boolean} polls whether the kernel cannot tell when a cell has changed the world
   */
  constructor(kernel, hear, showWaiting, polls) {
    this.#kernel = kernel;
    this.#hear = hear;
    this.#showWaiting = showWaiting;
    kernel.on("msg:custom", this.#receive);
    if (polls) this.#timers.poll = setInterval(() => ((this.#stale ||= !document.hidden), this.#plan()), POLL_MS);
    this.#plan();
  }

  /** @param {Command} command */
  send(command) {
    if (command.type === "acknowledge") this.#drawn = true;
    else {
      // Of those that want no reply, such as where to look, only the last of a kind counts.
      this.#commands = [...this.#commands.filter(({ type, id }) => id || type !== command.type), command];
      // A connection that broke may have lost the turn. The kernel takes none twice.
      if (this.#asked && performance.now() - this.#asked.since > ASK_AGAIN_MS) this.#ask(this.#asked.message);
    }
    this.#plan();
  }

  /** @param {boolean} held */
  hold(held) {
    this.#held = held;
    this.#plan();
  }

  close() {
    this.#closed = true;
    Object.values(this.#timers).forEach(clearTimeout);
    this.#kernel.off("msg:custom", this.#receive);
    this.#kernel.send({ type: "leave", view: this.#name });
  }

  /** A view that is out of sight draws nothing, and so asks for no more frames. */
  #plan() {
    clearTimeout(this.#timers.turn);
    if (this.#asked || this.#closed) return;
    const idle = !this.#drawn ? Infinity : this.#stale ? 0 : this.#held ? Infinity : this.#due - performance.now();
    if (this.#commands.length || idle <= 0) this.#timers.turn = setTimeout(() => this.#takeTurn());
    else if (idle < Infinity) this.#timers.turn = setTimeout(() => this.#takeTurn(), Math.ceil(idle));
  }

  #takeTurn() {
    this.#stale = false;
    const commands = this.#commands.splice(0);
    this.#timers.slow = setTimeout(() => this.#showWaiting(true), SLOW_MS);
    this.#ask({ type: "turn", view: this.#name, turn: ++this.#turn, commands, step: !this.#held });
  }

  /** @param {object} message */
  #ask(message) {
    this.#asked = { message, since: performance.now() };
    this.#kernel.send(message);
  }

  /**
   * @param {Answer} answer
   * @param {DataView[]} [buffers]
   */
  #receive = (answer, [frame] = []) => {
    if (answer.view !== this.#name) this.#stale ||= answer.changed;
    else if (this.#asked && answer.turn === this.#turn) {
      this.#asked = null;
      this.#due = answer.wait === null ? Infinity : performance.now() + 1000 * answer.wait;
      clearTimeout(this.#timers.slow);
      this.#showWaiting(false);
      for (const notice of answer.before) this.#hear(JSON.parse(notice));
      if (frame) this.#show(frame);
      for (const notice of answer.after) this.#hear(JSON.parse(notice));
    }
    this.#plan();
  };

  /** Once the world has come to rest, the picture that the notebook saves is brought up to date. @param {DataView} frame */
  #show(frame) {
    this.#drawn = false;
    this.#hear(new Uint8Array(frame.buffer, frame.byteOffset, frame.byteLength).slice().buffer);
    clearTimeout(this.#timers.rest);
    if (this.#due === Infinity) this.#timers.rest = setTimeout(() => this.#kernel.send({ type: "rest" }), REST_MS);
  }
}
