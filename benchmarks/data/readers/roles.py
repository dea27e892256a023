"""Which named columns hold the labels, the groups and the texts."""

import difflib
import fnmatch
import itertools
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from benchmarks.data.catalogue import xml_beside
from benchmarks.data.readers.dataset import LabelSpec, Numbered, Options, as_list, option_name
from benchmarks.data.source import LONGEST_LINE, Source, listed, normal, shown

UNNAMED = re.compile(r"(Unnamed: [\d.]+)?")
HOW_TO_NAME_LABELS = (
    "Give --labels a count (3 for the first three columns, -3 for the last three), a Mulan XML file, "
    "column names, a pattern such as 'L*', or the name of one column of tags. Without a header, "
    "the names are column1, column2 and so on."
)


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Column names. Either `labels` or `tags` is set."""

    labels: list[str] = field(default_factory=list)
    tags: str | None = None
    group: str | None = None
    texts: list[str] = field(default_factory=list)
    named_features: set[str] = field(default_factory=set)  # in full, so no guess leaves them out
    unread: set[str] = field(default_factory=set)

    @property
    def verbatim(self) -> set[str]:
        """The columns to keep as written, even where they look like numbers."""
        return {name for name in (self.tags, self.group, *self.texts) if name is not None}


def assign_roles(
    source: Source, names: list[str], options: Options, *, default: LabelSpec = None, lone_tags: bool = False
) -> Roles:
    """Resolve the options against a header. Labels keep the order of the file's columns.

    One column named in full may hold tags. With `lone_tags`, so may one that a count or pattern finds.
    """
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise source.error(f"expected each column's name once, found {listed(repeated)} again.")
    if options.like is not None:
        return _roles_of_new_rows(source, names, options.like, as_list(options.keep))
    spec = options.labels
    if spec is None and source.path and (spec := xml_beside(source.path)):
        source.note(f"The labels are those that {spec.name} lists.")
    if spec is None and (spec := default) is None:
        raise source.error(
            f"nothing says which of its {len(names):,} columns ({listed(names)}) are labels, and no XML "
            f"file of the same name lies beside it. {HOW_TO_NAME_LABELS}"
        )
    group = None if options.group is None else _column(source, names, str(options.group))
    texts = [_column(source, names, name) for name in options.texts]
    if len(set(texts)) < len(texts):
        raise source.error("--text names one column twice.")
    chosen, by_name = _labels(source, names, spec)
    if both := [name for name in (group, *texts) if name in chosen]:
        raise source.error(f"the column {listed(both)} cannot be a label and also the group or the text.")
    roles = _with_features(source, names, Roles(group=group, texts=texts), chosen, options.feature_columns)
    if (by_name or lone_tags) and len(chosen) == 1:
        return replace(roles, tags=chosen.pop())
    if options.tag_separator is not None:
        raise source.error(
            f"{option_name('tag_separator')} would have no effect, since the labels are not one column of "
            "tags. Give --labels that column's name, or leave it out."
        )
    return replace(roles, labels=[name for name in names if name in chosen])


def _with_features(
    source: Source, names: list[str], roles: Roles, labels: set[str], spec: LabelSpec
) -> Roles:
    """The columns that `spec` names are the features. Without it, all are, unless there is a text."""
    others = set(names) - labels - roles.verbatim
    if spec is None:
        return replace(roles, unread=others) if roles.texts else roles
    chosen, by_name = _labels(source, names, spec, what="feature")
    if (by_name and chosen - others) or not chosen & others:
        taken = listed(sorted(chosen - others))
        raise source.error(f"the column {taken} cannot be a feature and also a label, the group or the text.")
    return replace(roles, unread=others - chosen, named_features=chosen if by_name else set())


def _roles_of_new_rows(source: Source, names: list[str], like: dict[str, Any], keep: list[str]) -> Roles:
    if keep:
        kept = [_column(source, names, name) for name in keep]
        return Roles(texts=kept, unread=set(names).difference(kept))
    if like["numbered"]:
        first, count = like["numbered"]
        source.check_size("columns", count)
        like["features"] = dict.fromkeys(Numbered(count, first=first), "number")
    texts, known = as_list(like["text"]), set(names)
    wanted = [*like["features"], *texts]
    if absent := [name for name in wanted if name not in known]:
        spare = {name.casefold(): name for name in [*known.difference(wanted)][:10_000]}
        nearest = [spare[name] for name in difflib.get_close_matches(absent[0].casefold(), spare, n=1)]
        hint = f" Is {shown(nearest[0])} meant?" if nearest else ""
        raise source.error(
            f"lacks the column {listed(absent)}, which the model was fitted on.{hint} It has {listed(names)}."
        )
    return Roles(texts=texts, unread=known.difference(wanted))


def label_count(spec: LabelSpec) -> int | None:
    return int(str(spec)) if re.fullmatch(r"\s*[+-]?[0-9]{1,18}\s*", str(spec)) else None


def numbered_twice(names: list[str], options: Options) -> bool:
    """Whether these are 0, 1, 2, 0, 1, as when pandas joins two arrays. A count of labels needs no names."""
    numbers = [name for name in names if not UNNAMED.fullmatch(name)]
    return label_count(options.labels) is not None and numbers.count("0") == 2 and "".join(numbers).isdigit()


def is_xml(spec: LabelSpec) -> bool:
    return isinstance(spec, Path) or bool(re.search(r"(?i)\.xml(\.gz|\.bz2|\.xz)?$", str(spec)))


def _labels(source: Source, names: list[str], spec: LabelSpec, what: str = "label") -> tuple[set[str], bool]:
    """The columns that `spec` names, and whether each was named in full."""
    if isinstance(spec, str | int) and (count := label_count(spec)) is not None:
        names = list(itertools.dropwhile(UNNAMED.fullmatch, names))  # a saved index
        if not 0 < abs(count) <= len(names):
            raise source.error(f"has {len(names):,} columns, so {count} is no count of its {what}s.")
        return set(names[:count] if count > 0 else names[count:]), False
    if isinstance(spec, str | Path) and is_xml(spec):
        return _listed_in_xml(source, set(names), Path(spec)), False
    if isinstance(spec, list | tuple):
        patterns = list(map(str, spec))
    else:
        patterns = [str(spec)] if spec in names else [p.strip() for p in str(spec).split(",") if p.strip()]
    if not patterns:
        raise source.error(f"no {what} is named. {HOW_TO_NAME_LABELS}")
    chosen, by_name, known = set(), True, set(names)
    for pattern in patterns:
        if pattern in known:
            chosen.add(pattern)
        elif matches := _matching(names, pattern):
            chosen.update(matches)
            by_name = False
        else:
            chosen.add(_column(source, names, pattern))
    return chosen, by_name


def _matching(names: list[str], pattern: str) -> list[str]:
    """Another case serves only if nothing matches exactly, so that L* leaves "length" a feature."""
    if not set(pattern) & set("*?["):
        return []
    exact = [name for name in names if fnmatch.fnmatchcase(name, pattern)]
    return exact or [name for name in names if fnmatch.fnmatchcase(name.lower(), pattern.lower())]


def _column(source: Source, names: list[str], name: str) -> str:
    if (name := unicodedata.normalize("NFC", name)) in names:
        return name
    if len(alike := [other for other in names if other.casefold() == name.strip("# ").casefold()]) == 1:
        return alike[0]
    nearest = difflib.get_close_matches(name, names[:10_000], n=1)
    hint = f" Did you mean {shown(nearest[0])}?" if nearest else ""
    raise source.error(f"no column matches {shown(name)}.{hint} The columns are {listed(names)}.")


def _listed_in_xml(source: Source, names: set[str], path: Path) -> set[str]:
    # A label keeps any backslashes that the ARFF's quoting takes away.
    labels = [name if name in names else re.sub(r"\\(.)", r"\1", name) for name in _xml_names(path)]
    if absent := [name for name in labels if name not in names]:
        raise source.error(
            f"expected a column for each label in {path.name}, found none for {listed(absent)}."
        )
    return set(labels)


def _xml_names(path: Path) -> list[str]:
    """The names in a Mulan XML file, at any depth."""
    source = Source(path)
    with source.binary() as (_, stream):
        content = stream.read(LONGEST_LINE + 1)
    if len(content) > LONGEST_LINE or b"<!ENTITY" in content.replace(b"\0", b""):
        raise source.error("expected a plain list of labels, without entities and under 64 MiB.")
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        expected = 'well-formed XML, in UTF-8 or as declared by <?xml version="1.0" encoding="cp1252"?>'
        raise source.error(f"expected {expected} ({error}).", getattr(error, "position", [None])[0]) from None
    names = [normal(node.get("name", "")) for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names or not all(names):
        raise source.error('expected a <label name="..."> element for each label.')
    return names
