"""Nothing is downloaded here. The functions that would do so are placeholders."""

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)


def is_url(path: str) -> bool:
    """Whether it is a web address."""
    return path.startswith(("http://", "https://"))
