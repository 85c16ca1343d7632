/** The lab's world: a viewer's model on the socket, with the selection and all that can be changed. */

/** @import { Message } from "../../../viewer/static/js/link.js" */
/** @import { AutomatonInfo, Command, Declarations, Floating, Notice, Selection, WorldState } from "./wire.js" */
import { Model as ViewerModel } from "../../../viewer/static/js/model.js";
import { phone } from "../../../viewer/static/js/ui/dom.js";
import { SocketLink } from "./link.js";
import { toasts } from "./ui/toasts.js";

/** @typedef {import("../../../viewer/static/js/model.js").Tab} Tab */

/** @extends {ViewerModel<Command, "selection" | "floating">} */
export class Model extends ViewerModel {
  /** Nothing reads these two before the first "automaton" topic. */
  state = /** @type {WorldState} */ (/** @type {unknown} */ (null));
  automaton = /** @type {AutomatonInfo} */ (/** @type {unknown} */ (null));
  /** @type {Selection} */
  selection = { type: "selection", region: null, population: null };
  /** @type {Floating} */
  floating = { type: "floating", pattern: null };
  online = true;
  fresh = false;
  /** Whether the world was playing when its screen was left, and so should go on when it is back. */
  interrupted = false;

  /** @param {Declarations} declarations */
  constructor(declarations) {
    const link = new SocketLink((message) => this.hear(message));
    super(declarations.automata, link, ["stroke", "select", "seek", "reset", "undo", "identify"], toasts);
    this.link = link;
    this.declarations = declarations;
  }

  get setting() {
    return [...super.setting, this.state.opening];
  }

  get overlaid() {
    return !phone.matches;
  }

  /** @param {Record<string, boolean | number | string>} keywords */
  update(keywords) {
    return this.link.ask({ type: "update", keywords });
  }

  /** @param {Notice | Message | { type: "offline" }} message */
  hear(message) {
    if (message.type === "welcome") {
      Object.assign(this, { online: true, fresh: message.fresh });
      this.emit("welcome", "status");
    } else if (message.type === "offline") {
      this.online = false;
      this.emit("status");
    } else if (message.type === "state" && !this.declarations.automata.some(({ name }) => name === message.automaton)) {
      location.reload(); // the server has been upgraded
    } else {
      super.hear(/** @type {Message} */ (message));
    }
  }
}
