/** The WebSocket to this tab's world. It reconnects for as long as the page is open. */

/** @import { Message } from "../../../viewer/static/js/link.js" */
/** @import { Command, Notice } from "./wire.js" */
import { Link } from "../../../viewer/static/js/link.js";
import { openSocket } from "./api.js";

const WORLD_KEY = "pondlife-world";

/** @extends {Link<Command>} */
export class SocketLink extends Link {
  /** A duplicated tab inherits the world's name but not this, which is how the server knows to give it a copy. */
  #page = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #retry = 0;
  #hear;
  #socket;

  /** @param {(message: Notice | Message | { type: "offline" }) => void} hear */
  constructor(hear) {
    super(hear, (command) => this.#write(command));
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
    this.abandonQuestions();
  }

  get silence() {
    return "The lab is not connected. Is it still running?";
  }

  /** @param {Command} command */
  #write(command) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(command));
    return open;
  }

  #connect() {
    const latest = location.hash ? "" : (localStorage.getItem(WORLD_KEY) ?? ""); // a link must not replace it
    const socket = openSocket("socket", { world: this.world, latest, page: this.#page });
    socket.binaryType = "arraybuffer";
    const current = () => socket === this.#socket;
    socket.addEventListener("message", ({ data }) => {
      if (!current()) return;
      if (typeof data === "string") this.#read(JSON.parse(data));
      else this.receive(data);
    });
    socket.addEventListener("close", () => {
      if (!current()) return;
      this.abandonQuestions();
      this.#hear({ type: "offline" });
      setTimeout(() => current() && (this.#socket = this.#connect()), Math.min(2000, 200 * 2 ** this.#retry++));
    });
    return socket;
  }

  /** @param {Notice} notice */
  #read(notice) {
    if (notice.type !== "welcome") return this.receive(/** @type {Message} */ (notice));
    sessionStorage.setItem(WORLD_KEY, notice.world);
    localStorage.setItem(WORLD_KEY, notice.world);
    this.#retry = 0;
    this.#hear(notice);
  }
}
