"""The atlas: a catalogue of our own best finds, which ships with Pondlife and is only ever read."""

from functools import cache

from pondlife.discovery.catalogue.storage.database import ATLAS_PATH, transaction
from pondlife.discovery.objects.names import published


@cache
def atlas_codes() -> frozenset[str]:
    with transaction(ATLAS_PATH) as database:
        return frozenset(row[0] for row in database.execute("SELECT code FROM objects"))


def is_new(code: str, rule: str, rule_min: str) -> bool:
    return code not in atlas_codes() and published(code, rule, rule_min) is None
