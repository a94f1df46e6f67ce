"""A member's name in each of the two common spellings, since one test serves every language."""

import re

# The first of each is the usual one.
SPECIAL_METHODS = {
    "toString": ("__str__", "__repr__"),
    "equals": ("__eq__",),
    "hashCode": ("__hash__",),
    "compareTo": ("__lt__",),
    "iterator": ("__iter__",),
}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def camel_name(name: str) -> str:
    for camel, specials in SPECIAL_METHODS.items():
        if name == specials[0]:
            return camel
    return re.sub(r"(?<=[^_])_([a-z0-9])", lambda letter: letter[1].upper(), name.lstrip("_"))


def snake_name(name: str) -> str:
    if name[:1].isupper():
        return name
    return SPECIAL_METHODS.get(camel_name(name), (_WORD_START.sub("_", name).lower(),))[0]
