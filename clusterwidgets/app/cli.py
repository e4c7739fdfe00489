"""The `clusterwidgets` command."""

import argparse
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import NoReturn

from clusterwidgets.analysis.inputs.keywords import TABLE, own
from clusterwidgets.analysis.methods.registry import KEYWORDS
from clusterwidgets.app.flags import add_flags, as_flag, given
from clusterwidgets.app.outputs import Outputs, add_output_flags
from clusterwidgets.app.predict import predict_file
from clusterwidgets.app.run import label_file
from clusterwidgets.app.upload import DEFAULT_LIMIT_MB
from clusterwidgets.data.reading.options import FORMATS, READING
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.payload.errors import sentence
from clusterwidgets.version import __version__

INTERRUPTED = 130
# New rows need no names.
READING_NEW_ROWS = {name: keyword for name, keyword in READING.items() if name != "index_col"}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"clusterwidgets: {message}. See {self.prog} --help.\n")


def dashboard_parser() -> Parser:
    parser = Parser(
        prog="clusterwidgets",
        description="Explore clusters in the browser, with no code.",
        epilog="To label a file with no browser: clusterwidgets run FILE --k 4 --out labelled.csv\n"
        "To score new rows: clusterwidgets predict analysis.cw FILE --out scored.csv",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help=f"a {FORMATS} file, or a saved analysis, to open")
    add("--port", type=int, default=8866, help="the first port to try (%(default)s)")
    add("--ip", default="127.0.0.1", help="the address to listen on (%(default)s: this computer only)")
    add(
        "--limit", type=float, default=DEFAULT_LIMIT_MB, metavar="MB", help="the largest upload (%(default)s)"
    )
    add(
        "--idle", type=float, default=1440, metavar="MINUTES", help="end a visit left this long (%(default)s)"
    )
    add("--no-browser", action="store_true", help="only print the address")
    add("--version", action="store_true", help="print the version")
    return parser


def run_parser() -> Parser:
    parser = Parser(
        prog="clusterwidgets run",
        usage="%(prog)s FILE [--k N] [--out FILE] [options]",
        description="Write a table's rows, in order, with a cluster column.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", metavar="FILE", help=f"a {FORMATS} file")
    add("--quiet", action="store_true", help="print no summary")
    add_output_flags(parser.add_argument_group("what to write"))
    for title, keywords in (
        ("the method", own(KEYWORDS)),
        ("the table", TABLE),
        ("reading the file", READING),
    ):
        add_flags(parser.add_argument_group(title), keywords)
    return parser


def predict_parser() -> Parser:
    parser = Parser(
        prog="clusterwidgets predict",
        usage="%(prog)s ANALYSIS FILE [--out FILE] [options]",
        description="Write new rows, in order, with the clusters that a saved analysis gives them.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("analysis", metavar="ANALYSIS", help="a .cw file, saved from the explorer or from Python")
    add("file", metavar="FILE", help=f"the new rows: a {FORMATS} file")
    add("--out", metavar="FILE", help="a .csv, .xlsx or .sav file; by default, CSV on standard output")
    add("--quiet", action="store_true", help="print no summary")
    add_flags(parser.add_argument_group("reading the file"), READING_NEW_ROWS)
    return parser


def _predict(words: Sequence[str]) -> None:
    arguments = predict_parser().parse_args(words)
    reading = given(arguments, READING_NEW_ROWS)
    _report(lambda: predict_file(arguments.analysis, arguments.file, arguments.out, reading), arguments.quiet)


def _run(words: Sequence[str]) -> None:
    arguments = run_parser().parse_args(words)
    reading, clustering = given(arguments, READING), given(arguments, KEYWORDS)
    _report(lambda: label_file(arguments.file, reading, clustering, Outputs.of(arguments)), arguments.quiet)


def _report(work: Callable[[], str], quiet: bool) -> None:
    """Print the summary that the work returns, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        summary = work()
    for warning in dict.fromkeys(" ".join(str(each.message).split()) for each in caught):
        if quiet or warning not in summary:
            print(f"clusterwidgets: {warning}", file=sys.stderr)
    if not quiet:
        print(summary, file=sys.stderr)


def _serve(words: Sequence[str]) -> None:
    arguments = vars(dashboard_parser().parse_args(words))
    if arguments.pop("version"):
        print(__version__)
        return
    from clusterwidgets.app.server import serve

    serve(**arguments)


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    try:
        if words and words[0] == "run":
            _run(words[1:])
        elif words and words[0] == "predict":
            _predict(words[1:])
        else:
            _serve(words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # Whoever read the output, such as `head`, has had enough.
        return 0
    except Exception as error:
        text = (
            error.stated(as_flag) + error.advice(as_flag) if isinstance(error, Refusal) else sentence(error)
        )
        print(f"clusterwidgets: {text}", file=sys.stderr)
        return 1
    return 0
