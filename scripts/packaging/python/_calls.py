"""Stands between the generated classes and jsii."""

import types

import jsii

from ._arguments import Converter
from ._results import with_dicts


def converting_jsii(null_token):
    """The jsii module, with calls that convert their arguments and results."""
    converter = Converter(null_token)

    def create(cls, instance, args):
        return jsii.create(cls, instance, [converter.convert(arg, [], "") for arg in args])

    def invoke(instance, method, args):
        return with_dicts(jsii.invoke(instance, method, converter.arguments(type(instance), method, args)))

    def sinvoke(cls, method, args):
        return with_dicts(jsii.sinvoke(cls, method, converter.arguments(cls, method, args)))

    def get(instance, name):
        return with_dicts(jsii.get(instance, name))

    return types.SimpleNamespace(**{**vars(jsii), "create": create, "invoke": invoke, "sinvoke": sinvoke, "get": get})
