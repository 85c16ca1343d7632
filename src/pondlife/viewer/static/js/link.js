/** The conversation with a source of frames: the lab's socket, a notebook's kernel or a recording. */

/** @import { Command, Frame, Notice, Reply } from "./wire.js" */
/** @typedef {Frame & { data: Uint8Array<ArrayBuffer> }} Shot a frame with its picture's bytes */
/** @typedef {Notice | Shot} Message */
/** @typedef {(hear: (message: Message | ArrayBuffer) => void) => { send: (command: Command) => void }} Connect */

/** @template {{ type: string }} [Extra=never] commands that only this source takes */
export class Link {
  /** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
  #asked = new Map();
  #lastId = 0;
  #hear;
  #send;

  /**
   * @param {(message: any) => void} hear
   * @param {(command: any) => boolean} send returns whether it could
   */
  constructor(hear, send) {
    this.#hear = hear;
    this.#send = send;
  }

  /** What to say of a question that cannot be answered. */
  get silence() {
    return "The world is not connected.";
  }

  /** Send without waiting. Returns whether it could be sent. @param {Command | Extra} command */
  send(command) {
    return this.#send(command);
  }

  /**
   * @param {Command | Extra} command
   * @returns {Promise<Reply>}
   */
  ask(command) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#asked.set(id, { resolve, reject });
      if (!this.#send({ ...command, id })) this.abandonQuestions();
    });
  }

  /** @param {Message | ArrayBuffer} message */
  receive(message) {
    if (message instanceof ArrayBuffer) return this.#hear(decode(message));
    if (message.type !== "reply" || message.id === null) return this.#hear(message);
    const asker = this.#asked.get(message.id);
    this.#asked.delete(message.id);
    if (message.error) asker?.reject(new Error(message.error));
    else asker?.resolve(message);
  }

  abandonQuestions() {
    for (const { reject } of this.#asked.values()) reject(new Error(this.silence));
    this.#asked.clear();
  }
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Shot}
 */
function decode(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const heading = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...heading, data: new Uint8Array(buffer, 4 + length) };
}
