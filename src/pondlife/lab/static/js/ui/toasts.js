/** The lab's one shelf of passing messages. */

import { find } from "../../../../viewer/static/js/ui/dom.js";
import { toastsOn } from "../../../../viewer/static/js/ui/toasts.js";

export const toasts = toastsOn(find(".toasts"));
export const { note, complain, withdrawComplaint } = toasts;
