"""Pocket Life, written as plainly as its description reads."""

from dataclasses import dataclass, field
from typing import ClassVar

from tests.reference.nesting import NestingModel, sole_claims


class PocketModel(NestingModel):
    DEFAULTS: ClassVar = {
        "rule": "B3/S23",
        "neutral": True,
        "neutral_for_everyone": True,
        "neutral_turns": 1,
        "immunity": True,
    }
    FIELDS = ("heading", "timer", "parent", "marker")

    @dataclass(eq=False)
    class Cell:
        id: int
        heading: int
        sense: int
        children: list = field(default_factory=lambda: [None] * 8)
        timer: int = 0
        parent: int | None = None
        marker: bool = False
        arrived: bool = False

    def is_violet(self, cell):
        return self.settings["neutral"] and cell.timer > 0

    def step(self):
        self.forget_last_step()
        self.diary = []
        self.live()
        older = {cell: [slot for slot in range(8) if cell.children[slot]] for cell in self.grid.values()}
        self.ingest()
        self.deploy(older)

    def counted(self, site):
        observer = self.grid.get(site)
        count = 0
        for other in self.neighbours(site):
            cell = self.grid[other]
            unseen = self.settings["neutral_for_everyone"] or (observer is not None and cell.parent == observer.id)
            count += not (self.is_violet(cell) and unseen)
        return count

    def live(self):
        birth, survival = (part[1:] for part in self.settings["rule"].split("/"))
        born, dead = [], []
        for y in range(self.height):
            for x in range(self.width):
                cell, count = self.grid.get((x, y)), str(self.counted((x, y)))
                if cell is None:
                    if count in birth:
                        born.append((x, y))
                elif count not in survival and not (self.settings["immunity"] and cell.marker):
                    dead.append((x, y))
        before = self.walk()
        for site in dead:
            del self.grid[site]
        self.note_losses(before)
        for cell, *_ in self.walk():
            cell.timer = max(0, cell.timer - 1)
            cell.marker = False
        for site in born:
            self.diary.append(("born", self.create(site).id, None))

    def ingest(self):
        counts = {site: len(self.neighbours(site)) for site in self.grid}
        taken = []
        for site, host in self.grid.items():
            if counts[site] == 1:  # its only neighbour could only be the other half of an isolated pair
                continue
            for turn in range(8):
                source = self.beside(site, host.heading + turn)
                if counts.get(source) == 1 and None in host.children:
                    host.children[host.children.index(None)] = self.grid[source]
                    taken.append(source)
                    self.diary.append(("swallowed", self.grid[source].id, host.id))
        for source in taken:
            del self.grid[source]

    def deploy(self, older):
        claims = [(self.beside(site, host.heading), host) for site, host in self.grid.items() if older[host]]
        for site, host in sole_claims(claim for claim in claims if self.is_free(claim[0])).items():
            slot = older[host][0]
            child, host.children[slot] = host.children[slot], None
            child.timer, child.parent, child.arrived = self.settings["neutral_turns"], host.id, True
            host.marker = True
            self.grid[site] = child
            self.diary.append(("released", child.id, host.id))
