"""Keeps jsii from changing plain dicts on their way to JavaScript.

jsii silently drops a key whose value is None, and a key that a struct does not have, such as one in snake case.
"""

import copy
import difflib
import functools
import importlib
import importlib.resources
import json
import types

import jsii

ANY = {"primitive": "any"}
LARGEST_EXACT_NUMBER = 2**53


def converting_jsii(null_token):
    """The jsii module, with calls that convert their arguments. `null_token()` stands for None in a dict."""
    converter = Converter(null_token)

    def create(cls, instance, args):
        return jsii.create(cls, instance, [converter.convert(arg, [], "") for arg in args])

    def invoke(instance, method, args):
        return jsii.invoke(instance, method, converter.arguments(type(instance), method, args))

    def sinvoke(cls, method, args):
        return jsii.sinvoke(cls, method, converter.arguments(cls, method, args))

    return types.SimpleNamespace(**{**vars(jsii), "create": create, "invoke": invoke, "sinvoke": sinvoke})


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


def structs_among(allowed):
    package = importlib.import_module(__package__)
    classes = [getattr(package, each["fqn"].split(".")[-1]) for each in allowed if each.get("fqn") in signatures()]
    return [cls for cls in classes if is_our_struct(cls)]


def python_names(struct):
    """Each field's name in Python, by that name and by the one in TypeScript."""
    return {spelling: name for name, other in struct.__jsii_name_mapping__.items() for spelling in (name, other)}


def struct_of(given, candidates, place):
    """The struct that has every key of the dict, and demands no other."""
    keys = [key for key, value in given.items() if value is not None]
    fitting = [struct for struct in candidates if all(key in python_names(struct) for key in keys)]
    for struct in fitting:
        fields = {python_names(struct)[key]: given[key] for key in keys}
        required = [name for name, other in struct.__jsii_name_mapping__.items() if members_of(struct)[other]["required"]]
        if struct is fitting[-1] or all(name in fields for name in required):
            return struct(**fields)

    known = sorted({name for struct in candidates for name in struct.__jsii_name_mapping__})
    for key in keys:
        if not any(key in python_names(struct) for struct in candidates):
            close = difflib.get_close_matches(str(key), known, n=1)
            fix = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
            raise TypeError(f"{place} has the unknown key {key!r}. {fix}")
    names = ", ".join(struct.__name__ for struct in candidates)
    raise TypeError(f"{place} has keys that exclude each other. Give those of one of {names}.")


class Converter:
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
        if isinstance(value, dict):
            return self.convert_dict(value, allowed, place)
        if isinstance(value, int) and abs(value) > LARGEST_EXACT_NUMBER:
            raise ValueError(f"{place} is too large a number for JavaScript, which would round it. Give it as text.")
        if is_our_struct(type(value)):
            return self.convert_struct(value, place)
        return value

    def convert_dict(self, given, allowed, place):
        candidates = structs_among(allowed)
        if candidates:
            return self.convert_struct(struct_of(given, candidates, place), place)
        elements = elements_of("map", allowed)
        return {
            key: self.null_token() if item is None and ANY in elements else self.convert(item, elements, f"{place}[{key!r}]")
            for key, item in given.items()
        }

    def convert_struct(self, struct, place):
        converted = copy.copy(struct)
        converted._values = {}
        for name, value in struct._values.items():
            declared = members_of(type(struct))[struct.__jsii_name_mapping__[name]]["type"]
            converted._values[name] = self.convert(value, alternatives(declared), f"{place}.{name}".lstrip("."))
        return converted
