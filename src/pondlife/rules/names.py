"""The published names of rules.

The 2D names are those that Chris Rowett's LifeViewer knows, since files that name a rule are written for it. The 3D
names are from Jason Rampe's list at Softology. A name stands for a spelling, of any family, even one that we refuse.
"""

import re
from functools import cache

#: By dimensions: each spelling, and its names.
_PUBLISHED = {
    2: {
        "B1/S1": "Gnarl",
        "B1/S012345678": "Christmas Life; H-Trees",
        "B1/S014567": "Fuzz",
        "B1/S134567": "Snakeskin",
        "B12678/S15678": "Solid islands grow amongst static",
        "B1357/S02468": "Fredkin; Replicator 2",
        "B1357/S1357": "Replicator",
        "B1358/S0247": "Feux",
        "B168/S236": "Forest of Ls",
        "B2/S": "Seeds",
        "B2/S0": "Live Free or Die",
        "B234/S": "Serviettes; Persian Rug; Persian Rugs",
        "B25678/S5678": "Iceballs",
        "B3/S012345678": "Life without Death; Flakes",
        "B3/S023": "DotLife",
        "B3/S0248": "Star Trek",
        "B3/S12": "Flock",
        "B3/S1234": "Mazectric",
        "B3/S12345": "Maze",
        "B3/S1237": "SnowLife",
        "B3/S124": "Corrosion of Conformity",
        "B3/S128": "EightFlock",
        "B3/S13": "LowLife",
        "B3/S23": "Life; Conway; Conway Life; Conway's Life; Game of Life; Conway's Game of Life",
        "B3/S238": "EightLife; Pulsar Life",
        "B3/S245678": "Shoots and Roots",
        "B3/S45678": "Coral",
        "B34/S34": "34 Life",
        "B34/S35": "Dance",
        "B34/S456": "Bacteria",
        "B345/S0456": "Never happy",
        "B345/S2": "Blinkers",
        "B345/S4567": "Assimilation",
        "B345/S5": "Long Life",
        "B3457/S4568": "Gems",
        "B34578/S456": "Gems Minor",
        "B35/S23": "Grounded Life",
        "B35/S236": "Eppstein",
        "B3567/S15678": "Bugs",
        "B35678/S34567": "Cheerios",
        "B35678/S4678": "Holstein",
        "B35678/S5678": "Diamoeba",
        "B357/S1358": "Amoeba",
        "B357/S238": "Pseudo Life",
        "B3578/S24678": "Geology",
        "B36/S012345678": "HighLife without Death",
        "B36/S12": "HighFlock",
        "B36/S125": "2x2",
        "B36/S128": "IronFlock",
        "B36/S23": "HighLife",
        "B36/S234578": "Land Rush",
        "B36/S235": "Virus",
        "B36/S238": "IronLife",
        "B36/S245": "Logarithmic replicator rule",
        "B367/S125678": "Slow Blob",
        "B367/S23": "DrighLife",
        "B3678/S1258": "2x2 2",
        "B3678/S135678": "Castles",
        "B3678/S235678": "Stains",
        "B3678/S34678": "Day & Night; Day Night; Day/Night",
        "B368/S012345678": "LowDeath without Death",
        "B368/S128": "LowFlockDeath",
        "B368/S236": "Life SkyHigh",
        "B368/S238": "LowDeath",
        "B368/S245": "Morley; Move",
        "B37/S012345678": "DryLife without Death",
        "B37/S12": "DryFlock",
        "B37/S1234": "Mazectric with Mice",
        "B37/S12345": "Maze with Mice",
        "B37/S23": "DryLife",
        "B378/S012345678": "Plow World",
        "B378/S235678": "Coagulations",
        "B38/S012345678": "Pedestrian Life without Death",
        "B38/S12": "Pedestrian Flock",
        "B38/S128": "HoneyFlock",
        "B38/S23": "Pedestrian Life",
        "B38/S238": "HoneyLife",
        "B45/S12345": "Electrified Maze",
        "B45/S1235": "Oscillators Rule",
        "B45678/S2345": "Walled Cities",
        "B45678/S5678": "Majority",
        "B4678/S35678": "Anneal; Vote 4/5",
        "B56/S14568": "Rings 'n' Slugs",
        "B5678/S45678": "Vote",
        "B0123478/S01234678": "AntiLife",
        "B028/S0124": "Invertamaze",
        "B08/S4": "Neon Blobs",
        "B13/S024V": "Fredkin2",
        "B13/S13V": "Parity",
        "B3/S23V": "LifeV",
        "B135/S0246H": "HexParity",
        "B135/S135H": "Replicator Hex",
        "B2/S34H": "Hexagonal Life",
        "B25/S34H": "HighHexLife",
        "B3/S23H": "LifeH",
        # The best known of other families, and those that look like a name above.
        "/2/3": "Brian's Brain",
        "345/2/4": "Star Wars",
        "12/34/3": "Frogs",
        "2367/3457/5": "Banners",
        "234/34678/24": "Bloomerang",
        "124567/378/4": "Caterpillars",
        "23/2/8": "Cooties",
        "012345/458/3": "Lines",
        "3456/2/6": "Sticks",
        "345/26/5": "Transers",
        "1456/2356/16": "Xtasy",
        "2/13/21": "Fireworks",
        "12345/45678/8": "Lava",
        "B3/S234c": "Conway++",
        "B3/S2-ei3": "Conway--",
        "B3/S23-inqy4aikqtwz": "Conway+-1",
        "B3/S2-ak34aikqtwz5inqy": "Conway+-2",
        "B2-a/S12": "Just Friends",
        "B3/S2-i34q": "tlife",
        "B2n3/S23-q": "LeapLife",
        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e": "Snowflakes",
        "B2o3m56/S2-p4oH": "Hex Life",
        "R5,C2,M1,S34..58,B34..45,NM": "Bosco's Rule",
        "B3/S23L": "Life 2333",
        "B45/S23L": "Life 2345; 2345",
        "B456/S23L": "Life 2346; 2346",
        "B45/S34L": "Life 3445; 3445",
        "B456/S34L": "Life 3446; 3446",
        "B456/S45L": "Life 4546; 4546",
        "B4/S456L": "Life 4644; 4644",
        "B456/S12L": "Rule 1246; 1246",
        "B4/S345L": "Rule 3544; 3544",
    },
    3: {
        "/4/2/M": "3D Brain",
        "4-6/3/2/M": "Architecture",
        "5-7/1/2/M": "Builder 2",
        "13-26/13-14,17-19/2/M": "Clouds 1",
        "12-26/13-14/2/M": "Clouds 2",
        "0-2,4,6-11,13-17,21-26/9-10,16,23-24/2/M": "Construction",
        "0-6/1,3/2/N": "Crystal Growth 1",
        "/1/2/M": "Single Point Replication",
        "13-26/14-19/2/M": "Stable Structures",
        "4/4/5/M": "445; Rule 445",
        "6-8/6-8/3/M": "678 678",
        "9-26/5-7,12-13,15/5/M": "Amoeba",
        "2,6,9/4,6,8-9/10/M": "Builder 1; Builder",
        "5-8/6-7,9,12/4/M": "Coral",
        "1-2/1,3/5/N": "Crystal Growth 2",
        "5-6/1-3/7/N": "Diamond Growth",
        "6-9,11,13,15-16,18/6-10,13-14,16,18-19,22-25/5/M": "Expanding Shell",
        "7-26/4/4/M": "More Structures",
        "3/1-3/10/M": "Pulse Waves",
        "4-7/6-8/10/M": "Pyroclastic",
        "10-26/5,8-26/4/M": "Sample 1",
        "3,5,7,9,11,15,17,19,21,23-24,26/3,6,8-9,11,14-17,19,24/7/M": "Shells",
        "13-26/10-26/3/M": "Slow Decay 1",
        "1,4,8,11,13-26/13-26/5/M": "Slow Decay 2",
        "0-3,7-9,11-13,18,21-22,24,26/13,17,20-26/4/M": "Spiky Growth",
        "/2/10/M": "Symmetry",
        "1-3/1,4-5/5/N": "von Neumann Builder",
    },
}

# Names that published lists give to different rules.
_DISPUTED = {"inverselife": ("B0123478/S34678", "B012345678/S34678")}


def _key(name: str) -> str:
    """A name without what people vary: case, spaces, apostrophes, and hyphens inside it. A sign makes another name."""
    words = name.lower().replace("&amp;", "&").replace("&", "and")
    return re.sub(r"[\s_'’‘#]|(?<=\w)-(?=\w)", "", words)


@cache
def _spellings(dimensions: int) -> dict[str, str]:
    return {_key(name): spelling for spelling, names in _PUBLISHED[dimensions].items() for name in names.split(";")}


def spelling_named(name: str, dimensions: int) -> str | None:
    """How the rule of this name is spelt; None if no rule of `dimensions` is known by it."""
    return _spellings(dimensions).get(_key(name))


def rival_spellings(name: str) -> tuple[str, ...]:
    """The rules that `name` is given to, if people disagree about it."""
    return _DISPUTED.get(_key(name), ())
