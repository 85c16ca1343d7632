/** The system's clipboard. A page that is not on loopback or HTTPS has no API for it, as on a phone across a network. */

import { note } from "../ui/toasts.js";

export class Clipboard {
  /** What this page last copied. */
  #own = "";
  /** Whether the system lacks that, because it is still on its way or was refused. */
  #ahead = false;
  /** @type {Promise<unknown>} */
  #writing = Promise.resolve();

  constructor() {
    addEventListener("blur", () => this.#writing.then(() => (this.#ahead = false))); // it may be filled elsewhere
  }

  /** Call it straight from a key or a click: Safari allows no later write. @param {Promise<string>} text */
  async write(text) {
    const wasAhead = this.#ahead;
    this.#ahead = true;
    const written = writeToSystem(text).catch(() => false);
    const done = Promise.all([text, written]).then(([copied, inSystem]) => {
      [this.#own, this.#ahead] = [copied, !inSystem];
      if (!inSystem) note("The browser keeps the lab from the clipboard, so this copy can be pasted only here.");
    });
    this.#writing = done.catch(() => (this.#ahead = wasAhead));
    await done;
  }

  /** @param {string} system what the system's clipboard held just now */
  async latest(system) {
    if (!this.#ahead) return system;
    await this.#writing;
    return this.#own || system;
  }

  /** What it holds or, if the browser will not say, what this page last copied. */
  async read() {
    await this.#writing;
    return (await navigator.clipboard?.readText().catch(() => null)) ?? this.#own;
  }
}

/** Resolves to whether it was written. @param {Promise<string>} text */
async function writeToSystem(text) {
  if (navigator.clipboard) {
    const blob = text.then((copied) => new Blob([copied], { type: "text/plain" }));
    blob.catch(() => {}); // whoever asked for the text reports a refusal
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  }
  const copied = await text;
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", copied);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const written = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return written;
}
