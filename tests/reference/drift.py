"""Nested Drift, written as plainly as its description reads."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import ClassVar

from tests.reference.nesting import OFFSETS, NestingModel, row_major, sole_claims

HALF_ROOT_TWO = Decimal("0.5").sqrt()
UNIT_VECTORS = [(dx * HALF_ROOT_TWO, dy * HALF_ROOT_TWO) if dx and dy else (dx, dy) for dx, dy in OFFSETS]
NEGLIGIBLE = Decimal("1e-15")  # far below any true difference between sums of a million unit vectors


def vote(headings):
    """The direction nearest to the sum of the headings' unit vectors; None if they cancel."""
    if len(headings) == 1:
        return headings[0]
    x, y = (sum(UNIT_VECTORS[heading][axis] for heading in headings) for axis in (0, 1))
    along = [x * dx + y * dy for dx, dy in UNIT_VECTORS]
    best = [direction for direction in range(8) if max(along) - along[direction] < NEGLIGIBLE]
    return next((direction for direction in best if (direction + 1) % 8 not in best), None)


class DriftModel(NestingModel):
    DEFAULTS: ClassVar = {
        "host_minimum": 2,
        "intake": 8,
        "capacity": 0,
        "wave_limit": 0,
        "distance": 1,
        "parent_compass": False,
        "directions": 8,
        "releases": 0,
        "release_order": "oldest",
        "aging": False,
        "trapped_timeout": 8,
        "birth_delay": 8,
        "stride": 1,
    }
    FIELDS = ("heading", "sense", "age", "trapped")

    @dataclass(eq=False)
    class Cell:
        id: int
        heading: int
        sense: int
        children: list = field(default_factory=list)
        age: int = 0
        trapped: int = 0
        arrived: bool = False
        newborn: bool = False

    def is_violet(self, cell):
        return cell.newborn

    def step(self):
        self.forget_last_step()
        for cell, *_ in self.walk():
            cell.age += 1
            cell.newborn = False
        self.diary = []
        self.ingest()
        self.move()
        self.deploy()
        self.grow_old()
        for cell, *_ in self.walk():
            if not cell.newborn:
                cell.heading = (cell.heading + self.settings["stride"] * cell.sense) % 8

    def room(self, cell):
        capacity = self.settings["capacity"]
        return max(0, capacity - len(cell.children)) if capacity else 8

    def ingest(self):
        waves, limit = 0, self.settings["wave_limit"]
        while (not limit or waves < limit) and (self.accept(self.leaf_offers()) or self.accept(self.contents_offers())):
            waves += 1

    def leaf_offers(self):
        around = {site: self.neighbours(site) for site in self.grid}
        minimum = self.settings["host_minimum"]
        return {site: near[0] for site, near in around.items() if len(near) == 1 and len(around[near[0]]) >= minimum}

    def contents_offers(self):
        contents = defaultdict(int)
        for cell, _, host, _ in reversed(self.walk()):
            if host:
                contents[host] += 1 + contents[cell]
        offers = {}
        for site, cell in self.grid.items():
            stronger = {
                other: contents[self.grid[other]]
                for other in self.neighbours(site)
                if contents[self.grid[other]] > contents[cell] and self.room(self.grid[other])
            }
            strongest = [other for other, held in stronger.items() if held == max(stronger.values())]
            if len(strongest) == 1:
                offers[site] = strongest[0]
        return offers

    def accept(self, offers):
        taken = []
        for site in set(offers.values()):
            host = self.grid[site]
            sources = [self.beside(site, host.heading + turn * host.sense) for turn in range(8)]
            sources = [source for source in sources if offers.get(source) == site]
            sources = sources[: min(self.settings["intake"], self.room(host))]
            host.children += [self.grid[source] for source in sources]
            taken += sources
            self.diary += [("swallowed", self.grid[source].id, host.id) for source in sources]
        for source in taken:
            self.grid.pop(source).age = 0
        return bool(taken)

    def clusters(self):
        unseen, found = set(self.grid), []
        while unseen:
            members = [unseen.pop()]
            for site in members:
                joining = unseen.intersection(self.neighbours(site))
                unseen -= joining
                members += joining
            found.append(members)
        return found

    def move(self):
        voted = [(members, vote([self.grid[site].heading for site in members])) for members in self.clusters()]
        moving = [(members, direction) for members, direction in voted if direction is not None]
        for _ in range(self.settings["distance"]):
            unblocked = []
            for members, direction in moving:
                ahead = [self.beside(site, direction) for site in members]
                if all(self.is_free(site) for site in set(ahead) - set(members)):
                    unblocked.append((members, direction, ahead))
            sole = sole_claims((site, None) for _, _, ahead in unblocked for site in ahead)
            unblocked = [cluster for cluster in unblocked if all(site in sole for site in cluster[2])]
            moved = {}
            for members, _, ahead in unblocked:
                moved |= {new: self.grid.pop(old) for old, new in zip(members, ahead, strict=True)}
            self.grid |= moved
            self.diary += [("moved", cell.id, None) for cell in moved.values()]
            moving = [(ahead, direction) for _, direction, ahead in unblocked]

    def deploy(self):
        hosts = {site: (cell.heading, cell.sense) for site, cell in self.grid.items() if cell.children}
        while hosts:
            hosts = self.deployment_wave(hosts)

    def deployment_wave(self, compasses):
        """Let hosts, given as {site: (guide, sense)}, release children. Returns the next wave's hosts likewise."""
        following, limit = {}, self.settings["releases"]
        released = dict.fromkeys(compasses, 0)
        while True:
            waiting = {site for site in compasses if self.grid[site].children and (not limit or released[site] < limit)}
            before = len(waiting)
            for attempt in range(self.settings["directions"]):
                aims = {site: compasses[site][0] + attempt * compasses[site][1] for site in waiting}
                claims = [(self.beside(site, aim), site) for site, aim in aims.items()]
                for target, site in sole_claims(claim for claim in claims if self.is_free(claim[0])).items():
                    child = self.grid[site].children.pop(0 if self.settings["release_order"] == "oldest" else -1)
                    child.arrived = True
                    self.grid[target] = child
                    self.diary.append(("released", child.id, self.grid[site].id))
                    released[site] += 1
                    waiting.remove(site)
                    compass = child.heading, child.sense
                    if self.settings["parent_compass"]:
                        sense = compasses[site][1]
                        compass = compasses[site] = aims[site] + sense, sense
                    if child.children:
                        following[target] = compass
            if len(waiting) == before:
                return following

    def grow_old(self):
        for cell, site, *_ in self.walk():
            cell.trapped = 0 if site else cell.trapped + 1
        if not self.settings["aging"]:
            return
        before = self.walk()
        for cell, *_ in before:
            cell.children = [child for child in cell.children if child.trapped <= self.settings["trapped_timeout"]]
        self.note_losses(before)
        parents = [(site, cell) for site, cell in self.grid.items() if cell.age >= self.settings["birth_delay"]]
        claims = [(self.beside(site, cell.heading), cell) for site, cell in parents]
        sole = sole_claims(claim for claim in claims if self.is_free(claim[0]))
        for site in row_major(sole):
            self.create(site).newborn = True
            self.diary += [("born", self.last_id, sole[site].id), ("gave birth", sole[site].id, self.last_id)]
