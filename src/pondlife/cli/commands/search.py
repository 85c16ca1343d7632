"""`pondlife search`."""

import math
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.commands.catalog import print_objects
from pondlife.cli.interrupts import Interruption, deferring_interrupts
from pondlife.cli.options import AsJson, Catalogue
from pondlife.cli.output import note, print_heading, print_json, print_table, say
from pondlife.cli.progress import ProgressBar
from pondlife.discovery.strategies.declaration import Option
from pondlife.discovery.strategies.registry import DEFAULT_STRATEGY, STRATEGIES, all_options
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.discovery.catalogue.entries import Entry, Report
    from pondlife.discovery.objects.identity import Identity
    from pondlife.discovery.runner.search import Progress, Search
    from pondlife.discovery.strategies.plan import Conclusion

Command = Callable[..., None]

_FINDS_PER_REPORT = 3
_OBJECTS_SHOWN = 20
_RULES_IN_FULL = 8  # a survey of more gets one line for each
_PLANS = " ".join(f"{name}: {it.summary}" for name, it in STRATEGIES.items())
_PLANS += f" Default: {DEFAULT_STRATEGY}, or else the one that takes the options given."
_DEFAULT_MINUTES = " ".join(f"Default for {name}: {it.minutes:g}." for name, it in STRATEGIES.items() if it.minutes)


def typed_option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar or None, help=text, show_default=False)


def _parameter(option: Option) -> Parameter:
    kind = list[str] if option.repeatable else str if option.metavar else bool
    annotation = Annotated[kind | None, typed_option(option.metavar, option.help)]  # type: ignore[valid-type]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def with_options(options: Iterable[Option]) -> Callable[[Command], Command]:
    """Show Typer strategies' options, before a command's own keywords, in place of `**options`."""

    def declare(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        first = [each for each in own if each.kind != Parameter.KEYWORD_ONLY]
        command.__signature__ = Signature([*first, *map(_parameter, options), *own[len(first) :]])  # type: ignore[attr-defined]
        return command

    return declare


Workers = Annotated[str | None, typed_option("N", "Threads. Default: one per core.")]
Scheduler = Annotated[str | None, typed_option("ADDRESS", "Run on this Dask scheduler's workers.")]


@with_options(all_options().values())
def search(
    plan: Annotated[str | None, typed_option("NAME", _PLANS)] = None,
    *,
    minutes: Annotated[str | None, typed_option("M", f"Stop after this much work. {_DEFAULT_MINUTES}")] = None,
    db: Catalogue = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    device: Annotated[str, typed_option("NAME", "cpu (the default) or cuda.")] = "cpu",
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Search 3D Life for gliders and guns, or any automaton's soups. Stop at any time; the same command resumes."""
    from pondlife.discovery.runner.search import Search

    given: dict[str, Any] = {name: value for name, value in options.items() if value not in ((), [])}
    job = Search(plan, minutes=minutes, db=db, workers=workers, scheduler=scheduler, device=device, **given)
    with deferring_interrupts() as interruption:
        run_job(job, interruption)
        report = job.catalogue.report(job.plan)
        if as_json:
            print_json(report.to_dict() | {"finished": job.finished, "catalogue": str(job.catalogue.path)})
        else:
            _print_report(report)
            say(f"\nThe catalogue is {job.catalogue.path}. See it with: pondlife catalog{f' --db {db}' if db else ''}")
        if not job.finished:
            note("Stopped, with all results so far saved. The same command resumes.")
        interruption.exit_if_stopped()


def run_job(job: "Search", interruption: Interruption) -> None:
    from pondlife.discovery.catalogue.exports.wording import laws

    note(f"A {job.plan}.")
    if (stored := job.stored_progress()) and stored.seconds_left and stored.seconds_left < job.seconds:
        note(f"It was stopped with {counted(math.ceil(stored.seconds_left), 'second')} left, and goes on for those.")
    with ProgressBar("Searching", 1000) as bar:

        def show(progress: "Progress") -> None:
            if interruption:
                job.stop()
            lightest = sorted(progress.new_objects, key=lambda found: found.population)
            for found in lightest[:_FINDS_PER_REPORT]:
                note(f"Found {found.code}: {counted(found.population, 'cell')}, {_doings(found)}, in {laws(found)}")
            if len(lightest) > _FINDS_PER_REPORT:
                note(f"  and {len(lightest) - _FINDS_PER_REPORT:,} more")
            stage = f"stage {progress.stage} of {job.plan.stages}, " * (job.plan.stages > 1)
            counts = [counted(progress.kinds[kind], kind) for kind in job.plan.sought]
            bar.update(
                1000 * progress.fraction,
                ", ".join([stage + counted(progress.trials, job.plan.strategy.trial), *counts]),
            )

        job.run(show)


def _doings(found: "Identity") -> str:
    fired = ", ".join(dict.fromkeys(each.speed for each in found.emits if each.speed))
    return (found.speed or f"period {found.period}") + f", firing {fired}" * bool(fired)


def _print_report(report: "Report") -> None:
    """Trials of different rules have no common mean, so a survey is told rule by rule."""
    if report.conclusion:
        print_conclusion(report.conclusion)
    elif len(report.rules) > _RULES_IN_FULL:
        _print_rule_table(report)
    elif len(report.rules) > 1:
        for number, (rule, part) in enumerate(report.rules.items()):
            print_heading("\n" * (number > 0) + f"In {rule}")
            _print_results(part)
    else:
        _print_results(report)


def print_conclusion(conclusion: "Conclusion") -> None:
    say(f"{conclusion.answer}: {conclusion.sentence}")
    for description, _ in conclusion.examples:
        say(f"  {description}")


def _print_rule_table(report: "Report") -> None:
    met = [verdict for verdict, trials in report.stages[0].verdicts.items() if trials]
    rows = [
        (rule, *(stage.verdicts[verdict] for verdict in met), round(stage.mean_population or 0), _count_gliders(part))
        for rule, part in report.rules.items()
        for stage in part.stages
    ]
    print_table(["rule", *met, "cells", "gliders"], rows)
    say("Cells are the mean at the verdict. See a rule's objects with: pondlife catalog --order sightings --rule RULE")


def _count_gliders(report: "Report") -> int:
    return sum(entry.kind == "glider" for entry in report.objects)


def _print_results(report: "Report") -> None:
    stages = report.stages
    rows: list[tuple[object, ...]] = [
        ("trials", *(stage.trials for stage in stages)),
        *((verdict, *(stage.verdicts[verdict] for stage in stages)) for verdict in stages[0].verdicts),
        ("generations", *(stage.generations for stage in stages)),
    ]
    if seconds := [round(stage.seconds, 1) for stage in stages if stage.seconds is not None]:
        rows.append(("seconds", *seconds))
    print_table(["", *(f"stage {number + 1}" for number in range(len(stages)))], rows)
    if (stage := report.stages[0]).mean_population is not None:
        say(f"Mean final population {stage.mean_population:,.1f}, deviation {stage.population_deviation:,.1f}.")
    lightest = sorted(report.objects, key=lambda entry: entry.population)
    for kind in report.plan.sought:
        _print_kind(kind, [entry for entry in lightest if entry.kind == kind], "lightest")
    if others := [entry for entry in report.objects if entry.kind not in report.plan.sought]:
        _print_kind("other object", others, "commonest")


def _print_kind(noun: str, entries: list["Entry"], first: str) -> None:
    say()
    print_heading(counted(len(entries), noun) + f", the {first} shown" * (len(entries) > _OBJECTS_SHOWN))
    print_objects(entries[:_OBJECTS_SHOWN])
