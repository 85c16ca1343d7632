"""What the plain models of Pocket Life and Nested Drift share: sites, compasses, identities and painting."""

from collections import defaultdict

OFFSETS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]  # N, NE, ... NW
MASK = (1 << 64) - 1


def mix(word):
    word = (word + 0x9E3779B97F4A7C15) & MASK
    word = ((word ^ (word >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    word = ((word ^ (word >> 27)) * 0x94D049BB133111EB) & MASK
    return word ^ (word >> 31)


def row_major(sites):
    return sorted(sites, key=lambda site: site[::-1])


def sole_claims(claims):
    """Of (site, claimant) pairs, those whose site nobody else claims, as {site: claimant}."""
    claimants = defaultdict(list)
    for site, claimant in claims:
        claimants[site].append(claimant)
    return {site: rivals[0] for site, rivals in claimants.items() if len(rivals) == 1}


class NestingModel:
    """`grid` maps (x, y) to the visible cell there. `cells` is rows of zeros and ones."""

    def __init__(self, cells, topology="torus", **settings):
        self.height, self.width = len(cells), len(cells[0])
        self.topology = topology
        self.settings = self.DEFAULTS | {"seed": 0} | settings
        self.grid = {}
        self.created = defaultdict(int)
        self.last_id = 0
        self.diary = []  # the last step's events: what happened, to which identity, and any other that had a part
        for y, row in enumerate(cells):
            for x, alive in enumerate(row):
                self.paint(x, y, alive)

    def create(self, site):
        x, y = site
        draw = mix(mix(mix(self.settings["seed"]) ^ (y * self.width + x)) ^ self.created[site])
        self.created[site] += 1
        self.last_id += 1
        self.grid[site] = self.Cell(self.last_id, heading=draw & 7, sense=-1 if draw & 8 else 1)
        return self.grid[site]

    def paint(self, x, y, alive):
        if not alive:
            self.grid.pop((x, y), None)
        elif (x, y) not in self.grid:
            self.create((x, y))

    def update(self, topology=None, **settings):
        self.topology = topology or self.topology
        self.settings |= settings
        self.forget_last_step()

    def forget_last_step(self):
        for cell in self.grid.values():
            cell.arrived = cell.newborn = False

    def beside(self, site, direction):
        """The neighbouring site; None beyond a bounded edge."""
        dx, dy = OFFSETS[direction % 8]
        x, y = site[0] + dx, site[1] + dy
        if self.topology == "torus":
            return x % self.width, y % self.height
        return (x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def neighbours(self, site):
        return [other for direction in range(8) if (other := self.beside(site, direction)) in self.grid]

    def is_free(self, site):
        return site is not None and site not in self.grid

    def walk(self):
        """Every cell as (cell, site, host, slot), each host before its children."""
        found = [(cell, site, None, None) for site, cell in self.grid.items()]
        for host, *_ in found:
            found += [(child, None, host, slot) for slot, child in enumerate(host.children) if child]
        return found

    def entities(self):
        """A dict per cell, in order of identity, with None for what does not apply."""
        rows = []
        for cell, site, host, slot in self.walk():
            x, y = site or (None, None)
            own = {name: getattr(cell, name) for name in self.FIELDS}
            rows.append({"id": cell.id, "x": x, "y": y, "host": host and host.id, "slot": slot, **own})
        return sorted(rows, key=lambda row: row["id"])

    def counts(self):
        return [len(self.grid), len(self.walk()) - len(self.grid)]

    def places(self):
        """By identity: its site or else its carrier's, its host, its carrier and its depth."""
        found = {}
        for cell, site, host, _ in self.walk():
            at, _, carrier, depth = found[host.id] if host else (site, None, None, -1)
            found[cell.id] = at, host and host.id, host and (carrier or host.id), depth + 1
        return found

    def events(self):
        kinds = [kind for kind, *_ in set(self.diary)]  # a cell that moves several sites counts once
        names = {"births": "born", "deaths": "died", "ingestions": "swallowed", "releases": "released"}
        counts = {name: kinds.count(kind) for name, kind in (names | {"moves": "moved", "expiries": "expired"}).items()}
        return counts | {"depth": max((depth for *_, depth in self.places().values()), default=0)}

    def note_losses(self, before):
        """Put in the diary which of the cells that `walk` gave are gone."""
        left = {cell for cell, *_ in self.walk()}
        for cell, site, host, _ in before:
            if cell not in left:
                self.diary.append(("died" if site else "expired", cell.id, host and host.id))

    def kinds(self):
        """Legend indexes, [y][x]: empty, lime, gold, cyan, violet."""
        rows = [[0] * self.width for _ in range(self.height)]
        for (x, y), cell in self.grid.items():
            rows[y][x] = 4 if self.is_violet(cell) else 3 if cell.arrived else 2 if any(cell.children) else 1
        return rows
