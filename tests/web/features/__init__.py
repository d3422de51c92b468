"""What each feature adds to the tests that walk the whole site. A module here may have:

- `WHO`: pairs of who may use some routes, and those routes' names.
- `furnish(furnished)`: makes one of each thing, and puts its keys in `usual` or `special`.
- `mark(marked)`: types markup into every field, for `test_escaping.py`.
- `MARKERS`: pairs of a secret word, and the roles that may ever see it.
- `plant(table)`: stores those words. `plant_unseen(table)` leaves no trace for player2.
- `addresses(table)`: every address of its things that exist, whoever may read them.
"""

import pkgutil
from importlib import import_module


def _each(name):
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return [getattr(module, name) for module in modules if hasattr(module, name)]


def gathered(name):
    return [pair for pairs in _each(name) for pair in pairs]


def run(name, subject):
    for step in _each(name):
        step(subject)


def addresses(table):
    return [address for listing in _each("addresses") for address in listing(table)]
