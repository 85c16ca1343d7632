"""`pondlife run`: step a world, and save or record it."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.interrupts import deferring_interrupts
from pondlife.cli.options import (
    AsJson,
    Assignments,
    Catalogue,
    Method,
    Source,
    open_source,
    other_inputs,
    read_assignments,
    read_steps,
)
from pondlife.cli.output import note, print_json, say
from pondlife.cli.progress import ProgressBar
from pondlife.core.space import times
from pondlife.render.look import OPTIONS, Look
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.api.world import World

_OUT_HELP = (
    "A file to write; may be repeated. The suffix picks what: the last state as .pond (a full replay), .rle, .rle3, "
    ".mc, .cells, .npy, .png, .svg, .obj or .stl; its phases as .strip.png or .strip.svg; or the whole run as .gif, "
    ".webp, .mp4, .html (a page that plays it) or .csv. Where .png and .webp are stages, .picture.png is a picture and "
    ".anim.webp an animation. Add .gz to compress a pattern. With -, the pattern goes to standard output and all else "
    "to standard error."
)
_EVERY_HELP = "Record every Nth step. By default .csv has them all, and animations up to 1,000."


def _with_look_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options of a look in place of `**options`."""
    *parameters, _ = signature(command).parameters.values()
    for name, option in OPTIONS.items():
        annotation = Annotated[str | None, typer.Option(metavar=option.example, help=option.help)]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return command


@_with_look_options
def run(
    source: Source,
    steps: Annotated[str, typer.Option(metavar="N", help="How many steps to take, such as 1,000 or 2M.")] = "0",
    assignments: Assignments = None,
    out: Annotated[list[str] | None, typer.Option("--out", "-o", metavar="FILE", help=_OUT_HELP)] = None,
    every: Annotated[str | None, typer.Option(metavar="N", help=_EVERY_HELP)] = None,
    skip: Annotated[str, typer.Option(metavar="N", help="Steps to take first, which are not recorded.")] = "0",
    phases: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many phases a strip has, if not one period.")
    ] = None,
    columns: Annotated[int | None, typer.Option(metavar="N", min=1, help="The phases in a row of a strip.")] = None,
    fps: Annotated[int, typer.Option(metavar="N", help="Frames a second in animations.")] = 20,
    method: Method = None,
    db: Catalogue = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Step a world, and save or record it.

    Ctrl-C stops at the next step and still writes every --out.
    """
    count, skipped, look = read_steps(steps), read_steps(skip, "--skip"), Look.read(**options)
    stride = None if every is None else read_steps(every, "--every", 1)
    world = open_source(source, assignments, db, method)

    from pondlife.cli.destinations import Destinations
    from pondlife.formats.media.recording import record

    destinations = Destinations(out or [], world, count, look, {"phases": phases, "every": stride, "columns": columns})
    inputs = other_inputs(assignments, db)
    if _opens_anew(world, assignments):
        destinations.protect([source, *inputs])
    else:
        destinations.protect(inputs, carried_on=source)
    first, failures = world.generation, []
    under_way = False
    with deferring_interrupts() as interruption:
        started = perf_counter()
        with ProgressBar("Stepping", skipped + count) as bar:

            def proceed() -> bool:
                nonlocal under_way
                under_way = True
                if bar.due:
                    detail = f"generation {world.generation:,}, population {world.population:,}"
                    bar.update(world.generation - first, detail)
                return not interruption

            try:
                record(world, [], skipped, proceed=proceed)
                record(world, destinations.recordings, count, every=stride, look=look, fps=fps, proceed=proceed)
            except KeyboardInterrupt:
                pass  # a second Ctrl-C has cut a long wait short; the world is whole, so it is still saved
            except PondlifeError as error:
                if not under_way:  # the recording was refused, so leave every file as it is
                    raise
                failures.append(f"Stopped at generation {world.generation:,}. {error}")
        seconds = perf_counter() - started
        failures += destinations.save()
    if interruption:
        note(f"Interrupted after {world.generation - first:,} of {counted(skipped + count, 'step')}.")
    try:
        with destinations.reporting():
            if as_json:
                print_json({"automaton": world.automaton.name, **world.stats(), "digest": world.digest()})
            else:
                say("\n".join([*_summary(world, world.generation - first, seconds), *destinations.report()]))
    except PondlifeError as error:
        failures.append(str(error))
    if failures:
        raise PondlifeError("\n".join(failures))
    interruption.exit_if_stopped()


def _opens_anew(world: "World", assignments: list[str] | None) -> bool:
    """Whether `--set` throws away the source's opening and history."""
    from pondlife.core.keywords import OPENING_KEYWORDS, read_keywords

    settings = {name: value for name, value in read_assignments(assignments).items() if name != "automaton"}
    return not read_keywords(world.automaton, settings).keys().isdisjoint(OPENING_KEYWORDS)


def _summary(world: "World", steps: int, seconds: float) -> list[str]:
    rule = [str(world.automaton.shown(world.parameters)["rule"])] if "rule" in world.parameters else []
    title = " ".join(world.recipe.title.split())[:80]
    lines = [", ".join([world.automaton.title + (f" ({title})" if title else ""), *rule, str(world.space)])]
    if steps:
        lines.append(f"Took {counted(steps, 'step')} in {seconds:,.2f} s.")
    stats = world.stats()
    figures = f"Generation {stats.pop('generation'):,}: population {stats.pop('population'):,}"
    if not world.space.finite and (bounds := world.bounds):
        figures += f", in a box of {times(bounds.size)} at {bounds.start}"
    events = {event.name: stats.pop(event.name) for event in world.automaton.events}
    lines.append(figures + (f" ({_listed(stats)})." if stats else "."))
    return [*lines, f"Last step: {_listed(events)}."] if any(events.values()) else lines


def _listed(figures: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:,}" for name, value in figures.items())
