"""Collects fairmark's outputs as a mapping from a path under expected/<group>/ to text."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

from golden import inputs
from golden.commands import MARKS, export_gradebooks, grade_download, run_fairmark, write_workspace
from golden.format_1_fixtures import copy_format_1_directory

EXPECTED_DIRECTORY = Path(__file__).parent / "expected"

RESULT_KEYS = "assignment student status seed score max_score file notes hidden_points"
QUESTION_KEYS = "id title score max_score track written"
CHECK_KEYS = (
    "name id status hidden score max_score message hint mistake cause evidence draws "
    "followed_through"
)
CHECKED_SUBMISSIONS = {"wrong.py": inputs.WRONG_SCRIPT, "wrong.ipynb": inputs.WRONG_NOTEBOOK}


def select_keys(record, keys):
    return {key: record[key] for key in keys.split()}


def normalize_result(result):
    """Keep the documented keys except `format`, and replace the PNG data by a count."""
    questions = [
        select_keys(question, QUESTION_KEYS)
        | {"plot_count": len(question["plots"])}
        | {"checks": [select_keys(check, CHECK_KEYS) for check in question["checks"]]}
        for question in result["questions"]
    ]
    return select_keys(result, RESULT_KEYS) | {"questions": questions}


def summarize_scores(result):
    """Return one line for the result, each question and each check, with no wording."""

    def format_score(record):
        return f"{float(record['score'])}/{float(record['max_score'])}"

    lines = [f"{result['status']} {format_score(result)}"]
    for question in result["questions"]:
        lines.append(f"{question['id']} {format_score(question)}")
        for check in question["checks"]:
            line = f"{question['id']} {check['id']} {check['status']} {format_score(check)}"
            if check["mistake"]:
                line += f" mistake={check['mistake']}"
            if check["followed_through"]:
                line += f" followed_through={','.join(check['followed_through'])}"
            lines.append(line)
    return lines


def format_json(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


class VisibleTextParser(HTMLParser):
    """Collects text outside <style> and <script>: one line a block, cells separated by `|`."""

    INLINE_TAGS = frozenset(["a", "b", "bdi", "code", "em", "i", "small", "span", "strong"])

    def __init__(self):
        super().__init__()
        self.parts = []
        self.open_tags = {"style": False, "script": False, "pre": False}

    def handle_starttag(self, tag, attributes):
        if tag in self.open_tags:
            self.open_tags[tag] = True
        if tag == "img":
            self.parts.append(f"\n[image: {dict(attributes).get('alt', '')}]\n")
        elif tag in ("td", "th"):
            self.parts.append(" | ")
        elif tag not in self.INLINE_TAGS:
            self.parts.append("\n")

    def handle_endtag(self, tag):
        if tag in self.open_tags:
            self.open_tags[tag] = False
        if tag not in self.INLINE_TAGS | {"td", "th"}:
            self.parts.append("\n")

    def handle_data(self, data):
        if not (self.open_tags["style"] or self.open_tags["script"]):
            self.parts.append(data if self.open_tags["pre"] else re.sub(r"\s+", " ", data))


def extract_visible_text(path):
    parser = VisibleTextParser()
    parser.feed(path.read_text(encoding="utf-8"))
    lines = (" ".join(line.split()) for line in "".join(parser.parts).splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def read_results(output_directory):
    paths = sorted(output_directory.glob("results/*.json"))
    return {path.name: json.loads(path.read_bytes()) for path in paths}


def read_output_directory(output_directory):
    """Return the normalized results, the tables and the text of the pages."""
    files = {
        f"results/{name}": format_json(normalize_result(result))
        for name, result in read_results(output_directory).items()
    }
    for name in ("grades.csv", "files.csv", "marks.csv"):
        files[name] = (output_directory / name).read_bytes().decode()
    for path in sorted(output_directory.rglob("*.html")):
        name = path.relative_to(output_directory).with_suffix(".txt").as_posix()
        files[name] = extract_visible_text(path)
    return files


def read_expected(group):
    directory = EXPECTED_DIRECTORY / group
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes().decode() for path in paths}


def collect_class_outputs(name, workspace):
    """Grade the class `name`, fill in marks.csv, grade again and export."""
    output_directory = workspace / "graded"
    write_workspace(name, workspace)
    options = ["--seed", inputs.SEED, "--roster", f"{name}_roster.csv"]
    if name == "native":
        grade_download(name, workspace, *options, download="earlier_download")
    grade_download(name, workspace, *options)
    unmarked = read_output_directory(output_directory)
    inputs.fill_marks(output_directory / "marks.csv", MARKS[name])
    grade_download(name, workspace)
    return (
        read_output_directory(output_directory)
        | {f"unmarked/{file}": unmarked[file] for file in ("grades.csv", "marks.csv", "report.txt")}
        | export_gradebooks(name, output_directory)
    )


def run_check(directory, file_name, *options):
    return run_fairmark("check", file_name, *options, cwd=directory, expected_status=1)


def collect_check_record(directory, file_name):
    return format_json(normalize_result(json.loads(run_check(directory, file_name, "--json"))))


def collect_check_outputs(course):
    """Run `fairmark check`, with and without --json, in the course's assignment directory."""
    inputs.write_native_course(course)
    run_fairmark("stubs", cwd=course)
    directory = course / "assignments" / inputs.SLUG
    inputs.write_files(directory, CHECKED_SUBMISSIONS)
    with ThreadPoolExecutor(max_workers=2) as executor:
        futures = {
            f"{file_name}.{suffix}": executor.submit(collect, directory, file_name)
            for file_name in CHECKED_SUBMISSIONS
            for suffix, collect in [("txt", run_check), ("json", collect_check_record)]
        }
    return {name: future.result() for name, future in futures.items()}


def collect_released_outputs(workspace):
    """Run `fairmark check --json` in the format 1 release: no reference, so no follow-through."""
    directory = copy_format_1_directory("released", workspace / inputs.SLUG)
    inputs.write_files(directory, {"wrong.py": inputs.WRONG_SCRIPT})
    return {"wrong.py.json": collect_check_record(directory, "wrong.py")}


def collect_repository_scores(slug, workspace, course=inputs.REPOSITORY_COURSE):
    inputs.write_repository_download(workspace / "download", course, slug)
    options = ["--course", course, "--out", "graded", "--seed", inputs.SEED, "--jobs", 1]
    run_fairmark("grade", slug, "download", *options, cwd=workspace)
    results = read_results(workspace / "graded").values()
    return {result["student"]: summarize_scores(result) for result in results}
