"""Lets a world that plays stay usable while another process compiles the kernel that steps it."""

from concurrent.futures import Future

from pondlife.kernels.compiling import Postponed, postponing
from pondlife.kernels.readiness import compiler_of
from pondlife.lab.world.player import Player

POLL_SECONDS = 0.05


class Patience:
    def __init__(self) -> None:
        self._compiled: Future[bool] | None = None
        self._wanted_by: object = None

    def waits(self, player: Player) -> bool:
        """Whether the world is to stand still for now."""
        if not (self._compiled and self._may_wait(player)) or self._compiled.done():
            return False
        return self._wanted_by == (player.run.automaton.name, player.run.parameters)

    def advance(self, player: Player, now: float) -> bool:
        """`player.advance(now)`, unless that would compile."""
        if not self._may_wait(player):
            return player.advance(now)
        if self.waits(player):
            return False
        try:
            with postponing():
                return player.advance(now)
        except Postponed as postponed:
            self._compiled = compiler_of(postponed.kernel, postponed.signature, awaited=True).succeeded
            self._wanted_by = player.run.automaton.name, player.run.parameters
        return not self.waits(player) and player.advance(now)  # if the other process failed, compile here

    @staticmethod
    def _may_wait(player: Player) -> bool:
        """Later commands count on a near goal's steps, and an edit that is replayed must not be broken off."""
        return (player.timeline.venturing if player.seeking else player.playing) and not player.run.future
