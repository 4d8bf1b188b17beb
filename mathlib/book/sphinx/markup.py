"""The HTML of the checker's controls. The theme hides ``pst-js-only`` from a reader with no scripts."""

from html import escape

from mathlib.locale import Message
from mathlib.notes.examples import examples
from mathlib.proof.render import Asked, to_html
from mathlib.proof.working import MAX_LENGTH

_NO_AUTOCORRECT = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
_NOTICE = '<div class="checker-notice" role="alert"></div>'


def answer_box(asked: Asked | None = None) -> str:
    """The box for a question, or an empty one for a script to fill in."""
    if asked:
        attribute = f' data-answer="{escape(asked.label)}"'
        words = to_html(asked.words)
        symbols = asked.symbols_html
    else:
        attribute = ""
        words = _words("page.answer-label")
        symbols = ""
    return (
        f'<form class="answer pst-js-only"{attribute}><div class="answer-line"><label>'
        f'<span class="answer-words">{words} <span class="answer-symbols">{symbols}</span></span>'
        f'<input type="text" maxlength="{MAX_LENGTH}" {_NO_AUTOCORRECT}></label>'
        f'<button class="checker-go">{_words("page.check")}</button></div>'
        f'<div class="answer-preview"></div>{_status_line()}{_NOTICE}</form>'
    )


def try_button(label: str) -> str:
    """The button in the foot of a derivation, which opens it as a sheet."""
    return (
        '<button type="button" class="derivation-try pst-js-only" aria-expanded="false" '
        f'data-try="{escape(label)}">{_words("page.step-open")}</button>'
    )


def opened_step() -> str:
    """An empty sheet, for a script to put a derivation in."""
    return (
        f'<div class="sheet" role="group" aria-label="{_words("page.step-label")}">'
        f"<details><summary>{_words('page.step-setting')}</summary>"
        '<div class="sheet-setting"></div></details>'
        f'<div class="sheet-bar sheet-banner" hidden>{_words("page.step-changed")}</div>'
        + _editor("page.step-lines")
        + _toolbar(_button("reset", "page.step-reset"))
        + _results()
        + "</div>"
    )


def workbench() -> str:
    """The workbench, with its first example. It is read-only until its script can save what is typed."""
    sheets = examples()
    example_buttons = "".join(
        f'<button type="button" data-sheet="{escape(sheet)}">{escape(title)}</button>'
        for title, sheet in sheets.items()
    )
    return (
        '<div class="sheet pst-js-only" data-workbench>'
        f'<div class="sheet-bar" role="group" aria-label="{_words("page.workbench-examples-label")}">'
        f"{_words('page.workbench-examples')} {example_buttons}</div>"
        '<div class="sheet-bar sheet-banner workbench-visit" hidden>'
        f"<span>{_words('page.workbench-visiting')}</span>"
        f"{_button('back', 'page.workbench-back')}{_button('adopt', 'page.workbench-adopt')}</div>"
        + _editor("page.workbench-lines", next(iter(sheets.values())), read_only=True)
        + _toolbar(
            _button("link", "page.link-copy"),
            _button("latex", "page.export-latex"),
            _button("python", "page.export-python"),
        )
        + f'<input type="text" readonly hidden aria-label="{_words("page.link-label")}">'
        + _results()
        + _button("source", "page.workbench-source")
        + f"</div><noscript><p>{_words('page.workbench-no-script')}</p></noscript>"
    )


def _words(key: str) -> str:
    """A message with no fields, escaped for use as text or as the value of an attribute."""
    return escape(str(Message(key)))


def _button(action: str, key: str, classes: str = "") -> str:
    return f'<button type="button" data-do="{action}" class="{classes}">{_words(key)}</button>'


def _status_line() -> str:
    return (
        '<div class="checker-foot"><div class="checker-status" role="status"></div>'
        '<div class="checker-wait" hidden><span></span>'
        f'<progress aria-label="{_words("page.progress")}"></progress>'
        f"{_button('stop', 'page.stop')}</div></div>"
    )


def _editor(label_key: str, text: str = "", *, read_only: bool = False) -> str:
    """A text area over a copy of its lines. The copy gives it its height before any script has run."""
    copy = "".join(f"<div>{escape(line)}</div>" for line in text.split("\n"))
    attributes = f"{_NO_AUTOCORRECT} readonly" if read_only else _NO_AUTOCORRECT
    return (
        f'{_NOTICE}<div class="sheet-editor"><div class="sheet-copy" aria-hidden="true">{copy}</div>'
        f'<textarea aria-label="{_words(label_key)}" {attributes}>{escape(text)}</textarea></div>'
    )


def _toolbar(*buttons: str) -> str:
    return (
        f'<div class="sheet-bar">{_button("check", "page.check", "checker-go")}'
        f"<small>{_words('page.check-shortcut')}</small>{''.join(buttons)}</div>"
    )


def _results() -> str:
    """Empty places for a sheet's earlier versions, its status and its typeset lines."""
    return (
        '<details class="sheet-shelf" hidden><summary></summary><div></div></details>'
        f'{_status_line()}<ol aria-label="{_words("page.sheet-results")}"></ol>'
    )
