class InvalidBank(ValueError):
    """The file as a whole cannot be read."""


class BrokenXml(InvalidBank):
    """XML that is not well formed, which in an archive spoils only its own file."""


class Unsupported(ValueError):
    """One question cannot be carried over. The message is the reason given in the report."""
