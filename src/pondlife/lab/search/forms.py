"""The Search screen's form for each strategy, and what a filled one asks of a search."""

from pondlife.discovery.strategies.declaration import Strategy
from pondlife.discovery.strategies.registry import STRATEGIES, find_strategy
from pondlife.lab.search.messages import FormField, PlanForm, PlanForms, SearchOptions
from pondlife.system.errors import unknown

_MINUTES = FormField(name="minutes", label="Minutes", example="5")


def plan_forms() -> PlanForms:
    return PlanForms(plans=[*map(_form, STRATEGIES.values())])


def _form(it: Strategy) -> PlanForm:
    words = {"name": it.name, "title": it.title, "summary": it.summary, "lack": str(it.lack() or "")}
    return PlanForm(fields=_fields(it), mapped=bool(it.verdicts), **words)


def _fields(strategy: Strategy) -> list[FormField]:
    fields = [
        FormField(
            name=it.name,
            label=it.label,
            example=it.example,
            choices=list(it.choices() if callable(it.choices) else it.choices),
            prefilled=it.prefilled,
        )
        for it in strategy.options
        if it.label
    ]
    return [*fields, _MINUTES] if strategy.minutes else fields


def read_form(typed: SearchOptions) -> SearchOptions:
    """The plan's name and the fields that are filled. A page can ask for nothing that its form does not offer."""
    given = {name: text.strip() for name, text in typed.items() if text.strip()}
    strategy = find_strategy(given.pop("plan", next(iter(STRATEGIES))))
    offered = [field.name for field in _fields(strategy)]
    for name in given.keys() - set(offered):
        raise unknown(f"{strategy.name} option", name, offered)
    return {"plan": strategy.name, **given}


def search_keywords(options: SearchOptions) -> SearchOptions:
    return {"minutes": _MINUTES.example} | options if find_strategy(options["plan"]).minutes else options
