/** Find a lively one: the die, thrown until a soup keeps doing something new. */

/** @import { Model } from "../model.js" */
/** @import { SurveyRequest } from "../wire.js" */
import { json } from "../api.js";
import { complain, withdrawComplaint } from "../ui/toasts.js";
import { open } from "../world/files.js";

export function freshSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/**
 * A survey that starts from the world's present settings.
 * @param {Model} model
 * @returns {Promise<SurveyRequest>}
 */
export async function freshRequest(model) {
  return { origin: (await json(`worlds/${model.link.world}/origin`)).text, seed: freshSeed() };
}

/**
 * @param {Model} model
 * @param {string} share a code
 */
export async function openAndPlay(model, share) {
  await open(model, share);
  withdrawComplaint();
  await model.play(true);
}

/**
 * @param {Model} model
 * @param {(label: string, click: () => unknown) => HTMLElement} makeButton
 */
export function livelyButton(model, makeButton) {
  const element = makeButton("Find a lively one", async () => {
    if (element.ariaBusy === "true") return;
    const { run } = model.state;
    element.ariaBusy = "true";
    try {
      const request = await freshRequest(model);
      const { text } = await json("survey/lively", JSON.stringify(request));
      if (model.state.run === run) await openAndPlay(model, text); // unless another world was opened meanwhile
    } catch (error) {
      complain(error);
    }
    element.ariaBusy = "false";
  });
  return element;
}
