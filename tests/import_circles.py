"""A contract for `lint-imports`: no module leads back to itself, counting imports inside functions and for types.

Its own `acyclic_siblings` judges whole folders, and so also refuses two whose modules form no circle.
"""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, output


class NoCircles(Contract):
    def check(self, graph, verbose):
        imports = {module: graph.find_modules_directly_imported_by(module) for module in sorted(graph.modules)}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error("\n  imports ".join(check.metadata["circle"]))
