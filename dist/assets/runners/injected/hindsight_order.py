"""Written by Hindsight. Runs the test files in the ranked order, and after them any that were not ranked."""

import json
import os

import pytest

SELECTION = json.loads("{}")
ROOT = SELECTION["root"]
PLACES = {path: place for place, path in enumerate(SELECTION["tests"])}
LEFT_OUT = set(SELECTION["leftOut"])
TAKES_UNRANKED = SELECTION["takesUnranked"]


def id_of(file):
    path = str(file).replace(os.sep, "/")
    if path.startswith(ROOT):
        return path[len(ROOT):]
    # A container may have the project in another folder.
    parts = path.split("/")
    endings = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((ending for ending in endings if ending in PLACES or ending in LEFT_OUT), path)


def file_of(node):
    return id_of(getattr(node, "path", None) or node.fspath)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    wanted, unwanted = [], []
    for item in items:
        name = file_of(item)
        is_wanted = name in PLACES or (TAKES_UNRANKED and name not in LEFT_OUT)
        (wanted if is_wanted else unwanted).append(item)
    if unwanted:
        config.hook.pytest_deselected(items=unwanted)
    if not SELECTION.get("keepsOrder"):
        wanted.sort(key=lambda item: PLACES.get(file_of(item), len(PLACES)))
    items[:] = wanted
