from mathlib.locale import Audience
from mathlib.notes.files.checking import check_document
from mathlib.notes.files.documents import from_text


def findings(text, **options):
    return list(check_document(from_text(text, **options)))


def statuses(text, **options):
    return [finding.status for finding in findings(text, **options)]


def detail(text):
    """What is said of the last relation."""
    return findings(text)[-1].detail.words(Audience.FILE)
