/** Plays the recording that the page around this script holds. */

import { find } from "../ui/dom.js";
import { play } from "./player.js";

const [recording, styles] = ["#recording", "#styles"].map((id) => JSON.parse(find(id).textContent));
play(find("main"), recording, { styles, alone: true });
