"""The ``maxent-book`` command. The Makefile calls it too, with the checkout as the folder."""

import argparse
import shlex
import shutil
import subprocess
import sys
import threading
from importlib.metadata import version
from pathlib import Path

from mathlib.book.build import build as run_sphinx
from mathlib.book.lab.start import require_jupyterlab, start, with_values_joined
from mathlib.book.own import is_own_book, own_requirement, start_book
from mathlib.book.serving.server import server_for
from mathlib.book.serving.watch import Watcher
from mathlib.book.unpack import sources, unpack
from mathlib.notes.files.report import check_files

_TEX_ADVICE = (
    "The PDF needs XeLaTeX, latexmk and the TeX Gyre, DejaVu and WenQuanYi Micro Hei fonts.\n"
    "On Debian or Ubuntu:\n"
    "  sudo apt-get install texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-texgyre \\\n"
    "    fonts-dejavu fonts-wqy-microhei latexmk\n"
    "Elsewhere, install a full TeX Live or MacTeX, and the font WenQuanYi Micro Hei."
)


def build(folder: Path) -> None:
    """Execute every chapter and build the site in DIR/_build/html."""
    site = run_sphinx(folder, "html", strict=folder == sources())
    print(f"The book is ready. Open {(site / 'index.html').as_uri()}")


def pdf(folder: Path) -> None:
    """Execute every chapter and build a PDF in DIR/_build/latex. Needs TeX."""
    if missing := [program for program in ("xelatex", "latexmk") if not shutil.which(program)]:
        sys.exit(f"Cannot find {' or '.join(missing)}. {_TEX_ADVICE}")
    (source,) = run_sphinx(folder, "latex", strict=folder == sources()).glob("*.tex")
    result = source.with_suffix(".pdf")
    print("Typesetting with XeLaTeX...", flush=True)
    options = ["-norc", "-xelatex", "-g", "-interaction=nonstopmode", "-halt-on-error"]
    command = ["latexmk", *options, result.stem]
    run = subprocess.run(command, cwd=result.parent, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        first_error = run.stdout.find("\n!")  # TeX starts each error with "!"
        error = run.stdout[first_error:].strip()[:1000] if first_error >= 0 else run.stderr[-1000:]
        sys.exit(f"{error}\n\nXeLaTeX failed; see {result.with_suffix('.log')}. {_TEX_ADVICE}")
    print(f"The PDF is ready: {result}")


def lab(folder: Path, *options: str) -> None:
    """Open the chapters in JupyterLab. Further options go to JupyterLab."""
    start(folder, *options)


def serve(folder: Path, port: int) -> None:
    """Show the site on this machine, and build it again whenever a file is saved."""
    watcher = Watcher(folder)
    try:
        server = server_for(watcher, port)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot use port {port} ({error}). Choose another with --port.")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Open http://127.0.0.1:{server.server_port}/ and edit the chapters. Ctrl-C stops.", flush=True)
    watcher.run()


def new(folder: Path) -> None:
    """Start a small book of your own in DIR, with none of this book's chapters."""
    try:
        start_book(folder.expanduser())
    except OSError as error:
        sys.exit(f"Cannot start a book in {folder}: {error.strerror} ({error.filename})")
    print(f"Your book is in {folder}. To see it, run: maxent-book serve {shlex.quote(str(folder))}")
    if not own_requirement():
        print("Before you publish it, say in requirements.txt where the workflow can get maxent-book.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="maxent-book",
        description="Softmax from Maximum Entropy. Unless DIR is a book of your own, a command first puts "
        "this book's sources in it, and never overwrites a file that you have edited.",
    )
    parser.add_argument("--version", action="version", version=version("maxent-book"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for action in (build, lab, pdf, serve, new):
        command = commands.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
        command.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
        command.set_defaults(action=action)
        if action is serve:
            command.add_argument("--port", type=int, default=8000, help="8000 by default; 0 takes a free one")

    summary = "Check the formulas in Markdown, TeX and notebook files. Nothing in them is run."
    check = commands.add_parser("check", help=summary, description=summary)
    check.add_argument("files", metavar="FILE", type=Path, nargs="+")
    check.add_argument("--json", action="store_true", help="print a record for every relation")
    check.add_argument("--strict", action="store_true", help="also fail on what is undecided or unread")
    check.add_argument(
        "--verbose", action="store_true", help="also print what was proved, defined or assumed"
    )
    check.set_defaults(action=check_files)
    return parser


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name."""
    if arguments is None:
        arguments = sys.argv[1:]
    if arguments[:1] == ["lab"] and {"-h", "--help"}.isdisjoint(arguments):
        require_jupyterlab()
        arguments = with_values_joined(arguments)
    parser = _parser()
    chosen, options = parser.parse_known_args(arguments)
    are_for_jupyterlab = chosen.action is lab and all(option.startswith("-") for option in options)
    if options and not are_for_jupyterlab:
        parser.error(f"unrecognised arguments: {' '.join(options)}")
    try:
        if chosen.action is check_files:
            sys.exit(
                check_files(chosen.files, as_json=chosen.json, strict=chosen.strict, verbose=chosen.verbose)
            )
        elif chosen.action is new:
            new(chosen.folder)
        elif chosen.action is serve:
            serve(_with_sources(chosen.folder), chosen.port)
        else:
            chosen.action(_with_sources(chosen.folder), *options)
    except KeyboardInterrupt:
        sys.exit(130)


def _with_sources(folder: Path) -> Path:
    """Put the book's sources in a folder, unless it holds another book. Return its full path."""
    folder = folder.expanduser().resolve()
    try:
        edited = [] if is_own_book(folder) else unpack(sources(), folder)
    except OSError as error:
        sys.exit(f"Cannot put the book in {folder}: {error.strerror} ({error.filename})")
    for file in edited:
        print(f"Keeping your version of {file}; delete it to get the book's.", flush=True)
    return folder
