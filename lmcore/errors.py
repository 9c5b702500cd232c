"""The error and the warning that are meant for users' eyes."""


class InputError(ValueError):
    """A file, a setting or an argument cannot be used. The message names the cause and the way out."""


class ModelWarning(UserWarning):
    """A result stands, but rests on something that the user should know."""
