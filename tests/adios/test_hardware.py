"""A GPU is played by mocks, which raise the errors that PyTorch gives."""

import numpy as np
import pytest
import torch

from adios import ADIOSClassifier
from adios.descent import Descent
from adios.hardware import choose_device, choose_precision
from adios.inputs import Rows
from adios.network import Network

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nCUDA kernel errors might"
FULL = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    RuntimeError("MPS backend out of memory (MPS allocated: 8.00 GB)"),
]


def plug_in_card(monkeypatch, error=None):
    ones = torch.ones

    def on_card(*shape, device):
        if error and device.type == "cuda":
            raise error
        return ones(*shape)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "ones", on_card)


def with_room_for(n_rows, error, monkeypatch):
    forward = Network.forward

    def cramped(self, x, known=None):
        if x.shape[0] > n_rows:
            raise error
        return forward(self, x, known)

    monkeypatch.setattr(Network, "forward", cramped)


def small():
    return ADIOSClassifier(hidden=8, h0=4, partition="random", max_epochs=1, device="cpu", random_state=0)


@pytest.mark.filterwarnings("error")
def test_a_card_that_works_is_taken(monkeypatch):
    plug_in_card(monkeypatch)
    assert [str(choose_device(name)) for name in ("auto", "cuda:1", "cpu")] == ["cuda", "cuda:1", "cpu"]


@pytest.mark.parametrize("error", [RuntimeError(NO_KERNEL), torch.cuda.DeferredCudaCallError(NO_KERNEL)])
def test_a_card_without_kernels_gives_way_to_the_cpu_unless_it_was_named(monkeypatch, error):
    plug_in_card(monkeypatch, error)
    with pytest.warns(UserWarning, match=r"Using the CPU.*cuda.*no kernel image.*device$"):
        assert choose_device("auto") == torch.device("cpu")
    with pytest.raises(ValueError, match=r"device is 'cuda:1'.*no kernel image"):
        choose_device("cuda:1")


@pytest.mark.parametrize(
    ("asked", "device", "has", "chosen"),
    [
        ("auto", "cpu", "avx512_bf16", "bfloat16"),
        ("auto", "cpu", "amx_bf16", "bfloat16"),
        ("auto", "cpu", "avx2", "float32"),
        ("auto", "cuda", "avx512_bf16", "float32"),
        ("float32", "cpu", "avx512_bf16", "float32"),
        ("bfloat16", "cuda", "avx2", "bfloat16"),
    ],
)
def test_bfloat16_is_the_default_only_on_a_cpu_that_has_it(monkeypatch, asked, device, has, chosen):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {has: True}, raising=False)
    assert choose_precision(asked, torch.device(device)) == chosen


@pytest.mark.parametrize("error", FULL)
def test_scoring_halves_its_batches_until_they_fit(problem, monkeypatch, error):
    X, Y, *_ = problem
    model, known = small().fit(X, Y), np.where(np.arange(7) < 3, Y, np.nan)
    expected = model.decision_function(X, known=known)
    with_room_for(30, error, monkeypatch)
    np.testing.assert_allclose(model.decision_function(X, known=known), expected, atol=1e-6)
    with_room_for(0, error, monkeypatch)
    with pytest.raises(MemoryError, match=r"GPU .* ran out of memory while scoring a single row"):
        model.predict(X)


@pytest.mark.parametrize(
    ("error", "raised", "words"),
    [
        (FULL[0], MemoryError, r"GPU .* training .* batch_size=128"),
        (RuntimeError("Odd."), RuntimeError, "Odd"),
    ],
)
def test_training_names_a_full_gpu_and_leaves_other_errors_alone(problem, monkeypatch, error, raised, words):
    def step(*arguments):
        raise error

    monkeypatch.setattr("adios.training.Trainer.step", step)
    with pytest.raises(raised, match=words):
        small().fit(*problem[:2])


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_gpus_way_of_training_learns_on_the_cpu(problem, monkeypatch, precision):
    monkeypatch.setattr("adios.compiled.descent.CompiledDescent", Descent)
    monkeypatch.setattr("adios.training.SparseRows", lambda Y: Rows(Y, torch.device("cpu")))
    settings = {"hidden": 32, "h0": 16, "max_epochs": 20, "dropout": 0.1, "learning_rate": 0.1, "reveal": 0.2}
    model = small().set_params(precision=precision, **settings).fit(*problem[:2])
    assert (model.predict(problem[2]) == problem[3]).mean() > 0.87
