import { access, json, takeToken } from "./api.js";
import { Model } from "./model.js";
import { startRouting } from "./router.js";
import { catalogueScreen } from "./screens/catalogue.js";
import { collectionScreen } from "./screens/collection.js";
import { searchScreen } from "./screens/search.js";
import { worldScreen } from "./screens/world.js";
import { find } from "../../../viewer/static/js/ui/dom.js";
import { dropStrayPresses } from "./ui/presses.js";
import { complain } from "./ui/toasts.js";

async function start() {
  await takeToken();
  const model = new Model(await json("declarations"));
  startRouting({
    collection: collectionScreen(model),
    world: worldScreen(model),
    search: searchScreen(model),
    catalogue: catalogueScreen(model),
  });
}

/** Say how to get in, and come in as soon as another tab has. */
function showLock() {
  document.querySelector("dialog")?.close();
  find(".locked").hidden = false;
  access.addEventListener("invited", () => location.reload());
}

dropStrayPresses();
access.addEventListener("locked", showLock, { once: true });
start().catch(complain);
