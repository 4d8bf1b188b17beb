"""Every sentence that the checker, the site and JupyterLab's extension show, as data.

Code names a sentence with a `Message`: a key in messages.pot, and values for its fields. It becomes words
only where it is shown, for one `Audience` and in one language.

>>> message = Message("declare.reserved", name="exp")
>>> message.words()
'exp is part of the statement language; choose another name'
"""

from .catalogue import TRANSLATION, catalogue, use_catalogue
from .messages import (
    Audience,
    Listing,
    Message,
    with_and,
    with_commas,
    with_commas_and,
    with_semicolons,
    with_spaces,
)
from .text import Text, concatenate, formula

__all__ = [
    "TRANSLATION",
    "Audience",
    "Listing",
    "Message",
    "Text",
    "catalogue",
    "concatenate",
    "formula",
    "use_catalogue",
    "with_and",
    "with_commas",
    "with_commas_and",
    "with_semicolons",
    "with_spaces",
]
