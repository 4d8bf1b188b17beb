"""The HTML of the checker's controls. The theme hides ``pst-js-only`` from a reader with no scripts."""

from html import escape

from mathlib.notes.examples import examples
from mathlib.proof.render import Asked, to_html
from mathlib.proof.working import MAX_LENGTH

_AS_TYPED = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'


def _button(action: str, words: str, classes: str = "") -> str:
    return f'<button type="button" data-do="{action}" class="{classes}">{words}</button>'


_STATUS = (
    '<div class="checker-foot"><div class="checker-status" role="status"></div>'
    '<div class="checker-wait" hidden><span></span><progress aria-label="The checker’s progress"></progress>'
    f"{_button('stop', 'Stop')}</div></div>"
)
_NOTICE = '<div class="checker-notice" role="alert"></div>'


def answer_box(asked: Asked | None = None) -> str:
    """The box for a question, or an empty one for a script to fill in."""
    mark, words, symbols = "", "Your answer.", ""
    if asked:
        mark, words = f' data-answer="{escape(asked.label)}"', to_html(asked.words)
        symbols = asked.symbols_html
    return (
        f'<form class="answer pst-js-only"{mark}><div class="answer-line"><label>'
        f'<span class="answer-words">{words} <span class="answer-symbols">{symbols}</span></span>'
        f'<input type="text" maxlength="{MAX_LENGTH}" {_AS_TYPED}></label>'
        '<button class="checker-go">Check</button></div>'
        f'<div class="answer-preview"></div>{_STATUS}{_NOTICE}</form>'
    )


def try_button(label: str) -> str:
    """The control in the foot of a derivation."""
    return (
        '<button type="button" class="derivation-try pst-js-only" aria-expanded="false" '
        f'data-try="{escape(label)}">try this step</button>'
    )


def _sheet(name: str, text: str, buttons: str, more: str = "", *, read_only: bool = False) -> str:
    copy = "".join(f"<div>{escape(line)}</div>" for line in text.split("\n"))  # so that nothing shifts
    attributes = f"{_AS_TYPED} readonly" if read_only else _AS_TYPED
    return (
        f'{_NOTICE}<div class="sheet-editor"><div class="sheet-copy" aria-hidden="true">{copy}</div>'
        f'<textarea aria-label="{name}" {attributes}>{escape(text)}</textarea></div>'
        f'<div class="sheet-bar">{_button("check", "Check", "checker-go")}'
        f"<small>or Ctrl+Enter</small>{buttons}</div>"
        f'{more}<details class="sheet-shelf" hidden><summary></summary><div></div></details>'
        f'{_STATUS}<ol aria-label="The lines, typeset"></ol>'
    )


def opened_step() -> str:
    """An empty sheet, for a script to put a derivation in."""
    return (
        '<div class="sheet" role="group" aria-label="Try this step">'
        '<details><summary>Its symbols, definitions and hypotheses</summary><div class="sheet-setting"></div>'
        '</details><div class="sheet-bar sheet-banner" hidden>'
        "You have changed these lines. Reset brings back the book’s.</div>"
        f"{_sheet('The lines of the derivation', '', _button('reset', 'Reset'))}</div>"
    )


def workbench() -> str:
    """The workbench, with its first example. It is read-only until its script can save what is typed."""
    buttons = "".join(
        f'<button type="button" data-sheet="{escape(sheet)}">{escape(title)}</button>'
        for title, sheet in examples().items()
    )
    exports = _button("link", "Copy link") + _button("latex", "LaTeX") + _button("python", "Python")
    address = '<input type="text" readonly hidden aria-label="The link to this sheet">'
    return (
        '<div class="sheet pst-js-only" data-workbench>'
        f'<div class="sheet-bar" role="group" aria-label="Examples">Examples: {buttons}</div>'
        '<div class="sheet-bar sheet-banner workbench-visit" hidden>'
        "<span>This is a link, an example or an earlier version. Your own sheet is safe.</span>"
        f"{_button('back', 'Back to mine')}{_button('adopt', 'Replace mine with this')}</div>"
        f"{_sheet('Your sheet', next(iter(examples().values())), exports, address, read_only=True)}"
        f"{_button('source', 'Show the sheet that sets this')}</div>"
        "<noscript><p>The workbench needs JavaScript, which is switched off in this browser.</p></noscript>"
    )
