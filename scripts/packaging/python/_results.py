"""Lets a provider's classes take what our methods give, such as an entry of a container's env.

In TypeScript the shape is enough. In Python they take only their own structs, or dicts with TypeScript's names.
"""

import functools

from ._arguments import is_our_struct


@functools.cache
def dict_class(struct):
    return type(struct.__name__, (struct, dict), {"__init__": dict.__init__, "__eq__": dict.__eq__, "__hash__": None})


def with_dicts(result):
    """`result`, in which each of our structs is a dict as well."""
    if isinstance(result, list):
        return [with_dicts(item) for item in result]
    if not is_our_struct(type(result)):
        return result
    values = {name: with_dicts(value) for name, value in result._values.items()}
    both = dict_class(type(result))({result.__jsii_name_mapping__[name]: value for name, value in values.items()})
    both._values = values
    return both
