"""A user's texts and pictures, from a file to predictions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from benchmarks.data import needs, pictures
from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.encoders import networks, tfidf
from benchmarks.data.fetch import fetch
from benchmarks.data.prepare import prepare
from benchmarks.errors import UserError
from benchmarks.planning.options import to_request
from tests.models.conftest import cli, predicted

COLOURS = ["red", "green", "blue"]


@pytest.mark.parametrize(
    "words", [("खेल", "खोल", "खाल"), ("足球", "股票", "酒店"), ("🏀", "🍕", "💰"), (":)", ":(", ":/")]
)
def test_tfidf_tells_texts_apart_in_any_script(words):
    chosen = np.random.default_rng(0).random((120, 3)) < 0.4
    texts = ["आज".join([*np.array(words)[row], str(number)]) for number, row in enumerate(chosen)]
    frame = pd.DataFrame(1 * chosen, columns=["La", "Lb", "Lc"]).assign(body=texts)
    frame[:100].to_csv("train.csv", index=False)
    frame[100:].to_csv("new.csv", index=False)
    cli("fit br train.csv --labels L* --text body --no-tune --out model")
    scores = predicted("model new.csv --scores").to_numpy()
    for label, on in enumerate(chosen[100:].T):
        assert scores[on, label].min() > scores[~on, label].max()


def test_tfidf_learns_from_training_rows_alone():
    X, _, state = tfidf.embed(["a b", "a", "zz"], train=np.arange(2), entry={}, work=Path())
    assert json.loads(state["words"].tobytes()) == ["a", "b"]
    weights = np.array([1, 1 + np.log(3 / 2)])
    np.testing.assert_allclose(X.toarray()[0, :2], weights / np.linalg.norm(weights) / np.sqrt(2), rtol=1e-6)


def test_predictions_with_ids_and_names(model):
    Path("new.csv").write_text("id,size,colour,weight\n007,600,red,-.01\n-7,300,blue,-.01\n=x,300,blue,.01\n")
    lines = cli("predict model new.csv --keep id,size --tags").splitlines()
    assert lines == [
        "id,size,tags",
        '"007","600","big;red, or not"',
        '"-7","300",""',
        '"\'=x","300","\'=1+1"',
    ]
    assert predicted("model new.csv --keep size").shape == (3, 4)
    refused = {
        "--keep ids": "Did you mean 'id'",
        "--tags --scores": "choose one",
        "--images id": "without one",
    }
    for options, message in refused.items():
        with pytest.raises(UserError, match=message):
            cli(f"predict model new.csv {options}")
    with pytest.raises(UserError, match="two columns the name 'big'"):
        cli("predict model train.csv --keep big")


@pytest.fixture
def album(folder, monkeypatch):
    """Pictures tagged with their colours, and a network that gives a mean colour. It lists what it saw."""
    seen = []

    def encode(opened):
        seen.extend(opened)
        return np.array([np.asarray(picture).mean(axis=(0, 1)) for picture in opened])

    monkeypatch.setattr(needs, "lacking", lambda *_: "")
    monkeypatch.setattr(networks, "_hugging_face", lambda *_: encode)
    for name in ("net", "album"):
        Path(name).mkdir()
    Path("net/config.json").write_text("{}")
    rows = []
    for number in range(42):
        on = [bool((number % 7 + 1) & 2**channel) for channel in range(3)]
        Image.new("RGB", (4, 4), tuple(200 * one + number for one in on)).save(f"album/{number}.png")
        rows.append((f"{number}.png", ";".join(sorted(np.array(COLOURS)[on]))))
    pd.DataFrame(rows, columns=["file", "tags"]).to_csv("album/tags.csv", index=False)
    return seen


def test_a_model_labels_new_pictures(album):
    cli("fit br album/tags.csv --labels tags --images file --encoder net --no-tune --out model")
    Image.new("RGB", (9, 3), (230, 10, 230)).save("purple.png")
    Path("new.csv").write_text('photo\npurple.png\n""\n')
    found = predicted("model new.csv --images photo --tags")
    assert (len(found), found.tags[0]) == (2, "blue;red")
    Path("purple.png").write_bytes(Path("purple.png").read_bytes()[:45])
    Path("new.csv").write_text("file\npurple.png\ngone.png\n")
    with pytest.raises(UserError, match=r"2 picture.*purple.png \(damaged.*gone.png \(No such"):
        cli("predict model new.csv")
    Path("net/config.json").write_text("{ }")
    with pytest.raises(UserError, match="has changed since the model was fitted"):
        cli("predict model album/tags.csv")


def test_folds_share_their_vectors(album, folder):
    entry = entry_for_file("album/tags.csv", "tags", images="file", encoder="net")[1]
    for fold in range(3):
        prepare("own", entry | {"fold": [fold, 3]}, fetch("own", entry, folder), folder / "own" / str(fold))
    assert len(album) == 42


def test_an_edit_to_a_picture_or_the_encoder_changes_what_was_given(album):
    def given():
        options = {"datasets": "album/tags.csv", "labels": "tags", "images": "file", "encoder": "net"}
        return to_request(options).preparations("tags")[0].given

    seen = [given()]
    Path("album/3.png").touch()
    assert given() == seen[0]
    Image.new("RGB", (5, 5)).save("album/3.png")
    seen.append(given())
    Path("net/config.json").write_text("{ }")
    assert len({*seen, given()}) == 3


def test_a_picture_is_opened_as_a_viewer_shows_it():
    exif = Image.Exif()
    exif[0x0112] = 6  # To be turned a quarter clockwise.
    Image.fromarray(np.array([[0, 255]], np.uint8)).save("turned.png", exif=exif)
    Image.fromarray(np.array([[2**15]], np.uint16)).save("deep.png")
    Image.new("RGBA", (1, 1)).save("clear.png")
    found = pictures.checked([Path(f"{name}.png") for name in ("turned", "deep", "clear")])
    assert [np.asarray(picture.open())[..., 0].tolist() for picture in found] == [
        [[0], [255]],
        [[128]],
        [[255]],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"datasets": "yeast", "encoder": "tfidf"}, "names no dataset that has them"),
        ({"encoder": "tfidf"}, "names no dataset that has them"),
        ({"datasets": "sun2012", "encoder": "tfidf"}, "encodes text, not pictures"),
        ({"datasets": "yeast", "features": "a"}, "--features describes a data file"),
        ({"datasets": "digit-parity", "split": "stratified"}, "--split stratified does not apply"),
    ],
)
def test_an_option_without_effect_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        to_request(options)


def test_a_file_takes_an_encoder_only_if_it_holds_text():
    Path("a.txt").write_text("__label__a Some words\n")
    assert (
        to_request({"datasets": "a.txt", "encoder": "doc2vec"}).config["datasets"]["a"]["encoder"]
        == "doc2vec"
    )
    Path("b.csv").write_text("x,L\n0.5,1\n")
    with pytest.raises(UserError, match="names no dataset that has them"):
        to_request({"datasets": "b.csv", "labels": "L", "encoder": "doc2vec"})


def test_options_reach_the_datasets_that_take_them():
    request = to_request({"datasets": "yeast,pubmed", "encoder": "tfidf", "split": "stratified"})
    yeast, pubmed = (request.preparations(name)[0].entry for name in request.datasets)
    assert (yeast.get("encoder"), pubmed["encoder"], yeast["stratified"]) == (None, "tfidf", True)


@pytest.mark.slow
@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_a_text_is_pooled_as_its_model_says(folder, pooling):
    library, transformers = map(pytest.importorskip, ("sentence_transformers", "transformers"))
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=7, **sizes)).eval()
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b"]
    tokenizer = transformers.BertTokenizer(vocab={word: place for place, word in enumerate(words)})
    for part in (bert, tokenizer):
        part.save_pretrained("plain")
    network = library.SentenceTransformer("plain", device="cpu", local_files_only=True)
    network[1] = type(network[1])(8, pooling)
    network.save("pooled", create_model_card=False)
    found = networks.load_encoder("pooled", folder / "pooled", "cpu", of_texts=True)(["a b", "b a a b"])
    tokens = bert(**tokenizer("a b", return_tensors="pt")).last_hidden_state[0].detach()
    np.testing.assert_allclose(found[0], tokens[0] if pooling == "cls" else tokens.mean(dim=0), atol=1e-5)
