"""The one error that is meant for users' eyes."""


class InputError(ValueError):
    """A file, a setting or an argument cannot be used. The message names the cause and the way out."""
