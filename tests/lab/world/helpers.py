"""Things that a page does to its world, for tests that speak to the lab over its socket."""

from tests.lab.harness import PATIENCE, wait_until


def upload(lab, client, data, name="file"):
    """The refusal, if there is one."""
    return lab.http.post(f"/api/worlds/{client.world}/open", content=data, params={"name": name}).json()["error"]


def export(lab, client, format, steps=3):
    return lab.http.get(f"/api/worlds/{client.world}/export", params={"format": format, "steps": steps})


def draw(client, x=40):
    client.do("stroke", path=[[x, 40], [x + 6, 40]], brush="alive")


def facts(lab, client):
    """The digest, the timeline's end and whether Undo and Redo are on offer, once any seek has finished."""

    def read(player):
        timeline = player.timeline
        return not player.seeking and (player.run.digest(), timeline.end, timeline.can_undo, timeline.can_redo)

    session = lab.worlds[client.world]
    return wait_until(lambda: session.call(read).result(PATIENCE))


def digest(lab, client):
    return facts(lab, client)[0]


def leave(lab, client):
    """Close the tab, and let its world leave memory."""
    session = lab.worlds[client.world]
    client.close()
    wait_until(lambda: session.outbox is None)
    lab.worlds.sweep(0)
    session.join(PATIENCE)


def restart(lab):
    lab.stop()
    lab.start()


def listed(lab):
    return {row["world"]: row for row in lab.http.get("/api/worlds").json()["worlds"]}
