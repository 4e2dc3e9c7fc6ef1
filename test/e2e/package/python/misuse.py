"""Prints, as JSON, how each mistake ends: the error, or null if the stack is synthesized."""

import copy
import json
import pickle
import string
import types

from cdktf import App, TerraformOutput, TerraformStack
from cdktf_cdktf_provider_kubernetes.provider import KubernetesProvider
from cdktf_secrets import SecretFields, SecretValue
from cdktf_secrets.kubernetes import ImagePullSecret, KubernetesSecret

secret = SecretValue.variable("key", revision=1)
fields = SecretFields.from_json(secret)


def deliver(stack, value):
    KubernetesSecret(stack, "secret", name="secret", data={"key": value})


def pull(stack, **registry):
    ImagePullSecret(stack, "pull", name="pull", registries=[{"server": "ghcr.io", "username": "ci", **registry}])


FORMATTED = {
    "f-string": lambda stack: deliver(stack, f"postgres://app:{secret}@db"),
    "f-string with !r": lambda stack: deliver(stack, f"postgres://app:{secret!r}@db"),
    "f-string with a width": lambda stack: deliver(stack, f"{secret:>20}"),
    "str": lambda stack: deliver(stack, str(secret)),
    "%s": lambda stack: deliver(stack, "key=%s" % secret),
    "%r": lambda stack: deliver(stack, "key=%r" % secret),
    "format": lambda stack: deliver(stack, "key={}".format(secret)),
    "Template": lambda stack: deliver(stack, string.Template("key=$key").substitute(key=secret)),
    "str of a dict": lambda stack: deliver(stack, str({"key": secret})),
    "json.dumps with str": lambda stack: deliver(stack, json.dumps({"key": secret}, default=str)),
    "json.dumps with repr": lambda stack: deliver(stack, json.dumps({"key": secret}, default=repr)),
    "pickle": lambda stack: deliver(stack, pickle.dumps(secret, 0).decode()),
    "repr in concat": lambda stack: deliver(stack, SecretValue.concat(secret, repr(secret))),
    "repr in a document": lambda stack: deliver(stack, SecretValue.yaml({"key": repr(secret)})),
    "repr in another construct": lambda stack: TerraformOutput(stack, "key", value=f"{[secret]}"),
    "fields in an f-string": lambda stack: deliver(stack, f"{fields}"),
    "repr of fields": lambda stack: deliver(stack, repr(fields)),
}

OTHERS = {
    "a copy": lambda stack: deliver(stack, copy.deepcopy({"key": secret})["key"]),
    "None as a value": lambda stack: deliver(stack, None),
    "None in .env": lambda stack: deliver(stack, SecretValue.dotenv({"A": secret, "B": None})),
    "an unknown key": lambda stack: pull(stack, password=secret, emial="ci@example.com"),
    "a missing key": lambda stack: pull(stack),
    "keys that exclude each other": lambda _: SecretValue.aws_ssm("/key", {"version": 1, "revision": 1}),
    "an object that is no data": lambda _: SecretValue.json({"db": types.SimpleNamespace(password=secret)}),
    "a number that JavaScript rounds": lambda _: SecretValue.json({"id": 2**53 + 1}),
}


def outcome(mistake):
    app = App()
    stack = TerraformStack(app, "test")
    KubernetesProvider(stack, "kubernetes")
    try:
        mistake(stack)
        app.synth()
    except Exception as error:
        return str(error)
    return None


def outcomes(mistakes):
    return {name: outcome(mistake) for name, mistake in mistakes.items()}


print(json.dumps({"formatted": outcomes(FORMATTED), "others": outcomes(OTHERS)}))
