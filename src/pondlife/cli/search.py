"""`pondlife search`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.catalog import print_objects
from pondlife.cli.interrupts import Interruption, deferring_interrupts
from pondlife.cli.options import AsJson, Catalogue
from pondlife.cli.output import note, print_heading, print_json, print_table, say
from pondlife.cli.progress import ProgressBar
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.discovery.catalogue.entries import Report
    from pondlife.discovery.runner.search import Progress, Search

_FINDS_PER_REPORT = 3
_OBJECTS_SHOWN = 20


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def search(
    context: typer.Context,
    plan: Annotated[str, _option("NAME", "funnel (the default) filters rules in two stages; deep hunts.")] = "funnel",
    birth: Annotated[str | None, _option("COUNTS", "Try every rule with births among these. Default: 5-9.")] = None,
    survival: Annotated[str | None, _option("COUNTS", "And with survivals among these. Default: 4-10.")] = None,
    rule: Annotated[list[str] | None, _option("RULE", "Try this rule instead. May be repeated.")] = None,
    density: Annotated[list[str] | None, _option("D", "Of stage 1. May be repeated. Default: 3%,6%,12%,24%.")] = None,
    soups: Annotated[str | None, _option("N", "Run a single stage, of N soups per rule and density.")] = None,
    minutes: Annotated[str | None, _option("M", "Work this much longer. Default for deep: 1.")] = None,
    seed: Annotated[str | None, _option("N", "Default: 0.")] = None,
    db: Catalogue = None,
    workers: Annotated[str | None, _option("N", "Threads. Default: one per core.")] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "Run on this Dask scheduler's workers.")] = None,
    device: Annotated[str, _option("NAME", "cpu (the default) or cuda.")] = "cpu",
    cube: Annotated[str | None, _option("N", "The side of a trial's cube. Default: 200.")] = None,
    soup_size: Annotated[str | None, _option("N", "The side of its soup. Default: half the cube's.")] = None,
    margin: Annotated[str | None, _option("N", "How near the cube's faces is the border. Default: 10.")] = None,
    interval: Annotated[str | None, _option("N", "Generations between judgements. Default: 60.")] = None,
    generations: Annotated[str | None, _option("N", "When a trial is unsettled. Default: 1200.")] = None,
    max_population: Annotated[str | None, _option("N", "More live cells are chaos. Default: 100,000.")] = None,
    max_changes: Annotated[str | None, _option("N", "More changed cells are chaos. Default: 50,000.")] = None,
    repeats: Annotated[str | None, _option("N", "Soups per density in stage 2. Default: 2.")] = None,
    shortcut: Annotated[bool, typer.Option(help="Call chaos as soon as it is all but certain.")] = True,
    as_json: AsJson = False,
) -> None:
    """Search 3D Life for gliders. Stop at any time; the same command resumes."""
    from pondlife.discovery.runner.search import Search

    options = {
        name: value for name, value in context.params.items() if name != "as_json" and value not in (None, (), [])
    }
    job = Search(**options)
    with deferring_interrupts() as interruption:
        _run(job, interruption)
        report = job.catalogue.report(job.plan)
        if as_json:
            print_json(report.to_dict() | {"finished": job.finished, "catalogue": str(job.catalogue.path)})
        else:
            _print_report(report)
            say(f"\nThe catalogue is {job.catalogue.path}. See it with: pondlife catalog{f' --db {db}' if db else ''}")
        if not job.finished:
            note("Stopped, with all results so far saved. The same command resumes.")
        interruption.exit_if_stopped()


def _run(job: "Search", interruption: Interruption) -> None:
    note(f"A {job.plan}.")
    with ProgressBar("Searching", 1000) as bar:

        def show(progress: "Progress") -> None:
            if interruption:
                job.stop()
            lightest = sorted(progress.new_gliders, key=lambda glider: glider.population)
            for glider in lightest[:_FINDS_PER_REPORT]:
                note(f"Found {glider.code}: {glider.population} cells, {glider.speed}, in {glider.rule}")
            if len(lightest) > _FINDS_PER_REPORT:
                note(f"  and {len(lightest) - _FINDS_PER_REPORT:,} more")
            stage = f"stage {progress.stage} of {job.plan.stages}, " * (job.plan.stages > 1)
            bar.update(
                1000 * progress.fraction,
                f"{stage}{counted(progress.trials, 'soup')}, {counted(progress.gliders, 'glider')}",
            )

        job.run(show)


def _print_report(report: "Report") -> None:
    stages = report.stages
    rows = [
        ("trials", *(stage.trials for stage in stages)),
        *((verdict, *(stage.verdicts[verdict] for stage in stages)) for verdict in stages[0].verdicts),
        ("generations", *(stage.generations for stage in stages)),
        ("seconds", *(round(stage.seconds, 1) for stage in stages)),
    ]
    print_table(["", *(f"stage {number + 1}" for number in range(len(stages)))], rows)
    if (stage := report.stages[0]).mean_population is not None:
        say(f"Mean final population {stage.mean_population:,.1f}, deviation {stage.population_deviation:,.1f}.")
    gliders = sorted((entry for entry in report.objects if entry.kind == "glider"), key=lambda entry: entry.population)
    others = [entry for entry in report.objects if entry.kind != "glider"]
    for noun, entries, first in (("glider", gliders, "lightest"), ("other object", others, "commonest")):
        if entries or noun == "glider":
            say()
            print_heading(counted(len(entries), noun) + f", the {first} shown" * (len(entries) > _OBJECTS_SHOWN))
            print_objects(entries[:_OBJECTS_SHOWN])
