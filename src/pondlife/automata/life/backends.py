"""Which backend runs which rule. Each but the first is imported only when a world needs it."""

import pkgutil
from functools import lru_cache

from pondlife.automata.life.backend import Backend
from pondlife.core.space import Space
from pondlife.kernels.gpu import CUDA
from pondlife.rules import AnyRule, Rule
from pondlife.system.errors import PondlifeError
from pondlife.system.threads import importing

_GPU = "gpu.backend:GpuBackend"
_HASHED = "hashed.backend:HashedBackend"
_LAYERED = "tiled.layered:LayeredField"
_LOOKUP = "bytewise.lookup_backend:LookupBackend"
_BY_FAMILY = {
    Rule.family: "tiled.field:Field",
    "Generations": _LAYERED,
    "Isotropic and MAP": _LAYERED,
    "History": _LAYERED,
    "Larger than Life": "bytewise.sums_backend:SumsBackend",
    "Rule table": _LOOKUP,
}
_LONGEST_HASHED_SEAM = 1 << 16


@lru_cache(maxsize=256)
def objection_to_hashing(rule: AnyRule, space: Space, device: str) -> str:
    """Why a world cannot be hashed; empty if it can."""
    if device == CUDA:
        return "The hashed method runs on the cpu device only."
    if rule.reach > 1:
        return f"The hashed method runs rules of range 1 only, and this one has range {rule.reach}."
    if rule.shown(space, 0).fills_empty_space:
        return f"The hashed method needs empty space to stay empty, and {rule.name} fills it."
    if space.surface and max(space.size) > _LONGEST_HASHED_SEAM:
        return f"The hashed method runs a {space.surface.title} of at most {_LONGEST_HASHED_SEAM:,} a side."
    return ""


def backend_for(rule: AnyRule, space: Space, device: str, hashed: bool) -> type[Backend]:
    if hashed and (objection := objection_to_hashing(rule, space, device)):
        raise PondlifeError(objection)
    if device == CUDA and not isinstance(rule, Rule):
        raise PondlifeError(f"The cuda device runs birth/survival rules only, not {rule.family}. Use the cpu device.")
    if device == CUDA and space.surface:
        raise PondlifeError(f"The cuda device does not run a {space.surface.title}. Use the cpu device.")
    name = _HASHED if hashed else _GPU if device == CUDA else _LOOKUP if space.surface else _BY_FAMILY[rule.family]
    with importing:
        backend: type[Backend] = pkgutil.resolve_name(f"pondlife.automata.life.{name}")
    return backend
