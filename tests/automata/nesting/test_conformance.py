import json

import pytest

from tests.automata.nesting.helpers import table, world


@pytest.mark.parametrize("name", ["pocket", "drift"])
def test_every_conformance_case(shared, name):
    cases = json.loads((shared / "nesting" / f"{name}-cases.json").read_text())
    assert len(cases) > 50
    for case in cases:
        cells = [[site == "O" for site in row] for row in case["opening"]]
        run = world(
            name, cells=cells, size=case["size"], topology=case["topology"], seed=case["seed"], **case["parameters"]
        )
        assert table(run, case["fields"]) == case["states"]["0"], case["name"]
        for step, counts in enumerate(case["counts"], 1):
            if changes := case.get("edits", {}).get(str(step)):
                run.update(**changes)
            run.step()
            assert [run.population, run.stats()["stored"]] == counts, (case["name"], step)
            if str(step) in case["states"]:
                assert table(run, case["fields"]) == case["states"][str(step)], (case["name"], step)
