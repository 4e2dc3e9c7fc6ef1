"""Keeps Python from turning a secret into text such as `<SecretValue object at 0x...>`, which would be deployed."""


def refuse_formatting(cls, as_token):
    """For a class whose `to_string` throws, and which fails synth as a token."""

    def refuse(self, *_):
        return self.to_string()

    def represent(self):
        # Debuggers and test runners need a repr. The token in it fails the synth of any stack that it gets into.
        return f"{cls.__name__}({self.description}, {as_token(self)})"

    def unchanged(self, *_):
        return self

    # PyYAML writes what __reduce_ex__ gives. Copying would call it too, and these objects never change.
    cls.__str__ = cls.__format__ = cls.__reduce_ex__ = refuse
    cls.__copy__ = cls.__deepcopy__ = unchanged
    cls.__repr__ = represent
