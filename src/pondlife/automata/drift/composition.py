"""Nested Drift's settings as plain sentences, in update order."""

from pondlife.core.parameters import Settings
from pondlife.core.space import TORUS, Space
from pondlife.system.words import counted


def composition(settings: Settings, space: Space) -> list[str]:
    return [*_ingestion(settings), _movement(settings, space), _deployment(settings), _aging(settings), _turn(settings)]


def _ingestion(settings: Settings) -> list[str]:
    capacity, limit = settings["capacity"], settings["wave_limit"]
    room = f"holds at most {counted(capacity, 'child', 'children')}" if capacity else "never fills up"
    end = f", for at most {counted(limit, 'wave')}" if limit else ""
    return [
        f"A cell with a single neighbour is swallowed by it, if that neighbour has {settings['host_minimum']} or more. "
        f"A host takes up to {counted(settings['intake'], 'cell')} a wave, and {room}.",
        "When that takes nobody, each cell offers itself to the neighbour with room that holds the most, if that is "
        f"more than it holds itself and there is no tie. Waves repeat until nobody is taken{end}.",
    ]


def _movement(settings: Settings, space: Space) -> str:
    if not settings["distance"]:
        return "Nothing moves."
    edge = "" if space.topology == TORUS else "the edge, "
    return (
        f"Each cluster of touching cells moves up to {counted(settings['distance'], 'site')} in the direction nearest "
        f"to the sum of its headings. It stops for {edge}another cluster or a site that two clusters want."
    )


def _deployment(settings: Settings) -> str:
    releases, directions = settings["releases"], settings["directions"]
    how_many = f"up to {counted(releases, 'child', 'children')}" if releases else "all the children that fit"
    search = f"trying {directions} directions" if directions > 1 else "trying one direction only"
    guide = "along a spiral that the outermost host starts" if settings["parent_compass"] else "by its own compass"
    return (
        f"Each host releases {how_many}, {settings['release_order']} first, {search}, {guide}. "
        "Released carriers then do the same."
    )


def _aging(settings: Settings) -> str:
    if not settings["aging"]:
        return "Nothing dies and nothing is born, though the clocks keep running."
    return (
        f"A cell hidden for more than {counted(settings['trapped_timeout'], 'step')} dies with all that it holds. "
        f"A visible cell aged {settings['birth_delay']:,} or more gives birth at its heading, if that site is empty "
        "and no other cell claims it."
    )


def _turn(settings: Settings) -> str:
    if not settings["stride"]:
        return "Compasses hold their headings."
    return "Every compass, hidden or not, turns 45° in its own sense. Newborns start turning on the next step."
