import io

import pondlife
from tests.lab.world.helpers import digest, upload

GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def nested_world(name, side):
    """One with cells inside others between steps."""
    return pondlife.create(name, size=side, density=0.4, **{"releases": 1} if name == "drift" else {}).step(4)


def show(lab, client, world):
    world.save(file := io.BytesIO(), "pond")
    assert not upload(lab, client, file.getvalue())
    assert digest(lab, client) == world.digest()


def outline(client, start, size):
    client.do("outline", region={"start": start, "size": size})


def selected(client):
    region = client.latest["selection"]["region"]
    return region and (region["start"], region["size"])


def floating(client):
    client.do("pace", rate=1)  # whose reply follows all news of the selection
    return client.latest["floating"]["pattern"]


def paste(lab, client, text):
    return lab.http.post(f"/api/worlds/{client.world}/paste", content=text.encode()).json()


def grid(lab, client):
    return lab.run(client.world).to_numpy()
