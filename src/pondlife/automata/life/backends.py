"""Which backend runs which rule. Each but the first is imported only when a world needs it."""

import pkgutil

from pondlife.automata.life.backend import Backend
from pondlife.core.space import Space
from pondlife.kernels.gpu import CUDA
from pondlife.rules import AnyRule, Rule
from pondlife.system.errors import PondlifeError
from pondlife.system.threads import importing

_GPU = "gpu.backend:GpuBackend"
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


def backend_for(rule: AnyRule, space: Space, device: str) -> type[Backend]:
    if device == CUDA and not isinstance(rule, Rule):
        raise PondlifeError(f"The cuda device runs birth/survival rules only, not {rule.family}. Use the cpu device.")
    if device == CUDA and space.surface:
        raise PondlifeError(f"The cuda device does not run a {space.surface.title}. Use the cpu device.")
    name = _GPU if device == CUDA else _LOOKUP if space.surface else _BY_FAMILY[rule.family]
    with importing:
        backend: type[Backend] = pkgutil.resolve_name(f"pondlife.automata.life.{name}")
    return backend
