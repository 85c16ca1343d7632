"""What the next step of Nested Drift does to one cell and its site, in words."""

from itertools import groupby, islice

import numpy as np

from pondlife.automata.drift.clusters import STAYS
from pondlife.automata.nesting import evidence
from pondlife.automata.nesting.board import COMPASS_SHIFT, OCCUPIED, VIOLET
from pondlife.automata.nesting.compass import ANTICLOCKWISE, DIRECTIONS, HEADING, OFFSETS
from pondlife.automata.nesting.story import Event, Story
from pondlife.core.explanation import Arrow, Tree
from pondlife.system.arrays import Array
from pondlife.system.words import counted, listed

# A forecast is for reading, so what it lists has limits.
_TREE_DEPTH, _TREE_WIDTH, _TREE_LINES = 4, 6, 32
_MOST_WAVES = 12
_MOST_MARKS = 200
_MOST_BLOCKS = 8


def _compass_words(compass: int) -> str:
    return f"{DIRECTIONS[compass & HEADING]}, {'anticlockwise' if compass & ANTICLOCKWISE else 'clockwise'}"


class DriftStory(Story):
    def tell(self) -> None:
        self.facts = {"id": self.id or None}
        self.last_site = 0  # where the cell ends the step, if it is visible then
        if self.id:
            self._introduce()
            swallowed = self._ingestion()
            if not swallowed:
                self._movement()
            self._deployment(swallowed)
            if self._aging(swallowed):
                self._rotation()
        self._outcome()

    def _introduce(self) -> None:
        children, contents = int(self.cell["children"]), int(self.cell["contents"])
        age = self.engine.steps - int(self.cell["stamp"])
        heading, sense = _compass_words(self.compass).split(", ")
        holds = counted(children, "child", "children") if children else "nothing"
        holds += f", and {contents:,} cells in all" if contents > children else ""
        self.say(f"Cell {self.id} heads {heading} and its sense is {sense}. Its age is {age:,}, and it holds {holds}.")
        self.facts |= {
            "heading": self.compass & HEADING,
            "sense": -1 if self.compass & ANTICLOCKWISE else 1,
            "age": age,
            "trapped": 0,
            "children": children,
            "contents": contents,
        }
        if children:
            self._lines_left = _TREE_LINES
            self.trees.append(Tree(f"Cell {self.id}, oldest child first", self._branches(self.handle, 1)))

    def _branches(self, handle: int, depth: int) -> tuple[Tree, ...]:
        cells = self.engine.board.cells
        shown = list(islice(self.children(handle), min(_TREE_WIDTH, self._lines_left) if depth <= _TREE_DEPTH else 0))
        self._lines_left -= len(shown)
        branches = []
        for child in shown:
            age, compass = (
                self.engine.steps - int(cells[child]["stamp"]),
                self.engine.compasses(cells[child]["compass"]),
            )
            label = f"cell {cells[child]['id']}: {_compass_words(int(compass))}, age {age:,}, trapped {age + 1:,}"
            branches.append(Tree(label, self._branches(child, depth + 1)))
        if rest := int(cells[handle]["contents"]) - sum(1 + int(cells[child]["contents"]) for child in shown):
            branches.append(Tree(f"… {counted(rest, 'more cell')}"))
        return tuple(branches)

    def _ingestion(self) -> bool:
        """Whether the cell is swallowed."""
        log = self.log(evidence.SWALLOWED, evidence.REFUSED, evidence.TIED)
        log = log[(log["id"] == self.id) | (log["other_id"] == self.id)]
        waves = np.unique(log["wave"])
        if len(waves) > _MOST_WAVES:
            log = log[np.isin(log["wave"], [*waves[: _MOST_WAVES - 1], waves[-1]])]
        self.facts["waves"], told, swallowed = [], set(), False
        for wave, group in groupby((Event(*row) for row in log.tolist()), key=lambda event: event.wave):
            events = list(group)
            if len(waves) > _MOST_WAVES and wave == waves[-1]:
                self.say(f"It takes part in {counted(len(waves) - _MOST_WAVES, 'more wave')} before its last.")
            swallowed |= self._swallowing(wave, [event for event in events if event.kind == evidence.SWALLOWED])
            for sentence in self._setbacks(events):
                if sentence not in told:
                    self.say(f"Ingestion wave {wave:,}: {sentence}")
                    told.add(sentence)
        if not len(waves):
            spurned = self.events(evidence.SPURNED, id=self.id)[:1]
            for event in spurned:
                self.say(
                    f"Its only neighbour, cell {event.other_id}, has {counted(event.value, 'neighbour')} and would "
                    f"need {self.settings['host_minimum']} to swallow it as a leaf."
                )
            self.say("It neither swallows nor is swallowed.")
        return swallowed

    def _setbacks(self, events: list[Event]) -> list[str]:
        def reason(refusal: Event) -> str:
            return "has taken its intake for this wave" if refusal.value else "is full"

        sentences = []
        for event in events:
            if event.kind == evidence.TIED:
                sentences.append(f"its strongest neighbours tie with {counted(event.value, 'cell')} each, so it waits.")
            elif event.kind == evidence.REFUSED and event.id == self.id:
                sentences.append(f"it offers itself to cell {event.other_id}, which {reason(event)}.")
        if left := [event for event in events if event.kind == evidence.REFUSED and event.id != self.id]:
            sentences.append(f"it {reason(left[0])}, and leaves {listed(f'cell {one.id}' for one in left)} outside.")
        return sentences

    def _swallowing(self, wave: int, events: list[Event]) -> bool:
        if not events:
            return False
        leaves = events[0].value == evidence.LEAF_WAVE
        taken, own = ([event for event in events if (event.id == self.id) == mine] for mine in (False, True))
        meal = [f"cell {event.id} from {self.at(event.site)}" for event in taken]
        parts = [f"it swallows {listed(meal)}"] if meal else []
        for event in own:
            why = "its only neighbour" if leaves else "the neighbour with room that holds the most"
            parts.append(f"it is swallowed by cell {event.other_id} at {self.at(event.other_site)}, {why}")
        self.say(f"Ingestion wave {wave:,}: {', and '.join(parts)}.")
        for event in events:
            self.draw(event.site, event.other_site, "ingest", f"wave {wave}")
        self.facts["waves"].append(
            {
                "wave": wave,
                "kind": "leaf" if leaves else "contents",
                "swallows": [event.id for event in taken],
                "swallowed_by": own[0].other_id if own else None,
            }
        )
        return bool(own)

    def _movement(self) -> None:
        self.last_site = self.site
        if not self.settings["distance"]:
            self.say("Nothing moves, since the distance is 0.")
            return
        (vote,), members = self.events(evidence.VOTED), self.log(evidence.MEMBER)
        travelled = self.log(evidence.TRAVELLED, id=self.id)
        votes = np.bincount(members["value"], minlength=8).tolist()
        if len(members) == 1:
            sentence = "After ingestion it is a cluster by itself, so its own heading decides"
        else:
            self._mark_nearest(members["site"])
            tally = listed([f"{count:,} {name}" for count, name in zip(votes, DIRECTIONS, strict=True) if count])
            result = "which cancel out" if vote.value == STAYS else f"which sum to {DIRECTIONS[vote.value]}"
            sentence = f"After ingestion its cluster has {len(members):,} cells. Their headings are {tally}, {result}"
        self.say(sentence + (", so it stays." if vote.value == STAYS else "."))
        stopped_by = None
        if vote.value != STAYS:
            (x, y), (dx, dy), far = self.position, OFFSETS[vote.value], len(travelled)
            sentence = f"It cannot move {DIRECTIONS[vote.value]}"
            if far:
                self.last_site = int(travelled["site"][-1])
                self.arrows.append(Arrow((x, y), (x + far * dx, y + far * dy), "move"))
                sentence = f"It moves {counted(far, 'site')} {DIRECTIONS[vote.value]}, to {self.at(self.last_site)}"
            if far < self.settings["distance"]:
                stopped_by, reason = self._obstacle()
                sentence += f"{', and stops' if far else ''}: {reason}"
            self.say(sentence + ".")
        direction = None if vote.value == STAYS else vote.value
        cluster = {"size": len(members), "votes": votes, "direction": direction, "moves": len(travelled)}
        self.facts["cluster"] = cluster | {"stopped_by": stopped_by}

    def _mark_nearest(self, sites: Array) -> None:
        x, y = self.engine.position_of(sites)
        nearest = np.argsort(np.hypot(x - self.position[0], y - self.position[1]), kind="stable")[:_MOST_MARKS]
        for site in sites[nearest].tolist():
            self.mark(site, "member")

    def _obstacle(self) -> tuple[str, str]:
        blocks = [Event(*row) for row in self.log(evidence.BLOCKED)[:_MOST_BLOCKS].tolist()]
        for block in blocks:
            self.draw(block.site, block.other_site, "blocked")
        first = blocks[0]
        if self.is_wall(first.other_site):
            return "edge", f"the member at {self.at(first.site)} is at the edge"
        if first.other_id:
            return "cluster", f"cell {first.other_id} of another cluster is in the way at {self.at(first.other_site)}"
        return "contest", f"another cluster also claims {self.at(first.other_site)}"

    def _deployment(self, swallowed: bool) -> None:
        self.facts |= {"released_by": None, "releases": []}
        if swallowed:
            self.say("Being swallowed sets its age to 0. It goes wherever its host goes, and has no vote.")
        for event in self.events(evidence.RELEASED, other_id=self.id):
            self.last_site, self.facts["released_by"] = event.other_site, event.id
            self.draw(event.site, event.other_site, "release", f"wave {event.wave}")
            self.say(f"Deployment wave {event.wave:,}: cell {event.id} releases it {self._way(event)}.")
        contested: set[int] = set()
        for event in self.events(evidence.RELEASED, evidence.CONTESTED, id=self.id):
            if event.kind == evidence.RELEASED:
                self.draw(event.site, event.other_site, "release", f"wave {event.wave}")
                self.say(f"Deployment wave {event.wave:,}: it releases cell {event.other_id} {self._way(event)}.")
                self.facts["releases"].append(
                    {"id": event.other_id, "to": list(self.at(event.other_site)), "wave": event.wave}
                )
            elif event.other_site not in contested:
                contested.add(event.other_site)
                self.draw(event.site, event.other_site, "blocked", "contested")
                self.say(
                    f"Deployment wave {event.wave:,}: it claims {self.at(event.other_site)}, but so does another host."
                )
        for event in self.events(evidence.STOPPED, id=self.id):
            why = {
                evidence.NO_SPACE: f"finds no empty site in {counted(self.settings['directions'], 'direction')}",
                evidence.AT_LIMIT: f"has reached its limit of {counted(self.settings['releases'], 'release')}",
                evidence.ALL_CONTESTED: "has a rival for every empty site that it may try",
            }[event.value]
            self.say(f"It {why}, and keeps what it still holds.")
        if not self.last_site:
            self.say("It is not released on this step.")

    def _way(self, event: Event) -> str:
        return f"{self.direction(event.site, event.other_site)}, to {self.at(event.other_site)}"

    def _aging(self, swallowed: bool) -> bool:
        """Whether the cell outlives the step."""
        age, timeout = 0 if swallowed else self.facts["age"] + 1, self.settings["trapped_timeout"]
        lost = int(self.log(evidence.EXPIRED, id=self.id)["value"].sum())
        expires = self.settings["aging"] and not self.last_site and timeout == 0
        self.facts |= {
            "next_age": age,
            "next_trapped": 0 if self.last_site else 1,
            "expires": expires,
            "loses": lost,
            "birth": None,
        }
        if not self.settings["aging"]:
            self.say(f"Aging is off, but its clocks run: age {age:,}, trapped {self.facts['next_trapped']}.")
        elif expires:
            self.mark(self.site, "death")
            self.say(
                "It has then been trapped for 1 step, more than the timeout of 0, and dies with all that it holds."
            )
        elif not self.last_site:
            self.say(f"It has then been trapped for 1 step, within the timeout of {timeout:,}.")
        else:
            if lost:
                self.say(
                    f"It loses {counted(lost, 'cell')} trapped inside it for more than {counted(timeout, 'step')}."
                )
            self._birth(age)
        return not expires

    def _birth(self, age: int) -> None:
        (claim,), delay = self.events(evidence.CLAIMED, id=self.id), self.settings["birth_delay"]
        if age < delay:
            self.say(f"At age {age:,} it is too young to give birth, which starts at {delay:,}.")
            return
        way, born = self.direction(claim.site, claim.other_site), self.events(evidence.BORN, id=self.id)
        self.draw(claim.site, claim.other_site, "birth" if born else "blocked")
        if born:
            self.facts["birth"] = list(self.at(claim.other_site))
            self.say(f"At age {age:,} it gives birth to the {way}, at {self.at(claim.other_site)}.")
            return
        reason = f"cell {claim.other_id} is there" if claim.other_id else "another cell claims the same site"
        reason = "that is beyond the edge" if self.is_wall(claim.other_site) else reason
        self.say(f"At age {age:,} it tries to give birth to the {way}, but {reason}.")

    def _rotation(self) -> None:
        unrotated = self.flags >> COMPASS_SHIFT
        heading = self.facts["next_heading"] = int(self.after.compasses(unrotated)) & HEADING
        self.say(f"Its compass {'turns to' if self.settings['stride'] else 'stays at'} {DIRECTIONS[heading]}.")

    def _outcome(self) -> None:
        """Who is at the site afterwards."""
        board = self.after.board
        flags = int(board.flags[self.site])
        occupant = int(board.cells[board.handles[self.site]]["id"]) if flags & OCCUPIED else None
        self.facts |= {
            "next_position": list(self.at(self.last_site)) if self.last_site else None,
            "next_occupant": occupant,
        }
        released, born = (self.events(kind, other_site=self.site) for kind in (evidence.RELEASED, evidence.BORN))
        if occupant is None:
            self.say("This site ends the step empty." if self.id else "This site is empty, and ends the step empty.")
        elif occupant == self.id:
            self.say("It ends the step on this site.")
        elif flags & VIOLET:
            self.draw(born[0].site, self.site, "birth")
            self.say(f"Cell {born[0].id} at {self.at(born[0].site)} gives birth to cell {occupant} on this site.")
        elif released:
            event = released[0]
            self.draw(event.site, self.site, "release", f"wave {event.wave}")
            self.say(f"Deployment wave {event.wave:,}: cell {event.id} releases cell {occupant} onto this site.")
        else:
            moves = self.events(evidence.TRAVELLED, site=self.site, id=occupant)
            (x, y), (dx, dy), far = self.position, OFFSETS[moves[-1].value], moves[-1].wave
            self.arrows.append(Arrow((x - dx, y - dy), (x, y), "move"))
            self.say(f"Cell {occupant} moves {counted(far, 'site')} {DIRECTIONS[moves[-1].value]} onto this site.")
