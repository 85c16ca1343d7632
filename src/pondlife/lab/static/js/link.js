/** The WebSocket to this tab's world. It reconnects for as long as the page is open. */

/** @import { Command, Frame, Notice, Reply } from "./wire.js" */
/** @typedef {Frame & { data: Uint8Array<ArrayBuffer> }} Shot a frame with its picture's bytes */
import { openSocket } from "./api.js";

const WORLD_KEY = "pondlife-world";
const OFFLINE = "The lab is not connected. Is it still running?";

export class Link {
  /** A duplicated tab inherits the world's name but not this, which is how the server knows to give it a copy. */
  #page = crypto.getRandomValues(new Uint32Array(3)).join("-");
  /** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
  #asked = new Map();
  #lastId = 0;
  #retry = 0;
  #hear;
  #socket;

  /** @param {(message: Notice | Shot | { type: "offline" }) => void} hear */
  constructor(hear) {
    this.#hear = hear;
    this.#socket = this.#connect();
    addEventListener("pagehide", () => {
      if (this.world) localStorage.setItem(WORLD_KEY, this.world);
      this.#socket.close(); // or the page that follows a reload could be taken for a duplicate
    });
  }

  get world() {
    return sessionStorage.getItem(WORLD_KEY) ?? "";
  }

  /** Leave this world in the lab's keeping, and take up a stored one. @param {string} world */
  switchTo(world) {
    const former = this.#socket;
    sessionStorage.setItem(WORLD_KEY, world);
    this.#socket = this.#connect();
    former.close();
    this.#abandonQuestions();
  }

  /** Send without waiting. Returns whether it could be sent. @param {Command} command */
  send(command) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(command));
    return open;
  }

  /**
   * @param {Command} command
   * @returns {Promise<Reply>}
   */
  ask(command) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      if (this.send({ ...command, id })) this.#asked.set(id, { resolve, reject });
      else reject(new Error(OFFLINE));
    });
  }

  #connect() {
    const latest = location.hash ? "" : (localStorage.getItem(WORLD_KEY) ?? ""); // a link must not replace it
    const socket = openSocket("socket", { world: this.world, latest, page: this.#page });
    socket.binaryType = "arraybuffer";
    const current = () => socket === this.#socket;
    socket.addEventListener("message", ({ data }) => {
      if (!current()) return;
      if (typeof data === "string") this.#read(JSON.parse(data));
      else this.#hear(decode(data));
    });
    socket.addEventListener("close", () => {
      if (!current()) return;
      this.#abandonQuestions();
      this.#hear({ type: "offline" });
      setTimeout(() => current() && (this.#socket = this.#connect()), Math.min(2000, 200 * 2 ** this.#retry++));
    });
    return socket;
  }

  #abandonQuestions() {
    for (const { reject } of this.#asked.values()) reject(new Error(OFFLINE));
    this.#asked.clear();
  }

  /** @param {Notice} notice */
  #read(notice) {
    if (notice.type === "welcome") {
      sessionStorage.setItem(WORLD_KEY, notice.world);
      localStorage.setItem(WORLD_KEY, notice.world);
      this.#retry = 0;
    }
    if (notice.type !== "reply" || notice.id === null) return this.#hear(notice);
    const asker = this.#asked.get(notice.id);
    this.#asked.delete(notice.id);
    if (notice.error) asker?.reject(new Error(notice.error));
    else asker?.resolve(notice);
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
