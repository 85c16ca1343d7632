import { json } from "./api.js";
import { Model } from "./model.js";
import { startRouting } from "./router.js";
import { catalogueScreen } from "./screens/catalogue.js";
import { collectionScreen } from "./screens/collection.js";
import { searchScreen } from "./screens/search.js";
import { worldScreen } from "./screens/world.js";
import { complain } from "./ui/toasts.js";

json("declarations").then((declarations) => {
  const model = new Model(declarations);
  startRouting({
    collection: collectionScreen(model),
    world: worldScreen(model),
    search: searchScreen(model),
    catalogue: catalogueScreen(model),
  });
}, complain);
