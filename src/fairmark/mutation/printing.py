"""Prints a tally: what was left out, each survivor as a diff, and last the share caught."""

from fractions import Fraction
from textwrap import dedent

from fairmark.model.text import shortened
from fairmark.mutation.model import Mutant
from fairmark.mutation.pricing import Price
from fairmark.mutation.tally import Tally
from fairmark.reports.screen import Screen
from fairmark.scoring.totals import rounded


def print_tally(tally: Tally, at_least: Fraction | None) -> None:
    screen = Screen()
    for exclusion, mutants in tally.left_out.items():
        screen.show(screen.text(f"Left out ({len(mutants)}): ", "bold"), exclusion.reason, indent=2)
        files = dict.fromkeys(f"all of {mutant.file}" for mutant in mutants)
        for line in files if exclusion.is_whole_file else map(_in_brief, mutants):
            screen.show(screen.text(line, "dim"), indent=4)
    for mutant in tally.survivors:
        _show_survivor(screen, mutant)
    caught, hung = len(tally.caught), sum(result.failure == "timeout" for result in tally.caught)
    line = f"The checks catch {caught} of {tally.counted} mutants: {_share(caught, tally.counted)}."
    if not tally.reaches(at_least):
        line += f" The aim is at least {float(at_least or 0):g}%."
    sign, style = ("!", "yellow") if tally.survivors else ("✓", "green")
    sign, style = (sign, style) if tally.reaches(at_least) else ("✗", "red")
    screen.show(screen.text(f"{sign} {line}", style), indent=2)
    if left_out := tally.planted - tally.counted:
        share = _share(caught, tally.planted)
        screen.show(f"Counting the {left_out} left out, {caught} of {tally.planted}: {share}.", indent=4)
    if hung:
        screen.show(f"Caught by a time limit: {hung}.", indent=4)
    if tally.from_cache:
        screen.show(f"Known without running anything: {tally.from_cache}.", indent=4)


def print_prices(prices: list[Price]) -> None:
    screen = Screen()
    for number, price in enumerate(prices):
        fault, label = price.fault, "Next cheapest: " if number else "Cheapest serious fault: "
        screen.show(screen.text(label, "bold"), f"{fault.file}:{fault.line} in {fault.function}", indent=2)
        change = fault.after[0].rpartition("return ")[2]
        cost = f"costs {rounded(price.points):g} of {rounded(price.out_of):g} points"
        checks = f"{price.failed_checks} check{'s' * (price.failed_checks != 1)}"
        screen.show(f"With `return {change}` for its body, it fails {checks} and {cost}.", indent=4)


def _show_survivor(screen: Screen, mutant: Mutant) -> None:
    place = f"{mutant.file}:{mutant.line}" + f" in {mutant.function}" * bool(mutant.function)
    screen.show(screen.text("Survived: ", "bold yellow"), place, indent=2)
    for number, line in enumerate(dedent("\n".join(mutant.before + mutant.after)).split("\n")):
        sign, style = ("-", "red") if number < len(mutant.before) else ("+", "green")
        screen.show(screen.text(f"{sign} {line}", style), indent=4)


def _in_brief(mutant: Mutant) -> str:
    return f"{mutant.file}:{mutant.line}  {shortened(' '.join(' '.join(mutant.after).split()), 110)}"


def _share(part: int, whole: int) -> str:
    """Rounded down, so that a share just short of its aim never reads as the aim."""
    return f"{1000 * part // whole / 10:g}%" if whole else "none to catch"
