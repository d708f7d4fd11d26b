"""Downloads the real data sets that replace an assignment's simulated ones.

A data set that may not be committed has a simulated file in `data/` and an address in
`assignment.toml`. Its real file is downloaded into `data/real/`, which git ignores.
"""

from pathlib import Path

from fairmark.errors import InputError
from fairmark.formats.native.course import REAL_DATA_DIRECTORY, AssignmentPaths

TIMEOUT_SECONDS = 30  # without a byte from the server


def format_data_notice(paths: AssignmentPaths) -> str:
    """Return Markdown that says which downloadable files are real, or "" if there are none."""
    return " ".join(
        f"In this copy, `data/{name}` is the real data set."
        if (paths.data_directory / REAL_DATA_DIRECTORY / name).is_file()
        else f"In this copy, `data/{name}` is a simulated stand-in for the real data set."
        for name in paths.settings.data
    )


def download_file(paths: AssignmentPaths, name: str, show_progress: bool = False) -> Path:
    """Download the real file `name`, unless it is present. It is kept only if its hash matches."""
    import pooch
    import requests

    source = paths.settings.data[name]
    if name not in paths.list_data_files():
        raise InputError(
            f'assignment.toml has a table [data."{name}"], but {paths.data_directory} holds no '
            "stand-in of that name. Add the stand-in, or correct the name."
        )
    real_directory = paths.data_directory / REAL_DATA_DIRECTORY
    target = real_directory / name
    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The directory ignores itself, so that real files stay out of any course's repository.
        (real_directory / ".gitignore").write_text("*\n", encoding="utf-8")
        pooch.retrieve(
            source.url,
            known_hash=f"sha256:{source.sha256}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(progressbar=show_progress, timeout=TIMEOUT_SECONDS),
        )
    except requests.HTTPError as error:
        raise InputError(
            f"The server refused {name}: {error}. Check its url in assignment.toml."
        ) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise InputError(
            f"Cannot reach {source.url}: there is no network, or the server is down. "
            f"Try again later, or save the file as {target} by other means."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot download {name} into {target.parent}: {error}") from error
    except ValueError as error:
        raise InputError(
            f"The checksum of {name} is wrong, so the download was discarded: the file at "
            f"{source.url} is not the one whose sha256 is in assignment.toml ({source.sha256})."
        ) from error
    return target
