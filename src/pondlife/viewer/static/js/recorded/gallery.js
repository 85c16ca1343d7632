/**
 * Opens a gallery's objects in one viewer, since a page may have only a few WebGL contexts.
 *
 * A page on disk may fetch nothing but scripts, so each recording is one, which leaves its value on its own element.
 */

/** @import { Recording } from "../wire.js" */
import { find, h } from "../ui/dom.js";
import { iconButton } from "../ui/widgets.js";
import { play } from "./player.js";

const styles = JSON.parse(find("#styles").textContent);
const box = /** @type {HTMLDialogElement} */ (find("dialog"));
const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-recording]")]);
/** @type {Awaited<ReturnType<typeof play>> | null} */
let viewer = null;
let turn = 0;

/**
 * @param {HTMLElement} card
 * @returns {Promise<Recording>}
 */
function load(card) {
  return new Promise((resolve, reject) => {
    /** @type {HTMLScriptElement & { recording?: Recording }} */
    const script = h("script", {
      src: card.dataset.recording,
      load: () => (script.remove(), script.recording && resolve(script.recording)),
      error: () => reject(new Error("This object’s file is missing. Keep the objects folder beside this page.")),
    });
    document.head.append(script);
  });
}

/** @param {number} index */
async function show(index) {
  const [own, host] = [++turn, h("div")];
  const recording = await load(cards[index]).catch((error) => void host.append(h("p", {}, error.message)));
  if (own !== turn) return;
  viewer?.destroy();
  box.replaceChildren(host);
  if (!box.open) box.showModal();
  const opened = recording && (await play(host, recording, { styles }));
  if (own !== turn) return opened?.destroy();
  viewer = opened ?? null;
  const neighbour = (/** @type {number} */ by) => () => show((index + by + cards.length) % cards.length);
  if (cards.length > 1) {
    viewer?.actions.append(iconButton("previous", "Previous object", neighbour(-1)));
    viewer?.actions.append(iconButton("next", "Next object", neighbour(1)));
  }
  viewer?.actions.parentElement?.append(iconButton("close", "Close", () => box.close()));
  viewer?.stage.element.focus();
}

cards.forEach((card, index) => card.addEventListener("click", () => show(index)));
box.addEventListener("pointerdown", ({ target }) => target === box && box.close());
box.addEventListener("close", () => (turn++, viewer?.destroy(), (viewer = null)));
