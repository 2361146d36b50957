"""Results that are kept for as long as the thing that they describe."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from weakref import WeakKeyDictionary

KEPT = 48  # results for each owner: enough for every size of terminal in a class


def remembered[Function: Callable[..., Any]](function: Function) -> Function:
    """Cache a function's results for as long as its first argument lives.

    A result must not refer to that argument, or neither would ever be freed.
    """
    caches: WeakKeyDictionary[object, dict[object, object]] = WeakKeyDictionary()

    @wraps(function)
    def recall(owner: object, *key: object) -> object:
        cache = caches.setdefault(owner, {})
        if key not in cache:
            if len(cache) >= KEPT:
                del cache[next(iter(cache))]
            cache[key] = function(owner, *key)
        return cache[key]

    return cast(Function, recall)
