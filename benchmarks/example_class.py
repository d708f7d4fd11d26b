"""Generate a class of model-written submissions from an assignment's solutions and mistakes."""

import ast
import random
import re
from pathlib import Path

import click
import jupytext

from fairmark.authoring.stubs import create_script_stub
from fairmark.formats.native.course import AssignmentPaths, find_course


def write_class(
    assignment: AssignmentPaths, output_directory: Path, size: int, seed: int = 0
) -> None:
    """Write `size` submissions to `assignment` into `output_directory`, determined by `seed`.

    About 40% are correct, 50% contain one to three mistakes, and 10% are unfinished.
    """
    rng = random.Random(seed)
    reference = assignment.reference_file.read_text(encoding="utf-8")
    reference = re.sub(r" *# (BEGIN|END) SOLUTION\n", "", reference)
    accepted_solutions = [
        file.read_text(encoding="utf-8")
        for file in assignment.list_solutions("accepted")
        if not file.stem.endswith(("_pymc", "_stan"))
    ]
    mistakes = [_read_without_hint(file) for file in assignment.list_solutions("mistakes")]
    # As in a real class, a few mistakes are much more frequent than the rest.
    rng.shuffle(mistakes)
    mistake_weights = [1 / rank for rank in range(1, len(mistakes) + 1)]

    output_directory.mkdir(parents=True, exist_ok=True)
    for number in range(1, size + 1):
        kind = rng.choices(["correct", "mistaken", "unfinished"], [4, 5, 1])[0]
        if kind == "correct":
            source = rng.choice([reference, *accepted_solutions])
        elif kind == "mistaken":
            selected_mistakes = rng.choices(mistakes, mistake_weights, k=rng.randint(1, 3))
            source = "\n\n# %%\n".join([reference, *selected_mistakes])
        else:
            source = _make_unfinished_source(reference, create_script_stub(assignment), rng)
        student_id = f"s{number:0{len(str(size))}}"
        source += f"\n\n# Handed in as {student_id}.\n"
        if rng.random() < 0.25:
            jupytext.write(
                jupytext.reads(source, "py:percent"), output_directory / f"{student_id}.ipynb"
            )
        else:
            (output_directory / f"{student_id}.py").write_text(source, encoding="utf-8")


def _read_without_hint(file: Path) -> str:
    """Return the source of the mistake `file` without its docstring, which is the hint."""
    source = file.read_text(encoding="utf-8")
    return "\n".join(source.splitlines()[ast.parse(source).body[0].end_lineno :])


def _make_unfinished_source(reference: str, stub: str, rng: random.Random) -> str:
    """Join the cells of `reference` up to a random index with the remaining cells of `stub`."""
    solved_cells, stub_cells = reference.split("# %%"), stub.split("# %%")
    solved_count = rng.randrange(2, len(solved_cells))
    return "# %%".join(solved_cells[:solved_count] + stub_cells[solved_count:])


@click.command()
@click.argument("slug")
@click.argument("output_directory", type=click.Path(path_type=Path))
@click.option("--size", default=30, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(slug: str, output_directory: Path, size: int, seed: int) -> None:
    """Write an example class for the assignment SLUG into OUTPUT_DIRECTORY."""
    write_class(find_course().get_assignment(slug), output_directory, size, seed)
    click.echo(f"Wrote {size} model-written submissions to {output_directory}")


if __name__ == "__main__":
    main()
