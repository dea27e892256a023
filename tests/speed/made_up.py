"""Sides and generators whose behaviour is known."""

import os

from scripts.speed.remote import THREAD_VARIABLES
from scripts.speed.timing import Side


def _signing(data, letter, megabytes=0):
    def run():
        with (data.folder / "log").open("a") as log:
            log.write(letter.upper() if data.warm_up else letter)
        print("Not a reply.")
        return b"x" * (megabytes * 10**6)

    return Side(run, lambda held: {"bytes": len(held)})


def small(data):
    return _signing(data, "s")


def large(data):
    return _signing(data, "l", megabytes=100)


def broken(data):
    raise ValueError("No good.\nMore detail.")


def dying():
    yield [os.environ[name] for name in THREAD_VARIABLES]
    os._exit(3)
