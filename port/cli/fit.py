"""Fit partial least squares to a data file, and print its equations.

examples:
  mparity fit pz.txt --y 4:6 --components original    the numbers that PLS_Regress.m gave
  mparity fit data.xlsx --y fat,protein --plot fit.png --save model.json
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from port.cli import reading, writing
from port.cli.progress import progress_bar

if TYPE_CHECKING:
    from port.arrays import Array
    from port.pls import CrossValidation, PLSFit


def configure(parser: argparse.ArgumentParser) -> None:
    """Add this command's options."""
    reading.add_column_options(parser)
    add = parser.add_argument
    add(
        "--components",
        type=_word_or_count("cv", "original", "textbook"),
        default="cv",
        metavar="RULE",
        help="cv (default), original, textbook, or a count",
    )
    add(
        "--folds",
        type=_word_or_count("auto", "loo"),
        default="auto",
        metavar="K",
        help="cross-validation folds: auto (default), loo, or a count",
    )
    add("--max-components", type=_word_or_count(), metavar="A", help="the most to cross-validate")
    add("--no-scale", dest="scale", action="store_false", help="only centre, as for spectra")
    writing.add_plot_option(parser)
    add("--save", type=Path, metavar="MODEL", help="keep the model for `mparity predict`")
    add("--out", type=Path, metavar="CSV", help="write every coefficient to .csv or .xlsx")
    reading.add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    """Fit, write the files that were asked for, and report."""
    from port.pls.choosing import survey
    from port.pls.data import checked
    from port.tables import select

    writing.check_outputs(
        [
            (args.plot, writing.PICTURE_SUFFIXES),
            (args.out, writing.TABLE_SUFFIXES),
            (args.save, ()),
        ],
        [args.file],
    )
    table = reading.read(args)
    chosen = select(table, x=args.x, y=args.y)
    x, y = table.values(chosen.x), table.values(chosen.y)
    x_names, y_names = ([table.names[column] for column in each] for each in (chosen.x, chosen.y))
    data = checked(x, y, args.scale, x_names, y_names)
    with progress_bar("Fitting") as progress:
        fit, validation, original = survey(
            data, args.components, args.max_components, args.folds, progress
        )

    if args.plot:
        from port.cli.plots import draw_pls

        draw_pls(args.plot, fit, validation, x, y)
    if args.out:
        writing.write_coefficients(args.out, ["intercept", *x_names], y_names, fit.sol)
    if args.save:
        fit.save(args.save)

    account = reading.account(table, {"x": chosen.x, "y": chosen.y})
    if args.json:
        writing.print_json(_fields(fit, validation, original) | {"read": account})
    else:
        print(*account, "", fit.summary(), "", *_errors(fit, validation, original), sep="\n")
    return 0


def _errors(fit: "PLSFit", validation: "CrossValidation", original: int) -> list[str]:
    """Return the model's error on unseen rows, and how the other rule would do."""

    def error(count: int) -> str:
        value = _at(validation.error, count)
        return "not measured" if value is None else f"{value:.4f}"

    own = f"Only counts 1:{len(validation.error)} were cross-validated; see --max-components."
    if (rmse := _at(validation.rmse, fit.n_components)) is not None:
        each = (f"{name} {value:.4g}" for name, value in zip(fit.y_names or (), rmse, strict=True))
        own = f"Cross-validated RMSE: {', '.join(each)}"
    rule, count = "The original's rule", original
    if fit.rule == "original":
        rule, count = "Cross-validation", validation.n_components
    line = f"{rule} would take {count} component{'s' * (count != 1)}: CV error {error(count)}"
    here = "the same" if count == fit.n_components else error(fit.n_components)
    return [own, f"{line} ({here} here)."]


def _fields(fit: "PLSFit", validation: "CrossValidation", original: int) -> dict[str, Any]:
    return {
        "sol": fit.sol,
        "n_components": fit.n_components,
        "rule": fit.rule,
        "x_names": fit.x_names,
        "y_names": fit.y_names,
        "n_rows": fit.n_rows,
        "vip": fit.vip,
        "x_explained": fit.x_explained,
        "y_explained": fit.y_explained,
        "cross_validation": {
            "n_components": validation.n_components,
            "n_folds": validation.n_folds,
            "rmse": validation.rmse,
            "error": validation.error,
            "beats_mean": validation.beats_mean,
        },
        "original_rule": {"n_components": original, "error": _at(validation.error, original)},
    }


def _at(table: "Array", count: int) -> Any:
    """Return the entry for `count` components, or None if the table has none."""
    return table[count - 1] if 0 < count <= len(table) else None


def _word_or_count(*words: str) -> Callable[[str], str | int]:
    def convert(text: str) -> str | int:
        if text in words:
            return text
        if text.isdecimal() and int(text) > 0:
            return int(text)
        raise argparse.ArgumentTypeError(f"got {text!r}; give {' or '.join([*words, 'a count'])}")

    return convert
