import io
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.data import needs
from benchmarks.data.encoders import networks
from benchmarks.data.fetch import fetch
from benchmarks.data.recipes import sun2012
from benchmarks.data.store import load
from benchmarks.errors import Unavailable, UserError
from scripts.rehearsal import containers

RESNET = "microsoft/resnet-50"


def annotation(*names):
    objects = "".join(f"<object><name>\n{name}\n</name><deleted>0</deleted></object>" for name in names)
    deleted = "<object><name>ghost</name><deleted>1</deleted></object>"
    return f"<annotation>\x1a{objects}{deleted}</annotation>".encode()


@pytest.fixture
def archive(supply):
    return supply("sun2012", "SUN2012.tar", containers.tar(photos()))


def photos():
    """Twenty noisy pictures: blue ones of sky, and striped green ones of grass."""
    random, members = np.random.RandomState(0), {}
    for i in range(20):
        pixels = random.randint(60, size=(48, 64, 3)).astype(np.uint8)
        pixels[:, :: 1 + 3 * (i % 2), 2 - i % 2] += 180
        buffer = io.BytesIO()
        Image.fromarray(pixels).convert("L" if i == 0 else "RGB").save(buffer, "JPEG")
        members[f"SUN2012/Images/s/scene/{i:02}.jpg"] = buffer.getvalue()
        members[f"SUN2012/Annotations/s/scene/{i:02}.xml"] = annotation(["Sky", "grass"][i % 2], f"only {i}")
    return members


def thumbnails(pictures):
    return np.array([np.asarray(picture.resize((2, 2))).ravel() for picture in pictures])


@pytest.fixture
def network(catalogue, tmp_path, monkeypatch):
    """Stands in for a Hugging Face model, and notes each device and batch that it is given."""
    network = SimpleNamespace(encode=thumbnails, devices=[], batches=[])

    def load(name, folder, device):
        network.devices.append(str(device))
        return lambda pictures: network.batches.append(len(pictures)) or network.encode(pictures)

    catalogue["sun2012"] |= {"encoder": str(tmp_path), "device": "cpu", "rows": 60, "shape": {"images": 20}}
    monkeypatch.setattr(needs, "lacking", lambda *_: "")
    monkeypatch.setattr(networks, "_hugging_face", load)
    return network


def test_object_names():
    xml = b'\n<?xml version="1.0" encoding="ISO-8859-1"?>' + annotation("Sky", "sky", "tall  Tree", "")
    assert sun2012.object_names(xml) == {"sky", "tall tree"}


def test_copies_differ_and_stay_on_one_side(archive, made, network):
    with pytest.raises(UserError, match="should have 16,873 images, but has 20"):
        made("sun2012", shape={"images": 16873})
    with pytest.raises(UserError, match="`rows` is 19, but each of the 20 pictures"):
        made("sun2012", rows=19)
    summary, folder = made("sun2012", rows=70)
    data = load(folder)
    assert (summary["rows"], summary["comparable"], data.label_names) == (70, False, ["grass", "sky"])
    assert sum(len(set(part.groups)) for part in (data.train, data.validation, data.test)) == 20
    assert len(np.unique(data.train.X, axis=0)) == len(data.train.X)
    green, blue = data.train.X[:, 1], data.train.X[:, 2]
    assert ((green > blue + 5) == data.train.Y.toarray()[:, 0]).all()


def test_an_interrupted_run_resumes_to_the_same_features(archive, made, network, monkeypatch, tmp_path):
    def failing_once(pictures):
        if len(network.batches) == 3:
            raise InterruptedError
        return thumbnails(pictures)

    unbroken = load(made("sun2012")[1]).train.X
    shutil.rmtree(tmp_path / "prepared")
    network.encode, network.batches = failing_once, []
    monkeypatch.setattr(sun2012, "IMAGES_A_SHARD", 5)
    with pytest.raises(InterruptedError):
        made("sun2012")
    np.testing.assert_array_equal(load(made("sun2012")[1]).train.X, unbroken)
    assert network.batches == [15] * 5


@pytest.mark.parametrize("kept", [0, 100, -200])
def test_an_unreadable_picture_is_left_out(supply, made, network, kept):
    members, name = photos(), "SUN2012/Images/s/scene/07.jpg"
    supply("sun2012", "SUN2012.tar", containers.tar(members | {name: members[name][:kept]}))
    summary, folder = made("sun2012")
    data = load(folder)
    assert summary["warnings"] == [f"Left out 1 unreadable picture(s), such as {name}."]
    assert sum(len(set(part.groups)) for part in (data.train, data.validation, data.test)) == 19


def test_the_entry_names_the_device(archive, made, network, monkeypatch):
    with pytest.raises(UserError, match="encoder's device"):
        made("sun2012", device="abacus")
    monkeypatch.setattr(networks, "choose_device", torch.device)
    made("sun2012", device="cuda:3")
    assert network.devices == ["cuda:3"]


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError("CUDA out of memory."), RuntimeError("MPS backend out of memory")]
)
def test_a_batch_too_large_for_the_device_is_halved(archive, made, network, error, tmp_path):
    def with_room_for(most):
        def encode(pictures):
            if len(pictures) > most:
                raise error
            return thumbnails(pictures)

        return encode

    roomy = load(made("sun2012")[1]).train.X
    shutil.rmtree(tmp_path / "prepared")
    network.encode, network.batches = with_room_for(5), []
    np.testing.assert_array_equal(load(made("sun2012")[1]).train.X, roomy)
    assert network.batches == [32, 16, 8] + [4] * 15
    shutil.rmtree(tmp_path / "prepared")
    network.encode = with_room_for(0)
    with pytest.raises(UserError, match="out of memory on cpu, even with one row"):
        made("sun2012")


def test_weights_that_are_not_here_stop_the_fetch(archive, catalogue, tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(Unavailable, match=r"weights.*ADIOS_OFFLINE"):
        fetch("sun2012", catalogue["sun2012"] | {"encoder": "nobody/nothing"}, tmp_path / "cache")


TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
PATCHES = {"image_size": 32, "patch_size": 8}
ARCHITECTURES = {
    "Swin": {"embed_dim": 8, "depths": [1, 1], "num_heads": [1, 1], "window_size": 2, **PATCHES},
    "ViT": TINY | PATCHES,
    "Beit": TINY | PATCHES,  # It has a class token, and takes the mean of the others.
    "IJepa": TINY | PATCHES,
    "ResNet": {"embedding_size": 8, "hidden_sizes": [8], "depths": [1]},
    "ConvNext": {"num_stages": 1, "hidden_sizes": [8], "depths": [1]},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_pictures_vector_is_what_the_models_own_classifier_is_given(tmp_path, name):
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    config = getattr(transformers, f"{name}Config")(**ARCHITECTURES[name])
    theirs = transformers.AutoModelForImageClassification.from_config(config).eval()
    theirs.save_pretrained(tmp_path)
    processor = '{"image_processor_type": "ViTImageProcessor", "size": 32}'
    (tmp_path / "preprocessor_config.json").write_text(processor)
    pictures = [Image.open(io.BytesIO(photos()[f"SUN2012/Images/s/scene/0{i}.jpg"])) for i in (1, 2)]
    vectors = networks.load_encoder(name, tmp_path, "cpu")(pictures)
    theirs.classifier = torch.nn.Flatten()
    inputs = transformers.AutoImageProcessor.from_pretrained(tmp_path)(pictures, return_tensors="pt")
    np.testing.assert_allclose(vectors, theirs(**inputs).logits.detach(), atol=1e-5)


@pytest.mark.slow
def test_googlenet_gives_what_torchvisions_own_loading_gives(tmp_path, monkeypatch):
    models = pytest.importorskip("torchvision.models", exc_type=ImportError)
    torch.manual_seed(0)
    weights = models.GoogLeNet_Weights.IMAGENET1K_V1
    state = models.googlenet(weights=None, init_weights=False).state_dict()
    for name in (name for name in state if name.endswith("conv.weight")):
        torch.nn.init.kaiming_normal_(state[name])  # Or the picture's trace fades before the last layer.
    torch.save(state, tmp_path / "weights.pth")
    monkeypatch.setattr(type(weights), "get_state_dict", lambda *_, **__: state)
    theirs = models.googlenet(weights=weights).eval()
    theirs.fc = torch.nn.Identity()
    pictures = [Image.new("RGB", (320, 240), colour) for colour in ("red", "blue")]
    vectors = networks.load_encoder("googlenet", tmp_path / "weights.pth", "cpu")(pictures)
    expected = theirs(torch.stack([weights.transforms()(picture) for picture in pictures])).detach()
    assert weights.url in needs.GOOGLENET["files"][needs.GOOGLENET_WEIGHTS]["urls"]
    assert vectors.shape == (2, 1024) and not np.allclose(*vectors, rtol=0.01)
    np.testing.assert_allclose(vectors, expected, rtol=1e-4)


@pytest.mark.slow
def test_the_whole_path_with_a_pretrained_network(archive, made):
    pytest.importorskip("transformers")
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(RESNET, "model.safetensors"), str):
        pytest.skip(f"needs `hf download {RESNET} config.json preprocessor_config.json model.safetensors`")
    summary, folder = made("sun2012", encoder=RESNET, rows=40, shape={})
    data = load(folder)
    assert (summary["rows"], summary["features"]) == (40, 2048)
    model = KNeighborsClassifier(3).fit(data.train.X, data.train.Y.toarray())
    assert model.score(data.validation.X, data.validation.Y.toarray()) > 0.7
