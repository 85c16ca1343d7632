/** The viewer's stage, with the lab's selection on it. */

/** @import { Model } from "../model.js" */
/** @import { Extension } from "../../../../viewer/static/js/stage/stage.js" */
import { Stage as ViewerStage } from "../../../../viewer/static/js/stage/stage.js";
import { focusIsLost } from "../../../../viewer/static/js/ui/focus.js";
import { Editor } from "../selection/editor.js";
import { gripAt, hoverOver } from "../selection/grips.js";
import { drawSelection } from "../selection/overlay.js";

/** @typedef {import("../../../../viewer/static/js/stage/stage.js").View} View */

export class Stage extends ViewerStage {
  #wasHidden = false;

  /** @param {Model} model */
  constructor(model) {
    super(model);
    this.editor = new Editor(model, this);
    this.editor.watch(() => this.redrawOverlay());
    /** @type {Extension} */
    this.extension = {
      gripAt: (origin, finger) => gripAt(model, this, origin, finger),
      hoverOver: (pixel) => hoverOver(model, this, pixel),
      draw: (pen, view) => drawSelection(pen, model, this.editor, view),
      hasPointer: () => Boolean(this.editor.floating),
    };
    model.on(["automaton"], () => (this.#wasHidden = !this.element.clientWidth));
    new ResizeObserver(() => this.#resized()).observe(this.element);
  }

  /** A button on another screen that opened a world has gone with its screen, so the stage takes the focus. */
  #resized() {
    if (this.#wasHidden && focusIsLost()) this.element.focus();
    this.#wasHidden = !this.element.clientWidth;
  }
}
