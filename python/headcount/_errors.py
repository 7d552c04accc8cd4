"""The exceptions, whose messages are those of the command line."""


class Error(Exception):
    """Any failure of headcount's."""


class UsageError(Error, ValueError):
    """A mistyped expression, analysis, table or option."""


class InputError(Error, OSError):
    """An input that cannot be read, or that could not capture a field that is needed."""


class OutputError(Error, OSError):
    """An output that exists or cannot be written, or a temporary file that failed."""


class FetchError(Error, OSError):
    """A list of URLs that cannot be read, or URLs that gave no response."""


class AnalysisError(Error):
    """An analysis read a field that it did not declare, or is otherwise wrongly written."""


class Advice(UserWarning):
    """What the command says on standard error, such as that a header's name seems mistyped."""


# A traceback then names each as users import it.
for _class in (Error, *Error.__subclasses__(), Advice):
    _class.__module__ = "headcount"
