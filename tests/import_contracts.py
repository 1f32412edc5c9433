"""A kind of contract for import-linter, whose own kinds can forbid only the packages that they are told of."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class OnlyNumpy(Contract):
    """Directly or not, `source_modules` import nothing from outside but numpy and Python's own library."""

    source_modules = fields.ListField(subfield=fields.StringField())  # packages count with all that is in them
    except_modules = fields.ListField(subfield=fields.StringField())
    forbidden_modules = fields.ListField(subfield=fields.StringField())  # of the project's own
    allowed_imports = fields.ListField(subfield=fields.StringField())  # each is "importer -> imported"

    def check(self, graph, verbose):
        for allowed in self.allowed_imports:
            importer, imported = allowed.split(" -> ")
            graph.remove_import(importer=importer, imported=imported)
        sources = _within(self.source_modules, graph) - _within(self.except_modules, graph)
        outside = graph.modules - _within(self.session_options["root_packages"], graph)
        third_party = outside - sys.stdlib_module_names - {"numpy"}
        forbidden = third_party | _within(self.forbidden_modules, graph)

        chains = []
        for source in sorted(sources):
            reached = graph.find_upstream_modules(source) & forbidden
            if reached:
                chains.append(min((graph.find_shortest_chain(source, module) for module in sorted(reached)), key=len))
        return ContractCheck(kept=not chains, metadata={"chains": chains})

    def render_broken_contract(self, check):
        for chain in check.metadata["chains"]:
            output.print_error(" -> ".join(chain))


def _within(names, graph):
    return {module for name in names for module in (name, *graph.find_descendants(name))}
