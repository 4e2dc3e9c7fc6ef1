"""Keeps jsii from changing plain dicts on their way to JavaScript.

jsii silently drops a key whose value is None, and a key that a struct does not have, such as one in snake case. It
takes an object that it does not know for an empty dict.
"""

import copy
import difflib
import functools
import importlib
import importlib.resources
import json
from collections.abc import Mapping

import jsii

ANY = {"primitive": "any"}
LARGEST_EXACT_NUMBER = 2**53


@functools.cache
def signatures():
    """From the assembly: for each type by its jsii name, the parameters of its methods, or its fields."""
    return json.loads(importlib.resources.files(__package__).joinpath("_signatures.json").read_text("utf-8"))


@functools.cache
def members_of(cls):
    names = (vars(base).get("__jsii_type__") for base in reversed(cls.__mro__))
    return {name: member for fqn in names for name, member in signatures().get(fqn, {}).items()}


def alternatives(declared):
    return declared["union"]["types"] if "union" in declared else [declared]


def elements_of(kind, allowed):
    """What the members of a map or an array may be."""
    if ANY in allowed:
        return [ANY]
    collections = [each["collection"] for each in allowed if each.get("collection", {}).get("kind") == kind]
    return [element for collection in collections for element in alternatives(collection["elementtype"])]


def is_our_struct(cls):
    return hasattr(cls, "__jsii_name_mapping__") and cls.__jsii_type__ in signatures()


def is_carried(value):
    is_plain = value is None or isinstance(value, (str, int, float))
    return is_plain or any(hasattr(value, mark) for mark in ("__jsii_ref__", "__jsii_type__", "__jsii_ifaces__"))


def classes_among(allowed):
    package = importlib.import_module(__package__)
    return [getattr(package, each["fqn"].split(".")[-1]) for each in allowed if each.get("fqn") in signatures()]


def is_shape(cls):
    """Whether it is an interface without methods, which any object with its fields satisfies in TypeScript."""
    return getattr(cls, "_is_protocol", False) and all(isinstance(each, dict) for each in members_of(cls).values())


def implementation_of(shape, given, place):
    fields = members_of(shape)
    # One of our results may have more fields.
    unknown = [] if is_our_struct(type(given)) else [key for key in given if key not in fields]
    if unknown:
        raise TypeError(f"{place} has the unknown key {unknown[0]!r}. The keys are {', '.join(fields)}.")
    properties = {name: property(lambda _, name=name: given.get(name)) for name in fields}
    return jsii.implements(shape)(type(shape.__name__, (), properties))()


def python_names(struct):
    """Each field's name in Python, by that name and by the one in TypeScript."""
    return {spelling: name for name, other in struct.__jsii_name_mapping__.items() for spelling in (name, other)}


def struct_of(given, candidates, place):
    """The struct that has every key of the dict, and demands no other."""
    keys = [key for key, value in given.items() if value is not None]
    fitting = [struct for struct in candidates if all(key in python_names(struct) for key in keys)]
    needs = []
    for struct in fitting:
        fields = {python_names(struct)[key]: given[key] for key in keys}
        absent = [(name, other) for name, other in struct.__jsii_name_mapping__.items() if name not in fields]
        missing = [name for name, other in absent if members_of(struct)[other]["required"]]
        if not missing:
            return struct(**fields)
        needs.append(" and ".join(missing))
    if needs:
        raise TypeError(f"{place} needs the key {', or '.join(needs)}.")

    known = sorted({name for struct in candidates for name in struct.__jsii_name_mapping__})
    for key in keys:
        if not any(key in python_names(struct) for struct in candidates):
            close = difflib.get_close_matches(str(key), known, n=1)
            fix = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
            raise TypeError(f"{place} has the unknown key {key!r}. {fix}")
    names = ", ".join(struct.__name__ for struct in candidates)
    raise TypeError(f"{place} has keys that exclude each other. Give those of one of {names}.")


class Converter:
    """`null_token()` stands for None in a dict."""

    def __init__(self, null_token):
        self.null_token = null_token

    def arguments(self, cls, method, args):
        parameters = members_of(cls)[method]
        # The last parameter may be variadic.
        declared = [parameters[min(position, len(parameters) - 1)] for position in range(len(args))]
        return [self.convert(arg, alternatives(each["type"]), each["name"]) for arg, each in zip(args, declared)]

    def convert(self, value, allowed, place):
        """`value` in the form that jsii carries whole. `allowed` lists the types that it may have."""
        if isinstance(value, (list, tuple)):
            elements = elements_of("array", allowed)
            return [self.convert(item, elements, f"{place}[{position}]") for position, item in enumerate(value)]
        if isinstance(value, Mapping):
            return self.convert_dict(value, allowed, place)
        if isinstance(value, int) and abs(value) > LARGEST_EXACT_NUMBER:
            raise ValueError(f"{place} is too large a number for JavaScript, which would round it. Give it as text.")
        if is_our_struct(type(value)):
            return self.convert_struct(value, place)
        if ANY in allowed and not is_carried(value):
            fix = "Give text, a number, a boolean, None, a list, a dict or a SecretValue."
            raise TypeError(f"{place} is a {type(value).__name__}. {fix}")
        return value

    def convert_dict(self, given, allowed, place):
        classes = classes_among(allowed)
        for shape in filter(is_shape, classes):
            return implementation_of(shape, given, place)
        candidates = [cls for cls in classes if is_our_struct(cls)]
        if candidates:
            return self.convert_struct(struct_of(given, candidates, place), place)
        elements = elements_of("map", allowed)
        return {key: self.convert_entry(item, elements, f"{place}[{key!r}]") for key, item in given.items()}

    def convert_entry(self, value, allowed, place):
        if value is None and ANY in allowed:
            return self.null_token()
        if value is None and allowed:
            raise TypeError(f"{place} is None. Give it a value, or leave the key out.")
        return self.convert(value, allowed, place)

    def convert_struct(self, struct, place):
        converted = copy.copy(struct)
        converted._values = {}
        for name, value in struct._values.items():
            declared = members_of(type(struct))[struct.__jsii_name_mapping__[name]]["type"]
            converted._values[name] = self.convert(value, alternatives(declared), f"{place}.{name}".lstrip("."))
        return converted
