/** The World screen: the stage, with the transport below it and the panel beside it. */

/** @import { Model } from "../model.js" */
/** @import { Command } from "../wire.js" */
import { followingBar } from "../../../../viewer/static/js/parts/following.js";
import { drawMarkings } from "../../../../viewer/static/js/parts/markings.js";
import { go } from "../router.js";
import { selectionBar } from "../selection/bar.js";
import { Stage } from "../world/stage.js";
import { fill, find, h, reducedMotion } from "../../../../viewer/static/js/ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, iconButton } from "../../../../viewer/static/js/ui/widgets.js";
import { listenForFiles, open, openDialog, shareDialog } from "../world/files.js";
import { saveDialog } from "../world/save.js";
import { dice } from "../world/dice.js";
import { goToDialog } from "../world/go-to.js";
import { titles, waiting } from "../world/heading.js";
import { heading, legend, stageTools } from "../../../../viewer/static/js/parts/heading.js";
import { bindKeys, keysDialog } from "../world/keys.js";
import { panel } from "../world/panel.js";
import { transport } from "../../../../viewer/static/js/parts/transport.js";

/** @param {Model} model */
export function worldScreen(model) {
  const stage = new Stage(model);
  const over = [
    heading(model, ...titles(model)),
    stage.element,
    legend(model),
    stageTools(model, stage, ["move", "draw", "select", "inspect"]),
    selectionBar(model, stage),
    followingBar(model, stage),
    waiting(model),
  ];
  const element = h(
    "div",
    { class: "world" },
    h("div", { class: "stage" }, ...over),
    transport(
      model,
      dice(model),
      iconButton("jump", "Go to", () => goToDialog(model, stage)),
    ),
    panel(model, stage),
  );
  drawMarkings(model, stage);
  bindKeys(model, stage);
  listenForFiles(model, (text) => stage.editor.paste(text));
  fill(
    find(".files"),
    button("Open", () => openDialog(model), { icon: "open", look: "quiet", name: "Open" }),
    button("Save", () => model.state && saveDialog(model, stage.view), { icon: "save", look: "quiet", name: "Save" }),
    button("Share", () => shareDialog(model), { icon: "link", look: "quiet", name: "Share" }),
    iconButton("keys", "Keys", () => keysDialog(model, stage)),
  );

  /** A link's code is opened once and taken out of the address, so that a reload keeps what was done since. */
  const openLink = () => {
    const code = location.hash.slice(1);
    if (code) history.replaceState(null, "", location.pathname);
    if (code) open(model, code).catch(complain);
    return Boolean(code);
  };
  addEventListener("hashchange", openLink);
  model.on(["welcome"], () => openLink() || (model.fresh && !element.hidden && playUnasked(model)));

  return {
    element,
    leave() {
      model.interrupted = model.state?.playing;
      if (model.interrupted) model.play(false);
    },
    enter: () => model.interrupted && model.play(true),
  };
}

/**
 * Open something from another screen, and set it going.
 * @param {Model} model
 * @param {Command} command
 */
export async function visit(model, command) {
  go("world");
  if (await model.run(command)) playUnasked(model);
}

/** @param {Model} model */
function playUnasked(model) {
  if (!reducedMotion.matches) model.play(true);
}
