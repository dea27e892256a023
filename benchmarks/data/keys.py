"""Which keys of an entry each recipe acts on. Any other is refused, so that none is silently ignored."""

from functools import cache

import yaml

from benchmarks.data import needs
from benchmarks.data.catalogue import Entry, own_files, recipe_of, with_defaults
from benchmarks.errors import UserError
from benchmarks.records import locations

_OF_EVERY_DATASET = {"task", "role", "stands_in_for", "family", "comparable", "credit", "generated"}
_OF_EVERY_DATASET |= {"recipe", "cost", "expected", "shape"}
_SPLIT = {"test_rows", "standard_split"}
_ROWS = {"drop_unlabelled", "ignore_repeats", "min_label_count"}
_DOC2VEC = {"dimensions", "epochs"}
_TEXT = {"encoder", "device", *_DOC2VEC}
# Each format takes only some of the second line, and its reader refuses the others.
_TABLES = {"sources", "path", "train", "validation", "test", *_SPLIT, *_TEXT, *_ROWS}
_TABLES |= {"labels", "group", "text", "images", "feature_columns", "index_base", "encoding", "tag_separator"}
_ABSTRACTS = {"max_labels", "min_label_count", "min_tags", "rows", "sample", "shared_labels"}

RECIPES = {
    "multilabel": {
        "arrays": {"sources", "features", "labels", "shared_labels", *_SPLIT, *_ROWS},
        "bioasq": {"sources", "path", "encoding", *_ABSTRACTS, *_TEXT, *_SPLIT},
        "digits": _SPLIT,
        "fasttext_cooking": {"sources", *_SPLIT, *_TEXT, *_ROWS},
        "files": _TABLES,
        "nus_wide": {"sources", *_SPLIT},
        "pubmed": {"sources", *_ABSTRACTS, *_TEXT, *_SPLIT},
        "sun2012": {"sources", "path", "rows", "encoder", "device", *_SPLIT},
    },
    "binary": {
        "digit_parity": set(),
        "dorothea": {"sources"},
        "one_label": {"sources", "files_of", "rows"},
        "phishing_urls": {"sources"},
        "ssfl": {"sources", "path"},
        "svmlight": {"path", "train", "test", "unlabelled", "train_labels", "test_labels", *_SPLIT}
        | {"index_base", "encoding", "ignore_repeats"},
        "url_reputation": {"sources", "path", "cut_to"},
        "url_reputation_sample": {"sources"},
    },
}


def check(name: str, entry: Entry, from_source: Entry | None = None) -> None:
    """Raise a `UserError` that names a key which the user set and which would change nothing.

    `from_source` holds the settings of the source whose files were found, which override the entry's.
    """
    shipped, from_source = _catalogue().get(name, {}), from_source or {}
    # A user's files may replace those of a dataset in the catalogue, whose other keys cannot be unset.
    given = [key for key in entry if entry[key] != shipped.get(key)]
    if "recipe" in given and recipe_of(entry) != entry["recipe"]:
        files = next((key for key in ("features", "train", "path") if key in entry), "labels")
        raise UserError(f"{name}: `recipe: {entry['recipe']}` would have no effect beside `{files}`.")
    recipe, task = recipe_of(entry | from_source), with_defaults(entry)["task"]
    kind = "`features`" if "features" in entry else f"the recipe {recipe}"
    if recipe not in RECIPES[task]:
        raise UserError(f"{name}: {kind} does not go with `task: {task}`.")

    takes = RECIPES[task][recipe]
    for key in given:
        if key not in {*takes, *_OF_EVERY_DATASET, "fold", "stratified"}:  # A run adds the last two.
            known = ", ".join(sorted(takes)) or "no settings"
            hint = " To use your own files, give them another name." if shipped and own_files(entry) else ""
            raise UserError(
                f"{name}: `{key}` would have no effect with `task: {task}` and {kind}. "
                f"Such a dataset takes {known}.{hint}"
            )
        if from_source.get(key, entry[key]) != entry[key]:
            raise UserError(f"{name}: `{key}` would have no effect, since the source in use sets its own.")
        if reason := _why_idle(key, entry, shipped):
            raise UserError(f"{name}: `{key}` would have no effect, since {reason}.")


def _why_idle(key: str, entry: Entry, shipped: Entry) -> str | None:
    """Some keys act only beside others, or only without them."""
    if key == "sources" and own_files(entry):
        return "your own files are read in their place"
    if key in _SPLIT and "test" in entry:
        return "`test` holds the test rows"
    if key in _TEXT and shipped and not own_files(entry) and not takes_encoder(shipped):
        return "the dataset has neither text nor pictures"
    if key in _DOC2VEC and needs.encoder_of(entry) != "doc2vec":
        return "doc2vec encodes no `images`" if "images" in entry else "`encoder` is not doc2vec"
    if key == "device" and not needs.network_of(entry):
        return "no pretrained encoder runs"
    if key == "encoder" and needs.has_pictures(entry) and not needs.network_of(entry):
        return f"{entry[key]} encodes text, not pictures"
    if key == "encoder" and entry[key] == "googlenet" and not needs.has_pictures(entry):
        return "googlenet encodes pictures, not text"
    if key == "sample" and "rows" not in entry:
        return "all abstracts are kept unless `rows` is set"
    if key == "shape" and entry["shape"].get("images") != shipped.get("shape", {}).get("images"):
        is_counted = recipe_of(entry) == "sun2012" and "path" not in entry
        return None if is_counted else "`images` counts only the pictures in a source of the recipe sun2012"
    return None


def takes_encoder(entry: Entry) -> bool:
    """Whether the entry says that it has text or pictures."""
    if recipe_of(entry) == "files":
        return bool(entry.keys() & {"text", "images", "encoder"})
    return "encoder" in RECIPES["multilabel"].get(recipe_of(entry), ())


def is_shipped(name: str) -> bool:
    return name in _catalogue()


@cache
def _catalogue() -> dict[str, Entry]:
    with (locations.workflow() / "config" / "datasets.yaml").open("rb") as file:
        return yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))["datasets"]
