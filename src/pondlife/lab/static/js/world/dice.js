/** The transport's two dice. */

/** @import { Model } from "../model.js" */
import { iconButton } from "../../../../viewer/static/js/ui/widgets.js";
import { livelyButton } from "../survey/lively.js";

/** @param {Model} model */
export async function randomiseAndPlay(model) {
  // New rules get the opening to work on, since the last ones may have left nothing.
  if (await model.run({ type: "randomise", scope: model.state.scopes[0], reset: true })) await model.play(true);
}

/** @param {Model} model */
export function dice(model) {
  return [
    iconButton("dice", "Randomise and play", () => randomiseAndPlay(model)),
    livelyButton(model, (label, click) => iconButton("lively", `${label} and play`, click)),
  ];
}
