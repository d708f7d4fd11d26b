"""Regenerates expected/ with the installed fairmark. Review the diff before committing it.

Usage, in tests/: python -m golden.update [native] [otter] [check] [released] [repository]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from golden import inputs, outputs

GROUPS = ("native", "otter", "check", "released", "repository")


def collect_group(group, workspace, course):
    if group == "check":
        return outputs.collect_check_outputs(workspace)
    if group == "released":
        return outputs.collect_released_outputs(workspace)
    if group == "repository":
        return {
            f"{slug}.json": outputs.format_json(
                outputs.collect_repository_scores(slug, workspace / slug, course)
            )
            for slug in inputs.REPOSITORY_MISTAKES
        }
    return outputs.collect_class_outputs(group, workspace)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=GROUPS, help="default: all")
    parser.add_argument(
        "--course", type=Path, default=inputs.REPOSITORY_COURSE, help="for the group repository"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"unknown groups {sorted(unknown)}, expected any of {GROUPS}")
    for group in arguments.groups:
        with tempfile.TemporaryDirectory() as workspace:
            files = collect_group(group, Path(workspace), arguments.course.resolve())
        shutil.rmtree(outputs.EXPECTED_DIRECTORY / group, ignore_errors=True)
        inputs.write_files(outputs.EXPECTED_DIRECTORY / group, files)
        print(f"Wrote {len(files)} files to expected/{group}")


if __name__ == "__main__":
    main()
