"""`pondlife solve`."""

from typing import Annotated, Any

from pondlife.cli.commands.search import Scheduler, Workers, print_conclusion, run_job, typed_option, with_options
from pondlife.cli.interrupts import deferring_interrupts
from pondlife.cli.options import AsJson, Catalogue
from pondlife.cli.output import note, print_json, say
from pondlife.discovery.strategies.solving import SOLVING

_MINUTES = f"Answer unknown after this much work. Default: {SOLVING.minutes:g}."


@with_options(SOLVING.options)
def solve(
    *,
    minutes: Annotated[str | None, typed_option("M", _MINUTES)] = None,
    db: Catalogue = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Find a glider, oscillator or still life within a box, or prove that there is none."""
    from pondlife.api.solving import solving_job

    given = {name: value for name, value in options.items() if value not in ((), [])}
    job = solving_job(given | {"minutes": minutes, "db": db, "workers": workers, "scheduler": scheduler})
    stored = bool((before := job.stored_progress()) and before.is_complete)
    with deferring_interrupts() as interruption:
        if stored:
            note(f"This was settled before, in {job.catalogue.path}.")
        else:
            run_job(job, interruption)
        conclusion = job.conclusion()
        assert conclusion
        if as_json:
            print_json(conclusion.to_dict() | {"stored": stored, "catalogue": str(job.catalogue.path)})
        else:
            print_conclusion(conclusion)
            for _, share in conclusion.examples[:1]:
                say(f"See {'it' if len(conclusion.examples) == 1 else 'the first'} with: pondlife lab {share}")
        interruption.exit_if_stopped()
