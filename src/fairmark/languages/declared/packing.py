from fairmark.languages.capabilities.packing import Packing
from fairmark.languages.declared.config import Toolchains
from fairmark.model.assignment import Assignment


class _DeclaredPacking(Packing):
    def system_packages(self, assignment: Assignment) -> list[str]:
        return [package for each in assignment.extension(Toolchains).all for package in each.packages]


CAPABILITY = _DeclaredPacking()
