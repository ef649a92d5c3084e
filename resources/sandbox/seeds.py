"""Random draws in a user's file, which differ from seed to seed and from nothing else."""

import random
import sys
from typing import Any

_seed_random = random.Random.seed


def give_entropy(seed: int | str) -> None:
    """The sandbox has none, so `Random()` and NumPy's `default_rng()` get theirs from the seed."""
    entropy = random.Random(seed)

    def seed_random(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_random(self, entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_random
    sys.modules["random"].__dict__["_urandom"] = entropy.randbytes


def seed_modules(seed: int | str) -> None:
    """Seeds the functions of `random` and of `np.random`."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed if isinstance(seed, int) else list(seed.encode()))
