"""The versions installed here, for the container to install too."""

from collections.abc import Iterable, Iterator
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_NAME = "fairmark"


def list_pinned_versions(distributions: Iterable[str] = ()) -> list[str]:
    """List `name==version` for all that fairmark and `distributions` need, as installed here.

    Some are for this platform only, so use them as constraints: `pip install -c FILE`.
    """
    versions: dict[str, str] = {}
    pending = [(name, "") for name in (_NAME, *distributions)]
    seen = set()
    while pending:
        name, extra = requirement = pending.pop()
        if requirement in seen:
            continue
        seen.add(requirement)
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # there is no version to keep to, and the installer will choose one
        versions[canonicalize_name(name)] = installed.version
        pending += _list_requirements(installed, extra)
    return [f"{name}=={version}" for name, version in sorted(versions.items()) if name != _NAME]


def _list_requirements(
    distribution: metadata.Distribution, extra: str
) -> Iterator[tuple[str, str]]:
    for requirement in map(Requirement, distribution.requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            yield from ((requirement.name, each) for each in ("", *requirement.extras))
