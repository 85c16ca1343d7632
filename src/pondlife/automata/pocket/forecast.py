"""What the next step of Pocket Life does at one site, in words."""

from pondlife.automata.nesting import evidence
from pondlife.automata.nesting.compass import DIRECTIONS
from pondlife.automata.nesting.story import Event, Story
from pondlife.automata.pocket.step import MARKED
from pondlife.core.explanation import Tree
from pondlife.system.words import counted, listed

_POCKETS = 8
_TREE_DEPTH = 3
_TREE_LINES = 32


class PocketStory(Story):
    def tell(self) -> None:
        self.facts = {"id": self.id or None}
        if self.id:
            self._introduce()
        stays = self._life()
        swallowed = stays and self._ingestion()
        if stays and not swallowed:
            self._deployment()
        else:
            self._arrival()

    def _timer(self, handle: int) -> int:
        return max(0, int(self.engine.board.cells[handle]["stamp"]) - self.engine.steps)

    def _pockets(self, handle: int) -> dict[int, int]:
        slots = int(self.engine.board.cells[handle]["slots"])
        return dict(zip((slot for slot in range(_POCKETS) if slots >> slot & 1), self.children(handle), strict=True))

    def _introduce(self) -> None:
        pockets, timer, parent = self._pockets(self.handle), self._timer(self.handle), int(self.cell["parent"])
        scope = (
            "off" if not self.settings["neutral"] else "everyone" if self.settings["neutral_for_everyone"] else "parent"
        )
        filled = f"{len(pockets)} of its 8 pockets full" if pockets else "all 8 pockets empty"
        self.say(f"Cell {self.id} heads {DIRECTIONS[self.compass]}, with {filled}.")
        if timer:
            left = counted(timer, "more step")
            self.say(
                {
                    "everyone": f"Deployed by cell {parent}, it is neutral to everyone for {left}.",
                    "parent": f"Deployed by cell {parent}, it is neutral to that cell alone for {left}.",
                    "off": f"Deployed by cell {parent}, its timer runs for {left}, but neutrality is off.",
                }[scope]
            )
        elif parent:
            self.say(f"It was last deployed by cell {parent}, and is not neutral now.")
        ids = self.engine.board.cells["id"]
        self.facts |= {
            "heading": self.compass,
            "timer": timer,
            "neutral_to": scope,
            "parent": parent or None,
            "marker": bool(self.flags & MARKED),
            "pockets": [int(ids[pockets[slot]]) if slot in pockets else None for slot in range(_POCKETS)],
        }
        self._lines_left = _TREE_LINES
        branches = [
            self._tree(slot, pockets[slot], 1) if slot in pockets else Tree(f"pocket {slot}: empty")
            for slot in range(_POCKETS)
        ]
        self.trees.append(Tree(f"Cell {self.id}", tuple(branches)))

    def _tree(self, slot: int, handle: int, depth: int) -> Tree:
        cell, pockets, timer = self.engine.board.cells[handle], self._pockets(handle), self._timer(handle)
        label = f"pocket {slot}: cell {cell['id']}, heading {DIRECTIONS[cell['compass']]}"
        label += f", timer {timer}" if timer else ""
        if pockets and (depth == _TREE_DEPTH or len(pockets) > self._lines_left):
            return Tree(f"{label}, with {counted(len(pockets), 'full pocket')}")
        self._lines_left -= len(pockets)
        return Tree(label, tuple(self._tree(*pocket, depth + 1) for pocket in pockets.items()))

    def _life(self) -> bool:
        """Whether there is a cell here once Life is done."""
        (judged,) = self.events(evidence.JUDGED)
        count, lives, neighbours = judged.value & 15, bool(judged.value & 16), self.neighbours()
        skipped = [site for direction, site in neighbours.items() if judged.value >> 8 + direction & 1]
        for site in neighbours.values():
            self.mark(site, "skipped" if site in skipped else "counted", "neutral" if site in skipped else "")
        sentence = f"{'It' if self.id else 'This empty site'} has {counted(len(neighbours), 'visible neighbour')}"
        if skipped:
            which = "neutral cell" if len(skipped) == 1 else "neutral cells"
            sentence += f" but counts {count}, skipping the {which} at {listed([str(self.at(s)) for s in skipped])}"
        self.say(sentence + ".")

        marked, rule = bool(self.flags & MARKED), self.settings["rule"]
        immune = marked and self.settings["immunity"]
        verdict = f"Under {rule}, a count of {count}"
        if not self.id:
            self.say(f"{verdict} gives birth here." if lives else f"{verdict} gives no birth.")
        elif lives:
            self.say(f"{verdict} lets it survive." + (" It is immune too, but has no need of that." if immune else ""))
        elif immune:
            self.say(f"{verdict} would kill it, but it deployed on the last step, so it is immune and survives.")
        else:
            contents = ", along with all that it holds" if self.cell["slots"] else ""
            self.say(
                f"{verdict} kills it{contents}." + (" It has just deployed, but immunity is off." if marked else "")
            )
        if lives != bool(self.id) and not immune:
            self.mark(self.site, "birth" if lives else "death")
        self.facts |= {
            "visible_neighbours": len(neighbours),
            "counted_neighbours": count,
            "skipped": [list(self.at(site)) for site in skipped],
            "life": ("survives" if lives else "dies") if self.id else ("born" if lives else "empty"),
            "immune": immune,
        }
        return lives or immune

    def _ingestion(self) -> bool:
        """Whether the cell here is swallowed."""
        taken = self.events(evidence.SWALLOWED, other_site=self.site)
        refused = self.events(evidence.REFUSED, other_site=self.site)
        own = self.events(evidence.SWALLOWED, evidence.REFUSED, evidence.SPURNED, site=self.site)
        swallowed = bool(own) and own[0].kind == evidence.SWALLOWED
        for event in (*taken, *own[:swallowed]):
            self.draw(event.site, event.other_site, "ingest", f"pocket {event.value}")
        for event in own:
            outcome = {
                evidence.SWALLOWED: f"which swallows it into pocket {event.value}",
                evidence.REFUSED: "whose pockets are full, so it stays outside",
                evidence.SPURNED: "which has no other either: an isolated pair stays visible",
            }[event.kind]
            self.say(
                f"After Life its only neighbour is cell {event.other_id} at {self.at(event.other_site)}, {outcome}."
            )
        if taken:
            cells = listed([f"cell {event.id} from {self.at(event.site)} into pocket {event.value}" for event in taken])
            self.say(f"It swallows {cells}.")
        if refused:
            self.say(f"With its pockets full, it leaves {listed([f'cell {event.id}' for event in refused])} outside.")
            for event in refused:
                self.draw(event.site, self.site, "blocked", "full")
        if not (own or taken or refused):
            self.say("It neither swallows nor is swallowed.")
        self.facts |= {
            "swallows": [{"id": event.id, "from": list(self.at(event.site)), "slot": event.value} for event in taken],
            "swallowed_by": own[0].other_id if swallowed else None,
        }
        return swallowed

    def _deployment(self) -> None:
        claims, released = (self.events(kind, site=self.site) for kind in (evidence.CLAIMED, evidence.RELEASED))
        if not claims:
            self.facts["deployment"] = "nothing held"
            self.say("It has nothing to deploy.")
            return
        target = claims[0].other_site
        way = self.direction(self.site, target)
        if released:
            outcome, sentence = "released", self._release(released[0], way)
        elif not claims[0].value:
            outcome, sentence = (
                "only fresh intake",
                "What it has just swallowed cannot be deployed before the next step.",
            )
        elif self.is_wall(target):
            outcome, sentence = "edge", f"It cannot deploy {way}, beyond the edge."
        elif claims[0].other_id:
            outcome, sentence = (
                "occupied",
                f"It cannot deploy {way}: cell {claims[0].other_id} is at {self.at(target)}.",
            )
        else:
            claims = self.events(evidence.CLAIMED, source=self.watch(target), other_site=target)
            rivals = [claim for claim in claims if claim.value and claim.site != self.site]
            for rival in rivals:
                self.draw(rival.site, target, "blocked", "rival")
            others = f"so {'does' if len(rivals) == 1 else 'do'} {listed(f'cell {rival.id}' for rival in rivals)}"
            outcome, sentence = "contested", f"It claims {self.at(target)}, to the {way}, but {others}, and all fail."
        if outcome in ("edge", "occupied", "contested"):
            self.draw(self.site, target, "blocked", outcome)
            sentence += " A failed attempt gives no immunity." if self.settings["immunity"] else ""
        self.facts["deployment"] = outcome
        self.say(sentence)

    def _release(self, event: Event, way: str) -> str:
        self.draw(event.site, event.other_site, "release", f"pocket {event.value}")
        self.facts["released"] = {"id": event.other_id, "to": list(self.at(event.other_site)), "slot": event.value}
        turns = self.settings["neutral_turns"]
        neutral = f", where it is neutral for {counted(turns, 'step')}" if turns and self.settings["neutral"] else ""
        immune = " That makes the host immune on the step after." if self.settings["immunity"] else ""
        where = f"{way} to {self.at(event.other_site)}"
        return f"It deploys cell {event.other_id} from pocket {event.value} {where}{neutral}.{immune}"

    def _arrival(self) -> None:
        claims = [claim for claim in self.events(evidence.CLAIMED, other_site=self.site) if claim.value]
        released = self.events(evidence.RELEASED, other_site=self.site)
        self.facts["arrives"] = released[0].other_id if released else None
        for event in released:
            self.draw(event.site, self.site, "release", f"pocket {event.value}")
            self.say(f"Cell {event.id} at {self.at(event.site)} then deploys cell {event.other_id} here.")
        if len(claims) > 1:
            for claim in claims:
                self.draw(claim.site, self.site, "blocked", "contested")
            self.say(f"Cells {listed([str(claim.id) for claim in claims])} each try to deploy here, so none does.")
